"""Vehicles that shoppers can't find, because a search never matches a fact that is unknown."""

from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Count, Q, QuerySet

from search.models import Location, Status, Vehicle

# What most searches name.
ESSENTIAL = ("body", "fuel", "transmission", "year", "mileage", "location")
COUNTED = (*ESSENTIAL, "seats")
# What is often the same for every vehicle of a model.
BY_MODEL = ("body", "fuel", "transmission", "seats")


def lacking(*names: str) -> Q:
    """Available, and with any of these unknown. A town with no position is out of every search by distance."""
    nowhere = Q(location=None) | Q(location__in=Location.objects.filter(latitude=None))
    unknown = (nowhere if name == "location" else Q(**{name: None}) for name in names)
    return Q(status=Status.AVAILABLE) & reduce(or_, unknown)


def gap_counts() -> dict[str, int]:
    counts = {f"no_{name}": Count("id", filter=lacking(name)) for name in COUNTED}
    found = Vehicle.objects.filter(status=Status.AVAILABLE).aggregate(**counts)
    return {name.removeprefix("no_"): count for name, count in found.items() if count}


def models_with_gaps() -> QuerySet[Any, Any]:
    counts = {f"no_{name}": Count("id", filter=Q(**{name: None})) for name in BY_MODEL}
    rows = Vehicle.objects.filter(lacking(*BY_MODEL)).values("nameplate")
    return rows.annotate(vehicles=Count("id"), **counts).order_by("-vehicles", "nameplate")
