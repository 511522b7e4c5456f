"""The last word on whether a vehicle may be shown as a match: plain Python over freshly read rows.

This repeats the logic of `search.query` on purpose and shares no code with it. A property test holds the two equal.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from search.constraints import Condition
from search.fields import FIELDS, Kind
from search.models import Status, Vehicle
from search.names import StockNames, Town
from search.places import distance
from search.text import fold


@dataclass(frozen=True)
class Live:
    """A vehicle as the database has it at this moment."""

    vehicle: Vehicle
    tags: tuple[str, ...]

    def value(self, name: str) -> Any:
        """A field's value, or None where it is unknown."""
        if name == "make_model":
            return f"{self.vehicle.make} {self.vehicle.model}"
        if name == "location":
            return self.vehicle.location.label if self.vehicle.location else None
        value = self.tags if name == "tags" else getattr(self.vehicle, name, None)
        return None if value in ("", ()) else value

    def distance_from(self, cities: tuple[str, ...], names: StockNames) -> float | None:
        location = self.vehicle.location
        towns = [names.town(city) for city in cities]
        if any(self.is_in(town) for town in towns):
            return 0
        point = location.point if location else None
        return min((distance(names.market, town.point, point) for town in towns if town.point and point), default=None)

    def is_in(self, town: Town) -> bool:
        location = self.vehicle.location
        if location is None or fold(location.city) != fold(town.city):
            return False
        return location.region == town.region or "" in (location.region, town.region)


def read_live(rows: QuerySet[Vehicle]) -> dict[int, Live]:
    vehicles = list(rows.select_related("location"))
    tags = defaultdict(list)
    tagged = Vehicle.tags.through.objects.filter(vehicle__in=[vehicle.pk for vehicle in vehicles])
    for vehicle_id, slug in tagged.values_list("vehicle", "tag__slug"):
        tags[vehicle_id].append(slug)
    return {vehicle.pk: Live(vehicle, tuple(sorted(tags[vehicle.pk]))) for vehicle in vehicles}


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
            return any(live.is_in(names.town(city)) for city in condition.cities)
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
