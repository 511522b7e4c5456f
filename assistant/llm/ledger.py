"""Judges a model's calls as a whole: what may run next, whether to go round again, and what the shopper is told."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from assistant.llm.advice import objection_to
from assistant.llm.grounding import Grounds, changes_in, span_of
from assistant.llm.tools import Advice, GiveAdvice, Results
from assistant.tools import inputs
from assistant.tools.contract import ToolContext, ToolError
from assistant.tools.gate import GateResult
from search.constraints import Frozen

MOVING = ("change_search", "undo_search", "reset_search", "more_results", "set_monthly_budget")
OWNING_UP = ("note_unapplied", "ask_shopper")
NEEDS_NO_LIST = (inputs.NoteUnapplied, inputs.SmallTalk, inputs.BusinessAnswer)
ALREADY_DONE = "This call has been made already, and was not made again."


def is_mistake(result: GateResult) -> bool:
    """The model's own error, which it must correct and which no shopper should read."""
    return result.category == "invalid_input" or result.version is None


def calls_for_another_round(result: GateResult) -> bool:
    return is_mistake(result) or result.category == "not_found" or isinstance(result.output, Results)


@dataclass
class Ledger:
    grounds: Grounds
    advice_allowed: bool
    # The run's results so far. It grows as calls pass the gate.
    results: Sequence[GateResult]
    round_start: int = 0

    def vet(self, arguments: Frozen, context: ToolContext) -> None:
        if isinstance(arguments, GiveAdvice):
            self._vet_advice(arguments, context)
            return
        call = inputs.call(arguments) if type(arguments) in inputs.INPUTS.values() else None
        done = [result for result in self.results if result.output and result.name in MOVING]
        if call and any((call.name, call.arguments) == (result.name, result.validated) for result in done):
            raise ToolError("refused", ALREADY_DONE)
        blocked = any(result.name in MOVING and is_mistake(result) for result in self.results[self.round_start :])
        if blocked and not isinstance(arguments, NEEDS_NO_LIST):
            raise ToolError("invalid_input", "Not run, as an earlier call failed. Send it again after that one.")
        if call and (new := _shifts(call.arguments)):
            shifts = [*new, *(shift for result in done for shift in _shifts(result.validated))]
            if any(shifts.count(shift) > 1 for shift in new):
                raise ToolError("invalid_input", "A bound shifts only once for a message. Leave the second shift out.")
        self.grounds.check(arguments, context.state)

    def _vet_advice(self, advice: GiveAdvice, context: ToolContext) -> None:
        # These results only repeat the shopper's words or a topic that the model chose, so they vouch for nothing.
        facts = [one.output for one in self.results if one.output and one.name not in (*OWNING_UP, "business_answer")]
        objection = objection_to(advice.text, facts, context.names) if self.advice_allowed else "Advice is off."
        if objection:
            raise ToolError("refused", f"The advice was dropped. {objection}")

    def shortfall(self) -> str:
        """Why the run can't end here. Empty if it can."""
        for index, result in enumerate(self.results):
            if is_mistake(result):
                later = {one.name for one in self._worth_telling(self.results[index + 1 :])}
                if not (later.intersection((*MOVING, *OWNING_UP)) if result.name in MOVING else later):
                    return "The model did not correct a rejected call."
        return "" if self.told() else "The model made no call that answers the message."

    def told(self) -> list[GateResult]:
        """The results that the reply is written from."""
        return self._worth_telling(self.results)

    def advice(self) -> str:
        return next((one.output.text for one in reversed(self.results) if isinstance(one.output, Advice)), "")

    def left_out(self, expected: Sequence[inputs.ToolCall]) -> list[str]:
        """The shopper's wishes that were rejected, or are among the `expected` calls, and that nothing took up."""
        message = self.grounds.message
        accepted = [result.validated or {} for result in self.results if result.output]
        applied = [*changes_in(arguments) for arguments in accepted]
        quotes = [one.get("quote", "") for one in (*accepted, *applied)]
        quotes += [quote for arguments in accepted for quote in arguments.get("quotes", ())]
        covered = {position for quote in quotes for position in span_of(quote, message)}
        proposed = [result.proposed for result in self.results if is_mistake(result)]
        proposed += [call.arguments for call in expected if applied]
        return list(
            dict.fromkeys(
                quote
                for arguments in proposed
                for change in changes_in(arguments)
                if isinstance(quote := change.get("quote"), str)
                and (span := span_of(quote, message))
                and covered.isdisjoint(span)
                and not any(change.get("field") == one["field"] for one in applied)
            )
        )

    @staticmethod
    def _worth_telling(results: Sequence[GateResult]) -> list[GateResult]:
        kept = []
        for index, result in enumerate(results):
            if result.output:
                worth = not isinstance(result.output, Results)
            else:
                mended = any(later.name == result.name and later.output for later in results[index + 1 :])
                private = is_mistake(result) or result.error == ALREADY_DONE or result.name == "give_advice"
                worth = not (mended or private)
            kept += [result] if worth else []
        return kept


def _shifts(arguments: Any) -> list[tuple[str, bool]]:
    """A shift with no part named moves the upper bound first, so it counts as a shift of that."""
    return [(one["field"], one.get("part") == "min") for one in changes_in(arguments) if one["op"] == "shift"]
