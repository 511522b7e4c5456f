"""Runs one turn again from the state that it started in, in a conversation that is then thrown away."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from assistant.llm.prompt import RECENT_TURNS
from assistant.models import Channel, Conversation, Run
from assistant.tools.inputs import ToolCall
from assistant.tools.state import ChatState
from assistant.turns.running import converse

REMEMBERED = ("sequence", "idempotency_key", "text", "calls", "status", "read_by", "reply", "finished_at")


@contextmanager
def run_again(run: Run) -> Iterator[Run]:
    """The new run, which lasts as long as the block. Off the web channel it can neither enquire nor shortlist."""
    scratch = _scratch_before(run)
    try:
        yield converse(scratch, run.text, [ToolCall.model_validate(call) for call in run.calls])
    finally:
        scratch.delete()


@transaction.atomic
def _scratch_before(run: Run) -> Conversation:
    state = ChatState.model_validate(run.before)
    earlier = Run.objects.filter(conversation=run.conversation_id, sequence__lt=run.sequence)
    if older_list := earlier.filter(pk=run.on_screen or 0).values_list("after", flat=True).first():
        state = state.but(listing=ChatState.model_validate(older_list).listing)
    done = run.sequence - 1
    scratch = Conversation.objects.create(channel=Channel.RERUN, state=state.as_json(), accepted=done, answered=done)
    recent = earlier.order_by("-sequence").values(*REMEMBERED)[:RECENT_TURNS]
    Run.objects.bulk_create(Run(conversation=scratch, **values) for values in recent)
    return scratch
