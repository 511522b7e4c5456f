"""Constraints as parameterized SQL, for SQLite and PostgreSQL alike. It reads only the narrow indexed columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from search.constraints import NOTHING, Condition
from search.fields import FIELDS, Kind
from search.models import Status, Vehicle
from search.models.indexes import SEARCH_INDEXES
from search.names import StockNames
from search.places import distance
from search.sql import ON_SQLITE, Found, Sql, all_of, among, any_of, joined, sql, untrue
from search.text import padded_words

Musts = Mapping[str, Condition]
STORED: dict[str, Any] = {field.name: field for field in Vehicle._meta.concrete_fields}
COLUMNS = {name: f'"{field.column}"' for name, field in STORED.items()}
# Written out, since only then can a database see that the search indexes hold every row that passes.
AVAILABLE = Sql(f"status = {STORED['status'].get_prep_value(Status.AVAILABLE)}")
COUNT = Sql("COUNT(*)")
HINTS = {"id": "NOT INDEXED"} | {index.fields[0].lstrip("-"): f"INDEXED BY {index.name}" for index in SEARCH_INDEXES}


@dataclass(frozen=True)
class Rows:
    """The vehicles on sale that pass some tests."""

    tests: tuple[Sql, ...]
    # The leading column of the index to read them from, where one is known to be best. `id` is the table.
    lead: str | None = None

    def where(self, *tests: Sql) -> Rows:
        return Rows((*self.tests, *tests), self.lead)

    def led_by(self, lead: str | None) -> Rows:
        return Rows(self.tests, lead)

    def select(self, columns: Sequence[Sql], *clauses: Sql) -> Sql:
        # SQLite keeps no statistics on values, and takes any range of prices for a narrow one. PostgreSQL knows better.
        index = HINTS[self.lead] if self.lead and ON_SQLITE else ""
        template = f"SELECT {{}} FROM search_vehicle {index} WHERE {{}} {{}}"
        return sql(template, joined(", ", columns), all_of((AVAILABLE, *self.tests)), joined(" ", clauses))

    def aggregate(self, *figures: Sql) -> tuple[Any, ...]:
        return self.select(figures).rows()[0]

    def count(self) -> int:
        return int(self.aggregate(COUNT)[0])

    def count_up_to(self, most: int) -> int:
        return int(sql("SELECT COUNT(*) FROM ({}) found", self.select([Sql("1")], sql("LIMIT {}", most))).rows()[0][0])

    def grouped(self, keys: Sequence[Sql], *figures: Sql) -> Found:
        """For each combination of the keys: their values, its count, and then the figures."""
        return self.grouping(keys, *figures).rows()

    def grouping(self, keys: Sequence[Sql], *figures: Sql) -> Sql:
        positions = ", ".join(str(position + 1) for position in range(len(keys)))
        return self.select([*keys, COUNT, *figures], Sql(f"GROUP BY {positions}"))

    def split_by(self, lead: str) -> Found:
        """The count for each location, or for each nameplate."""
        if self.lead not in (None, "body"):
            return self.grouped([column(lead)])
        # Naming every value of an index's first column lets the database seek on the body after it.
        return self.led_by(lead).where(column(lead, f"{{}} IN (SELECT id FROM search_{lead})")).grouped([column(lead)])


def column(name: str, template: str = "{}") -> Sql:
    return Sql(template.format(COLUMNS[name]))


def matching(must: Musts, names: StockNames) -> Rows:
    lead = _narrowest(must, names)
    return Rows(tuple(test(name, must[name], names, leading=lead == "id") for name in must), lead)


def _narrowest(must: Musts, names: StockNames) -> str | None:
    """The indexes by place and by model go on by body, so either is at least as narrow as the one by body."""
    shares = {}
    if "location" in must:
        shares["location"] = len(_places_within(must["location"], names)) / (len(names.places) or 1)
    if models := must.get("make_model", NOTHING).any:
        shares["nameplate"] = len(_nameplates(models, names)) / (len(names.models) or 1)
    if shares:
        return min(shares, key=shares.__getitem__)
    if must.get("body", NOTHING).any:
        return "body"
    # No search index holds trims or tags.
    return "id" if list(must) == ["trim"] or must.get("tags", NOTHING).all else None


def unconfirmed(must: Musts, names: StockNames) -> Rows:
    """The vehicles that break no must-have, but list no value for at least one."""
    gaps = unknown_tests(must)
    strict = matching({name: must[name] for name in must if name not in gaps}, names)
    lenient = (any_of([test(name, must[name], names), gap]) for name, gap in gaps.items())
    return strict.where(any_of(gaps.values()), *lenient)


def unknown_tests(must: Musts) -> dict[str, Sql]:
    """For each must-have that a missing value fails, the test for that missing value."""
    blank = {"features": "{} = 0", "trim": "{} = ''"}
    return {
        name: column(name, blank.get(name, "{} IS NULL"))
        for name, condition in must.items()
        if name not in ("make_model", "price", "tags") and condition.but(none=()).parts()
    }


def test(name: str, condition: Condition, names: StockNames, *, leading: bool = False) -> Sql:  # noqa: PT028
    """With `leading`, a tag is what finds the rows, and is not looked up for each."""
    if FIELDS[name].kind is Kind.PLACE:
        return among(COLUMNS["location"], _places_within(condition, names))
    tests = [sql("{} >= {}", column(name), condition.min)] if condition.min is not None else []
    if condition.max is not None:
        tests.append(sql("{} <= {}", column(name), condition.max))
    if condition.any:
        tests.append(_has_any(name, condition.any, names))
    if condition.none:
        tests.append(untrue(_has_any(name, condition.none, names)))
    return all_of([*tests, *(_has_any(name, (value,), names, leading) for value in condition.all)])


def _has_any(name: str, values: tuple[str, ...], names: StockNames, leading: bool = False) -> Sql:
    if name == "make_model":
        return among(COLUMNS["nameplate"], _nameplates(values, names))
    if name == "trim":
        # Folded words hold only letters and digits, so none of LIKE's wildcards.
        return any_of(sql("trim_words LIKE {}", f"%{padded_words(value)}%") for value in values)
    if name == "features":
        return sql("(features & {}) > 0", STORED[name].get_prep_value(values))
    if name == "tags":
        tags = among("tag_id", {names.tags[value].id for value in values if value in names.tags})
        if leading:
            return sql("id IN (SELECT vehicle_id FROM search_vehicle_tags WHERE {})", tags)
        return sql("EXISTS (SELECT 1 FROM search_vehicle_tags WHERE vehicle_id = search_vehicle.id AND {})", tags)
    return among(COLUMNS[name], map(STORED[name].get_prep_value, FIELDS[name].with_covered(values)))


def _nameplates(values: tuple[str, ...], names: StockNames) -> set[int]:
    return {model.id for value in values for model in names.models_named(value)}


@lru_cache(maxsize=256)
def _places_within(condition: Condition, names: StockNames) -> frozenset[int]:
    if condition.radius:
        return frozenset(
            place for place, away in distances(condition.cities, names).items() if away <= condition.radius
        )
    return frozenset(place.id for city in condition.cities for place in names.places_named(names.town(city)))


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
