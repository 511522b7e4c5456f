"""The smallest changes that would find more vehicles, each with the count that it really gives."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from search import query
from search.changes import Change, apply_change
from search.constraints import Condition, Constraints
from search.fields import FIELDS, NEARBY_RADIUS, SORTS, Kind, Unit
from search.meanwhile import each
from search.names import StockNames
from search.query import COUNT, column
from search.rounding import to_figures
from search.sql import Sql, joined, sql, untrue

MOST_OFFERS = 4
# Past this, nobody thinks in a radius: they would rather look everywhere.
WIDEST_RADIUS = 300
ROUNDED_UNITS = (Unit.MONEY, Unit.DISTANCE, Unit.WEIGHT)


@dataclass(frozen=True)
class Offer:
    changes: tuple[Change, ...]
    count: int
    # For `better_extremes`: the figure that the list would then start at.
    reaches: int | None = None


def _applied(constraints: Constraints, changes: tuple[Change, ...], names: StockNames) -> Constraints:
    for change in changes:
        constraints = apply_change(constraints, change, names)[0]
    return constraints


def _offer(constraints: Constraints, changes: tuple[Change, ...], names: StockNames) -> Offer:
    return Offer(changes, query.matching(_applied(constraints, changes, names).must, names).count())


def _removal(name: str, *values: str) -> Change:
    return Change(op="remove", field=name, strength="must", values=list(values))


def offers(constraints: Constraints, total: int, names: StockNames, latest: Collection[str] = ()) -> list[Offer]:
    """A loosening of each must-have that finds more; or, where no single one finds any, the fewest that do together.

    `latest` names the fields that the shopper has just set, which they are the least likely to give up.
    """
    loosened = each(lambda name: _loosened(constraints, name, total, names), list(constraints.must))
    singles = [offer for offer in loosened if offer]
    # A nudge to a figure costs the shopper less than giving a wish up.
    singles.sort(key=lambda offer: (offer.changes[0].op == "remove", offer.changes[0].field in latest, -offer.count))
    if total or any(offer.changes[0].field not in latest or offer.changes[0].op != "remove" for offer in singles):
        return singles[:MOST_OFFERS]
    fewest = _fewest_obstacles(constraints, names, kept=latest if singles else ())
    return [*singles, *(_loosened_together(constraints, obstacles, names) for obstacles in fewest)][:MOST_OFFERS]


def _loosened(constraints: Constraints, name: str, total: int, names: StockNames) -> Offer | None:
    attempts = (_offer(constraints, (change,), names) for change in _loosenings(constraints, name, names))
    return next((offer for offer in attempts if offer.count > total), None)


def _loosenings(constraints: Constraints, name: str, names: StockNames) -> Iterator[Change]:
    """Ways to loosen one must-have, smallest first."""
    condition, kind = constraints.must[name], FIELDS[name].kind
    others = query.matching({key: held for key, held in constraints.must.items() if key != name}, names)
    if kind is Kind.RANGE:
        for part, bound, beyond, nearest in (("max", condition.max, ">", "MIN"), ("min", condition.min, "<", "MAX")):
            if bound is None:
                continue
            outside = others.where(sql(f"{{}} {beyond} {{}}", column(name), bound))
            # The addition keeps PostgreSQL from walking the whole index of prices where a narrower one will do.
            [value] = outside.aggregate(column(name, f"{nearest}({{}}{' + 0' if others.lead else ''})"))
            if value is not None:
                moved = _rounded(name, value, up=part == "max")
                yield Change.model_validate({"op": "set", "field": name, "strength": "must", part: moved})
        return
    if kind is Kind.PLACE:
        away = query.distances(condition.cities, names)
        held = {place for place, _count in others.split_by("location")}
        further = [far for place, far in away.items() if place in held and far > (condition.radius or 0)]
        if further and min(further) <= WIDEST_RADIUS:
            yield Change(op="set", field=name, strength="must", radius=math.ceil(min(further) / 10) * 10)
    elif len(condition.all) > 1:
        yield from (_removal(name, value) for value in condition.all)
    elif name == "make_model":
        yield from _whole_makes(condition, names)
    yield _removal(name)


def _whole_makes(condition: Condition, names: StockNames) -> Iterator[Change]:
    stocked = {model.make for model in names.models}
    makes = sorted({make for make in stocked for value in condition.any if f"{value} ".startswith(f"{make} ")})
    if makes and makes != sorted(condition.any):
        yield Change(op="set", field="make_model", strength="must", values=makes)


def _rounded(name: str, value: int, *, up: bool) -> int:
    field = FIELDS[name]
    if field.unit in ROUNDED_UNITS:
        value = to_figures(value, 3, math.ceil if up else math.floor)
    return min(field.high, max(field.low, value))


def _fewest_obstacles(constraints: Constraints, names: StockNames, kept: Collection[str]) -> list[tuple[str, ...]]:
    """The smallest sets of must-haves that alone stand between the shopper and some vehicle, commonest first."""
    loose = {name: condition for name, condition in constraints.must.items() if name not in kept}
    if not loose:
        return []
    fails = [sql("CASE WHEN {} THEN 0 ELSE 1 END", query.test(name, loose[name], names)) for name in loose]
    parts = [] if kept else list(_failing_two(loose, fails, names))
    close = [*groups for groups in each(lambda rows: rows.grouped(fails), parts)]
    stock = query.matching({name: held for name, held in constraints.must.items() if name in kept}, names)
    found = sorted(
        (sum(failed), -count, tuple(name for name, fail in zip(loose, failed, strict=True) if fail))
        for *failed, count in close or stock.grouped(fails)
        if any(failed)
    )
    return [obstacles for size, _count, obstacles in found[:2] if size == found[0][0]]


def _failing_two(must: query.Musts, fails: list[Sql], names: StockNames) -> Iterator[query.Rows]:
    """The vehicles that fail two must-haves at most. Each meets one of any three, so indexes can find them in parts."""
    order = sorted(must, key=lambda name: name not in ("location", "make_model", "body"))
    for failed, met in enumerate((order[:1], order[1:2], order[2:])[: len(order) + 1]):
        yield query.matching({name: must[name] for name in met}, names).where(
            *(untrue(query.test(name, must[name], names)) for name in order[:failed]),
            sql("{} <= 2", joined(" + ", fails)),
        )


def _loosened_together(constraints: Constraints, obstacles: tuple[str, ...], names: StockNames) -> Offer:
    """Start with every obstacle gone, then win back as much of each as still finds a vehicle."""
    changes = {name: _removal(name) for name in obstacles}
    for name in obstacles:
        others = tuple(change for key, change in changes.items() if key != name)
        if smaller := _loosened(_applied(constraints, others, names), name, 0, names):
            changes[name] = smaller.changes[0]
    return _offer(constraints, tuple(changes.values()), names)


def nearby(constraints: Constraints, total: int, names: StockNames) -> Offer | None:
    """For a search in a city alone, the same search around it, if that finds more."""
    place = constraints.get("must", "location")
    if not place.cities or place.radius:
        return None
    if not any(0 < far <= NEARBY_RADIUS for far in query.distances(place.cities, names).values()):
        return None
    offer = _offer(constraints, (Change(op="set", field="location", radius=NEARBY_RADIUS),), names)
    return offer if offer.count > total else None


def better_extremes(constraints: Constraints, names: StockNames) -> list[Offer]:
    """What would have to give for the sorted list to start lower, or higher, than it does."""
    sort = SORTS[constraints.sort]
    if not sort.field:
        return []

    def reach(changes: tuple[Change, ...]) -> Offer:
        rows = query.matching(_applied(constraints, changes, names).must, names)
        return Offer(changes, *rows.aggregate(COUNT, column(sort.field, "MAX({})" if sort.descending else "MIN({})")))

    now, *found = each(reach, [(), *((_removal(name),) for name in constraints.must)])
    better = [offer for offer in found if offer.reaches not in (None, now.reaches)]
    return sorted(better, key=lambda offer: offer.reaches or 0, reverse=sort.descending)[:MOST_OFFERS]


def unlisted(constraints: Constraints, names: StockNames) -> tuple[int, list[str]]:
    """How many vehicles fall out only for values that they don't list, and which fields those are."""
    gaps = query.unknown_tests(constraints.must)
    if not gaps:
        return 0, []
    rows = query.unconfirmed(constraints.must, names)
    parts = [rows]
    if not rows.lead and (lead := next((name for name in ("location", "body") if name in gaps), None)):
        # An index can seek a value or a blank, but not both at once.
        parts = [
            rows.led_by(lead).where(half) for half in (query.test(lead, constraints.must[lead], names), gaps[lead])
        ]
    figures = each(lambda part: part.aggregate(COUNT, *map(_count_of, gaps.values())), parts)
    total, *counts = map(sum, zip(*figures, strict=True))
    return total, [name for name, count in zip(gaps, counts, strict=True) if count]


def _count_of(test: Sql) -> Sql:
    return sql("COUNT(*) FILTER (WHERE {})", test)


def mostly_unlisted(constraints: Constraints, names: StockNames) -> list[str]:
    """The must-haves for which most of the stock, of the body that is wanted, lists no value."""
    # Only an electric vehicle has a range, so a blank one is not a gap in the stock.
    gaps = [name for name in query.unknown_tests(constraints.must) if name != "range"]
    bodies = constraints.get("must", "body").any
    return [name for name in gaps if _unlisted_share(name, () if name == "body" else bodies, names) > 0.5]


@lru_cache(maxsize=1024)
def _unlisted_share(name: str, bodies: tuple[str, ...], names: StockNames) -> float:
    gap = query.unknown_tests({name: Condition(min=1)})[name]
    total, blank = query.matching({"body": Condition(any=bodies)}, names).aggregate(COUNT, _count_of(gap))
    return float(blank / max(total, 1))
