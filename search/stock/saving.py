"""The one way that vehicles are written, which keeps their search columns, scores and history true."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

from django.db import connection, models, transaction
from django.utils import timezone
from pydantic_core import to_json

from search import bulk_sql
from search.fields import CHOICES, FIELDS, RANGES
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
# The facts behind a vehicle's nameplate, location and trim words.
LINKED = frozenset(("make", "model", "trim", *PLACE))
NAMING = LINKED | {"status", "body"}
# Most of the time that reading a vehicle takes.
BULKY = frozenset(("features", "tags", "description", "photos"))
COLUMNS = [field for field in Vehicle._meta.concrete_fields if not field.primary_key]
HISTORY_COLUMNS = [field for field in VehicleChange._meta.concrete_fields if not field.primary_key]

# A vehicle's fields as JSON holds them: `features` in the table's order, and `tags` as sorted keys.
Values = dict[str, Any]
Tagging = Vehicle.tags.through


def add_vehicles(rows: Iterable[Mapping[str, Any]], *, is_sample: bool = False) -> None:
    """Store new vehicles from mappings of their fields, in which `tags` holds keys."""
    coming = list(rows)
    prepare_for(coming, {})
    for start in range(0, len(coming), BATCH):
        Arrivals(coming[start : start + BATCH], is_sample=is_sample).store()
    refresh_scores()


def prepare_for(rows: Iterable[Mapping[str, Any]], prices: Mapping[int, int]) -> None:
    """Call before writing many batches of new vehicles or prices, so that each is scored against them all."""
    coming = defaultdict(list)
    for row in rows:
        if row.get("status", Status.AVAILABLE) == Status.AVAILABLE:
            coming[row["make"], row["model"]].append(
                (row.get("year"), row["price"], row.get("mileage"), row.get("trim") or "", row.get("fuel"))
            )
    nameplates = _nameplates(set(coming))
    expect_vehicles(((nameplates[name], *figures) for name, alike in coming.items() for figures in alike), prices)


class Arrivals:
    """A batch of new vehicles, made ready beforehand so that storing it holds the write lock only briefly."""

    def __init__(self, rows: Sequence[Mapping[str, Any]], **shared: Any) -> None:
        usual = {field.attname: field.get_default() for field in Vehicle._meta.concrete_fields} | shared
        # Far lighter than model instances, and writing needs only their attributes.
        vehicles: list[Any] = [SimpleNamespace(**{**usual, **row}) for row in rows]
        _link(vehicles)
        score_vehicles(vehicles)
        self.rows = list(zip(rows, _parameters(vehicles, COLUMNS), strict=True))

    @transaction.atomic
    def store(self, leaving_out: Container[str] = ()) -> None:
        """The caller announces new names, since every process then reloads them."""
        rows = [pair for pair in self.rows if pair[0]["stock_id"] not in leaving_out]
        bulk_sql.insert(COLUMNS, [parameters for _row, parameters in rows])
        tags = {row["stock_id"]: row["tags"] for row, _parameters in rows if row.get("tags")}
        _tag({pk: tags[stock_id] for stock_id, pk in _ids(tags).items()})


def stored_values(vehicles: models.QuerySet[Vehicle], facts: Iterable[str] = FACTS) -> dict[int, Values]:
    """By id, and in that order. The bulky facts are left out, unless they are among `facts`."""
    unwanted = BULKY.difference(facts) | {"created_at", "added_by"}
    names = [field.attname for field in COLUMNS if field.attname not in unwanted]
    rows: dict[int, Any] = {row["id"]: row for row in vehicles.order_by("id").values("id", *names)}
    if "features" not in unwanted:
        for row in rows.values():
            row["features"] = list(row["features"])
    if "tags" not in unwanted:
        for row in rows.values():
            row["tags"] = []
        for pk, slug in sorted(Tagging.objects.filter(vehicle__in=rows).values_list("vehicle", "tag__slug")):
            rows[pk]["tags"].append(slug)
    return rows


def held_values(ids: Iterable[int], facts: Iterable[str] = FACTS) -> dict[int, Values]:
    """Their stored values, which nobody else can change until this transaction ends."""
    return stored_values(Vehicle.objects.select_for_update().filter(id__in=ids), facts)


@transaction.atomic
def change_vehicles(changes: Iterable[tuple[Values, Values]], who: str) -> list[Values]:
    """Give vehicles new values in place of their held ones. The caller announces new names.

    Returns what it added to their history: {fact: [before, after]} for each one whose facts changed.
    """
    altered: list[Any] = []
    history, tags, now = [], {}, timezone.now()
    touched = {"version", "typical_price", "score"}
    for old, values in changes:
        if not (differing := {name: value for name, value in values.items() if value != old[name]}):
            continue
        vehicle = SimpleNamespace(**old | differing)
        if facts := {name: [old[name], value] for name, value in differing.items() if name in FACTS}:
            vehicle.version += 1
            history.append(
                SimpleNamespace(vehicle_id=vehicle.id, version=vehicle.version, at=now, who=who, changes=facts)
            )
        if "tags" in differing:
            tags[vehicle.id] = vehicle.tags
        touched.update(differing)
        altered.append(vehicle)
    if touched & LINKED:
        _link(altered)
        touched.update(("nameplate_id", "location_id", "trim_words"))
    score_vehicles(altered)
    columns = [field for field in COLUMNS if field.attname in touched]
    bulk_sql.update(columns, _parameters(altered, [*columns, Vehicle._meta.pk]))
    Tagging.objects.filter(vehicle__in=tags).delete()
    _tag(tags)
    bulk_sql.insert(HISTORY_COLUMNS, _parameters(history, HISTORY_COLUMNS))
    return [entry.changes for entry in history]


def in_order(features: Iterable[str]) -> list[str]:
    held = set(features)
    return [name for name in FIELDS["features"].values if name in held]


def _ids(stock_ids: Iterable[str]) -> dict[str, int]:
    return dict(Vehicle.objects.filter(stock_id__in=stock_ids).values_list("stock_id", "id"))


def _parameters(rows: Sequence[Any], fields: bulk_sql.Fields) -> list[tuple[Any, ...]]:
    plain = (models.IntegerField, models.FloatField, models.CharField, models.TextField, models.ForeignKey)
    columns = []
    for field in fields:
        values = list(map(attrgetter(field.attname), rows))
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
