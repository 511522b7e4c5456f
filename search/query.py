"""Constraints as parameterized SQL, for SQLite and PostgreSQL alike. It reads only the narrow indexed columns."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import and_, or_
from typing import Any

from django.db.models import Case, Count, ExpressionWrapper, F, Func, IntegerField, Min, Q, QuerySet, Value, When
from django.db.models.expressions import RawSQL
from django.db.models.lookups import GreaterThan

from search.constraints import Condition, Constraints
from search.fields import FIELDS, SORTS, Kind
from search.models import Status, Vehicle
from search.names import StockNames
from search.places import distance
from search.preferences import preferences
from search.text import padded_words

Musts = Mapping[str, Condition]
NEVER = Q(pk__in=[])


def matching(must: Musts, names: StockNames) -> QuerySet[Vehicle]:
    return Vehicle.objects.filter(*(test(name, must[name], names) for name in must), status=Status.AVAILABLE)


def unconfirmed(must: Musts, names: StockNames) -> QuerySet[Vehicle]:
    """The vehicles that break no must-have, but list no value for at least one."""
    gaps = unknown_tests(must)
    lenient = (
        test(name, condition, names) | gaps[name] if name in gaps else test(name, condition, names)
        for name, condition in must.items()
    )
    return Vehicle.objects.filter(*lenient, reduce(or_, gaps.values(), NEVER), status=Status.AVAILABLE)


def unknown_tests(must: Musts) -> dict[str, Q]:
    """For each must-have that a missing value fails, the test for that missing value."""
    blank = {"features": Q(features=()), "trim": Q(trim="")}
    return {
        name: blank.get(name) or Q(**{f"{name}__isnull": True})
        for name, condition in must.items()
        if name not in ("make_model", "price", "tags") and condition.but(none=()).parts()
    }


def test(name: str, condition: Condition, names: StockNames) -> Q:
    if FIELDS[name].kind is Kind.PLACE:
        return Q(location__in=_places_within(condition, names))
    tests = [Q(**{f"{name}__gte": condition.min})] if condition.min is not None else []
    if condition.max is not None:
        tests.append(Q(**{f"{name}__lte": condition.max}))
    if condition.any:
        tests.append(_has_any(name, condition.any, names))
    if condition.none:
        tests.append(~_has_any(name, condition.none, names))
    tests += [_has_any(name, (value,), names) for value in condition.all]
    return reduce(and_, tests, Q())


def _has_any(name: str, values: tuple[str, ...], names: StockNames) -> Q:
    if name == "make_model":
        return Q(nameplate__in=sorted({model.id for value in values for model in names.models_named(value)}))
    if name == "trim":
        return reduce(or_, (Q(trim_words__contains=padded_words(value)) for value in values))
    if name == "features":
        bits = Vehicle._meta.get_field("features").get_prep_value(values)
        return Q(GreaterThan(ExpressionWrapper(F("features").bitand(bits), IntegerField()), 0))
    if name == "tags":
        tags = [names.tags[value].id for value in values if value in names.tags]
        return Q(id__in=Vehicle.tags.through.objects.filter(tag__in=tags).values("vehicle"))
    return Q(**{f"{name}__in": sorted(FIELDS[name].with_covered(values))})


def _places_within(condition: Condition, names: StockNames) -> list[int]:
    if condition.radius:
        return [place for place, away in distances(condition.cities, names).items() if away <= condition.radius]
    return sorted({place.id for city in condition.cities for place in names.places_named(names.town(city))})


@lru_cache(maxsize=256)
def distances(cities: tuple[str, ...], names: StockNames) -> dict[int, float]:
    """How far each of the stock's places is from the nearest of these cities, where that is known."""
    towns = [names.town(city) for city in cities]
    centres = [town.point for town in towns if town.point]
    found = {
        place.id: min(distance(names.market, centre, place.point) for centre in centres)
        for place in names.places
        if place.point and centres
    }
    return found | {place.id: 0.0 for town in towns for place in names.places_named(town)}


def ranked(rows: QuerySet[Vehicle], constraints: Constraints, names: StockNames) -> QuerySet[Vehicle]:
    """In a total order: the chosen sort, preferences met, the stored score, and then the order of arrival."""
    order: list[Any] = []
    sort = SORTS[constraints.sort]
    if sort.field:
        nulls_last = True if Vehicle._meta.get_field(sort.field).null else None
        column = F(sort.field)
        order.append(column.desc(nulls_last=nulls_last) if sort.descending else column.asc(nulls_last=nulls_last))
    elif constraints.sort == "distance" and (away := distances(constraints.cities, names)):
        cases = f'CASE "location_id" {"WHEN %s THEN %s " * len(away)}END'
        pairs = [figure for place, far in away.items() for figure in (place, round(far))]
        order.append(RawSQL(cases, pairs, IntegerField()).asc(nulls_last=True))
    points = [
        Case(When(test(wish.field, wish.condition, names), then=Value(wish.weight)), default=Value(0))
        for wish in preferences(constraints, names)
    ]
    if points:
        # Adding the score keeps this an expression even when no preference can be met; SQL reads a bare 0 as a column.
        total = Func(*points, template="(%(expressions)s)", arg_joiner=" + ", output_field=IntegerField())
        order.append((total * 10_000 + F("score")).desc())
    else:
        order.append("-score")
    return rows.order_by(*order, "id")


@dataclass(frozen=True)
class Facets:
    total: int
    lowest_price: int | None
    # For each column, how many rows have each value.
    counts: dict[str, Counter[Any]]


def facets(rows: QuerySet[Vehicle], columns: Collection[str]) -> Facets:
    """All from one grouped query."""
    counts: dict[str, Counter[Any]] = {column: Counter() for column in columns}
    groups = list(rows.order_by().values_list(*columns).annotate(count=Count("*"), lowest=Min("price")))
    for *values, count, _lowest in groups:
        for tally, value in zip(counts.values(), values, strict=True):
            tally[value] += count
    return Facets(sum(group[-2] for group in groups), min((group[-1] for group in groups), default=None), counts)
