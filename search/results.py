"""A page of results: ranked by SQL, and let through only by the recheck."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.models import Count, Min

from search import query
from search.constraints import Constraints
from search.models import Vehicle
from search.names import StockNames
from search.recheck import Live, objection, read_live

# The leading matches stand for them all when we look for a question that splits them.
SAMPLE_SIZE = 120
SAMPLED = ("body", "fuel", "transmission", "location", "price")


@dataclass
class Page:
    total: int
    lowest_price: int | None
    matches: list[Live] = field(default_factory=list)
    # What the query found and the recheck turned away, with the reason.
    turned_away: dict[int, str] = field(default_factory=dict)
    sample: list[dict[str, Any]] = field(default_factory=list)
    statements: list[dict[str, Any]] = field(default_factory=list)


def find(
    constraints: Constraints, names: StockNames, size: int, *, skip: Collection[int] = (), unconfirmed: bool = False
) -> Page:
    rows = (query.unconfirmed if unconfirmed else query.matching)(constraints.must, names)
    with _recording() as statements:
        page = Page(**rows.aggregate(total=Count("*"), lowest_price=Min("price")), statements=statements)
        if page.total:
            unseen = query.ranked(rows.exclude(id__in=skip) if skip else rows, constraints, names)
            page.sample = list(unseen.values("id", *SAMPLED)[: max(SAMPLE_SIZE, size)])
    candidates = [row["id"] for row in page.sample]
    while candidates and (wanted := size - len(page.matches)):
        batch, candidates = candidates[:wanted], candidates[wanted:]
        live = read_live(Vehicle.objects.filter(id__in=batch))
        for pk in batch:
            if reason := objection(live.get(pk), constraints.must, names, lenient=unconfirmed):
                page.turned_away[pk] = reason
            else:
                page.matches.append(live[pk])
    page.total = max(page.total - len(page.turned_away), len(page.matches))
    return page


@contextmanager
def _recording() -> Iterator[list[dict[str, Any]]]:
    statements: list[dict[str, Any]] = []

    def record(execute: Any, sql: str, params: Any, *rest: Any) -> Any:
        statements.append({"sql": sql, "params": list(params or ())})
        return execute(sql, params, *rest)

    with connection.execute_wrapper(record):
        yield statements
