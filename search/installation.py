"""This installation's market, and the names that its stock and staff use."""

import tomllib
import uuid
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction

from search.constraints import Constraints
from search.markets import MARKETS, Market
from search.models import Installation, Location, Nameplate, Need, Status, Synonym, Tag, Vehicle
from search.names import Label, StockModel, StockNames, StockPlace

STARTING_LABELS = Path(__file__).parent / "data" / "labels.toml"


@transaction.atomic
def install() -> None:
    """Fix a new database's market and give it the starting tags and needs. It runs after each migration."""
    code = settings.FORECOURT_MARKET or "us"
    if not Installation.objects.get_or_create(id=1, defaults={"market": code})[1]:
        return
    labels = tomllib.loads(STARTING_LABELS.read_text(encoding="utf-8"))
    for slug, tag in labels["tags"].items():
        Tag.objects.create(slug=slug, name=tag["name"], phrases="\n".join(tag["phrases"]))
    for slug, need in labels["needs"].items():
        Need.objects.create(
            slug=slug,
            name=need["name"],
            phrases="\n".join(need["phrases"]),
            preferences=need["prefer"] | need.get(code, {}),
            caveat=need.get("caveat", ""),
        )


@cache
def current_market() -> Market:
    stored = Installation.objects.get().market
    if settings.FORECOURT_MARKET not in ("", stored):
        raise ImproperlyConfigured(
            f"FORECOURT_MARKET is {settings.FORECOURT_MARKET!r}, but this database holds figures for {stored!r}. "
            "Unset it, or point FORECOURT_DATA_DIR at another folder."
        )
    return MARKETS[stored]


def names_changed() -> None:
    Installation.objects.update(names_version=uuid.uuid4())


def stock_names() -> StockNames:
    """The current names. It is the same object until one of them changes, so it can key a cache."""
    return _names_at(Installation.objects.values_list("names_version", flat=True).get())


@lru_cache(maxsize=1)
def _names_at(_version: uuid.UUID) -> StockNames:
    available = Vehicle.objects.filter(status=Status.AVAILABLE).order_by()
    bodies, trims = defaultdict(set), defaultdict(set)
    for nameplate, body, trim in available.values_list("nameplate_id", "body", "trim").distinct():
        bodies[nameplate].add(body)
        trims[nameplate].add(trim)
    stocked = set(available.values_list("location_id", flat=True).distinct())
    return StockNames(
        market=current_market(),
        models=tuple(
            StockModel(pk, make, model, frozenset(bodies[pk] - {None}), frozenset(trims[pk] - {""}))
            for pk, make, model in Nameplate.objects.order_by("id").values_list("id", "make", "model")
        ),
        places=tuple(
            StockPlace(place.id, place.city, place.region, place.point, place.label, place.id in stocked)
            for place in Location.objects.order_by("id")
        ),
        tags={tag.slug: Label(tag.pk, tag.name, tag.phrase_list()) for tag in Tag.objects.all()},
        needs={
            need.slug: Label(
                need.pk, need.name, need.phrase_list(), Constraints(prefer=need.preferences).prefer, need.caveat
            )
            for need in Need.objects.all()
        },
        synonyms=tuple(Synonym.objects.order_by("id").values_list("phrase", "field", "value")),
    )
