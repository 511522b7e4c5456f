"""Reading on a second connection, so that queries which need nothing from each other can use two cores."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import cache, cached_property

from django.db import OperationalError, connection


class Meanwhile[Result]:
    """A read that begins on the spare thread. Where that can't do it, it is done here, once its result is asked for."""

    def __init__(self, read: Callable[[], Result]) -> None:
        self._read = read
        # Another connection would not see what this transaction has written.
        self._future = None if connection.in_atomic_block else _spare(os.getpid()).begin(read)
        self.is_elsewhere = self._future is not None

    @cached_property
    def result(self) -> Result:
        if self._future:
            # Its connection may have been lost or refused while this one works.
            with suppress(OperationalError):
                return self._future.result()
        return self._read()


def each[Item, Result](read: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results in order. This thread and the spare one take the next item as they come free."""
    waiting = iter(list(enumerate(items)))
    found: dict[int, Result] = {}

    def drain() -> dict[int, Result]:
        for place, item in waiting:
            found[place] = read(item)
        return found

    if len(items) > 1:
        theirs = Meanwhile(drain)
        drain()
        found = theirs.result
    # What is left is a lone item, or the one on which the spare thread's connection failed.
    return [found[place] if place in found else read(item) for place, item in enumerate(items)]


class _Spare:
    """One thread for a whole process: it costs one connection, and searches that overlap leave no core idle anyway."""

    def __init__(self) -> None:
        self.thread, self.taken = ThreadPoolExecutor(1, thread_name_prefix="spare"), threading.Lock()

    def begin[Result](self, read: Callable[[], Result]) -> Future[Result] | None:
        if self.taken.acquire(blocking=False):
            # An executor refuses work once Python has begun to exit, though other threads may be finishing turns.
            with suppress(RuntimeError):
                return self.thread.submit(copy_context().run, self._run, read)
        return None

    def _run[Result](self, read: Callable[[], Result]) -> Result:
        # Django's own upkeep would ask whether the connection works, which adds a round trip to every search.
        try:
            if connection.close_at and time.monotonic() >= connection.close_at:
                connection.close()
            return read()
        except OperationalError:
            connection.close()
            raise
        finally:
            self.taken.release()


@cache
def _spare(_process_id: int) -> _Spare:
    """A forked process inherits no threads, so it needs its own."""
    return _Spare()
