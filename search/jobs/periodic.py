"""The one list of periodic jobs. Celery beat or a thread calls `tick`, which runs the ones that are due."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from functools import cache

from django.db import connections
from django.utils import timezone

from search.jobs import TICK_SECONDS
from search.jobs.work import sweep
from search.models import PeriodicRun

logger = logging.getLogger(__name__)

Task = Callable[[], None]
PERIODIC: dict[str, tuple[timedelta, Task]] = {"sweep": (timedelta(seconds=TICK_SECONDS - 1), sweep)}


def every(interval: timedelta) -> Callable[[Task], Task]:
    def add(task: Task) -> Task:
        PERIODIC[task.__name__] = (interval, task)
        return task

    return add


def tick() -> None:
    for name, (interval, task) in list(PERIODIC.items()):
        try:
            if _take_turn(name, interval):
                task()
        except Exception:
            logger.exception("The periodic job %s failed", name)


def _take_turn(name: str, interval: timedelta) -> bool:
    now = timezone.now()
    last, first = PeriodicRun.objects.get_or_create(name=name, defaults={"started_at": now})
    if first or now - last.started_at < interval:
        return first
    return bool(PeriodicRun.objects.filter(name=name, started_at=last.started_at).update(started_at=now))


@cache
def start_ticking() -> None:
    threading.Thread(target=_tick_forever, name="periodic", daemon=True).start()


def _tick_forever() -> None:
    while True:
        time.sleep(TICK_SECONDS)
        # A thread a tick, so that a long job never holds up the next sweep.
        threading.Thread(target=_tick_once, name="tick", daemon=True).start()


def _tick_once() -> None:
    try:
        tick()
    finally:
        connections.close_all()
