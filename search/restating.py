"""Conditions and whole searches, restated as the changes that would set them."""

from search.changes import Change
from search.constraints import NOTHING, Condition, Constraints, Strength


def changes_setting(name: str, condition: Condition, strength: Strength | None = None) -> list[Change]:
    changes = []
    if condition.but(none=()) != NOTHING:
        bounds = condition.model_dump(include={"min", "max", "radius"}, exclude_none=True)
        changes.append(Change(op="set", field=name, strength=strength, values=list(condition.wanted), **bounds))
    if condition.none:
        changes.append(Change(op="exclude", field=name, strength=strength, values=list(condition.none)))
    return changes


def changes_for(wanted: Constraints) -> list[Change]:
    """From the empty search. Raises ValueError for a search that no shopper could have."""

    def narrows_a_must(name: str) -> bool:
        return bool(wanted.prefer[name].any) and set(wanted.prefer[name].any) < set(wanted.get("must", name).any)

    for _strength, name, condition in wanted.conditions():
        if both := set(condition.wanted) & set(condition.none):
            raise ValueError(f"{name} both wants and rules out {both.pop()}")
    # A preference for the same value would soften a must-have, so must-haves follow all but those that rank within one.
    order: list[tuple[Strength, str]] = [("prefer", name) for name in wanted.prefer if not narrows_a_must(name)]
    order += [("must", name) for name in wanted.must]
    order += [("prefer", name) for name in wanted.prefer if narrows_a_must(name)]
    changes = [one for strength, name in order for one in changes_setting(name, wanted.get(strength, name), strength)]
    return [*changes, Change(op="set", field="sort", values=[wanted.sort])]
