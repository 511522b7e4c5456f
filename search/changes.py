"""The one function that changes a shopper's constraints, with every rule on how wishes combine."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from search.change_request import Change, Name, Operation, wanted_part
from search.constraints import NOTHING, STRENGTHS, Condition, Constraints, Frozen, Part, Strength
from search.fields import FIELDS, MAX_RADIUS, Kind
from search.names import StockNames
from search.text import fold

__all__ = ["Change", "Dropped", "Name", "Operation", "Unworkable", "apply_change"]


class Unworkable(Exception):
    """A well-formed change that has nothing to act on, such as "add 3k" with no budget."""

    def __init__(self, reason: Literal["no_bound", "no_city", "not_set", "out_of_range", "cannot_exclude"]) -> None:
        super().__init__(reason)
        self.reason = reason


class Dropped(Frozen):
    """An earlier wish that gave way to a newer one. The shopper is always told."""

    field: str
    condition: Condition
    reason: Literal["crossed", "model_lacks_body", "body_lacks_model"]


def apply_change(state: Constraints, change: Change, names: StockNames) -> tuple[Constraints, list[Dropped]]:
    if change.field == "sort":
        return _with_origins(state, state.but(sort=change.values[0] if change.op == "set" else "best"), change), []
    edit = _Edit(state, change.field, names)
    _OPERATIONS[change.op](edit, change)
    for strength in STRENGTHS:
        try:
            edit.get(strength).check(change.field)
        except ValueError as error:
            raise Unworkable("out_of_range") from error
    return _with_origins(state, edit.state, change), edit.dropped


def _other(strength: Strength) -> Strength:
    return "prefer" if strength == "must" else "must"


def _with_origins(before: Constraints, after: Constraints, change: Change) -> Constraints:
    origins = {}
    for strength, name, condition in after.conditions():
        key = f"{strength}.{name}"
        changed = name == change.field and condition != before.get(strength, name)
        origins[key] = change.quote if changed else before.origins.get(key, "")
    if after.sort != "best":
        origins["sort"] = change.quote if change.field == "sort" else before.origins.get("sort", "")
    return after.but(origins={key: words for key, words in origins.items() if words})


@dataclass
class _Edit:
    """One field of the state, while a change is applied to it."""

    state: Constraints
    name: str
    names: StockNames
    dropped: list[Dropped] = field(default_factory=list)

    def get(self, strength: Strength) -> Condition:
        return self.state.get(strength, self.name)

    def put(self, strength: Strength, **parts: object) -> None:
        self.state = self.state.with_condition(strength, self.name, self.get(strength).but(**parts))

    def listed(self, strength: Strength, part: Part) -> tuple[str, ...]:
        values: tuple[str, ...] = getattr(self.get(strength), part)
        return values

    def covers(self, broad: str, narrow: str) -> bool:
        """Whether everything that is `narrow` is also `broad`: Toyota covers Toyota Prius."""
        if fold(broad) == fold(narrow) or FIELDS[self.name].covers.get(broad) == narrow:
            return True
        if self.name == "location":
            return fold(broad) == fold(narrow.split(",")[0])
        return self.name == "make_model" and narrow.casefold().startswith(f"{broad.casefold()} ")

    def take_out(self, strength: Strength, part: Part, values: tuple[str, ...], *, broader: bool = False) -> None:
        """Take out what the values cover or, with `broader`, what covers them."""
        kept = tuple(
            held
            for held in self.listed(strength, part)
            if not any(self.covers(held, value) if broader else self.covers(value, held) for value in values)
        )
        self.put(strength, **{part: kept})

    def append(self, strength: Strength, part: Part, values: tuple[str, ...]) -> None:
        self.put(strength, **{part: tuple(dict.fromkeys((*self.listed(strength, part), *values)))})


def _strength(change: Change) -> Strength:
    return "prefer" if change.field == "needs" else change.strength or "must"


def _set(edit: _Edit, change: Change) -> None:
    _want(edit, _strength(change), change.wanted(), replace=True)


def _add(edit: _Edit, change: Change) -> None:
    strength, part, values = _strength(change), wanted_part(edit.name), tuple(change.values)
    if part in ("any", "cities") and not edit.listed(strength, part):
        if change.strength is None and edit.listed("prefer", part):
            strength = "prefer"
        elif values and all(value in (*edit.get("must").none, *edit.get("prefer").none) for value in values):
            # "White is fine too" after "no white" lifts the ban; it does not ask for white alone.
            return _allow(edit, change)
    return _want(edit, strength, change.wanted(), replace=False)


def _want(edit: _Edit, strength: Strength, wanted: Condition, *, replace: bool) -> None:
    if FIELDS[edit.name].kind is Kind.RANGE:
        _want_bounds(edit, strength, wanted)
        return
    part = wanted_part(edit.name)
    values: tuple[str, ...] = getattr(wanted, part)
    if not values:
        _want_radius(edit, strength, wanted.radius)
        return
    radius = wanted.radius or edit.get(strength).radius
    other = edit.get(_other(strength))
    # "Preferably a Honda" ranks within "Honda or Toyota". It only softens a must-have that it wholly restates.
    if strength == "must" or part == "all" or set(getattr(other, part)) <= set(values):
        edit.put(_other(strength), **{part: tuple(held for held in getattr(other, part) if held not in values)})
        if other.cities and not edit.get(_other(strength)).cities:
            radius = radius or other.radius
    if replace and part != "all":
        edit.put(strength, **{part: values})
        if strength == "must":
            _forget_ruled_out_favourites(edit, part, values)
    else:
        edit.append(strength, part, values)
    edit.put(strength, radius=radius)
    for held in STRENGTHS:
        edit.take_out(held, "none", values, broader=True)
    if strength == "must":
        _settle_body_and_model(edit, values)


def _forget_ruled_out_favourites(edit: _Edit, part: Part, values: tuple[str, ...]) -> None:
    """A new value replaces a preferred one that no match could now have: "ideally red", then "make it blue"."""
    possible = tuple(
        held
        for held in edit.listed("prefer", part)
        if part == "cities" or any(edit.covers(value, held) or edit.covers(held, value) for value in values)
    )
    edit.put("prefer", **{part: possible})


def _want_radius(edit: _Edit, strength: Strength, radius: int | None) -> None:
    holders = [held for held in (strength, _other(strength)) if edit.get(held).cities]
    if not holders:
        raise Unworkable("no_city")
    edit.put(holders[0], radius=radius)


def _want_bounds(edit: _Edit, strength: Strength, wanted: Condition) -> None:
    edit.put(strength, **wanted.parts())
    for part, bound in wanted.parts().items():
        opposite, sign = ("max", -1) if part == "min" else ("min", 1)
        for held in STRENGTHS:
            other_end = getattr(edit.get(held), opposite)
            if other_end is not None and sign * other_end > sign * bound:
                edit.put(held, **{opposite: None})
                edit.dropped.append(
                    Dropped(field=edit.name, condition=NOTHING.but(**{opposite: other_end}), reason="crossed")
                )
        # A preference no tighter than the must-have says nothing, so the newer of the two stands alone.
        hard, soft = getattr(edit.get("must"), part), getattr(edit.get("prefer"), part)
        if hard is not None and soft is not None and sign * soft >= sign * hard:
            edit.put(_other(strength), **{part: None})


def _settle_body_and_model(edit: _Edit, new_values: tuple[str, ...]) -> None:
    bodies, models = edit.state.get("must", "body"), edit.state.get("must", "make_model")
    if not (bodies.any and models.any):
        return

    def can_have_body(model: str) -> bool:
        possible = edit.names.bodies_of(model)
        return not possible or bool(possible.intersection(bodies.any))

    if edit.name == "make_model" and not all(map(can_have_body, new_values)):
        edit.state = edit.state.with_condition("must", "body", bodies.but(any=()))
        edit.dropped.append(Dropped(field="body", condition=Condition(any=bodies.any), reason="model_lacks_body"))
    elif edit.name == "body" and not any(map(can_have_body, models.any)):
        edit.state = edit.state.with_condition("must", "make_model", models.but(any=()))
        edit.dropped.append(Dropped(field="make_model", condition=Condition(any=models.any), reason="body_lacks_model"))


def _exclude(edit: _Edit, change: Change) -> None:
    _rule_out(edit, _strength(change), tuple(change.values))


def _rule_out(edit: _Edit, strength: Strength, values: tuple[str, ...]) -> None:
    part = wanted_part(edit.name)
    wanted = edit.listed("must", part) or edit.listed("prefer", part)
    unlisted = tuple(value for value in values if not any(edit.covers(value, held) for held in wanted))
    if edit.name in ("location", "needs"):
        if unlisted:
            raise Unworkable("cannot_exclude")
        for held in STRENGTHS:
            edit.take_out(held, part, values)
        return
    others = [held for held in edit.listed(strength, part) if not any(edit.covers(value, held) for value in values)]
    banned = unlisted if part == "any" and others else values
    edit.take_out("prefer", part, values)
    if strength == "must" or part == "all" or set(edit.listed("must", part)) <= set(values):
        edit.take_out("must", part, values)
    edit.append(strength, "none", banned)
    edit.take_out(_other(strength), "none", values)


def _allow(edit: _Edit, change: Change) -> None:
    for strength in STRENGTHS:
        edit.take_out(strength, "none", tuple(change.values))
        edit.take_out(strength, "none", tuple(change.values), broader=True)


def _selected(edit: _Edit, strength: Strength, change: Change) -> Condition:
    """The piece of the field that a remove, soften or firm points at."""
    parts = {part: held for part, held in edit.get(strength).parts().items() if change.part in (None, part)}
    if change.values:
        parts = {
            part: tuple(one for one in held if any(edit.covers(value, one) for value in change.values))
            for part, held in parts.items()
            if isinstance(held, tuple)
        }
    return NOTHING.but(**parts)


def _subtract(edit: _Edit, strength: Strength, piece: Condition) -> None:
    for part, gone in piece.parts().items():
        left = tuple(one for one in edit.listed(strength, part) if one not in gone) if isinstance(gone, tuple) else None
        edit.put(strength, **{part: left})


def _remove(edit: _Edit, change: Change) -> None:
    for strength in (change.strength,) if change.strength else STRENGTHS:
        _subtract(edit, strength, _selected(edit, strength, change))


def _move(edit: _Edit, change: Change) -> None:
    target: Strength = "prefer" if change.op == "soften" else "must"
    if edit.name == "location" and not change.values:
        change = change.but(part=None)
    piece = _selected(edit, _other(target), change)
    if (piece == NOTHING and _selected(edit, target, change) == NOTHING) or (edit.name, target) == ("needs", "must"):
        raise Unworkable("not_set")
    if piece.cities:
        piece = piece.but(radius=edit.get(_other(target)).radius)
    _subtract(edit, _other(target), piece.but(radius=None))
    if piece.but(none=()) != NOTHING:
        _want(edit, target, piece.but(none=()), replace=True)
    if piece.none:
        _rule_out(edit, target, piece.none)


def _shift(edit: _Edit, change: Change) -> None:
    parts: tuple[Part, ...] = (change.part,) if change.part else ("max", "min", "radius")
    for strength in (change.strength,) if change.strength else STRENGTHS:
        for part in parts:
            if (bound := getattr(edit.get(strength), part)) is None:
                continue
            moved = bound + (change.amount or 0) + round(bound * (change.percent or 0) / 100)
            if part == "radius":
                edit.put(strength, radius=min(moved, MAX_RADIUS))
            else:
                _want_bounds(edit, strength, NOTHING.but(**{part: moved}))
            return
    raise Unworkable("no_bound")


_OPERATIONS: dict[Operation, Callable[[_Edit, Change], None]] = {
    "set": _set,
    "add": _add,
    "exclude": _exclude,
    "allow": _allow,
    "remove": _remove,
    "shift": _shift,
    "soften": _move,
    "firm": _move,
}
