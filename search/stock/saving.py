"""The one way that vehicles are written, which keeps their search columns, scores and history true."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import islice
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

from django.db import connection, models, transaction
from pydantic_core import to_json

from search.fields import CHOICES, FIELDS, RANGES
from search.installation import names_changed
from search.models import Nameplate, Status, Tag, Vehicle, VehicleChange
from search.scoring import expect_vehicles, refresh_scores, score_vehicles
from search.stock.locations import locations_of
from search.text import padded_words

BATCH = 500
PLACE = ("city", "region", "latitude", "longitude")
# What a file or a person can state about a vehicle.
FACTS = (
    *("stock_id", "status", "vin", "make", "model", "trim"),
    *RANGES,
    *CHOICES,
    *("features", "tags", *PLACE, "description", "photos"),
)
NAMING = frozenset(("status", "make", "model", "trim", "body", *PLACE))
TABLE = Vehicle._meta.db_table
COLUMNS = [field for field in Vehicle._meta.concrete_fields if not field.primary_key]
WORKED_OUT = ("version", "nameplate_id", "location_id", "trim_words", "typical_price", "score")

# A vehicle's fields as JSON holds them: `features` in the table's order, and `tags` as sorted keys.
Values = dict[str, Any]
Tagging = Vehicle.tags.through


@transaction.atomic
def save_vehicles(vehicles: Sequence[Vehicle]) -> None:
    """Store new or altered vehicles as they are, with no history."""
    _complete(vehicles)
    new = [vehicle for vehicle in vehicles if not vehicle.pk]
    _update([vehicle for vehicle in vehicles if vehicle.pk], COLUMNS)
    _insert(_parameters(new, COLUMNS))
    ids = _ids(vehicle.stock_id for vehicle in new)
    for vehicle in new:
        vehicle.pk = ids[vehicle.stock_id]
        vehicle._state.adding, vehicle._state.db = False, connection.alias
    names_changed()


def add_vehicles(rows: Iterable[Mapping[str, Any]], *, is_sample: bool = False) -> None:
    """Store new vehicles from mappings of their fields, in which `tags` holds keys."""
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH)):
        Arrivals(batch, is_sample=is_sample).store()
    refresh_scores()


def prepare_for(rows: Iterable[Mapping[str, Any]]) -> None:
    """Call before inserting many batches, so that each is scored against them all."""
    coming = defaultdict(list)
    for row in rows:
        if row.get("status", Status.AVAILABLE) == Status.AVAILABLE:
            coming[row["make"], row["model"]].append(
                (row.get("year"), row["price"], row.get("mileage"), row.get("trim") or "", row.get("fuel"))
            )
    nameplates = _nameplates(set(coming))
    expect_vehicles((nameplates[name], *figures) for name, alike in coming.items() for figures in alike)


class Arrivals:
    """A batch of new vehicles, made ready beforehand so that storing it holds the write lock only briefly."""

    def __init__(self, rows: Sequence[Mapping[str, Any]], **shared: Any) -> None:
        usual = {field.attname: field.get_default() for field in Vehicle._meta.concrete_fields} | shared
        # Far lighter than model instances, and writing needs only their attributes.
        vehicles: list[Any] = [SimpleNamespace(**{**usual, **row}) for row in rows]
        _complete(vehicles)
        self.rows = list(zip(rows, _parameters(vehicles, COLUMNS), strict=True))

    @transaction.atomic
    def store(self, leaving_out: Container[str] = ()) -> None:
        """The caller announces new names, since every process then reloads them."""
        rows = [pair for pair in self.rows if pair[0]["stock_id"] not in leaving_out]
        _insert([parameters for _row, parameters in rows])
        tags = {row["stock_id"]: row["tags"] for row, _parameters in rows if row.get("tags")}
        _tag({pk: tags[stock_id] for stock_id, pk in _ids(tags).items()})


@transaction.atomic
def change_vehicles(changes: Sequence[tuple[Vehicle, Values]], who: str) -> list[VehicleChange]:
    """Give freshly read vehicles new values, and record those that differ. The caller announces new names."""
    before = values_of([vehicle for vehicle, _values in changes])
    altered, history, tags = [], [], {}
    touched = set(WORKED_OUT)
    for vehicle, values in changes:
        old = before[vehicle.pk]
        differing = {name: value for name, value in values.items() if value != old[name]}
        if not differing:
            continue
        if facts := {name: [old[name], differing[name]] for name in FACTS if name in differing}:
            vehicle.version += 1
            history.append(VehicleChange(vehicle=vehicle, version=vehicle.version, who=who, changes=facts))
        if "tags" in differing:
            tags[vehicle.pk] = differing.pop("tags")
        for name, value in differing.items():
            setattr(vehicle, name, value)
        touched.update(differing)
        altered.append(vehicle)
    _complete(altered)
    _update(altered, [field for field in COLUMNS if field.attname in touched])
    Tagging.objects.filter(vehicle__in=tags).delete()
    _tag(tags)
    return VehicleChange.objects.bulk_create(history)


def values_of(vehicles: Sequence[Vehicle]) -> dict[int, Values]:
    return with_tags([vars(vehicle) for vehicle in vehicles])


def with_tags(rows: Sequence[Any]) -> dict[int, Values]:
    """Rows of the vehicle table as Values, by id."""
    tags = defaultdict(list)
    for pk, slug in Tagging.objects.filter(vehicle__in=[row["id"] for row in rows]).values_list("vehicle", "tag__slug"):
        tags[pk].append(slug)
    return {row["id"]: row | {"features": in_order(row["features"]), "tags": sorted(tags[row["id"]])} for row in rows}


def in_order(features: Iterable[str]) -> list[str]:
    held = set(features)
    return [name for name in FIELDS["features"].values if name in held]


def _complete(vehicles: Sequence[Vehicle]) -> None:
    _link(vehicles)
    score_vehicles(vehicles)


# The ORM compiles SQL for every value, which would be most of an import's time.
def _insert(parameters: list[tuple[Any, ...]]) -> None:
    with connection.cursor() as cursor:
        marks = ", ".join(["%s"] * len(COLUMNS))
        cursor.executemany(f"INSERT INTO {TABLE} ({', '.join(_quoted(COLUMNS))}) VALUES ({marks})", parameters)


def _update(vehicles: Sequence[Vehicle], fields: Sequence[models.Field[Any, Any]]) -> None:
    with connection.cursor() as cursor:
        update = f"UPDATE {TABLE} SET {'=%s, '.join(_quoted(fields))}=%s WHERE id=%s"
        cursor.executemany(update, _parameters(vehicles, [*fields, Vehicle._meta.pk]))


def _quoted(fields: Sequence[models.Field[Any, Any]]) -> list[str]:
    return [f'"{field.column}"' for field in fields]


def _ids(stock_ids: Iterable[str]) -> dict[str, int]:
    return dict(Vehicle.objects.filter(stock_id__in=stock_ids).values_list("stock_id", "id"))


def _parameters(vehicles: Sequence[Vehicle], fields: Sequence[models.Field[Any, Any]]) -> list[tuple[Any, ...]]:
    plain = (models.IntegerField, models.FloatField, models.CharField, models.TextField, models.ForeignKey)
    columns = []
    for field in fields:
        values = list(map(attrgetter(field.attname), vehicles))
        if isinstance(field, models.JSONField):
            # Both databases take JSON as text.
            values = [to_json(value).decode() for value in values]
        elif not isinstance(field, plain):
            keys = [tuple(value) if isinstance(value, list) else value for value in values]
            distinct = dict(zip(keys, values, strict=True))
            prepared = {key: field.get_db_prep_save(value, connection) for key, value in distinct.items()}
            values = [prepared[key] for key in keys]
        columns.append(values)
    return list(zip(*columns, strict=True))


def _nameplates(names: set[tuple[str, str]]) -> dict[tuple[str, str], int]:
    stocked = Nameplate.objects.all()
    if len(names) <= BATCH:
        stocked = stocked.filter(model__in={model for _make, model in names})
    nameplates = {(make, model): pk for make, model, pk in stocked.values_list("make", "model", "id")}
    for make, model in sorted(names - nameplates.keys()):
        nameplates[make, model] = Nameplate.objects.get_or_create(make=make, model=model)[0].pk
    return nameplates


def _link(vehicles: Sequence[Vehicle]) -> None:
    nameplates = _nameplates({(vehicle.make, vehicle.model) for vehicle in vehicles})
    wheres = list(map(attrgetter(*PLACE), vehicles))
    locations = locations_of(dict.fromkeys(wheres))
    for vehicle, where in zip(vehicles, wheres, strict=True):
        vehicle.nameplate_id, vehicle.location_id = nameplates[vehicle.make, vehicle.model], locations[where]
        vehicle.trim_words = padded_words(vehicle.trim)


def _tag(slugs_by_vehicle: Mapping[int, Iterable[str]]) -> None:
    if slugs_by_vehicle:
        tags = dict(Tag.objects.values_list("slug", "id"))
        Tagging.objects.bulk_create(
            Tagging(vehicle_id=pk, tag_id=tags[slug])
            for pk, slugs in slugs_by_vehicle.items()
            for slug in slugs
            # A tag can be deleted between an import's preview and its turn to be applied.
            if slug in tags
        )
