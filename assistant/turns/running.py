"""Answers a conversation's waiting messages in order, each under the conversation's lease."""

import logging
import time
import uuid
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from assistant.llm.contract import Model, ModelFailure
from assistant.llm.status import model_is_active
from assistant.logs import correlated
from assistant.models import Channel, Conversation, Run, Step
from assistant.models.conversation import UNANSWERED
from assistant.reader.contract import Reading
from assistant.replies.reply import Reply
from assistant.tools.contract import Caller
from assistant.tools.inputs import ToolCall
from assistant.turns.accept import accept
from assistant.turns.agent import Agent, configured_model
from assistant.turns.reading import reading_of
from assistant.turns.turn import Turn, abandon
from search.jobs.leases import Lease, LeaseLost, claim, revoke
from search.jobs.work import Job, LeaveToWorker, attempt, register, run_job

logger = logging.getLogger(__name__)

FALLBACK = "fallback"
UNFINISHED = (Run.Status.QUEUED, Run.Status.RUNNING)
# These leave the run as it is, for another attempt.
INTERRUPTIONS = (LeaseLost, LeaveToWorker, OperationalError, InterfaceError)
LONGEST_WAIT_SECONDS = 600
PROGRESS = ("accepted", "answered", "state")


def _unanswered() -> QuerySet[Conversation]:
    return Conversation.objects.filter(UNANSWERED)


def _next_run(lease: Lease) -> Run | None:
    waiting = Run.objects.filter(conversation=lease.pk, sequence=F("conversation__answered") + 1)
    return waiting.select_related("conversation").first()


def _end_next(lease: Lease, get_model: Callable[[], Model] = configured_model, routing: str = "") -> None:
    if run := _next_run(lease):
        _end(lease, run, get_model, routing)


def _end(lease: Lease, run: Run, get_model: Callable[[], Model], routing: str = "") -> None:
    if run.stop_requested:
        abandon(lease, run, Reply(paragraphs=(_("Stopped. Your search is unchanged."),)), Run.Status.STOPPED)
        return
    turn = None
    with correlated(run.correlation_id):
        try:
            turn = Turn.open(lease, run.conversation, run)
            _answer(turn, get_model, routing or (settings.FORECOURT_ROUTING if model_is_active() else "reader"))
        except INTERRUPTIONS:
            raise
        except Exception as error:
            logger.exception("The run failed")
            _end_failed(lease, run, type(error).__name__, *(turn.uncommitted if turn else ()))


def _answer(turn: Turn, get_model: Callable[[], Model], routing: str) -> None:
    if turn.run.calls:
        caller: Caller = "mcp" if turn.conversation.channel == Channel.MCP else "click"
        turn.publish(_apply(turn, tuple(map(ToolCall.model_validate, turn.run.calls)), caller))
        return
    reading = reading_of(turn, routing)
    if turn.run.read_by == "model" and (reply := _ask_model(turn, reading, get_model)):
        turn.publish(reply)
    else:
        status = Run.Status.FELL_BACK if FALLBACK in turn.steps else Run.Status.DONE
        turn.publish(_apply(turn, reading.calls, "reader"), status)


def _apply(turn: Turn, calls: Sequence[ToolCall], caller: Caller) -> Reply:
    return turn.reply([turn.execute(f"{caller}:{index}", call, caller) for index, call in enumerate(calls)])


def _ask_model(turn: Turn, reading: Reading, get_model: Callable[[], Model]) -> Reply | None:
    """The reply that follows from the model's calls. After any failure, the turn is ready for the reader's."""
    try:
        return Agent(turn, get_model()).answer(reading)
    except INTERRUPTIONS:
        raise
    except ModelFailure as error:
        failure = error
    except Exception as error:
        logger.exception("The model's loop failed")
        failure = ModelFailure(f"The model's loop failed with {type(error).__name__}.")
    logger.warning("The run fell back to the reader: %s", failure.reason)
    step = Step(key=FALLBACK, kind=Step.Kind.FALLBACK, category="temporary_failure", data={"reason": failure.reason})
    turn.start_again(step, read_by="reader", limit=failure.limit)
    return None


def _end_failed(lease: Lease, run: Run, cause: str, *taken: Step) -> None:
    step = Step(run=run, key="failure", kind=Step.Kind.ERROR, category="temporary_failure", data={"error": cause})
    apology = _("Something went wrong on our side, and your search is unchanged. Please try that again.")
    abandon(lease, run, Reply(paragraphs=(apology,), not_applied=(run.text,)), Run.Status.FAILED, *taken, step)


def _give_up(lease: Lease) -> None:
    if run := _next_run(lease):
        _end_failed(lease, run, "It was interrupted on every attempt.")


# The lease can be short, as it is renewed while a model is waited for.
RUNS = register(Job("runs", _unanswered, _end_next, _give_up, pool="model", lease=timedelta(seconds=15)))


def _no_model_here() -> Model:
    raise LeaveToWorker


def answer_soon(conversation: Conversation) -> None:
    """For a web request: answer here what needs no model and is first in line, and leave the rest to a worker."""
    run_job(RUNS, conversation.pk, partial(_end_next, get_model=_no_model_here))


def claim_if_first(run: Run) -> Lease | None:
    """Claim a run in the transaction that accepts it, unless another is ahead of it or it has been tried already."""
    conversation = run.conversation
    if run.sequence != conversation.answered + 1 or conversation.lease_attempts:
        return None
    return claim(Conversation.objects.all(), conversation.pk, RUNS.lease)


def answer_accepted(run: Run, lease: Lease | None) -> Conversation:
    """`answer_soon`, once that transaction has committed. It returns the conversation as it then stands."""
    conversation = run.conversation
    if lease:
        ended = attempt(RUNS, lease, partial(_end, run=run, get_model=_no_model_here))
        conversation.refresh_from_db(fields=PROGRESS)
        if not ended or conversation.answered == conversation.accepted:
            return conversation
    answer_soon(conversation)
    conversation.refresh_from_db(fields=PROGRESS)
    return conversation


def stop(run: Run) -> None:
    """End a run that has no answer yet, and discard its draft. A worker that is waiting on a model hangs up."""
    conversation = Conversation.objects.filter(pk=run.conversation_id)
    with transaction.atomic():
        # With the row locked, the run before this one can't end between the two writes.
        answered = conversation.select_for_update().values_list("answered", flat=True).get()
        Run.objects.filter(pk=run.pk, status__in=UNFINISHED).update(stop_requested=True)
        if answered + 1 == run.sequence:
            revoke(conversation)
    answer_soon(run.conversation)


def converse(
    conversation: Conversation, text: str, calls: Sequence[ToolCall] = (), model: Model | None = None, routing: str = ""
) -> Run:
    """Send one message and wait for its answer. A `model` given here reads the message, whatever the settings."""
    run = accept(conversation, uuid.uuid4().hex, text, calls)
    work = partial(_end_next, routing=routing)
    if model:
        work = partial(_end_next, get_model=lambda: model, routing="model")
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while time.monotonic() < deadline:
        run_job(RUNS, conversation.pk, work)
        run.refresh_from_db()
        if run.status not in UNFINISHED:
            return run
        # A server's sweep claimed it first, or a retry is waiting.
        time.sleep(0.05)
    raise TimeoutError(f"Run {run.correlation_id} was not answered.")
