"""A real process takes the enquiry or sends it, and is killed part of the way through."""

import os
import signal
import subprocess
import sys
import uuid

import pytest
from django.db import connection

from assistant.enquiries import confirm
from assistant.models import Conversation
from assistant.models.enquiries import Delivery, Enquiry
from tests.assistant.enquiries.making import add_destination, enquire, statuses, work, work_later

pytestmark = pytest.mark.django_db(transaction=True)

START = """
import os, signal, django
django.setup()
from django.db import transaction
from assistant.models import Conversation
from tests.assistant.enquiries.making import enquire, work
die = lambda: os.kill(os.getpid(), signal.SIGKILL)
send = lambda: enquire(conversation=Conversation.objects.get(), key="draft")
"""


@pytest.fixture(autouse=True)
def no_workers_here(monkeypatch):
    monkeypatch.setattr(confirm, "submit", lambda *_job: None)


@pytest.fixture
def conversation():
    return Conversation.objects.create(visitor=uuid.uuid4())


class Doomed:
    def __init__(self, smtp):
        database = connection.settings_dict
        address = f"sqlite:///{database['NAME']}"
        if connection.vendor == "postgresql":
            address = f"{os.environ['DATABASE_URL'].rpartition('/')[0]}/{database['NAME']}"
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "assistant.site.settings",
            "DATABASE_URL": address,
            "EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}",
            "FORECOURT_PRIVATE_ADDRESSES": "1",
        }

    def run(self, code):
        with subprocess.Popen([sys.executable, "-c", START + code], env=self.environment) as self.process:
            assert self.process.wait(120) == -signal.SIGKILL

    def kill(self, *_request):
        self.process.kill()


@pytest.fixture
def doomed(smtp):
    return Doomed(smtp)


def test_killed_before_the_commit_leaves_nothing_and_the_retry_makes_one(doomed, smtp, conversation):
    add_destination()
    doomed.run("with transaction.atomic(): send(); die()")
    assert (Enquiry.objects.count(), statuses()) == (0, [])
    enquire(conversation=conversation, key="draft")
    work()
    assert (Enquiry.objects.count(), len(smtp.messages)) == (1, 1)


def test_killed_after_the_commit_and_before_sending(doomed, smtp, receiver, conversation):
    add_destination()
    add_destination("webhook", receiver.hook)
    doomed.run("with transaction.atomic(): transaction.on_commit(die); send()")
    assert (statuses(), smtp.messages, receiver.requests) == (["pending"] * 2, [], [])
    enquire(conversation=conversation, key="draft")
    work_later()
    assert (Enquiry.objects.count(), statuses()) == (1, ["delivered"] * 2)
    assert (len(smtp.messages), len(receiver.requests)) == (1, 1)


def test_killed_while_greeting_the_mail_server(doomed, smtp):
    add_destination()
    enquire()
    smtp.on["EHLO"] = doomed.kill
    doomed.run("work()")
    smtp.on.clear()
    work()
    assert (statuses(), smtp.messages) == (["pending"], [])
    work_later()
    assert (statuses(), len(smtp.messages)) == (["delivered"], 1)


def test_killed_after_mailing_and_before_recording_is_flagged_and_not_sent_again(doomed, smtp):
    add_destination()
    enquire()
    smtp.on["QUIT"] = doomed.kill
    doomed.run("work()")
    smtp.on.clear()
    work_later()
    work_later()
    assert (statuses(), len(smtp.messages)) == (["unknown"], 1)


def test_killed_after_posting_and_before_recording_is_retried_under_the_same_key(doomed, receiver):
    add_destination("webhook", receiver.hook)
    enquire()
    receiver.pages["/hook"] = doomed.kill
    doomed.run("work()")
    receiver.pages["/hook"] = (200, {}, b"")
    work_later()
    assert statuses() == ["unknown"]
    work_later()
    first, second = ((body, headers["Idempotency-Key"]) for _method, _path, body, headers in receiver.requests)
    assert first == second
    assert second[1] == str(Delivery.objects.get(status="delivered").key)
