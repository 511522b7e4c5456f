"""How a long job shares SQLite, which has one write lock and no queue for it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import connection

# A waiting writer looks again every 50 ms or sooner for its first fifth of a second, so it can't miss the longer gap.
GAP_ALONE, GAP_IN_COMPANY = 0.02, 0.06
COMPANY_SECONDS = 10
# Neighbouring batches touch the same index pages, so committing several at once writes far less.
BATCHES_AT_ONCE_WHEN_ALONE = 5
# Each batch touches pages all over the search indexes. A power cut can now lose the last batches, but only whole and
# along with the marks that say they were applied, so the job does them again.
BULK_SETTINGS = {"synchronous": 1, "cache_size": -64_000, "wal_autocheckpoint": 25_000}


class Pacer:
    """Leaves gaps between a job's transactions, and longer ones while anyone else has been writing."""

    def __init__(self) -> None:
        self.released = self.company_until = 0.0
        self.others_version: int | None = None

    @property
    def is_alone(self) -> bool:
        """Whether this is SQLite, and nobody else has been seen to write for a while."""
        return self.others_version is not None and time.monotonic() >= self.company_until

    def portions(self, ids: Sequence[int], batch: int = 1) -> Iterator[Sequence[int]]:
        """The ids for each transaction: one batch of them, or several while nobody else is writing."""
        while ids:
            count = batch * (BATCHES_AT_ONCE_WHEN_ALONE if self.is_alone else 1)
            yield ids[:count]
            ids = ids[count:]

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Put each transaction inside this. Work done since the last one counts towards the gap."""
        if _on_sqlite_between_transactions():
            time.sleep(max(0, self.released + self._gap() - time.monotonic()))
        yield
        self.released = time.monotonic()

    def _gap(self) -> float:
        with connection.cursor() as cursor:
            version = cursor.execute("PRAGMA data_version").fetchone()[0]
        if self.others_version not in (None, version):
            self.company_until = time.monotonic() + COMPANY_SECONDS
        self.others_version = version
        return GAP_ALONE if self.is_alone else GAP_IN_COMPANY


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
