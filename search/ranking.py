"""The first matches in a total order: the chosen sort, preferences met, the stored score, and the order of arrival."""

from collections import Counter

from search import query
from search.constraints import Constraints
from search.fields import SORTS
from search.models.indexes import FACETED
from search.names import StockNames
from search.preferences import preferences
from search.query import Rows, column
from search.sql import ON_SQLITE, Sql, among, joined, sql

# With this many matches, an index that is already in order turns up a page sooner than sorting them all would.
PLENTY = 1000
# How far down the scores to look for a page that meets every preference.
TOP_SCORES = 5000
BY_SCORE = (Sql("score DESC"), Sql("id"))


def leaders(rows: Rows, constraints: Constraints, names: StockNames, limit: int, total: int | None) -> dict[int, int]:
    """Their prices, by id. `total` changes only how they are found, and is None while they are being counted."""
    order = _chosen_order(constraints, names)
    wishes = [(query.test(one.field, one.condition, names), one.weight) for one in preferences(constraints, names)]
    by_price, by_score = SORTS[constraints.sort].field == "price", not order
    # PostgreSQL judges for itself whether to read an index in order, except where there are preferences.
    depends_on_total = (by_price or by_score) if ON_SQLITE else (by_score and wishes)
    if total is None and depends_on_total:
        total = rows.led_by(rows.lead or FACETED[0]).count_up_to(PLENTY)
    if total == 0:
        return {}
    plenty = (total or 0) >= PLENTY
    if plenty and by_price:
        rows = rows.led_by("price")
    elif plenty and by_score and not wishes:
        rows = rows.led_by("score")
    elif plenty and by_score:
        least = Rows((), "score").select([column("score")], sql("ORDER BY score DESC LIMIT 1 OFFSET {}", TOP_SCORES))
        ideal = rows.led_by("score").where(sql("score >= ({})", least), *(test for test, _weight in wishes))
        if len(found := _first(ideal, [], limit)) == limit:
            return found
    if wishes:
        points = joined(" + ", (sql("CASE WHEN {} THEN {} ELSE 0 END", *wish) for wish in wishes))
        order.append(sql("{} DESC", points))
    return _first(rows, order, limit)


def nearest(rows: Rows, by_place: Counter[int], cities: tuple[str, ...], names: StockNames, count: int) -> Rows:
    """Leave out the places that are too far to hold any of the nearest `count` rows."""
    away = _whole_distances(cities, names)
    for place in sorted(away, key=away.__getitem__):
        if (count := count - by_place[place]) <= 0:
            return rows.where(among("location_id", (other for other in away if away[other] <= away[place])))
    return rows


def _whole_distances(cities: tuple[str, ...], names: StockNames) -> dict[int, int]:
    return {place: round(far) for place, far in query.distances(cities, names).items()}


def _chosen_order(constraints: Constraints, names: StockNames) -> list[Sql]:
    sort = SORTS[constraints.sort]
    if sort.field:
        nulls = " NULLS LAST" if query.STORED[sort.field].null else ""
        return [column(sort.field, f"{{}} {'DESC' if sort.descending else 'ASC'}{nulls}")]
    if constraints.sort == "distance" and (away := _whole_distances(constraints.cities, names)):
        # Nearest first, since each row tries the cases in turn.
        cases = (sql("WHEN {} THEN {}", place, away[place]) for place in sorted(away, key=away.__getitem__))
        return [sql("CASE location_id {} END NULLS LAST", joined(" ", cases))]
    return []


def _first(rows: Rows, order: list[Sql], limit: int) -> dict[int, int]:
    ending = sql("ORDER BY {} LIMIT {}", joined(", ", [*order, *BY_SCORE]), limit)
    return dict(rows.select([Sql("id, price")], ending).rows())
