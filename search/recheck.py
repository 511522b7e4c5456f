"""The last word on whether a vehicle may be shown as a match: plain Python over freshly read rows.

This repeats the logic of `search.query` on purpose and shares no code with it. A property test holds the two equal.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models.base import ModelState
from pydantic_core import from_json

from search.constraints import Condition
from search.fields import FIELDS, Kind
from search.models import Status, Vehicle
from search.names import StockNames, Town
from search.places import distance
from search.sql import Found, any_of, rows_by_id, sql
from search.text import fold


@dataclass(frozen=True)
class Live:
    """A vehicle as the database has it at this moment."""

    vehicle: Vehicle
    town: Town | None
    tags: tuple[str, ...]

    def value(self, name: str) -> Any:
        """A field's value, or None where it is unknown."""
        if name == "make_model":
            return f"{self.vehicle.make} {self.vehicle.model}"
        if name == "location":
            return self.town.label if self.town else None
        value = self.tags if name == "tags" else getattr(self.vehicle, name, None)
        return None if value in ("", ()) else value

    def distance_from(self, cities: tuple[str, ...], names: StockNames) -> float | None:
        towns = _towns(cities, names)
        if any(self.is_in(town) for town in towns):
            return 0
        point = self.town.point if self.town else None
        return min((distance(names.market, town.point, point) for town in towns if town.point and point), default=None)

    def is_in(self, town: Town) -> bool:
        if self.town is None or fold(self.town.city) != fold(town.city):
            return False
        return self.town.region == town.region or "" in (self.town.region, town.region)


# No card shows these, so they are deferred.
BOOKKEEPING = ("derived", "locked", "created_at", "added_by", "source", "version", "trim_words")
STORED = [field for field in Vehicle._meta.concrete_fields if field.name not in BOOKKEEPING]
ATTRIBUTES = [field.attname for field in STORED]
# What the ORM would do to the stored values, less its overhead for each.
DECODERS = {field.name: field.decode for field in STORED if hasattr(field, "decode")}
DECODERS |= {"photos": from_json, "is_sample": bool}
# Written out, since building this wide query through the ORM takes longer than the whole search does.
LIVE_ROWS = f"""
    SELECT {", ".join(f'vehicle."{field.column}"' for field in STORED)},
        place.city, place.region, place.latitude, place.longitude, place.label,
        (SELECT slug FROM search_tag WHERE search_tag.id = tagging.tag_id)
    FROM search_vehicle vehicle
    LEFT JOIN search_location place ON place.id = vehicle.location_id
    LEFT JOIN search_vehicle_tags tagging ON tagging.vehicle_id = vehicle.id
"""


def read_live(ids: Sequence[int]) -> dict[int, Live]:
    """The vehicles with these ids, by id."""
    return _live(rows_by_id(LIVE_ROWS, "vehicle.id", ids)) if ids else {}


def read_by_stock_id(stock_ids: Sequence[str]) -> dict[int, Live]:
    wanted = any_of(sql("vehicle.stock_id = {}", stock_id) for stock_id in stock_ids)
    return _live(sql(f"{LIVE_ROWS} WHERE {{}}", wanted).rows())


def _live(rows: Found) -> dict[int, Live]:
    found: dict[int, Live] = {}
    for row in rows:
        pk, place, tag = row[0], row[len(STORED) : -1], row[-1]
        if earlier := found.get(pk):
            found[pk] = replace(earlier, tags=tuple(sorted((*earlier.tags, tag))))
        else:
            found[pk] = Live(_vehicle(row), _town(*place), (tag,) if tag else ())
    return found


def _vehicle(row: tuple[Any, ...]) -> Vehicle:
    """Made as unpickling would make it, which is several times quicker than the constructor."""
    values = dict(zip(ATTRIBUTES, row, strict=False), _state=ModelState())
    for name, decode in DECODERS.items():
        values[name] = decode(values[name])
    vehicle = Vehicle.__new__(Vehicle)
    vehicle.__dict__ = values
    vehicle._state.adding, vehicle._state.db = False, DEFAULT_DB_ALIAS
    return vehicle


@lru_cache(maxsize=4096)
def _town(city: str | None, region: str, latitude: float | None, longitude: float, label: str) -> Town | None:
    return None if city is None else Town(city, region, None if latitude is None else (latitude, longitude), label)


@lru_cache(maxsize=256)
def _towns(cities: tuple[str, ...], names: StockNames) -> list[Town]:
    return [names.town(city) for city in cities]


def objection(live: Live | None, must: Mapping[str, Condition], names: StockNames, *, lenient: bool = False) -> str:
    """Why this is no match: its status, or the first must-have that it breaks. Empty for a match.

    `lenient` lets an unknown value pass, for a list that says it is not confirmed.
    """
    if live is None:
        return Status.WITHDRAWN.value
    if live.vehicle.status != Status.AVAILABLE:
        return str(live.vehicle.status)
    for name, condition in must.items():
        excused = lenient and name != "tags" and live.value(name) is None
        if not excused and not meets(live, name, condition, names):
            return name
    return ""


def meets(live: Live, name: str, condition: Condition, names: StockNames) -> bool:
    kind = FIELDS[name].kind
    if kind is Kind.PLACE:
        if condition.radius is None:
            return any(map(live.is_in, _towns(condition.cities, names)))
        away = live.distance_from(condition.cities, names)
        return away is not None and away <= condition.radius
    if kind is Kind.RANGE:
        value = live.value(name)
        return value is not None and (
            (condition.min is None or value >= condition.min) and (condition.max is None or value <= condition.max)
        )
    return (
        (not condition.any or any(_is(live, name, wanted) for wanted in condition.any))
        and all(_is(live, name, wanted) for wanted in condition.all)
        and not any(_is(live, name, unwanted) for unwanted in condition.none)
    )


def _is(live: Live, name: str, wanted: str) -> bool:
    value = live.value(name)
    if value is None:
        return False
    if name == "make_model":
        words = live.vehicle.model.split()
        return any(fold(live.vehicle.make + "".join(words[:end])) == fold(wanted) for end in range(len(words) + 1))
    if name == "trim":
        has, wants = ([word for word in map(fold, text.split()) if word] for text in (value, wanted))
        return any(has[start : start + len(wants)] == wants for start in range(len(has)))
    if FIELDS[name].kind is Kind.SET:
        return wanted in value
    return value in (wanted, FIELDS[name].covers.get(wanted))
