"""A corrected conversation as a labelled script, which `forecourt replay --check` can score."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Max, QuerySet

from assistant.models import Conversation, Run
from assistant.redaction import redact_all
from assistant.review.record import private_in, runs_of
from assistant.review.trace import constraints_of
from search.constraints import STRENGTHS, Constraints
from search.installation import current_market

ANSWERED = (Run.Status.DONE, Run.Status.FELL_BACK)


def cases() -> QuerySet[Any]:
    corrected = Conversation.objects.filter(runs__correction__isnull=False)
    return corrected.annotate(
        corrections=Count("runs"), last_turn=Max("runs__sequence"), saved_at=Max("runs__correction__saved_at")
    ).order_by("-saved_at")


def expected_states(conversation: Conversation, last: int) -> Iterator[tuple[Run, Constraints]]:
    """Each turn up to `last`, with the search that it should have led to.

    A turn that nobody corrected keeps its own changes, laid over what the turn before it should have led to.
    """
    expected = Constraints()
    for run in runs_of(conversation).filter(sequence__lte=last):
        if hasattr(run, "correction"):
            expected = Constraints.model_validate(run.correction.state)
        else:
            expected = _laid_over(expected, constraints_of(run.before), constraints_of(run.after))
        yield run, expected


def _laid_over(expected: Constraints, before: Constraints, after: Constraints) -> Constraints:
    if before.wishes() and not after.wishes():
        return Constraints()
    for strength in STRENGTHS:
        for name in before.of(strength) | after.of(strength):
            if before.get(strength, name) != after.get(strength, name):
                expected = expected.with_condition(strength, name, after.get(strength, name))
    return expected if before.sort == after.sort else expected.but(sort=after.sort)


def script_of(case: Any) -> dict[str, Any]:
    """It ends at the last corrected turn, and leaves out a turn that was stopped or failed unless it was corrected."""
    turns, private = [], private_in(case.pk)
    for run, expected in expected_states(case, case.last_turn):
        correction = getattr(run, "correction", None)
        if correction or run.status in ANSWERED:
            duties = {duty: True for duty in ("asks", "not_applied") if getattr(correction, duty, False)}
            calls = {"calls": run.calls} if run.calls else {}
            turns.append({"say": run.text, **calls, "state": expected.wishes(), **duties})
    return {
        "id": f"case-{case.pk}",
        "market": current_market().code,
        "strict": True,
        "turns": redact_all(turns, private),
    }
