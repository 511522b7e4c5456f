"""Reading on a second connection, so that a search can count on one core while it ranks on another."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import TypeVar

from django.db import OperationalError, connection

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
