"""The Celery tasks. Celery is slow to load, so this is imported only where a broker is set."""

import logging
from typing import Any

from celery import shared_task
from kombu.exceptions import OperationalError

from search.jobs import periodic
from search.jobs.work import JOBS, Job, run_job

logger = logging.getLogger(__name__)


@shared_task(name="forecourt.tick", ignore_result=True)
def tick_task() -> None:
    periodic.tick()


@shared_task(name="forecourt.run_job", ignore_result=True)
def run_job_task(name: str, pk: Any) -> None:
    run_job(JOBS[name], pk)


def send(job: Job, pk: Any) -> None:
    try:
        run_job_task.apply_async((job.name, pk), queue=job.pool, retry=False)
    except OperationalError:
        logger.warning("The broker is unreachable, so %s %s waits for the sweep", job.name, pk)
