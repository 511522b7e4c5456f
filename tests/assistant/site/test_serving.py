"""Real servers and workers, with a model that keeps them waiting and a signal that stops them."""

import http.client
import shutil
import sqlite3
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import urlencode

import pytest

from assistant.management.serving import IDLE_SECONDS_WHEN_STOPPING
from assistant.management.serving import THREADS as WEB_THREADS
from search.jobs.work import THREADS
from tests.assistant.enquiries.making import ANSWERS
from tests.assistant.enquiries.receivers import mail_server
from tests.assistant.enquiries.shopper import form_on
from tests.installations import HTMX, Visitor, eventually, free_port, installation, is_listening, redis_server
from tests.scripted_model import ScriptedModel, calls, held, tool

FOR_THE_MODEL = "with zorbly flanges"
needs_redis = pytest.mark.skipif(not shutil.which("redis-server"), reason="redis-server is not on the PATH")


@pytest.fixture
def model():
    """It answers nothing until `release` is set."""
    release, answer = threading.Event(), calls(tool("note_unapplied", quotes=["zorbly flanges"]))
    with ScriptedModel(lambda _request: held(release, answer)) as server:
        server.release, server.settings = release, {"OPENAI_MODEL": "scripted", "OPENAI_BASE_URL": server.url}
        yield server
        release.set()


def database(made):
    return closing(sqlite3.connect(Path(made.folder, "forecourt.sqlite3"), isolation_level=None))


def statuses(made, table="assistant_run"):
    with database(made) as connection:
        return dict(connection.execute(f"SELECT status, count(*) FROM {table} GROUP BY status"))


def start_saying(visitor, port, text):
    """Returns once the request is sent, with the connection that its response will come on."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    cookies = "; ".join(f"{name}={value}" for name, value in visitor.client.cookies.items())
    headers = HTMX | {"Cookie": cookies, "Content-Type": "application/x-www-form-urlencoded"}
    connection.request("POST", f"{visitor.path}say/", urlencode(visitor.form(text)), headers)
    return connection


def test_a_stopping_server_answers_every_request_that_it_was_sent():
    with installation(vehicles=60) as made, made.serving() as server, database(made) as writer:
        visitors = [Visitor(server.url) for _ in range(WEB_THREADS * 3)]
        # With the write lock taken, some requests wait in a thread and the rest wait for one.
        writer.execute("BEGIN IMMEDIATE")
        in_flight = [start_saying(visitor, server.port, "under 30k") for visitor in visitors]
        server.terminate()
        eventually(lambda: not is_listening(server.port))
        writer.execute("ROLLBACK")
        for connection in in_flight:
            with closing(connection):
                assert "Up to $30,000" in connection.getresponse().read().decode()
        assert server.wait(20) == 0
        assert statuses(made) == {"done": len(visitors)}


def test_a_stopping_server_keeps_idle_connections_for_as_long_as_it_is_answering():
    with installation(vehicles=60) as made, made.serving() as server, database(made) as writer:
        visitor, idle = Visitor(server.url), http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        idle.request("GET", "/healthz")
        idle.getresponse().read()
        writer.execute("BEGIN IMMEDIATE")
        with closing(idle), closing(start_saying(visitor, server.port, "under 30k")) as busy:
            server.terminate()
            eventually(lambda: not is_listening(server.port))
            time.sleep(IDLE_SECONDS_WHEN_STOPPING + 1)
            idle.request("GET", "/healthz")
            writer.execute("ROLLBACK")
            assert (idle.getresponse().status, busy.getresponse().status) == (200, 200)
        assert server.wait(20) == 0


def test_a_slow_model_holds_up_no_other_turn_and_a_stop_loses_none_of_its_own(model):
    running, queued = THREADS["model"], 4
    with installation(vehicles=60, **model.settings) as made:
        with made.serving() as server:
            for _ in range(running + queued):
                Visitor(server.url).say(FOR_THE_MODEL).raise_for_status()
            eventually(lambda: len(model.requests) == running)
            assert "Up to $30,000" in Visitor(server.url).say("under 30k").text
            assert statuses(made) == {"running": running + queued, "done": 1}

            server.terminate()
            eventually(lambda: not is_listening(server.port))
            model.release.set()
            assert server.wait(20) == 0
        assert statuses(made) == {"running": queued, "done": running + 1}
        with made.serving():
            eventually(lambda: statuses(made) == {"done": running + queued + 1})
    assert len(model.requests) == running + queued


@needs_redis
def test_a_stopping_worker_finishes_its_turns_and_leaves_the_rest_to_the_next(model):
    running, queued = THREADS["model"], 4
    with (
        redis_server() as broker,
        installation(vehicles=60, CELERY_BROKER_URL=broker, **model.settings) as made,
        made.worker() as worker,
        made.serving() as server,
    ):
        for _ in range(running + queued):
            Visitor(server.url).say(FOR_THE_MODEL).raise_for_status()
        eventually(lambda: len(model.requests) == running)
        assert "Up to $30,000" in Visitor(server.url).say("under 30k").text

        worker.terminate()
        eventually(lambda: "Warm shutdown" in Path(made.folder, "worker.log").read_text())
        model.release.set()
        assert worker.wait(30) == 0
        assert statuses(made)["done"] >= running + 1
        with made.worker():
            eventually(lambda: statuses(made) == {"done": running + queued + 1})
    assert len(model.requests) == running + queued


@needs_redis
def test_a_busy_worker_outlives_its_broker(model):
    port = free_port()
    with ExitStack() as stack:
        with redis_server(port) as broker:
            made = stack.enter_context(installation(vehicles=60, CELERY_BROKER_URL=broker, **model.settings))
            worker, server = stack.enter_context(made.worker()), stack.enter_context(made.serving())
            stack.enter_context(made.celery("beat"))
            Visitor(server.url).say(FOR_THE_MODEL).raise_for_status()
            assert model.asked.wait(60)
        eventually(lambda: "Connection to broker lost" in Path(made.folder, "worker.log").read_text())
        Visitor(server.url).say(FOR_THE_MODEL).raise_for_status()
        with redis_server(port):
            model.release.set()
            eventually(lambda: worker.poll() is not None or statuses(made) == {"done": 2})
            assert worker.poll() is None
            stack.close()
    assert len(model.requests) == 2


@needs_redis
def test_an_enquiry_is_mailed_by_a_worker_over_the_broker():
    with (
        redis_server() as broker,
        mail_server() as smtp,
        installation(vehicles=60, CELERY_BROKER_URL=broker, EMAIL_URL=f"smtp://127.0.0.1:{smtp.port}") as made,
        made.serving() as server,
    ):
        made.shell("Destination.objects.create(kind='email', address='sales@example.com')")
        visitor = Visitor(server.url)
        visitor.say("under 90k")
        address, hidden = form_on(visitor.say("book a test drive of the first one").text)
        visitor.client.post(address, data=hidden | ANSWERS, headers=HTMX).raise_for_status()
        assert (statuses(made, "assistant_delivery"), smtp.messages) == ({"pending": 1}, [])
        # No beat runs, so only the web process's own message can bring the worker to it.
        with made.worker("--queues", "general"):
            eventually(lambda: statuses(made, "assistant_delivery") == {"delivered": 1})
        (mail,) = smtp.messages
        assert mail["To"] == "sales@example.com"
        assert ANSWERS["name"] in mail.get_body().get_content()
