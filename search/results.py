"""A page of results: ranked by SQL, and let through only by the recheck."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from search import query, ranking
from search.constraints import Constraints
from search.names import StockNames
from search.recheck import Live, objection, read_live
from search.sql import among, recording, sql, untrue
from search.tallies import Facets, facets

# More than a page: spares for what the recheck turns away, and enough prices to suggest budgets from.
LEADERS = 36


@dataclass
class Page:
    total: int
    lowest_price: int | None
    facets: dict[str, Counter[Any]]
    matches: list[Live] = field(default_factory=list)
    # What the query found and the recheck turned away, with the reason.
    turned_away: dict[int, str] = field(default_factory=dict)
    leading_prices: list[int] = field(default_factory=list)
    statements: list[dict[str, Any]] = field(default_factory=list)


def find(
    constraints: Constraints,
    names: StockNames,
    size: int,
    *,
    skip: Collection[int] = (),
    unconfirmed: bool = False,
    faceted: bool = True,
) -> Page:
    """Unless `faceted`, the matches are only counted, and the page has no facets and no lowest price."""
    rows = (query.unconfirmed if unconfirmed else query.matching)(constraints.must, names)
    if constraints.sort == "distance" and not rows.lead:
        rows = rows.led_by("location")
    with recording() as statements:
        counted = facets(rows) if faceted else Facets(rows.count(), None, {})
        leaders = _leaders(rows, counted, constraints, names, max(LEADERS, size), skip) if counted.total else {}
    page = Page(
        counted.total,
        counted.lowest_price,
        counted.counts,
        leading_prices=list(leaders.values()),
        statements=statements,
    )
    candidates = list(leaders)
    while candidates and (wanted := size - len(page.matches)):
        batch, candidates = candidates[:wanted], candidates[wanted:]
        live = read_live(batch)
        for pk in batch:
            if reason := objection(live.get(pk), constraints.must, names, lenient=unconfirmed):
                page.turned_away[pk] = reason
            else:
                page.matches.append(live[pk])
    page.total = max(page.total - len(page.turned_away), len(page.matches))
    return page


def _leaders(
    rows: query.Rows, counted: Facets, constraints: Constraints, names: StockNames, limit: int, skip: Collection[int]
) -> dict[int, int]:
    """What the count has learnt spares the ranking from reading rows that cannot lead."""
    if skip:
        rows = rows.where(untrue(among("id", skip)))
    if counted.counts and constraints.sort == "price_asc":
        rows = rows.where(sql("price >= {}", counted.lowest_price or 0))
    elif "location" in counted.counts and constraints.sort == "distance":
        rows = ranking.nearest(rows, counted.counts["location"], constraints.cities, names, limit + len(skip))
    return ranking.leaders(rows, constraints, names, limit, plenty=counted.total >= ranking.PLENTY)
