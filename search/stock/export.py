"""The stock as rows that the importer reads back unchanged."""

from collections.abc import Iterator

from django.db.models import QuerySet

from search.fields import CHOICES, RANGES
from search.models import Vehicle

# A file with all of these is in our own layout, so its makes and models need no taking apart.
OWN_COLUMNS = (
    *("stock_id", "make", "model", "year", "price", "mileage", "condition", "body", "fuel", "transmission"),
    *("drivetrain", "colour", "seats", "payload", "towing", "range", "owners", "features", "city", "region"),
    *("latitude", "longitude"),
)
COLUMNS = (
    *OWN_COLUMNS,
    *(name for name in ("trim", *CHOICES, *RANGES) if name not in OWN_COLUMNS),
    *("tags", "vin", "status", "description", "photos", "derived"),
)


def stock_rows(vehicles: QuerySet[Vehicle]) -> Iterator[list[object]]:
    yield list(COLUMNS)
    for vehicle in vehicles.order_by("id").prefetch_related("tags").iterator(chunk_size=500):
        yield [_cell(vehicle, column) for column in COLUMNS]


def _cell(vehicle: Vehicle, column: str) -> object:
    value = sorted(tag.slug for tag in vehicle.tags.all()) if column == "tags" else getattr(vehicle, column)
    return "|".join(value) if isinstance(value, list | tuple) else value
