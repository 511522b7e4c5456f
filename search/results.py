"""A page of results: ranked by SQL, and let through only by the recheck."""

from collections import Counter
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from search import query, ranking
from search.constraints import Constraints
from search.meanwhile import rows_meanwhile
from search.names import StockNames
from search.recheck import Live, objection, read_live
from search.sql import among, recording, sql, untrue
from search.tallies import Facets, counting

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
    limit = max(LEADERS, size)
    statement, facets = counting(rows, faceted=faceted)
    for _attempt in range(2):
        with ExitStack() as until_counted:
            with recording() as statements:
                groups = until_counted.enter_context(rows_meanwhile(statement))
                # Only a sort by distance gains more from the count than it loses by waiting for it.
                known = None if groups.elsewhere and constraints.sort != "distance" else facets(groups.result)
                leaders = _leaders(rows, known, constraints, names, limit, skip)
            matches, turned_away = _rechecked(list(leaders), size, constraints, names, lenient=unconfirmed)
            counted = known or facets(groups.result)
        # The two read at different moments, so they disagree when the stock moves in between.
        if skip or len(leaders) == min(counted.total, limit):
            break
    total = max(counted.total - len(turned_away), len(matches))
    return Page(total, counted.lowest_price, counted.counts, matches, turned_away, list(leaders.values()), statements)


def _leaders(
    rows: query.Rows,
    counted: Facets | None,
    constraints: Constraints,
    names: StockNames,
    limit: int,
    skip: Collection[int],
) -> dict[int, int]:
    """What the count has learnt spares the ranking from reading rows that cannot lead."""
    if skip:
        rows = rows.where(untrue(among("id", skip)))
    if counted and counted.counts and constraints.sort == "price_asc":
        rows = rows.where(sql("price >= {}", counted.lowest_price or 0))
    elif counted and "location" in counted.counts and constraints.sort == "distance":
        rows = ranking.nearest(rows, counted.counts["location"], constraints.cities, names, limit + len(skip))
    return ranking.leaders(rows, constraints, names, limit, counted.total if counted else None)


def _rechecked(
    candidates: list[int], size: int, constraints: Constraints, names: StockNames, *, lenient: bool
) -> tuple[list[Live], dict[int, str]]:
    matches: list[Live] = []
    turned_away = {}
    while candidates and (wanted := size - len(matches)):
        batch, candidates = candidates[:wanted], candidates[wanted:]
        live = read_live(batch)
        for pk in batch:
            if reason := objection(live.get(pk), constraints.must, names, lenient=lenient):
                turned_away[pk] = reason
            else:
                matches.append(live[pk])
    return matches, turned_away
