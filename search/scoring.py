"""The stored score that orders equally good matches, and the comparables behind it and the price badge."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from statistics import median
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from search.installation import current_market, names_changed
from search.jobs.periodic import every
from search.models import Comparable, Status, Vehicle
from search.stock.pacing import Pacer
from search.text import fold

LEAST_COMPARABLES = 5
LEAST_OF_A_VARIANT = 3
YEARLY_LOSS = 0.09
LOSS_PER_10_000_MILES = 0.02
BEST_OF_MODEL_POINTS = {1: 90, 2: 50, 3: 25}
BATCH = 1000


def score_parts(vehicle: Any, this_year: int) -> dict[str, int]:
    """The points that add up to a vehicle's score. An unknown earns a little under the middle."""
    miles = None if vehicle.mileage is None else vehicle.mileage / current_market().distance_from(1, "mi")
    return {
        "value": 170 if vehicle.typical_price is None else _value_points(1 - vehicle.price / vehicle.typical_price),
        "age": 80 if vehicle.year is None else round(200 * _within(1 - (this_year - vehicle.year - 2) / 14)),
        "mileage": 80 if miles is None else round(200 * _within(1 - (miles - 15_000) / 150_000)),
        "variety": BEST_OF_MODEL_POINTS.get(vehicle.model_rank, 0),
    }


def _value_points(saving: float) -> int:
    # Far below its peers is more often a wreck or a typing slip than a bargain.
    if saving > 0.3:
        return round(400 * _within(1 - (saving - 0.3) / 0.3))
    return round(400 * _within(0.5 + saving / 0.4))


def _within(share: float) -> float:
    return min(1.0, max(0.0, share))


def _variant(vehicle: Any) -> str:
    return f"{fold(vehicle.trim)}/{vehicle.fuel or ''}"


def _typical_price(vehicle: Any, comparable: Comparable | None) -> int | None:
    if comparable is None:
        return None
    price = comparable.price * comparable.premiums.get(_variant(vehicle), 1)
    if vehicle.mileage is not None and comparable.mileage is not None:
        extra = (vehicle.mileage - comparable.mileage) / current_market().distance_from(10_000, "mi")
        price *= min(1.25, max(0.75, 1 - LOSS_PER_10_000_MILES * extra))
    return max(1, min(2**31 - 1, round(float(price))))


def score_vehicles(vehicles: Sequence[Vehicle]) -> None:
    """Set each vehicle's typical price and score from the stored comparables, without saving."""
    rows = Comparable.objects.filter(
        nameplate__in={vehicle.nameplate_id for vehicle in vehicles},
        year__in={vehicle.year for vehicle in vehicles if vehicle.year},
    )
    _score(vehicles, rows.values_list("nameplate_id", "year", "price", "mileage", "premiums", named=True))


def _score(vehicles: Iterable[Any], comparables: Iterable[Any]) -> None:
    table = {(row.nameplate_id, row.year): row for row in comparables}
    this_year = timezone.now().year
    for vehicle in vehicles:
        vehicle.typical_price = _typical_price(vehicle, table.get((vehicle.nameplate_id, vehicle.year)))
        vehicle.score = sum(score_parts(vehicle, this_year).values())


class _Row:
    """The few columns that scoring needs, far lighter than a Vehicle."""

    STATED = ("id", "nameplate_id", "year", "price", "mileage", "trim", "fuel")
    COLUMNS = (*STATED, "typical_price", "model_rank", "score")
    __slots__ = (*COLUMNS, "stored")

    def __init__(self, *values: Any) -> None:
        self.id, self.nameplate_id, self.year, self.price, self.mileage, self.trim, self.fuel = values[:7]
        self.stored = values[7:]
        self.typical_price, self.model_rank, self.score = None, 0, 0


