"""The Celery app: `celery -A assistant.site worker`, and one `celery -A assistant.site beat`."""

import os

from celery import Celery

from search.jobs import TICK_SECONDS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assistant.site.settings")

app = Celery("forecourt")
# Rows are the queue and the sweep resends what is lost, so nothing here relies on the broker to keep a message.
app.conf.update(
    imports=["search.jobs.broker"],
    task_default_queue="general",
    task_queues={"general": {}, "model": {"routing_key": "model"}},
    # A message held behind a slow one would wait while another worker is idle.
    worker_prefetch_multiplier=1,
    task_acks_late=True,
    worker_hijack_root_logger=False,
    # A worker waits for the broker for ever, and a web request hardly at all.
    broker_connection_max_retries=None,
    broker_transport_options={
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 5,
        # With it, Celery 5.7's worker crashes if Redis goes away while a task is running.
        "ack_emulation": False,
    },
    beat_schedule={"tick": {"task": "forecourt.tick", "schedule": TICK_SECONDS, "options": {"expires": 30}}},
    beat_scheduler="celery.beat:Scheduler",
)
