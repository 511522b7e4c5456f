"""The filter panel: a form made from the table of fields, whose edits become ordinary changes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from search import query, wording
from search.change_request import wanted_part
from search.changes import Change
from search.constraints import Condition, Constraints, Strength
from search.fields import FIELDS, MAX_RADIUS, Kind
from search.names import StockNames
from search.tallies import tallies

MOST_LISTED = 60
OPEN_AT_FIRST = ("body", "price")


@dataclass(frozen=True)
class Section:
    label: str
    is_open: bool
    numbers: list[forms.BoundField]
    # (field, value, label, count, ticked)
    choices: list[tuple[str, str, str, str, bool]]


class Names(forms.Field):
    """Any ticked values. The gate checks them, so that the form needs no counting to be read."""

    widget = forms.MultipleHiddenInput


class FilterForm(forms.Form):
    def __init__(
        self, data: Any, constraints: Constraints, strength: Strength, shown: Sequence[str], names: StockNames
    ) -> None:
        super().__init__(data, label_suffix="")
        self.constraints, self.strength, self.shown, self.names = constraints, strength, shown, names
        for name in shown:
            field, held = FIELDS[name], constraints.get(strength, name)
            if field.kind is Kind.RANGE:
                self._add_number(f"{name}_min", _("From"), held.min, field.low, field.high)
                self._add_number(f"{name}_max", _("To"), held.max, field.low, field.high)
            else:
                self.fields[name] = Names(required=False)
            if field.kind is Kind.PLACE:
                label = _("Within (%s)") % names.market.distance_unit
                self._add_number(f"{name}_radius", label, held.radius, 1, MAX_RADIUS)

    def _add_number(self, key: str, label: str, initial: int | None, low: int, high: int) -> None:
        self.fields[key] = forms.IntegerField(
            label=label, initial=initial, required=False, min_value=low, max_value=high
        )

    def clean(self) -> None:
        for name in self.shown:
            low, high = (self.cleaned_data.get(f"{name}_{end}") for end in ("min", "max"))
            if low is not None and high is not None and low > high:
                self.add_error(f"{name}_min", _("This is above the upper figure."))

    def changes(self) -> list[Change]:
        return [
            Change.model_validate({"field": name, "strength": self.strength, **edit})
            for name in self.shown
            for edit in self._edits(name, self.constraints.get(self.strength, name))
        ]

    def _edits(self, name: str, held: Condition) -> Iterator[dict[str, Any]]:
        ticked = self.cleaned_data.get(name) or []
        if unticked := [value for value in held.wanted if value not in ticked]:
            yield {"op": "remove", "part": wanted_part(name), "values": unticked}
        if set(ticked) - set(held.wanted) or (unticked and ticked):
            yield {"op": "set", "values": ticked}
        figures = {part: self.cleaned_data.get(f"{name}_{part}") for part in ("min", "max", "radius")}
        cleared = [part for part, figure in figures.items() if figure is None and getattr(held, part) is not None]
        yield from ({"op": "remove", "part": part} for part in cleared)
        given = {
            part: figure for part, figure in figures.items() if figure is not None and (part != "radius" or ticked)
        }
        # Replacing every city forgets the radius, so it is set again with them.
        if given and (unticked or any(figure != getattr(held, part) for part, figure in given.items())):
            yield {"op": "set", **given}

    def sections(self) -> Iterator[Section]:
        counts = self._counts()
        for name in self.shown:
            numbers = [self[key] for part in ("min", "max", "radius") if (key := f"{name}_{part}") in self.fields]
            choices = [] if FIELDS[name].kind is Kind.RANGE else self._choices(name, counts[name])
            if choices or FIELDS[name].kind is Kind.RANGE:
                label = wording.label_with_unit(name, self.names.market)
                is_open = name in (*OPEN_AT_FIRST, *self.constraints.of(self.strength)) or len(self.shown) == 1
                yield Section(label, is_open or any(number.errors for number in numbers), numbers, choices)

    def _choices(self, name: str, counts: Counter[str]) -> list[tuple[str, str, str, str, bool]]:
        held = self.constraints.get(self.strength, name).wanted
        ticked = self.data.getlist(name) if self.is_bound else held  # type: ignore[attr-defined]
        values = list(dict.fromkeys((*held, *list(counts)[:MOST_LISTED])))
        if name in ("make_model", "location"):
            values.sort(key=lambda value: (value not in held, value))
        return [
            (
                name,
                value,
                wording.value_label(name, value, self.names),
                "" if name == "needs" else wording.number(counts[value], self.names.market),
                value in ticked,
            )
            for value in values
        ]

    def _counts(self) -> dict[str, Counter[str]]:
        """What each value of each field would find with the other filters as they are."""
        # Fields that the search doesn't narrow have the same rows, and are counted together.
        sharing = defaultdict(list)
        for name in self.shown:
            if name != "needs" and FIELDS[name].kind is not Kind.RANGE:
                own = self.constraints.get("must", name)
                others = self.constraints.with_condition("must", name, Condition(all=own.all, none=own.none))
                sharing[query.matching(others.must, self.names)].append(name)
        return {"needs": Counter(dict.fromkeys(self.names.needs, 0))} | {
            name: self._completed(name, Counter(counts), rows)
            for rows, fields in sharing.items()
            for name, counts in tallies(rows, fields, self.names).items()
        }

    def _completed(self, name: str, counts: Counter[str], rows: query.Rows) -> Counter[str]:
        for broad, narrow in FIELDS[name].covers.items():
            if counts[narrow]:
                counts[broad] += counts[narrow]
        for value in self.constraints.get(self.strength, name).wanted:
            if value not in counts and name in ("make_model", "trim"):
                counts[value] = rows.where(query.test(name, Condition(any=(value,)), self.names)).count()
        return counts
