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
from assistant.turns.accept import Refused, accept_locked
from assistant.turns.running import answer_accepted, claim_if_first

VISITOR_MESSAGES_A_MINUTE = 120
LONGEST_CONVERSATION = 1000


class TooFast(Refused):
    pass


def known_visitor(request: HttpRequest) -> uuid.UUID:
    if (visitor := visitor_of(request)) is None:
        raise Refused(_("This needs a cookie to remember your search. Allow cookies, and reload the page."))
    return visitor


def count_against_limits(request: HttpRequest, visitor: uuid.UUID) -> None:
    """Call it late in a transaction: everyone at this address waits for its row from here until the commit."""
    # A new cookie costs nothing, so the address has a limit too.
    if not (
        allow(f"visitor:{visitor}", VISITOR_MESSAGES_A_MINUTE, timedelta(minutes=1))
        and allow(f"address:{address_of(request)}", settings.FORECOURT_ADDRESS_MESSAGES_AN_HOUR, timedelta(hours=1))
    ):
        raise TooFast(_("That is too many messages for now. Please wait a little, and try again."))


def send(request: HttpRequest, public_id: uuid.UUID, message: str | Action) -> Conversation:
    """Accept a message, answer it if that is quick, and return the conversation as it then stands."""
    visitor = known_visitor(request)
    text, calls = (message, ()) if isinstance(message, str) else (message.label, message.calls)
    # The same words from the same drawing of the page are one message, however often they arrive.
    nonce = request.POST.get("nonce") or uuid.uuid4().hex
    key = hashlib.sha256(f"{nonce}:{message}".encode(errors="replace")).hexdigest()
    with transaction.atomic():
        locking = Conversation.objects.select_for_update()
        conversation, _created = locking.get_or_create(public_id=public_id, defaults={"visitor": visitor})
        if (conversation.visitor, conversation.channel) != (visitor, Channel.WEB):
            raise Http404
        if conversation.accepted >= LONGEST_CONVERSATION:
            raise Refused(_("This conversation is full. Please start a new search."))
        run = accept_locked(conversation, key, text, calls, whole_number(request.POST.get("on_screen")))
        lease = claim_if_first(run)
        count_against_limits(request, visitor)
    return answer_accepted(run, lease)


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
