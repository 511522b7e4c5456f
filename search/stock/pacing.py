"""How a long job shares SQLite, which has one write lock and no queue for it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# A waiting writer looks again every 25 ms or sooner for its first tenth of a second.
PAUSE_SECONDS = 0.025
# Each batch touches pages all over the search indexes. A power cut can now lose the last batches, but only whole and
# along with the marks that say they were applied, so the job does them again.
BULK_SETTINGS = {"synchronous": 1, "cache_size": -64_000, "wal_autocheckpoint": 25_000}


def give_way(already: float = 0) -> None:
    """Call between transactions, so that the chat gets its turn. The lock has `already` been free for some seconds."""
    if _on_sqlite_between_transactions():
        time.sleep(max(0, PAUSE_SECONDS - already))


@contextmanager
def bulk_writing() -> Iterator[None]:
    if not _on_sqlite_between_transactions():
        yield
        return
    with connection.cursor() as cursor:
        usual = {name: cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in BULK_SETTINGS}
    _set(BULK_SETTINGS)
    try:
        yield
    finally:
        _set(usual)


def _set(settings: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for name, value in settings.items():
            cursor.execute(f"PRAGMA {name}={value}")


def _on_sqlite_between_transactions() -> bool:
    return connection.vendor == "sqlite" and not connection.in_atomic_block
