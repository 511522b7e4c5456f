"""Takes a message in. Once `accept` returns, the message will be answered exactly once."""

import re
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.models import Conversation, Run
from assistant.tools.inputs import MAX_MESSAGE_LENGTH, ToolCall

MOST_WAITING = 10
# No database stores a NUL or half a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Refused(Exception):
    """The message was not taken in. The text says why, in words for the shopper."""

    status = 400


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


def clean_message(text: str) -> str:
    text = storable(text).replace("\r\n", "\n").strip()
    if not text:
        raise Refused(_("Type a message first."))
    if len(text) > MAX_MESSAGE_LENGTH:
        limits = {"length": len(text), "limit": MAX_MESSAGE_LENGTH}
        raise Refused(
            _("That message has %(length)d characters, and I can read %(limit)d. Please shorten it.") % limits
        )
    return text


def accept(
    conversation: Conversation, key: str, text: str, calls: Sequence[ToolCall] = (), on_screen: int | None = None
) -> Run:
    """Queue a typed message, or a click with its calls. The same key again gives the same run."""
    with transaction.atomic():
        return accept_locked(
            Conversation.objects.select_for_update().get(pk=conversation.pk), key, text, calls, on_screen
        )


def accept_locked(
    conversation: Conversation, key: str, text: str, calls: Sequence[ToolCall] = (), on_screen: int | None = None
) -> Run:
    """`accept`, inside a transaction that has just read the conversation and locked its row."""
    text = clean_message(text)
    if (
        conversation.accepted
        and (earlier := Run.objects.filter(conversation=conversation, idempotency_key=key)).exists()
    ):
        run = earlier.get()
        run.conversation = conversation
        return run
    if conversation.accepted - conversation.answered >= MOST_WAITING:
        raise Refused(_("I'm still working on your earlier messages. Please try again in a moment."))
    conversation.title = conversation.title or " ".join(text.split())[:120]
    conversation.accepted += 1
    conversation.updated_at = timezone.now()
    conversation.save(update_fields=["title", "accepted", "updated_at", "address_digest"])
    return Run.objects.create(
        conversation=conversation,
        sequence=conversation.accepted,
        idempotency_key=key,
        text=text,
        calls=[call.as_json() for call in calls],
        on_screen=on_screen,
    )
