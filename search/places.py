"""The offline gazetteer: towns by name, postcode or position. data/make_places.py makes the extracts it reads."""

import gzip
import math
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from search.markets import Market
from search.text import fold

DATA = Path(__file__).parent / "data"
EARTH_RADIUS_KM = 6371.0088
KM_PER_DEGREE = math.radians(EARTH_RADIUS_KM)
CELL_DEGREES = 0.1
# Widening steps keep a look-up quick where towns are dense.
SEARCH_RADII_KM = (3, 10, 25, 60)
ZIP_CODE = re.compile(r"([0-9]{5})(?:[- ]?[0-9]{4})?")

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    region: str
    latitude: float
    longitude: float
    population: int
    label_has_region: bool = True

    @property
    def label(self) -> str:
        return f"{self.name}, {self.region}" if self.label_has_region and self.region else self.name


def find_places(market: Market, name: str, region: str = "") -> tuple[Place, ...]:
    """Places with this name or label, likeliest first. A region the gazetteer lacks, such as a county, is ignored."""
    town, *qualifiers = name.split(",")
    places = place_names(market).get(fold(town), ())
    for text in (*qualifiers, region):
        if code := region_code(market, text):
            places = tuple(place for place in places if place.region == code)
    return places


def place_names(market: Market) -> Mapping[str, tuple[Place, ...]]:
    """Every folded name and alias. Real names come before aliases, and then the most populous first."""
    return _gazetteer(market.code)[1]


def region_code(market: Market, text: str) -> str | None:
    """The `Place.region` that a region's name or abbreviation stands for."""
    names, abbreviations = _regions(market.code)
    return names.get(fold(text)) or abbreviations.get(fold(text))


def region_names(market: Market) -> Mapping[str, str]:
    """Folded full names only: abbreviations such as IN, OR and ME are also ordinary words."""
    return _regions(market.code)[0]


def place_for_postcode(market: Market, code: str) -> Place | None:
    """A US ZIP code's town, at the ZIP's own position: a big city's ZIPs lie many miles from its centre."""
    match = ZIP_CODE.fullmatch(code.strip())
    if market.code != "us" or not match or not (entry := _zip_codes().get(match[1])):
        return None
    row, latitude, longitude = entry.split("\t")
    return replace(_gazetteer("us")[0][int(row)], latitude=float(latitude), longitude=float(longitude))


def nearest_place(market: Market, latitude: float, longitude: float) -> Place | None:
    """The closest town or city district within 60 km."""
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        return None

    def km_away(place: Place) -> float:
        return _kilometres((latitude, longitude), (place.latitude, place.longitude))

    for radius in SEARCH_RADII_KM:
        nearest = min(_places_around(market, latitude, longitude, radius), key=km_away, default=None)
        if nearest and km_away(nearest) <= radius:
            return nearest
    return None


def distance(market: Market, a: Point, b: Point) -> float:
    """The great-circle distance between two (latitude, longitude) points, in the market's unit."""
    return market.distance_from(_kilometres(a, b), "km")


def _kilometres(a: Point, b: Point) -> float:
    north, east = math.radians(b[0] - a[0]), math.radians(b[1] - a[1])
    narrowing = math.cos(math.radians(a[0])) * math.cos(math.radians(b[0]))
    haversine = math.sin(north / 2) ** 2 + narrowing * math.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * math.asin(math.sqrt(min(1, haversine)))


def _places_around(market: Market, latitude: float, longitude: float, radius_km: float) -> Iterator[Place]:
    grid = _grid(market.code)
    height = radius_km / KM_PER_DEGREE
    # No market has a town beyond 75 degrees, and the width grows without limit towards a pole.
    width = height / math.cos(math.radians(min(abs(latitude) + height, 75)))
    for row in range(_cell(latitude - height), _cell(latitude + height) + 1):
        for column in range(_cell(longitude - width), _cell(longitude + width) + 1):
            yield from grid.get((row, column), ())


def _cell(degrees: float) -> int:
    return math.floor(degrees / CELL_DEGREES)


@cache
def _grid(market_code: str) -> Mapping[tuple[int, int], list[Place]]:
    grid = defaultdict(list)
    for place in _gazetteer(market_code)[0]:
        grid[_cell(place.latitude), _cell(place.longitude)].append(place)
    return grid


@cache
def _gazetteer(market_code: str) -> tuple[list[Place], dict[str, tuple[Place, ...]]]:
    """Rows come most populous first, with their keys already folded and the key of the shown name leading."""
    places = []
    index: dict[str, tuple[Place, ...]] = {}
    aliased = []
    for line in _lines(market_code):
        name, region, latitude, longitude, population, names, aliases = line.split("\t")
        keys = names.split()
        label_has_region = market_code == "us" or keys[0] in index
        place = Place(name, region, float(latitude), float(longitude), int(population), label_has_region)
        places.append(place)
        for key in keys:
            index[key] = (*index.get(key, ()), place)
        if aliases:
            aliased += [(key, place) for key in aliases.split()]
    for key, place in aliased:
        index[key] = (*index.get(key, ()), place)
    return places, index


@cache
def _zip_codes() -> dict[str, str]:
    return {line[:5]: line[6:] for line in _lines("zip")}


@cache
def _regions(market_code: str) -> tuple[dict[str, str], dict[str, str]]:
    names, abbreviations = {}, {}
    regions = tomllib.loads((DATA / "places-regions.toml").read_text(encoding="utf-8"))[market_code]
    for region, spellings in regions.items():
        for spelling in (region, *spellings):
            if spelling.isupper():
                abbreviations[fold(spelling)] = region
            else:
                names[fold(spelling)] = region
    return names, abbreviations


def _lines(extract: str) -> list[str]:
    return gzip.decompress((DATA / f"places-{extract}.tsv.gz").read_bytes()).decode().splitlines()
