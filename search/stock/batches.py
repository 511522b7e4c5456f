"""An import's rows and plan, kept in the database so that any worker can carry on where another stopped."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from django.db.models import QuerySet
from pydantic_core import from_json, to_json

from search.models import Batch, StockImport

ROWS = "rows"
# Applying this many holds SQLite's write lock for under a tenth of a second.
SIZE = 600

# Told how many rows are done, and how many there are.
Progress = Callable[[int, int], None]
# Opens the transaction for one write, given any values to set on the import's row.
Writing = Callable[..., AbstractContextManager[object]]


def store(stock_import: StockImport, kind: str, items: list[Any]) -> None:
    Batch.objects.create(stock_import=stock_import, kind=kind, packed=zlib.compress(to_json(items), 1))


def ids_of(batches: QuerySet[Batch]) -> list[int]:
    return list(batches.order_by("id").values_list("id", flat=True))


def load(pk: int) -> list[Any]:
    packed = Batch.objects.filter(pk=pk).values_list("packed", flat=True).first()
    return from_json(zlib.decompress(packed)) if packed else []


def items(stock_import: StockImport, kind: str) -> Iterator[Any]:
    for pk in ids_of(stock_import.batches.filter(kind=kind)):
        yield from load(pk)
