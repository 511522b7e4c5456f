"""Conversations stand in here for any leased row."""

import os
import socket
import subprocess
import sys
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from assistant.models import Conversation
from search.jobs import periodic, work
from search.jobs.leases import LeaseLost, claim
from search.jobs.work import Job, LeaveToWorker, run_job, sweep
from search.models import PeriodicRun

MINUTE = timedelta(minutes=1)


def due():
    return Conversation.objects.filter(answered__lt=F("accepted"))


def ending_with(title):
    def end(lease):
        with lease.held(answered=F("answered") + 1, title=title):
            pass

    return end


def broken(_lease):
    raise RuntimeError


def job_doing(task=None, give_up=None):
    return Job("test", due, task or ending_with("done"), give_up or ending_with("given up"))


def expire():
    Conversation.objects.update(lease_until=timezone.now())


@pytest.fixture
def row(db):
    return Conversation.objects.create(accepted=1)


def test_a_row_has_one_holder_until_its_lease_runs_out(row):
    first = claim(due(), row.pk, MINUTE)
    assert claim(due(), row.pk, MINUTE) is None
    expire()
    assert claim(due(), row.pk, MINUTE)
    with pytest.raises(LeaseLost):
        ending_with("late")(first)
    with pytest.raises(LeaseLost):
        first.renew()
    first.release()
    assert claim(due(), row.pk, MINUTE) is None


def test_renewing_keeps_a_row(row):
    lease = claim(due(), row.pk, MINUTE)
    expire()
    lease.renew()
    assert claim(due(), row.pk, MINUTE) is None


def test_work_that_arrives_during_a_lease_is_not_missed(row):
    def task(lease):
        Conversation.objects.update(accepted=2)
        ending_with("done")(lease)

    run_job(job_doing(task), row.pk)
    assert not due().exists()


def test_failing_work_waits_between_attempts_and_is_then_given_up(row):
    job = job_doing(broken)
    for attempt in range(1, job.attempts + 1):
        run_job(job, row.pk)
        run_job(job, row.pk)
        assert due().get().lease_attempts == attempt
        expire()
    run_job(job, row.pk)
    assert Conversation.objects.values_list("title", "lease_attempts").get() == ("given up", 0)


def test_a_failure_to_give_up_does_not_spin(row):
    Conversation.objects.update(lease_attempts=3)
    run_job(job_doing(broken, broken), row.pk)
    assert due().get().lease_until > timezone.now() + MINUTE


def test_work_left_to_a_worker_costs_no_attempt(row, django_capture_on_commit_callbacks):
    def too_slow(_lease):
        raise LeaveToWorker

    with django_capture_on_commit_callbacks() as submitted:
        run_job(job_doing(), row.pk, too_slow)
    assert (len(submitted), *due().values_list("lease_attempts", "lease_until").get()) == (1, 0, None)


def test_the_sweep_submits_only_what_nobody_holds(db, monkeypatch):
    held, lost = (Conversation.objects.create(accepted=1) for _ in range(2))
    claim(due(), held.pk, MINUTE)
    submitted = []
    monkeypatch.setattr(work, "JOBS", {"test": job_doing()})
    monkeypatch.setattr(work, "_send", lambda _job, pk: submitted.append(pk))
    sweep()
    assert submitted == [lost.pk]


def test_a_broker_that_is_down_fails_no_request():
    code = "import django; django.setup(); from search.jobs import work; work._send(work.JOBS['runs'], 1)"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        broker = f"redis://127.0.0.1:{closed.getsockname()[1]}/0"
        environment = os.environ | {"DJANGO_SETTINGS_MODULE": "assistant.site.settings", "CELERY_BROKER_URL": broker}
        ran = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=60)
    assert ran.returncode == 0, ran.stderr
    assert "waits for the sweep" in ran.stderr


def test_a_periodic_job_runs_once_an_interval_whatever_the_others_do(db, monkeypatch):
    ran = []
    jobs = {"broken": (MINUTE, lambda: broken(None)), "counted": (MINUTE, lambda: ran.append(1))}
    monkeypatch.setattr(periodic, "PERIODIC", jobs)
    periodic.tick()
    periodic.tick()
    assert len(ran) == 1
    PeriodicRun.objects.update(started_at=timezone.now() - MINUTE)
    periodic.tick()
    assert len(ran) == 2