def _comparables(nameplate: int, rows: list[_Row]) -> list[Comparable]:
    by_year = defaultdict(list)
    for row in rows:
        by_year[row.year].append(row)
    found = []
    for year in by_year.keys() - {None}:
        peers = [row for near in (year - 1, year, year + 1) for row in by_year.get(near, ())]
        if len(peers) >= LEAST_COMPARABLES:
            price = median(row.price * (1 + YEARLY_LOSS) ** (year - row.year) for row in peers)
            mileages = [row.mileage for row in peers if row.mileage is not None]
            mileage = round(median(mileages)) if mileages else None
            found.append(Comparable(nameplate_id=nameplate, year=year, price=round(price), mileage=mileage))
    premiums = _premiums(rows, found)
    for comparable in found:
        comparable.premiums = premiums
    return found


def _premiums(rows: list[_Row], comparables: list[Comparable]) -> dict[str, float]:
    """What each trim and fuel asks over the model as a whole, so that a base trim doesn't pass for a bargain."""
    by_year = {comparable.year: comparable for comparable in comparables}
    ratios = defaultdict(list)
    for row in rows:
        if typical := _typical_price(row, by_year.get(row.year)):
            ratios[_variant(row)].append(row.price / typical)
    if len(ratios) < 2:
        return {}
    return {variant: round(median(own), 3) for variant, own in ratios.items() if len(own) >= LEAST_OF_A_VARIANT}


@every(timedelta(hours=6))
def refresh_scores() -> None:
    """Rebuild the comparables from the stock on sale and score it again, one short transaction at a time."""
    comparables = []
    changed = []
    for nameplate, rows in _on_sale_by_model().items():
        own = _comparables(nameplate, rows)
        comparables += own
        _score(rows, own)
        for rank, row in zip(BEST_OF_MODEL_POINTS, sorted(rows, key=lambda row: -row.score), strict=False):
            row.model_rank, row.score = rank, row.score + BEST_OF_MODEL_POINTS[rank]
        changed += [row for row in rows if (row.typical_price, row.model_rank, row.score) != row.stored]
    _replace(comparables)
    _store(sorted(changed, key=lambda row: row.id))
    names_changed()
    _tidy_table()


def _tidy_table() -> None:
    # Until a vacuum, PostgreSQL reads the wide rows of every changed page. Its own waits for a fifth of them to change.
    vacuum = connection.vendor == "postgresql" and not connection.in_atomic_block
    with connection.cursor() as cursor:
        cursor.execute(f"{'VACUUM (ANALYZE, TRUNCATE false)' if vacuum else 'ANALYZE'} {Vehicle._meta.db_table}")


def expect_vehicles(coming: Iterable[tuple[Any, ...]], prices: Mapping[int, int]) -> None:
    """Count new vehicles, and new prices by id, in the comparables before they are stored.

    A vehicle is (nameplate id, year, price, mileage, trim, fuel). Each is then written with its final score, which
    saves rewriting every index entry afterwards.
    """
    by_model = _on_sale_by_model()
    for rows in by_model.values():
        for row in rows:
            row.price = prices.get(row.id, row.price)
    for values in coming:
        by_model[values[0]].append(_Row(None, *values))
    _replace([one for nameplate, rows in by_model.items() for one in _comparables(nameplate, rows)])


def _on_sale_by_model() -> dict[int, list[_Row]]:
    by_model = defaultdict(list)
    for values in Vehicle.objects.filter(status=Status.AVAILABLE).order_by("id").values_list(*_Row.COLUMNS).iterator():
        by_model[values[1]].append(_Row(*values))
    return by_model


@transaction.atomic
def _replace(comparables: list[Comparable]) -> None:
    Comparable.objects.all().delete()
    Comparable.objects.bulk_create(comparables, ignore_conflicts=True)


def _store(rows: list[_Row]) -> None:
    # bulk_update builds a CASE for every row, which is many times slower. A row repriced meanwhile keeps its new score.
    update = f"UPDATE {Vehicle._meta.db_table} SET typical_price=%s, model_rank=%s, score=%s WHERE id=%s AND price=%s"
    pacer = Pacer()
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        with pacer.turn(), transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(update, [(r.typical_price, r.model_rank, r.score, r.id, r.price) for r in batch])
