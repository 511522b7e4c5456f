"""The one way that vehicles are written, which keeps their search columns, scores and history true."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any

from django.db import connection, models, transaction

from search.fields import CHOICES, FIELDS, RANGES
from search.installation import names_changed
from search.models import Nameplate, Tag, Vehicle, VehicleChange
from search.scoring import refresh_scores, score_vehicles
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

# A vehicle's fields as JSON holds them: `features` in the table's order, and `tags` as sorted keys.
Values = dict[str, Any]
Tagging = Vehicle.tags.through


@transaction.atomic
def save_vehicles(vehicles: Sequence[Vehicle]) -> None:
    """Store new or altered vehicles as they are, with no history."""
    _write(vehicles)
    names_changed()


def add_vehicles(rows: Iterable[Mapping[str, Any]], *, is_sample: bool = False) -> None:
    """Store new vehicles from mappings of their fields, in which `tags` holds keys."""
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH)):
        insert_vehicles(batch, is_sample=is_sample)
    refresh_scores()


@transaction.atomic
def insert_vehicles(rows: Sequence[Mapping[str, Any]], **shared: Any) -> list[Vehicle]:
    """Store one batch. The caller announces new names, since every process then reloads them."""
    fields = [(field.attname, field.get_default()) for field in Vehicle._meta.concrete_fields]
    vehicles = [Vehicle(*[row.get(name, shared.get(name, default)) for name, default in fields]) for row in rows]
    _write(vehicles)
    _tag({vehicle.pk: row["tags"] for vehicle, row in zip(vehicles, rows, strict=True) if row.get("tags")})
    return vehicles


@transaction.atomic
def change_vehicles(changes: Sequence[tuple[Vehicle, Values]], who: str) -> list[VehicleChange]:
    """Give freshly read vehicles new values, and record those that differ. The caller announces new names."""
    before = values_of([vehicle for vehicle, _values in changes])
    altered, history, tags = [], [], {}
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
        altered.append(vehicle)
    _write(altered)
    Tagging.objects.filter(vehicle__in=tags).delete()
    _tag(tags)
    return VehicleChange.objects.bulk_create(history)


def values_of(vehicles: Sequence[Vehicle]) -> dict[int, Values]:
    tags = defaultdict(list)
    for pk, slug in Tagging.objects.filter(vehicle__in=[v.pk for v in vehicles]).values_list("vehicle", "tag__slug"):
        tags[pk].append(slug)
    return {
        vehicle.pk: vars(vehicle) | {"features": in_order(vehicle.features), "tags": sorted(tags[vehicle.pk])}
        for vehicle in vehicles
    }


def in_order(features: Iterable[str]) -> list[str]:
    held = set(features)
    return [name for name in FIELDS["features"].values if name in held]


def _write(vehicles: Sequence[Vehicle]) -> None:
    if not vehicles:
        return
    _link(vehicles)
    score_vehicles(vehicles)
    # The ORM compiles SQL for every value, which would be most of an import's time.
    fields = [field for field in Vehicle._meta.concrete_fields if not field.primary_key]
    table, columns = Vehicle._meta.db_table, [connection.ops.quote_name(str(field.column)) for field in fields]
    new = {vehicle.stock_id: vehicle for vehicle in vehicles if not vehicle.pk}
    with connection.cursor() as cursor:
        if stored := [vehicle for vehicle in vehicles if vehicle.pk]:
            update = f"UPDATE {table} SET {'=%s, '.join(columns)}=%s WHERE id=%s"
            cursor.executemany(update, _parameters(stored, [*fields, Vehicle._meta.pk]))
        if new:
            insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
            cursor.executemany(insert, _parameters([vehicle for vehicle in vehicles if not vehicle.pk], fields))
    for stock_id, pk in Vehicle.objects.filter(stock_id__in=new).values_list("stock_id", "id"):
        new[stock_id].pk = pk
        new[stock_id]._state.adding, new[stock_id]._state.db = False, connection.alias


def _parameters(vehicles: Sequence[Vehicle], fields: Sequence[models.Field[Any, Any]]) -> list[tuple[Any, ...]]:
    plain = (models.IntegerField, models.FloatField, models.CharField, models.TextField, models.ForeignKey)
    columns = []
    for field in fields:
        values = list(map(attrgetter(field.attname), vehicles))
        if not isinstance(field, plain):
            keys = [tuple(value) if isinstance(value, list) else value for value in values]
            distinct = dict(zip(keys, values, strict=True))
            prepared = {key: field.get_db_prep_save(value, connection) for key, value in distinct.items()}
            values = [prepared[key] for key in keys]
        columns.append(values)
    return list(zip(*columns, strict=True))


def _link(vehicles: Sequence[Vehicle]) -> None:
    names = {(vehicle.make, vehicle.model) for vehicle in vehicles}
    stocked = Nameplate.objects.filter(model__in={model for _make, model in names})
    nameplates = {(make, model): pk for make, model, pk in stocked.values_list("make", "model", "id")}
    for make, model in sorted(names - nameplates.keys()):
        nameplates[make, model] = Nameplate.objects.get_or_create(make=make, model=model)[0].pk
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
