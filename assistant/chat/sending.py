"""Takes a shopper's message or click from a request, within the rate limits."""

import hashlib
import uuid

from django.db import transaction
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from assistant.chat.actions import Action
from assistant.chat.rate_limits import count_against_limits
from assistant.chat.visitor import address_digest, visitor_of
from assistant.models import Channel, Conversation
from assistant.turns.accept import Refused, accept_locked
from assistant.turns.running import answer_accepted, claim_if_first

LONGEST_CONVERSATION = 1000


def known_visitor(request: HttpRequest) -> uuid.UUID:
    if (visitor := visitor_of(request)) is None:
        raise Refused(_("This needs a cookie to remember your search. Allow cookies, and reload the page."))
    return visitor


def send(request: HttpRequest, public_id: uuid.UUID, message: str | Action) -> Conversation:
    """Accept a message, answer it if that is quick, and return the conversation as it then stands."""
    visitor = known_visitor(request)
    text, calls = (message, ()) if isinstance(message, str) else (message.label, message.calls)
    # The same words from the same drawing of the page are one message, however often they arrive.
    nonce = request.POST.get("nonce") or uuid.uuid4().hex
    key = hashlib.sha256(f"{nonce}:{message}".encode(errors="replace")).hexdigest()
    with transaction.atomic():
        locking = Conversation.objects.select_for_update()
        conversation, is_new = locking.get_or_create(public_id=public_id, defaults={"visitor": visitor})
        if (conversation.visitor, conversation.channel) != (visitor, Channel.WEB):
            raise Http404
        if conversation.accepted >= LONGEST_CONVERSATION:
            raise Refused(_("This conversation is full. Please start a new search."))
        conversation.address_digest = address_digest(request)
        run = accept_locked(conversation, key, text, calls, whole_number(request.POST.get("on_screen")))
        lease = claim_if_first(run)
        count_against_limits(request, visitor, starting=is_new)
    return answer_accepted(run, lease)


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
