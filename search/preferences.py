from dataclasses import dataclass

from search.constraints import NOTHING, Condition, Constraints
from search.names import StockNames

# What a shopper asked for by name outweighs all that we read into their needs.
STATED_WEIGHT = 100
NEED_WEIGHT = 1


@dataclass(frozen=True)
class Preference:
    field: str
    condition: Condition
    weight: int


def pieces(condition: Condition) -> list[Condition]:
    """A condition cut into the wishes that a shopper would count: each feature and each exclusion stands alone."""
    if not (condition.all or condition.none):
        return [condition] if condition.parts() else []
    rest = condition.but(all=(), none=())
    return [
        *([] if rest == NOTHING else [rest]),
        *(Condition(all=(value,)) for value in condition.all),
        *(Condition(none=(value,)) for value in condition.none),
    ]


def preferences(constraints: Constraints, names: StockNames) -> list[Preference]:
    """Everything that ranks, with needs spelled out."""
    needs = [names.needs[slug] for slug in constraints.get("prefer", "needs").all if slug in names.needs]
    bundles = [(constraints.prefer, STATED_WEIGHT), *((need.preferences, NEED_WEIGHT) for need in needs)]
    return [
        Preference(name, piece, weight)
        for bundle, weight in bundles
        for name, condition in bundle.items()
        if name != "needs"
        for piece in pieces(condition)
    ]
