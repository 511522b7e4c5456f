"""Holds a model to the shopper's words: no quote, figure or name that they did not give."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from assistant.reader import figures_in
from assistant.reader.contract import Context
from assistant.tools import inputs
from assistant.tools.contract import ToolError
from assistant.tools.state import ChatState
from search.changes import Change
from search.constraints import STRENGTHS, Frozen
from search.fields import FIELDS
from search.text import fold

# Words that point at something on screen. Without one, a figure that happens to be there is still invented.
POINTING = re.compile(
    r"\b(than|same|like|similar|match|th(at|is|ose|ese|em)|its?|ones?|first|second|third|fourth|fifth|sixth|seventh"
    r"|eighth|ninth|tenth|eleventh|twelfth|middle|last|\d\d?(st|nd|rd|th)?|wal[aie]|jais[aie]|se)\b",
    re.IGNORECASE,
)
SHARES = {"double": 100, "twice": 100, "half": 50, "halve": 50}
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")


def _plain(text: str) -> str:
    return " ".join(text.translate(_STRAIGHT).casefold().split())


def span_of(words: str, message: str) -> range:
    """Where the words stand in the message, whole. "5k" does not stand in "25k" or "2.5k". Empty if they don't."""
    if not fold(words):
        return range(0)
    whole = rf"(?<![a-z0-9])(?<!\d[.,](?=\d)){re.escape(_plain(words))}(?![a-z0-9])(?!(?<=\d)[.,]\d)"
    found = re.search(whole, _plain(message))
    return range(*found.span()) if found else range(0)


def changes_in(arguments: Any) -> list[dict[str, Any]]:
    """The changes among a call's arguments, whether or not those were valid."""
    changes = arguments.get("changes") if isinstance(arguments, dict) else None
    return [change for change in changes if isinstance(change, dict)] if isinstance(changes, list) else []


@dataclass(frozen=True)
class Grounds:
    """The masked message, and what was in front of the shopper when they sent it."""

    message: str
    context: Context

    def check(self, arguments: Frozen, state: ChatState) -> None:
        """Raise ToolError with every problem, so that one more round can correct them all."""
        if problems := list(self._problems(arguments, state)):
            raise ToolError("invalid_input", "; ".join(problems))

    def _problems(self, arguments: Frozen, state: ChatState) -> Iterator[str]:
        match arguments:
            case inputs.ChangeSearch():
                for index, change in enumerate(arguments.changes):
                    yield from (f"changes.{index}: {problem}" for problem in self._of_change(change, state))
            case inputs.NoteUnapplied():
                yield from self._of_quotes(arguments.quotes)
            case inputs.SetMonthlyBudget():
                yield from self._of_quotes([arguments.quote])
                yield from _of_figures([arguments.amount], self._figures(arguments.quote, "price"))
            case inputs.DescribeVehicles():
                yield from self._of_names("", arguments.values, state)
            case inputs.SummariseStock(field=str(name)):
                yield from self._of_names(name, arguments.values, state)
                yield from _of_figures([arguments.min, arguments.max], self._figures(self.message, name))
            case inputs.AskShopper():
                yield from _of_figures([arguments.number or None], self._figures(self.message, "seats"))

    def _of_change(self, change: Change, state: ChatState) -> Iterator[str]:
        yield from self._of_quotes([change.quote])
        if change.field == "sort":
            return
        yield from self._of_names(change.field, change.values, state)
        typed = self._figures(change.quote, change.field)
        yield from _of_figures([change.min, change.max, change.radius], typed | self._known_figures(change, state))
        if change.amount is not None:
            yield from _of_figures([abs(change.amount)], typed)
        if change.percent is not None:
            shares = {share for word, share in SHARES.items() if span_of(word, change.quote)}
            yield from _of_figures([abs(change.percent)], typed | shares)

    def _of_quotes(self, quotes: Iterable[str]) -> Iterator[str]:
        if not all(span_of(quote, self.message) for quote in quotes):
            yield "a quote must be whole words copied exactly from the message"

    def _of_names(self, field: str, values: Iterable[str], state: ChatState) -> Iterator[str]:
        for value in values:
            if not (span_of(value, self.message) or self._is_known(field, value, state)):
                yield f"{value!r} is not a known name, and is not in the message"

    def _is_known(self, field: str, value: str, state: ChatState) -> bool:
        names = self.context.names
        held = (state.constraints.get(strength, field) for strength in STRENGTHS)
        if any(value in (*one.any, *one.none, *one.all, *one.cities) for one in held):
            return True
        if field == "make_model":
            return names.spelling_of(value) is not None
        if field == "location":
            return any(fold(town.label).startswith(fold(value)) for town in names.towns(value))
        if field == "trim":
            return any(value in model.trims for model in names.models)
        return value in names.tags or value in names.needs or any(value in one.values for one in FIELDS.values())

    def _figures(self, words: str, field: str) -> set[int]:
        return figures_in(words, self.context.names.market, field, self.context.today)

    def _known_figures(self, change: Change, state: ChatState) -> set[int | None]:
        """Bounds that are set, figures that were offered, and those of a vehicle that the quote points at."""
        name, question = change.field, self.context.state.question
        held = (state.constraints.get(strength, name) for strength in STRENGTHS)
        known = {bound for one in held for bound in (one.min, one.max, one.radius)}
        points = bool(POINTING.search(change.quote))
        if question and (points or question.kind != "suggest"):
            offered = (
                one for option in question.options for call in option.calls for one in changes_in(call.arguments)
            )
            known |= {one.get(part) for one in offered if one["field"] == name for part in ("min", "max", "radius")}
        for vehicle in self.context.shown:
            named = span_of(vehicle.model, change.quote) or span_of(vehicle.make, change.quote)
            if (points or named) and isinstance(figure := vehicle.values.get(name), int):
                known |= {figure - 1, figure, figure + 1}
        return known - {0}


def _of_figures(figures: Iterable[int | None], allowed: set[Any]) -> Iterator[str]:
    for figure in figures:
        if figure is not None and figure not in allowed:
            yield f"{figure} does not follow from the quote. Use null for no figure, and the sort for a vague wish"
