"""One run in progress. Each step commits with its effect on the draft, so a resumed run repeats nothing.

A run with no model takes milliseconds and can start again for nothing, so its steps commit together, when it ends.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.utils import timezone

from assistant.llm.tools import ALL_TOOLS
from assistant.models import Answer, Channel, Conversation, Run, Step
from assistant.models.review import note_finished_run
from assistant.models.shortlist import change_shortlist
from assistant.reader.contract import Context
from assistant.replies.compose import compose
from assistant.replies.reply import Reply
from assistant.tools.contract import Caller, ToolContext
from assistant.tools.drawing import LiveFacts
from assistant.tools.gate import GateResult, run_tool
from assistant.tools.inputs import ToolCall
from assistant.tools.outputs import Shortlisted
from assistant.tools.state import ChatState, Listing
from assistant.turns.allowance import charge_for_size
from assistant.turns.steps import storable_json, stored_result, tool_step
from assistant.turns.warming import warm_reader
from search.constraints import Frozen
from search.installation import stock_names
from search.jobs.leases import Lease
from search.names import StockNames


@dataclass
class Turn:
    lease: Lease
    conversation: Conversation
    run: Run
    names: StockNames
    before: ChatState
    draft: ChatState
    on_screen: Listing | None
    # The steps already taken, by key.
    steps: dict[str, Step]
    results: list[GateResult] = field(default_factory=list)
    uncommitted: list[Step] = field(default_factory=list)

    @classmethod
    def open(cls, lease: Lease, conversation: Conversation, run: Run) -> Turn:
        before = ChatState.model_validate(conversation.state)
        resumed = run.status == Run.Status.RUNNING
        return cls(
            lease=lease,
            conversation=conversation,
            run=run,
            names=stock_names(),
            before=before,
            draft=ChatState.model_validate(run.after) if resumed else before.but(question=None),
            on_screen=_list_on_screen(run, before),
            steps={step.key: step for step in run.steps.all()} if resumed else {},
        )

    def record(self, step: Step, draft: ChatState | None = None, **run_values: Any) -> Step:
        """Take a step, with the draft that follows from it and any new values on the run, all or nothing."""
        step.run, step.data = self.run, storable_json(step.data)
        if self.run.status == Run.Status.QUEUED and run_values.get("read_by") != "model":
            vars(self.run).update(run_values)
            self.uncommitted.append(step)
        else:
            self._commit(step, draft, run_values)
        self.steps[step.key], self.draft = step, draft or self.draft
        return step

    def _commit(self, step: Step, draft: ChatState | None, run_values: dict[str, Any]) -> None:
        if self.run.status == Run.Status.QUEUED:
            run_values |= {"status": Run.Status.RUNNING, "before": self.conversation.state}
            draft = draft or self.draft
        if draft is not None:
            run_values["after"] = draft.as_json()
        with self.lease.held():
            step.save()
            self._update_run(run_values)

    def execute(
        self, key: str, call: ToolCall, caller: Caller, vet: Callable[[Frozen, ToolContext], None] | None = None
    ) -> GateResult:
        """Pass a call through the gate, unless a step with this key has already done so."""
        if key in self.steps:
            result = stored_result(self.steps[key], self.draft)
        else:
            result = run_tool(call, self._context(caller, vet), ALL_TOOLS)
            changed = result.state if result.category == "ok" else None
            self.record(tool_step(key, caller, result), changed, read_by=self.run.read_by or caller)
        self.results.append(result)
        return result

    def count_model_call(self) -> None:
        self.lease.renew()
        self._update_run({"model_calls": self.run.model_calls + 1})

    @cached_property
    def as_seen(self) -> Context:
        """What the shopper had in front of them, which is all that the reader or a model knows."""
        warm_reader(self.names)
        return Context(
            names=self.names,
            today=timezone.localdate(),
            state=self.before,
            shown=LiveFacts(self.on_screen, self.before.constraints, self.names),
            answers={answer.slug: answer.phrase_list() for answer in Answer.objects.all()},
        )

    def start_again(self, step: Step, **run_values: Any) -> None:
        """Record why, and throw the draft away, so that nothing is applied twice."""
        self.record(step, self.before.but(question=None), **run_values)
        self.results.clear()

    def reply(self, results: Sequence[GateResult]) -> Reply:
        return compose(results, self.before, self.draft, self.names, text=self.run.text, turn=self.run.sequence)

    def publish(self, reply: Reply, status: Run.Status = Run.Status.DONE) -> None:
        """End the run, and make its draft the conversation's state."""
        with _finishing(self.lease, self.run, self.draft.as_json(), reply, status, self.steps.values()):
            Step.objects.bulk_create(self.uncommitted)
            self._apply_effects()
            note_finished_run(self.run, self.steps.values())

    def _context(self, caller: Caller, vet: Callable[[Frozen, ToolContext], None] | None) -> ToolContext:
        # A model that searched and then picks from the results means the list that it has just made.
        fresh = self.draft.listing if self.draft.listing and self.draft.listing.run_id == self.run.pk else None
        return ToolContext(
            caller=caller,
            names=self.names,
            state=self.draft,
            on_screen=(self.on_screen or fresh) if caller == "reader" else (fresh or self.on_screen),
            run_id=self.run.pk,
            visitor=self.conversation.visitor,
            vet=vet,
        )

    def _update_run(self, values: dict[str, Any]) -> None:
        changed = {name: value for name, value in values.items() if getattr(self.run, name) != value}
        if changed:
            Run.objects.filter(pk=self.run.pk).update(**changed)
        for name, value in changed.items():
            setattr(self.run, name, value)

    def _apply_effects(self) -> None:
        visitor = self.conversation.visitor
        for result in self.results:
            if isinstance(saved := result.output, Shortlisted) and visitor and self.conversation.channel == Channel.WEB:
                prices = {vehicle.id: vehicle.price for vehicle in saved.vehicles}
                change_shortlist(visitor, prices, keep=saved.action == "add")


def abandon(lease: Lease, run: Run, reply: Reply, status: Run.Status, *steps: Step) -> None:
    """End a run with the state as it was. It needs no Turn, since opening one may be what fails."""
    with _finishing(lease, run, run.conversation.state, reply, status, steps):
        for step in steps:
            # One that was part of a failed commit has an id already.
            step.pk = None
        Step.objects.bulk_create(steps)
        note_finished_run(run)


@contextmanager
def _finishing(
    lease: Lease, run: Run, after: dict[str, Any], reply: Reply, status: Run.Status, steps: Iterable[Step]
) -> Iterator[None]:
    run.before, run.after, run.reply = run.conversation.state, after, reply.as_json()
    run.status, run.finished_at = status, timezone.now()
    with lease.ending(state=after, answered=run.sequence):
        run.save(update_fields=["before", "after", "reply", "status", "finished_at", "read_by", "routing_reason"])
        yield
        if address := run.conversation.address_digest:
            charge_for_size(address, run, steps)


def _list_on_screen(run: Run, before: ChatState) -> Listing | None:
    if run.on_screen is None or (before.listing and before.listing.run_id == run.on_screen):
        return before.listing
    earlier = Run.objects.filter(conversation=run.conversation_id, pk=run.on_screen, sequence__lt=run.sequence)
    state = earlier.values_list("after", flat=True).first()
    return ChatState.model_validate(state).listing if state else before.listing
