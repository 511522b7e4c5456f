"""A page of results: ranked by SQL, and let through only by the recheck."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import connection

from search import query
from search.constraints import Constraints
from search.models.indexes import FACETED
from search.names import StockNames
from search.recheck import Live, objection, read_live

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
    constraints: Constraints, names: StockNames, size: int, *, skip: Collection[int] = (), unconfirmed: bool = False
) -> Page:
    rows = (query.unconfirmed if unconfirmed else query.matching)(constraints.must, names)
    with _recording() as statements:
        counted = query.facets(rows, (*_leading_column(constraints), *FACETED))
        unseen = query.ranked(rows.exclude(id__in=skip) if skip else rows, constraints, names)
        leaders = dict(unseen.values_list("id", "price")[: max(LEADERS, size)]) if counted.total else {}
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


def _leading_column(constraints: Constraints) -> tuple[str, ...]:
    """Grouping by the narrowing column first lets the database count straight from that column's index."""
    if constraints.get("must", "make_model").any:
        return ("nameplate",)
    return ("location",) if "location" in constraints.must else ()


@contextmanager
def _recording() -> Iterator[list[dict[str, Any]]]:
    statements: list[dict[str, Any]] = []

    def record(execute: Any, sql: str, params: Any, *rest: Any) -> Any:
        statements.append({"sql": sql, "params": list(params or ())})
        return execute(sql, params, *rest)

    with connection.execute_wrapper(record):
        yield statements
