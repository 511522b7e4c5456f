"""Scores replayed turns against their labels."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from pydantic import BaseModel, PositiveInt

from search.constraints import Constraints
from search.fields import FIELDS
from search.names import StockNames
from search.text import fold

# A file of labels may not know these. Unless it is strict or uses one, that one may rank, and may stand for a wish
# that the file marks as not applied.
OPTIONAL_FIELDS = frozenset({"doors", "gross_weight", "economy", "power", "trim", "tags", "needs"})
OPTIONAL_SORTS = frozenset({"economy_desc", "power_desc"})


class LabelledTurn(BaseModel):
    say: str
    state: Constraints
    about: list[PositiveInt] = []
    asks: bool = False
    not_applied: bool = False


class LabelledScript(BaseModel):
    id: str | int
    market: str = ""
    strict: bool = False
    turns: list[LabelledTurn]


def misses(script: LabelledScript, lines: Iterable[dict[str, Any]], names: StockNames) -> Iterator[list[str]]:
    """For each turn, how the line that `replay` gave differs from its label."""
    labelled = {name for turn in script.turns for _strength, name, _condition in turn.state.conditions()}
    optional = frozenset() if script.strict else OPTIONAL_FIELDS - labelled
    shown: list[str] = []
    extras: dict[str, Any] = {}
    may_filter = False
    for turn, line in zip(script.turns, lines, strict=True):
        may_filter |= turn.not_applied
        got = Constraints.model_validate(line["state"])
        judged = _without(got, optional, must=may_filter)
        if not script.strict and got.sort in OPTIONAL_SORTS and turn.state.sort == "best":
            judged = judged.but(sort="best")
        earlier_extras, extras = extras, dict(_flat(got, names).items() - _flat(judged, names).items())
        found = state_misses(turn.state, judged, names)
        if turn.asks and not line["asked"]:
            found.append("it did not ask what was meant")
        if turn.not_applied and not (line["not_applied"] or line["asked"] or extras.items() - earlier_extras.items()):
            found.append("it named no wish as not applied")
        about = {stock_id for position, stock_id in enumerate(shown, 1) if position in turn.about}
        if turn.about and (not about or about != set(line["about"])):
            found.append(f"it answered about {line['about']}, not about positions {turn.about}")
        shown = line["shown"]
        yield found


def state_misses(wanted: Constraints, got: Constraints, names: StockNames) -> list[str]:
    """Empty where the two mean the same, however their values are ordered or spelled."""
    want, have = _flat(wanted, names), _flat(got, names)
    return [
        f"{key} should be {want.get(key, 'unset')} and is {have.get(key, 'unset')}"
        for key in want | have
        if want.get(key) != have.get(key)
    ]


def _without(state: Constraints, fields: Collection[str], *, must: bool) -> Constraints:
    return state.but(
        must={name: held for name, held in state.must.items() if not (must and name in fields)},
        prefer={name: held for name, held in state.prefer.items() if name not in fields},
    )


def _flat(state: Constraints, names: StockNames) -> dict[str, str]:
    flat = {"sort": state.sort}
    for strength, name, condition in state.conditions():
        for part, held in condition.parts().items():
            meant = ", ".join(sorted(_meant(name, held, names))) if isinstance(held, tuple) else str(held)
            flat[f"{strength}.{name}.{part}"] = meant
    return flat


def _meant(name: str, values: tuple[str, ...], names: StockNames) -> Collection[str]:
    if name == "make_model":
        return {model for value in values for model in _models_meant(names.spelling_of(value) or value, names)}
    if name == "location":
        return {names.town(value).label for value in values}
    return set(map(fold, values)) if name == "trim" else FIELDS[name].with_covered(values)


def _models_meant(name: str, names: StockNames) -> list[str]:
    """Two names mean the same where they stand for the same models in stock."""
    return [f"{one.make} {one.model}" for one in names.models_named(name)] or [name.casefold()]
