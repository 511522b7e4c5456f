"""Background work on leased rows: over Celery when a broker is set, and on threads otherwise.

A message only says "look at this row", so one that is lost or delivered twice does no harm.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any, Literal

from django.conf import settings
from django.db import connection, connections, transaction
from django.db.models import QuerySet

from search.jobs.leases import Lease, LeaseLost, claim, unleased
lazy from search.jobs import broker

logger = logging.getLogger(__name__)

Pool = Literal["general", "model"]
THREADS: dict[Pool, int] = {"general": 4, "model": 16}
SWEEP_BATCH = 200
RETRY = timedelta(seconds=2)
# Giving up fails only through a bug or an outage, which a quick retry won't mend.
RETRY_GIVING_UP = timedelta(minutes=10)


class LeaveToWorker(Exception):
    """Raised by work that began inside a request, when the rest would be slow."""


@dataclass(frozen=True)
class Job:
    name: str
    # The rows with work left. Filter on their own columns only, so that the claim stays one atomic UPDATE.
    due: Callable[[], QuerySet[Any]]
    # Does the work, writing only inside `lease.held()`. It may end with `lease.retry_after()`.
    work: Callable[[Lease], None]
    # Records, where people will see it, that the work keeps failing. It must end the work that failed.
    give_up: Callable[[Lease], None]
    pool: Pool = "general"
    lease: timedelta = timedelta(seconds=60)
    attempts: int = 3


JOBS: dict[str, Job] = {}
_waiting: set[tuple[str, Any]] = set()
_stopping = threading.Event()


def register(job: Job) -> Job:
    JOBS[job.name] = job
    return job


def run_job(job: Job, pk: Any, work: Callable[[Lease], None] | None = None) -> None:
    """Work on one row here and now, unless someone else holds it. `work` stands in for the job's own."""
    while lease := claim(job.due(), pk, job.lease):
        if lease.row.filter(lease_attempts__gt=job.attempts).exists():
            ended = attempt(job, lease, job.give_up, RETRY_GIVING_UP)
        else:
            ended = attempt(job, lease, work or job.work)
        if not ended:
            return
        lease.release()
        # Work that arrives during a lease can't claim the row, so the holder looks again after letting go.
        if not job.due().filter(pk=pk).exists():
            return


def attempt(job: Job, lease: Lease, work: Callable[[Lease], None], retry: timedelta = RETRY) -> bool:
    """Whether the work came to its end. Where it did not, the row has been left to a later attempt."""
    try:
        work(lease)
    except LeaseLost:
        pass
    except LeaveToWorker:
        lease.put_back()
        submit(job, lease.pk)
    except Exception:
        logger.exception("%s %s failed", job.name, lease.pk)
        _drop_broken_connection()
        lease.retry_after(retry)
    else:
        return True
    return False


def _drop_broken_connection() -> None:
    """After the database restarts, a new connection can still let go of the row."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


def submit(job: Job, pk: Any) -> None:
    """Have the row worked on in the background, once the current transaction commits."""
    transaction.on_commit(lambda: _send(job, pk))


def sweep() -> None:
    """Submit every row whose worker died, whose message was lost or whose retry is due."""
    for job in list(JOBS.values()):
        for pk in unleased(job.due()).order_by("pk").values_list("pk", flat=True)[:SWEEP_BATCH]:
            _send(job, pk)


def _send(job: Job, pk: Any) -> None:
    if settings.CELERY_BROKER_URL:
        broker.send(job, pk)
    elif (job.name, pk) not in _waiting and not _stopping.is_set():
        _waiting.add((job.name, pk))
        _threads(job.pool).submit(_run_on_thread, job, pk)


@contextmanager
def winding_down() -> Iterator[None]:
    """Begin no more work on threads, and afterwards wait for what has begun. The next process sweeps up the rest."""
    _stopping.set()
    yield
    for pool in THREADS:
        _threads(pool).shutdown()


@cache
def _threads(pool: Pool) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(THREADS[pool], thread_name_prefix=pool)


def _run_on_thread(job: Job, pk: Any) -> None:
    _waiting.discard((job.name, pk))
    if _stopping.is_set():
        return
    try:
        run_job(job, pk)
    except Exception:
        logger.exception("%s %s could not be claimed or released", job.name, pk)
    finally:
        connections.close_all()
