"""Changes to the search while a message is still being read."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from assistant.reader.contract import Context
from assistant.reader.mention import Clause, Mention
from search.changes import Change
from search.constraints import Constraints


@dataclass
class Draft:
    """A change that later words of the same message may still add to or take back."""

    op: str
    field: str
    sources: list[Mention]
    details: dict[str, Any]


@dataclass
class Drafter:
    """Collects the changes of one message."""

    text: str
    clauses: list[Clause]
    context: Context
    held: Constraints
    drafts: list[Draft] = field(default_factory=list)
    # Where the latest "sorry" or "I mean" stands. What follows it replaces what was said of the same field before.
    corrected_at: int = -1

    def _said(self, *names: str) -> list[Mention]:
        """The values and figures that this message gives for those fields."""
        return [one for one in self._wishes if one.field in names]

    @cached_property
    def _wishes(self) -> list[Mention]:
        said = (one for clause in self.clauses for one in clause.of_kind("value", "amount"))
        return [one for one in said if not one.has("background")]

    def _wanted(self, name: str) -> tuple[str, ...]:
        conditions = (self.held.get("must", name), self.held.get("prefer", name))
        return tuple(value for one in conditions for value in (*one.any, *one.all, *one.cities))

    def _banned(self, name: str) -> tuple[str, ...]:
        return (*self.held.get("must", name).none, *self.held.get("prefer", name).none)

    def _holds(self, name: str) -> bool:
        return name in self.held.must or name in self.held.prefer

    def _draft(self, op: str, name: str, source: Mention, **details: Any) -> None:
        source.used = True
        self.drafts.append(Draft(op, name, [source], details))

    def _allow_later_years(self, source: Mention) -> None:
        self._draft("remove", "year", source, part="max")

    def _finished(self, draft: Draft) -> Change | None:
        start, end = min(one.span[0] for one in draft.sources), max(one.span[1] for one in draft.sources)
        with suppress(ValidationError):
            return Change(op=draft.op, field=draft.field, quote=self.text[start:end], **draft.details)
        for source in draft.sources:
            source.used = False
        return None

    def _take_back(self, name: str, ops: tuple[str, ...]) -> None:
        self.drafts = [
            draft
            for draft in self.drafts
            if not (draft.field == name and draft.op in ops and draft.sources[-1].start < self.corrected_at)
        ]


def field_of(name: str) -> str:
    """The reader treats a radius as a field. In the search it is a part of the location."""
    return "location" if name == "radius" else name


def radius_part(name: str) -> dict[str, Any]:
    return {"part": "radius"} if name == "radius" else {}
