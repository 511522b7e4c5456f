"""A vehicle's price among those of the same model within a year of it, against mileage."""

from dataclasses import dataclass

from search import wording
from search.markets import Market
from search.models import Status, Vehicle
from search.scoring import LEAST_COMPARABLES

LEFT, RIGHT, TOP, BOTTOM = 92, 404, 16, 164
MOST_POINTS = 300


@dataclass(frozen=True)
class Plot:
    others: list[tuple[int, int]]
    own: tuple[int, int]
    prices: tuple[str, str]
    mileages: tuple[str, str]


def price_plot(vehicle: Vehicle, market: Market) -> Plot | None:
    if vehicle.year is None or vehicle.mileage is None:
        return None
    peers = Vehicle.objects.filter(
        status=Status.AVAILABLE, nameplate=vehicle.nameplate_id, year__range=(vehicle.year - 1, vehicle.year + 1)
    )
    rows = peers.exclude(id=vehicle.pk).order_by("id").values_list("mileage", "price")[:MOST_POINTS]
    points = [(mileage, price) for mileage, price in rows if mileage is not None] + [(vehicle.mileage, vehicle.price)]
    if len(points) < LEAST_COMPARABLES:
        return None
    mileages, prices = zip(*points, strict=True)
    placed = list(zip(_scaled(mileages, LEFT, RIGHT), _scaled(prices, BOTTOM, TOP), strict=True))
    return Plot(
        others=placed[:-1],
        own=placed[-1],
        prices=(wording.money(min(prices), market), wording.money(max(prices), market)),
        mileages=(wording.length(min(mileages), market), wording.length(max(mileages), market)),
    )


def _scaled(values: tuple[int, ...], start: int, end: int) -> list[int]:
    low, span = min(values), max(values) - min(values)
    return [round(start + (end - start) * ((value - low) / span if span else 0.5)) for value in values]
