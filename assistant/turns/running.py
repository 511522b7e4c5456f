"""Answers a conversation's waiting messages in order, under its lease."""

import logging
import uuid
from collections.abc import Sequence
from datetime import timedelta

from django.db import InterfaceError, OperationalError
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from assistant.models import Channel, Conversation, Run, Step
from assistant.models.conversation import UNANSWERED
from assistant.replies.compose import compose
from assistant.replies.reply import Reply
from assistant.tools.contract import Caller
from assistant.tools.inputs import ToolCall
from assistant.turns.accept import accept
from assistant.turns.reading import reading_of
from assistant.turns.turn import Turn
from search.jobs.leases import Lease, LeaseLost
from search.jobs.work import Job, register, run_job

logger = logging.getLogger(__name__)


def _unanswered() -> QuerySet[Conversation]:
    return Conversation.objects.filter(UNANSWERED)


def _next_turn(lease: Lease) -> Turn | None:
    waiting = Run.objects.filter(conversation=lease.pk, sequence=F("conversation__answered") + 1)
    run = waiting.select_related("conversation").first()
    return Turn.open(lease, run.conversation, run) if run else None


def _drain(lease: Lease) -> None:
    while turn := _next_turn(lease):
        try:
            _answer(turn)
        except (LeaseLost, OperationalError, InterfaceError):
            raise
        except Exception as error:
            logger.exception("Run %s failed", turn.run.correlation_id)
            _fail(turn, type(error).__name__)
        if turn.run.sequence == turn.conversation.accepted:
            return


def _answer(turn: Turn) -> None:
    caller: Caller
    if turn.run.calls:
        caller = "mcp" if turn.conversation.channel == Channel.MCP else "click"
        calls = tuple(map(ToolCall.model_validate, turn.run.calls))
    else:
        caller, calls = "reader", reading_of(turn).calls
    for index, call in enumerate(calls):
        turn.execute(f"{caller}:{index}", call, caller)
    turn.publish(compose(turn.results, turn.before, turn.draft, turn.names, text=turn.run.text, turn=turn.run.sequence))


def _fail(turn: Turn, cause: str) -> None:
    if "failure" not in turn.steps:
        turn.record(Step(key="failure", kind=Step.Kind.ERROR, category="temporary_failure", data={"error": cause}))
    apology = _("Something went wrong on our side, and your search is unchanged. Please try that again.")
    turn.publish(Reply(paragraphs=(apology,), not_applied=(turn.run.text,)), Run.Status.FAILED)


def _give_up(lease: Lease) -> None:
    if turn := _next_turn(lease):
        _fail(turn, "It was interrupted on every attempt.")


RUNS = register(Job("runs", _unanswered, _drain, _give_up, pool="model", lease=timedelta(seconds=30)))


def answer_soon(conversation: Conversation) -> None:
    """For a web request: answer here what needs no model and is first in line, and leave the rest to a worker."""
    run_job(RUNS, conversation.pk)


def converse(conversation: Conversation, text: str, calls: Sequence[ToolCall] = ()) -> Run:
    """For a conversation that nobody else writes to: send one message and wait for its answer."""
    run = accept(conversation, uuid.uuid4().hex, text, calls)
    run_job(RUNS, conversation.pk)
    run.refresh_from_db()
    return run
