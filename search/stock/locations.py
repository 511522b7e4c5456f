"""Which town a vehicle's stated place stands for. A name that could be several towns gets no position."""

from collections.abc import Iterable
from functools import lru_cache

from search.installation import current_market
from search.markets import Market
from search.models import Installation, Location
from search.names import RIVAL_POPULATION, RIVAL_SHARE
from search.places import Place, Point, distance, find_places, nearest_place

# A namesake further than this from the vehicle's own coordinates is another town.
SAME_TOWN_DISTANCE = 60

# City, region, latitude and longitude, as a vehicle states them.
Where = tuple[str, str, float | None, float | None]


def locations_of(wheres: Iterable[Where]) -> dict[Where, int | None]:
    """The id of each one's Location, made where it is new."""
    market = current_market()
    home = Installation.objects.values_list("lot_region", flat=True).get()
    places = {where: _place(market, where, home) for where in wheres}
    cities = {place.name if place else where[0] for where, place in places.items()}
    known = {(row.city, row.region): row for row in Location.objects.filter(city__in=cities)}

    def location(city: str, region: str, label: str, point: Point | None) -> Location:
        latitude, longitude = point or (None, None)
        if (city, region) not in known:
            rest = {"label": label, "latitude": latitude, "longitude": longitude}
            known[city, region] = Location.objects.get_or_create(city=city, region=region, defaults=rest)[0]
        return known[city, region]

    def located(where: Where, place: Place | None) -> int | None:
        city, region, point = *where[:2], _point(where)
        if city and not place:
            stated = location(city, region, f"{city}, {region}" if region else city, point)
            if not point or (stated.point and distance(market, point, stated.point) <= SAME_TOWN_DISTANCE):
                return stated.id
            # The name is taken by somewhere else, or covers a whole area, so the coordinates decide.
            if not (place := nearest_place(market, *point)):
                return stated.id
        return location(place.name, place.region, place.label, (place.latitude, place.longitude)).id if place else None

    return {where: located(where, place) for where, place in places.items()}


def namesakes(market: Market, city: str, region: str) -> list[Place]:
    """The towns that a name could well mean. Several make it ambiguous."""
    places = find_places(market, city, region)
    return [
        place
        for place in places
        if place is places[0]
        or (
            place.name == places[0].name
            and place.region != places[0].region
            and place.population >= min(RIVAL_POPULATION, RIVAL_SHARE * places[0].population)
        )
    ]


def _point(where: Where) -> Point | None:
    return None if where[2] is None or where[3] is None else (where[2], where[3])


@lru_cache(maxsize=20_000)
def _place(market: Market, where: Where, home: str) -> Place | None:
    city, region, point = *where[:2], _point(where)
    if point and not city:
        return nearest_place(market, *point)
    places = find_places(market, city, region)
    if point:
        near = (p for p in places if distance(market, point, (p.latitude, p.longitude)) <= SAME_TOWN_DISTANCE)
        return next(near, None)
    # In the United States a dealer's "Salem" is the one in its own state, however small.
    if market.code == "us" and (local := [place for place in places if place.region == home]):
        return local[0]
    rivals = namesakes(market, city, region)
    rivals = [place for place in rivals if place.region == home] or rivals
    return rivals[0] if len(rivals) == 1 else None
