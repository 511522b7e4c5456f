"""Reading on a second connection, so that queries which need nothing from each other can use two cores."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import TypeVar

from django.db import OperationalError, connection

Item = TypeVar("Item")
Result = TypeVar("Result")

# One for the whole process: it costs one connection, and searches that overlap leave no core idle anyway.
_spare = ThreadPoolExecutor(1, thread_name_prefix="meanwhile")
_taken = threading.Lock()


def meanwhile(read: Callable[[], Result]) -> Future[Result]:
    """Begin `read` on the spare thread. Where that is busy, or could not see this transaction, it is done here."""
    if not connection.in_atomic_block and _taken.acquire(blocking=False):
        # An executor refuses work once Python has begun to exit, though other threads may still be finishing turns.
        with suppress(RuntimeError):
            return _spare.submit(copy_context().run, _on_spare, read)
    done: Future[Result] = Future()
    done.set_result(read())
    return done


def each(read: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results in order. This thread and the spare one take the next item as they come free."""
    waiting = iter(list(enumerate(items)))
    found: dict[int, Result] = {}

    def drain() -> None:
        for place, item in waiting:
            found[place] = read(item)

    if len(items) > 1:
        theirs = meanwhile(drain)
        drain()
        theirs.result()
    # What is left is a lone item, or the one on which the spare thread found that it had lost its connection.
    return [found[place] if place in found else read(item) for place, item in enumerate(items)]


def _on_spare(read: Callable[[], Result]) -> Result:
    try:
        if connection.close_at and time.monotonic() >= connection.close_at:
            connection.close()
        return read()
    except OperationalError:
        # The database may have restarted. To ask first, as Django does, would add a round trip to every search.
        connection.close()
        return read()
    finally:
        _taken.release()
