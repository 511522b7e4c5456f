"""Takes a shopper's message or click from a request, within the rate limits."""

import hashlib
import uuid
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from assistant.chat.actions import Action
from assistant.chat.visitor import address_of, visitor_of
from assistant.models import Channel, Conversation
from assistant.models.throttle import allow
from assistant.turns.accept import Refused, accept
from assistant.turns.running import answer_soon

VISITOR_MESSAGES_A_MINUTE = 120
LONGEST_CONVERSATION = 1000


class TooFast(Refused):
    pass


def admitted_visitor(request: HttpRequest) -> uuid.UUID:
    """The visitor, once this request has been counted against them and their address."""
    if (visitor := visitor_of(request)) is None:
        raise Refused(_("This needs a cookie to remember your search. Allow cookies, and reload the page."))
    # A new cookie costs nothing, so the address has a limit too.
    if not (
        allow(f"visitor:{visitor}", VISITOR_MESSAGES_A_MINUTE, timedelta(minutes=1))
        and allow(f"address:{address_of(request)}", settings.FORECOURT_ADDRESS_MESSAGES_AN_HOUR, timedelta(hours=1))
    ):
        raise TooFast(_("That is too many messages for now. Please wait a little, and try again."))
    return visitor


def send(request: HttpRequest, public_id: uuid.UUID, message: str | Action) -> Conversation:
    """Accept a message, answer it if that is quick, and return the conversation as it then stands."""
    text, calls = (message, ()) if isinstance(message, str) else (message.label, message.calls)
    # The same words from the same drawing of the page are one message, however often they arrive.
    nonce = request.POST.get("nonce") or uuid.uuid4().hex
    key = hashlib.sha256(f"{nonce}:{message}".encode(errors="replace")).hexdigest()
    with transaction.atomic():
        visitor = admitted_visitor(request)
        conversation, _created = Conversation.objects.get_or_create(public_id=public_id, defaults={"visitor": visitor})
        if (conversation.visitor, conversation.channel) != (visitor, Channel.WEB):
            raise Http404
        if conversation.accepted >= LONGEST_CONVERSATION:
            raise Refused(_("This conversation is full. Please start a new search."))
        accept(conversation, key, text, calls, whole_number(request.POST.get("on_screen")))
    answer_soon(conversation)
    conversation.refresh_from_db()
    return conversation


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
