"""A process's one spare database connection, and a thread that can use it.

One is enough: searches that overlap leave no core idle anyway.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections

from search.sql import ON_SQLITE, Found, Sql


class Spare:
    """Its methods begin a read and give a function that waits for the result, or None where they can't begin it."""

    def __init__(self) -> None:
        self._database: Any = connections.create_connection(DEFAULT_DB_ALIAS)
        self._database.inc_thread_sharing()
        self._taken = threading.Lock()
        self._thread = ThreadPoolExecutor(1, "spare", connections.__setitem__, (DEFAULT_DB_ALIAS, self._database))

    def calling[Result](self, read: Callable[[], Result]) -> Callable[[], Result] | None:
        if self._take():
            # An executor refuses work once Python has begun to exit, though other threads may be finishing turns.
            with suppress(RuntimeError):
                return self._thread.submit(copy_context().run, self._call, read).result
        return None

    @contextmanager
    def running(self, statement: Sql) -> Iterator[Callable[[], Found] | None]:
        if ON_SQLITE:
            yield self.calling(statement.rows)
        elif self._take():
            yield from self._sent(statement)
        else:
            yield None

    def _sent(self, statement: Sql) -> Iterator[Callable[[], Found] | None]:
        """PostgreSQL works by itself once it has the statement, which saves waking the thread and being woken by it."""
        try:
            receive = None
            with suppress(OperationalError):
                receive = statement.send(self._database)
            yield receive
        finally:
            # The connection was lost, or the caller never asked for the rows.
            if (opened := self._database.connection) and opened.info.transaction_status.name != "IDLE":
                self._database.close()
            self._taken.release()

    def _take(self) -> bool:
        # Another connection would not see what this transaction has written.
        if connection.in_atomic_block or not self._taken.acquire(blocking=False):
            return False
        # Django's own upkeep would also ask whether the connection works, which adds a round trip to every search.
        if self._database.close_at and time.monotonic() >= self._database.close_at:
            self._database.close()
        return True

    def _call[Result](self, read: Callable[[], Result]) -> Result:
        try:
            return read()
        except OperationalError:
            self._database.close()
            raise
        finally:
            self._taken.release()


def spare() -> Spare:
    # A forked process inherits no threads and must share no connection, so it needs its own.
    return _spare_of(os.getpid())


@cache
def _spare_of(_process_id: int) -> Spare:
    return Spare()
