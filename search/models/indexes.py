"""The indexes that searches read in place of the wide vehicle rows."""

from django.db import models

from search.fields import CHOICES, RANGES

# Both databases reach an early column of an index sooner, so those that searches test most come first.
COMMON = ("price", "nameplate", "location", "body", "fuel", "transmission", "year", "mileage", "features")
SEARCHED = tuple(dict.fromkeys((*COMMON, "score", "id", *CHOICES, *RANGES)))
# Every search counts by these. Rows that are read in this order need no sorting to be counted.
FACETED = ("body", "fuel", "transmission")


def _covering(name: str, *leading: str) -> models.Index:
    first = {column.lstrip("-") for column in leading}
    rest = [column for column in SEARCHED if column not in first]
    # Only available vehicles are indexed. SQLite still needs their status, to count the index as covering.
    return models.Index(name=name, fields=[*leading, *rest, "status"], condition=models.Q(status="available"))


SEARCH_INDEXES = [
    _covering("vehicle_by_score", "-score", "id"),
    _covering("vehicle_by_body", *FACETED, "price"),
    _covering("vehicle_by_model", "nameplate", *FACETED, "price"),
    _covering("vehicle_by_place", "location", *FACETED, "price"),
    _covering("vehicle_by_price", "price"),
]
