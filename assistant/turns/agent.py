"""The model's loop. Each response is stored before it is acted on, so a resumed run asks nothing twice."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any

from assistant.llm import prompt, responses
from assistant.llm.asking import Asker, Exchange
from assistant.llm.contract import Item, Model, ModelFailure, Request
from assistant.llm.grounding import Grounds
from assistant.llm.ledger import Ledger, calls_for_another_round
from assistant.llm.limits import Limits
from assistant.llm.schemas import tool_schemas
from assistant.llm.status import model_is_set
from assistant.masking import mask_contacts
from assistant.models import Run, Step
from assistant.models.agent import ModelSettings
from assistant.reader.contract import Reading
from assistant.replies.reply import Reply
from assistant.tools.inputs import NoteUnapplied, call
from assistant.turns.turn import Turn

# The SDK takes about a second and tens of megabytes to load, which an installation with no model never spends.
lazy from assistant.llm.adapter import OpenAIModel


def configured_model() -> Model:
    if not model_is_set():
        raise ModelFailure("The process that took this message has no model set.")
    return OpenAIModel()


class Agent:
    def __init__(self, turn: Turn, model: Model) -> None:
        self.turn = turn
        self.settings = ModelSettings.current()
        self.limits = Limits.of(self.settings)
        self.grounds = Grounds(mask_contacts(turn.run.text), turn.as_seen)
        self.ledger = Ledger(self.grounds, self.settings.advice, turn.results)
        self.times_called: Counter[str] = Counter()
        earlier = [step for step in turn.steps.values() if step.kind == Step.Kind.MODEL]
        self.asker = Asker(
            model,
            self.limits,
            turn.conversation,
            deadline=time.monotonic() + self.limits.seconds - sum(step.milliseconds for step in earlier) / 1000,
            tokens_left=self.limits.run_tokens - sum(step.data["charged_tokens"] for step in earlier),
            before_try=turn.count_model_call,
            keep_alive=turn.lease.renew,
        )

    def answer(self, reading: Reading) -> Reply:
        """The reply, or ModelFailure. None of the reading is applied: it only shows what the model overlooked."""
        self._go_round()
        if shortfall := self.ledger.shortfall():
            raise ModelFailure(shortfall)
        if quotes := self.ledger.left_out(() if reading.doubt else reading.calls):
            self.turn.execute("left_out", call(NoteUnapplied(quotes=quotes[:20])), "reader")
        return self.turn.reply(self.ledger.told()).but(advice=self.ledger.advice())

    def _go_round(self) -> None:
        items = [prompt.opening(self.grounds.message, self.grounds.context, self._recent())]
        for number in count(1):
            if number > self.limits.rounds:
                raise ModelFailure(f"The model had not finished after {self.limits.rounds} rounds.", limit="rounds")
            stored = (self.turn.steps.get(f"model:{number}") or self._ask(number, items)).data
            if stored["failure"]:
                raise ModelFailure(stored["failure"], limit=stored["limit"])
            proposals, said = responses.read_output(stored["output"], number)
            self._count(proposals)
            # A search ends with a question of its own, which would displace one that the model had just asked.
            proposals.sort(key=lambda proposal: proposal.call.name == "ask_shopper")
            self.ledger.round_start = len(self.turn.results)
            results = [
                self.turn.execute(f"model:{number}:{index}", proposal.call, "model", self.ledger.vet)
                for index, proposal in enumerate(proposals)
            ]
            if not any(map(calls_for_another_round, results)):
                return
            told = zip(proposals, results, strict=True)
            items = [*items, *said, *(prompt.feedback(one.call_id, result, self.turn.draft) for one, result in told)]

    def _recent(self) -> list[tuple[str, str]]:
        run = self.turn.run
        span = (run.sequence - prompt.RECENT_TURNS, run.sequence - 1)
        earlier = Run.objects.filter(conversation=run.conversation_id, sequence__range=span).order_by("sequence")
        return [(text, Reply.model_validate(reply).text) for text, reply in earlier.values_list("text", "reply")]

    def _count(self, proposals: Sequence[responses.Proposal]) -> None:
        if len(proposals) > self.limits.calls_a_round:
            raise ModelFailure(f"The model made {len(proposals)} calls at once.", limit="calls_a_round")
        self.times_called.update(_digest(proposal.call.as_json()) for proposal in proposals)
        if max(self.times_called.values(), default=0) > self.limits.identical_calls:
            raise ModelFailure("The model kept making the same call.", limit="identical_calls")

    def _ask(self, number: int, items: list[Item]) -> Step:
        tools = tool_schemas(advice=self.settings.advice)
        request = Request(prompt.instructions(self.turn.names), tools, items, self.limits.output_tokens)
        started = time.perf_counter()
        exchange = self.asker.ask(request)
        if exchange.failure and not exchange.tries:
            raise exchange.failure
        data = self._trace(request, exchange)
        step = Step(
            key=f"model:{number}",
            kind=Step.Kind.MODEL,
            name=self.asker.model.name[:100],
            category="temporary_failure" if exchange.failure else "refused" if data["failure"] else "ok",
            correlation_id=request.correlation_id,
            attempts=exchange.tries,
            milliseconds=(time.perf_counter() - started) * 1000,
            data=data,
        )
        totals = {name: getattr(self.turn.run, name) + data[name] for name in ("input_tokens", "output_tokens")}
        return self.turn.record(step, **totals)

    def _trace(self, request: Request, exchange: Exchange) -> dict[str, Any]:
        usage, output = responses.usage_of(exchange.body), responses.output_of(exchange.body)
        failure = exchange.failure.reason if exchange.failure else responses.flaw_of(exchange.body)
        if not (failure or any(item.get("type") == "function_call" for item in output)):
            failure = self.ledger.shortfall()
        return {
            "model": self.asker.model.name,
            "resolved_model": str(exchange.body.get("model") or ""),
            "prompt_hash": _digest(request.instructions),
            "tools_hash": _digest(request.tools),
            "input": request.input,
            "output": output,
            "input_tokens": usage.input if usage else 0,
            "output_tokens": usage.output if usage else 0,
            "charged_tokens": exchange.charged,
            "cost": self.settings.cost(usage.input, usage.cached, usage.output) if usage else None,
            "errors": exchange.errors,
            "failure": failure,
            "limit": exchange.failure.limit if exchange.failure else "",
        }


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
