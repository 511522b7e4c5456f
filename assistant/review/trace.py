"""Each turn as the trace page shows it: masked, and from what was stored then, never from today's stock."""

from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant.models import Run
from assistant.models.review import Flag, unplaced_phrases
from assistant.redaction import redact
from assistant.replies.reply import Reply
from assistant.review.differences import differences
from assistant.review.flags import badges
from assistant.review.problems import objection, problems, turned_away
from assistant.review.record import run_record
from assistant.review.synonyms import LONGEST_PHRASE
from assistant.review.timeline import timeline
from assistant.tools.state import ChatState, Listing
from search import wording
from search.constraints import Constraints
from search.names import StockNames

READERS = {
    "reader": gettext_lazy("Read by the built-in reader"),
    "model": gettext_lazy("Read by the model"),
    "click": gettext_lazy("A click"),
    "mcp": gettext_lazy("An MCP call"),
}
SCORE_PARTS = ("value", "age", "mileage", "variety")


@dataclass(frozen=True)
class Segment:
    text: str
    # "understood", "unused", or empty.
    mark: str


def transcript(run: Run, private: frozenset[str]) -> dict[str, Any]:
    """What the shopper saw of a turn."""
    return _transcript(run, run_record(run, private, steps=False))


def _transcript(run: Run, record: dict[str, Any]) -> dict[str, Any]:
    note = getattr(run, "note", None)
    return {
        "run": record,
        "at": run.created_at,
        "status": Run.Status(run.status).label,
        "answered": run.finished_at is not None,
        "clicked": bool(run.calls),
        "segments": [Segment(record["text"], "")],
        "reply": Reply.model_validate(record["reply"]),
        "badges": badges(note and note.flags),
        "corrected": hasattr(run, "correction"),
    }


def explained(run: Run, private: frozenset[str], names: StockNames) -> dict[str, Any]:
    """The transcript of a turn, with all that explains it."""
    record = run_record(run, private)
    steps = record["steps"]
    origins = record["after"].get("constraints", {}).get("origins", {})
    before, after = constraints_of(run.before), constraints_of(run.after).but(origins=origins)
    listing = ChatState.model_validate(run.after).listing
    own = listing if listing and listing.run_id == run.pk else None
    note = getattr(run, "note", None)
    unread = note is not None and Flag.NOT_UNDERSTOOD & note.flags
    return _transcript(run, record) | {
        "explained": True,
        "segments": marked(run.text, *_spans(run, steps)),
        "read_by": READERS.get(run.read_by, _("Not yet read")),
        "why": _why(record),
        "cost": _cost(steps),
        "milliseconds": _between(run.created_at, run.finished_at),
        "tokens": run.input_tokens + run.output_tokens,
        "differences": differences(before, after, names),
        "problems": problems(record, names),
        "timeline": timeline(record),
        "listing": own,
        "vehicles": _vehicles(own, steps, names) if own else [],
        "turned_away": [(pk, objection(reason, names)) for pk, reason in turned_away(steps)],
        "phrases": [one for one in _teachable(run) if len(one) <= LONGEST_PHRASE] if unread else [],
    }


def constraints_of(state: dict[str, Any]) -> Constraints:
    return Constraints.model_validate(state.get("constraints", {}))


def _why(record: dict[str, Any]) -> str:
    """Why the turn went to whoever read it."""
    if record["calls"]:
        return _("It came with its own tool calls, so nothing had to be read.")
    reason: str = record["routing_reason"]
    if any(step["kind"] == "fallback" for step in record["steps"]):
        return _("The model was tried first, and could not answer.")
    if not reason or not any(step["data"].get("doubt") == reason for step in record["steps"]):
        return reason
    if record["read_by"] == "model":
        return _("The built-in reader was unsure: %s.") % reason.rstrip(".")
    return _("No model was in use, and it was unsure: %s.") % reason.rstrip(".")


def _cost(steps: list[dict[str, Any]]) -> float | None:
    """None unless the cost of every model step is known."""
    costs = [step["data"].get("cost") for step in steps if step["kind"] == "model"]
    return sum(costs) if costs and None not in costs else None


def _teachable(run: Run) -> list[str]:
    """The unused phrases, or the whole of a message that was met with a question."""
    whole = not run.calls and redact(run.text) == run.text and any(map(str.isalpha, run.text))
    return unplaced_phrases(run) or ([run.text.lower()] if whole else [])


def _between(start: datetime, end: datetime | None) -> float | None:
    return (end - start).total_seconds() * 1000 if end else None


def _spans(run: Run, steps: list[dict[str, Any]]) -> tuple[list[Any], list[Any]]:
    """The understood and the unused words. A model reports no positions, so its quotes stand for them."""
    readings = [step["data"] for step in steps if step["kind"] == "reading"]
    if run.calls:
        return [], []
    if readings and run.read_by != "model":
        return readings[0].get("understood", []), readings[0].get("unused", [])
    accepted = [step["data"].get("validated") or {} for step in steps if step["category"] == "ok"]
    used = [part.get("quote", "") for arguments in accepted for part in (arguments, *arguments.get("changes", ()))]
    return _found(used, run.text), _found(run.reply.get("not_applied", []), run.text)


def _found(quotes: list[str], text: str) -> list[tuple[int, int]]:
    return [(start, start + len(quote)) for quote in quotes if quote and (start := text.find(quote)) >= 0]


def marked(text: str, understood: list[Any], unused: list[Any]) -> list[Segment]:
    """The masked message, cut where its marks change. The spans count in the message as it was typed."""
    marks = [""] * len(text)
    for mark, spans in (("understood", understood), ("unused", unused)):
        for start, end in spans:
            marks[start:end] = [mark] * len(marks[start:end])
    typed, shown = ([word + " " for word in one.split(" ")] for one in (text, redact(text)))
    letters: list[tuple[str, str]] = []
    for tag, first, _last, start, end in SequenceMatcher(None, typed, shown).get_opcodes():
        offset, words = sum(map(len, typed[:first])), "".join(shown[start:end])
        letters += zip(words, [*marks[offset:], ""] if tag == "equal" else [""] * len(words), strict=False)
    runs = groupby(letters[:-1], key=lambda letter: letter[1])
    return [Segment("".join(letter for letter, _mark in group), mark) for mark, group in runs]


def _vehicles(listing: Listing, steps: list[dict[str, Any]], names: StockNames) -> list[dict[str, Any]]:
    gaps = {step["data"]["position"]: step["data"]["reason"] for step in steps if step["kind"] == "recheck"}
    return [
        {
            "item": item,
            "price": wording.money(item.price, names.market),
            "parts": [item.score_parts.get(name, 0) for name in SCORE_PARTS],
            "score": sum(item.score_parts.values()),
            "dropped": objection(gaps[position], names) if position in gaps else "",
        }
        for position, item in enumerate(listing.items, 1)
    ]
