"""The one way that vehicles are written, which keeps their search columns and scores true."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from django.db import transaction

from search.installation import current_market, names_changed, stock_names
from search.models import Location, Nameplate, Tag, Vehicle
from search.places import distance, find_places
from search.scoring import refresh_scores, score_vehicles
from search.text import padded_words

BATCH = 1000
# A gazetteer's namesake further than this from the vehicle's own coordinates is another town.
SAME_TOWN_DISTANCE = 60


@transaction.atomic
def save_vehicles(vehicles: Sequence[Vehicle]) -> None:
    _link(vehicles)
    score_vehicles(vehicles)
    for vehicle in vehicles:
        if vehicle.pk:
            vehicle.save()
    Vehicle.objects.bulk_create([vehicle for vehicle in vehicles if not vehicle.pk])
    if len(vehicles) > 1 or _brings_new_names(vehicles):
        names_changed()


def add_vehicles(rows: Iterable[Mapping[str, Any]], *, is_sample: bool = False) -> None:
    """Store new vehicles from mappings of their fields, in which `tags` holds keys."""
    tags = dict(Tag.objects.values_list("slug", "id"))
    tagging = Vehicle.tags.through
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH)):
        vehicles = [
            Vehicle(is_sample=is_sample, **{name: value for name, value in row.items() if name != "tags"})
            for row in batch
        ]
        with transaction.atomic():
            save_vehicles(vehicles)
            tagging.objects.bulk_create(
                tagging(vehicle_id=vehicle.pk, tag_id=tags[slug])
                for vehicle, row in zip(vehicles, batch, strict=True)
                for slug in row.get("tags", ())
            )
    refresh_scores()


def _link(vehicles: Sequence[Vehicle]) -> None:
    nameplates: dict[tuple[str, str], Nameplate] = {}
    locations: dict[tuple[object, ...], Location | None] = {}
    for vehicle in vehicles:
        name = (vehicle.make, vehicle.model)
        if name not in nameplates:
            nameplates[name] = Nameplate.objects.get_or_create(make=vehicle.make, model=vehicle.model)[0]
        where = (vehicle.city, vehicle.region, vehicle.latitude, vehicle.longitude)
        if where not in locations:
            locations[where] = _location_of(vehicle)
        vehicle.nameplate, vehicle.location = nameplates[name], locations[where]
        vehicle.trim_words = padded_words(vehicle.trim)


def _location_of(vehicle: Vehicle) -> Location | None:
    if not vehicle.city:
        return None
    market = current_market()
    places = list(find_places(market, vehicle.city, vehicle.region))
    if vehicle.latitude is not None and vehicle.longitude is not None:
        here = (vehicle.latitude, vehicle.longitude)
        places = [p for p in places if distance(market, here, (p.latitude, p.longitude)) <= SAME_TOWN_DISTANCE]
    if places:
        place = places[0]
        known = {"label": place.label, "latitude": place.latitude, "longitude": place.longitude}
        return Location.objects.get_or_create(city=place.name, region=place.region, defaults=known)[0]
    label = f"{vehicle.city}, {vehicle.region}" if vehicle.region else vehicle.city
    stated = {"label": label, "latitude": vehicle.latitude, "longitude": vehicle.longitude}
    return Location.objects.get_or_create(city=vehicle.city, region=vehicle.region, defaults=stated)[0]


def _brings_new_names(vehicles: Sequence[Vehicle]) -> bool:
    names = stock_names()
    models = {model.id: model for model in names.models}
    places = {None, *(place.id for place in names.places if place.in_stock)}
    return any(
        (model := models.get(vehicle.nameplate_id)) is None
        or vehicle.body not in (None, *model.bodies)
        or vehicle.trim not in ("", *model.trims)
        or vehicle.location_id not in places
        for vehicle in vehicles
    )
