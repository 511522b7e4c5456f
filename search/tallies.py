"""How many matches have each value of a field."""

from collections import ChainMap, Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from search.meanwhile import each
from search.models.indexes import FACETED
from search.names import StockNames
from search.query import COUNT, STORED, Rows, column
from search.sql import Found, Sql, sql

# These have so few values between them that one grouping counts them all.
TOGETHER = ("drivetrain", "condition", "colour")


@dataclass(frozen=True)
class Facets:
    total: int
    lowest_price: int | None
    # For each column, how many rows have each value.
    counts: dict[str, Counter[Any]]


def counting(rows: Rows, *, faceted: bool = True) -> tuple[Sql, Callable[[Found], Facets]]:
    """One statement, grouped in the order of the index so that nothing needs sorting, and how to read its rows."""
    if not faceted:
        return rows.select([COUNT]), lambda found: Facets(found[0][0], None, {})
    lead = rows.lead or FACETED[0]
    columns = (lead, *FACETED) if lead in ("location", "nameplate") else FACETED

    def facets(groups: Found) -> Facets:
        total, lowest = sum(group[-2] for group in groups), min((group[-1] for group in groups), default=None)
        return Facets(total, lowest, _by_column(columns, groups))

    return rows.led_by(lead).grouping([column(name) for name in columns], Sql("MIN(price)")), facets


def tallies(
    rows: Rows, fields: Collection[str], names: StockNames, *, by_model: bool = False
) -> dict[str, dict[str, int]]:
    """For each field that is not a number, the count of each value, commonest first. Unknowns are left out."""
    one_for_each_query = {
        next((group for group in (FACETED, TOGETHER) if name in group), name): name for name in fields
    }
    counted = each(lambda name: _counted(rows, name, fields, names, by_model), list(one_for_each_query.values()))
    found = ChainMap(*counted)
    return {
        name: dict(sorted((entry for entry in found[name].items() if entry[0]), key=lambda one: (-one[1], one[0])))
        for name in fields
    }


def _counted(
    rows: Rows, name: str, fields: Collection[str], names: StockNames, by_model: bool
) -> dict[str, Counter[Any]]:
    """This field's counts, and those of any others that come with them."""
    if name in FACETED:
        statement, facets = counting(rows)
        return {key: counts for key, counts in facets(statement.rows()).counts.items() if key in FACETED}
    if name == "tags":
        tagged = "SELECT tag_id, COUNT(*) FROM ({}) found JOIN search_vehicle_tags ON vehicle_id = found.id GROUP BY 1"
        labels = {tag.id: slug for slug, tag in names.tags.items()}
        groups = sql(tagged, rows.select([column("id")])).rows()
    elif name == "make_model":
        labels = {model.id: f"{model.make} {model.model}" if by_model else model.make for model in names.models}
        groups = rows.split_by("nameplate")
    elif name == "location":
        labels = {place.id: place.label for place in names.places}
        groups = rows.split_by("location")
    else:
        columns = [key for key in TOGETHER if key in fields] if name in TOGETHER else [name]
        return _by_column(columns, rows.grouped([column(key) for key in columns]))
    counts: Counter[str | None] = Counter()
    for pk, count in groups:
        counts[labels.get(pk)] += count
    return {name: counts}


def _by_column(columns: Sequence[str], groups: Found) -> dict[str, Counter[Any]]:
    counts: dict[str, Counter[Any]] = {}
    for position, name in enumerate(columns):
        stored: dict[Any, int] = {}
        for group in groups:
            stored[group[position]] = stored.get(group[position], 0) + group[len(columns)]
        decode = getattr(STORED[name], "decode", lambda value: value)
        counts[name] = Counter()
        for value, count in stored.items():
            for one in decode(value) if name == "features" else (decode(value),):
                counts[name][one] += count
    return counts
