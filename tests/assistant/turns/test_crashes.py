"""One reply a message, in order, and each change once, with real processes that die at the worst moments."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit
from xmlrpc.client import ServerProxy

import psycopg
import pytest
import redis

from tests.scripted_model import ScriptedModel, calls, change, searching, stall, status, tool

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="The rig forks its processes")
PATIENCE_SECONDS = 90
BUDGET = 20_000
FAILING = "please add 3k"


def two_rounds(request):
    """Shifts the budget and reads the results, and then describes the first. For FAILING the second round fails."""
    text = json.loads(request["input"][0]["content"])["message"]
    if len(request["input"]) == 1:
        return calls(searching(change("price", text, "shift", amount=int(text[-2]) * 1000)), tool("read_results"))
    return status(400) if text == FAILING else calls(tool("describe_vehicles", positions=[1]))


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.03)
    return outcome


def budget_in(state):
    return state["constraints"]["must"]["price"]["max"]


class Rig:
    def __init__(self, folder, port, model):
        self.folder, self.port, self.model = folder, port, model

    @property
    def site(self):
        return ServerProxy(f"http://127.0.0.1:{self.port}", allow_none=True)

    def begin(self):
        self.conversation = self.site.start(BUDGET)
        self.model.requests.clear()

    def send(self, text, key=None, click=None):
        self.site.send(self.conversation, key or uuid.uuid4().hex, text, click)

    def send_and_leave(self, text, click=None):
        def send():
            # The process that takes it may be the one that is killed.
            with suppress(OSError):
                self.send(text, click=click)

        threading.Thread(target=send).start()

    def set_trap(self, point):
        (self.folder / "trap").write_text(point)

    def caught(self):
        eventually((self.folder / "caught").exists)
        return int((self.folder / "pid").read_text())

    def kill_caught(self, next_trap=None):
        pid = self.caught()
        os.kill(pid, signal.SIGKILL)
        eventually(lambda: not is_alive(pid))
        self.site.expire_lease(self.conversation)
        if next_trap:
            self.set_trap(next_trap)
        self.release()

    def release(self):
        (self.folder / "caught").unlink()

    def answers(self, count):
        """The runs, once all are answered. Each must start from the state that the one before left."""
        eventually(lambda: self.site.state(self.conversation)["answered"] >= count + 1)
        runs, now = self.site.runs(self.conversation), self.site.state(self.conversation)
        assert len(runs) == count
        assert all(run["reply"]["paragraphs"] for run in runs)
        assert [budget_in(run["before"]) for run in runs] == [BUDGET, *(budget_in(run["after"]) for run in runs[:-1])]
        assert now["state"] == runs[-1]["after"]
        return [(run["status"], budget_in(run["after"])) for run in runs]


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@contextmanager
def process(environment, *arguments, **options):
    command = [sys.executable, "-m", "tests.assistant.turns.rig", *arguments]
    started = subprocess.Popen(command, env=environment, start_new_session=True, **options)
    try:
        yield
    finally:
        os.killpg(started.pid, signal.SIGKILL)
        started.wait()


@contextmanager
def scratch_services():
    postgres, broker = os.environ.get("TEST_POSTGRES_URL"), os.environ.get("TEST_REDIS_URL")
    if not (postgres and broker):
        pytest.skip("TEST_POSTGRES_URL and TEST_REDIS_URL are not both set")
    name = f"test_crashes_{uuid.uuid4().hex}"
    with psycopg.connect(postgres, autocommit=True) as server, redis.from_url(broker) as keys:
        server.execute(f"CREATE DATABASE {name}")
        try:
            database = urlsplit(postgres)._replace(path=f"/{name}").geturl()
            yield {"DATABASE_URL": database, "CELERY_BROKER_URL": broker, "RIG_PREFIX": f"{name}:"}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
            for key in keys.scan_iter(f"{name}:*"):
                keys.delete(key)


@pytest.fixture(scope="module", params=["embedded", "celery"])
def running(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with ExitStack() as stack:
        services = stack.enter_context(scratch_services()) if request.param == "celery" else {}
        model = stack.enter_context(ScriptedModel(two_rounds))
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "assistant.site.settings",
            "DATABASE_URL": "",
            "FORECOURT_DATA_DIR": str(folder),
            "FORECOURT_ROUTING": "model",
            "OPENAI_MODEL": "scripted",
            "OPENAI_BASE_URL": model.url,
            **services,
        }
        with socket.create_server(("127.0.0.1", 0)) as listener:
            stack.enter_context(process(environment, "web", str(listener.fileno()), pass_fds=[listener.fileno()]))
            rig = Rig(folder, listener.getsockname()[1], model)
        rig.begin()
        if services:
            for name in ("one", "two"):
                stack.enter_context(process(environment, "worker", "-c1", f"-n{name}@rig", "--without-mingle"))
            stack.enter_context(process(environment, "beat"))
            eventually(lambda: (folder / "one@rig").exists() and (folder / "two@rig").exists())
        yield rig


@pytest.fixture
def rig(running):
    running.begin()
    return running


@pytest.mark.parametrize(
    ("point", "requests"),
    [
        ("accepted", 2),
        ("reading", 2),
        ("committing model:1", 3),
        ("model:1", 2),
        ("committing model:1:0", 2),
        ("model:1:0", 2),
        ("model:1:1", 2),
        ("model:2", 2),
        ("model:2:0", 2),
        ("committing answered", 2),
        ("answered", 2),
    ],
)
def test_a_process_is_killed_at_each_step(rig, point, requests):
    rig.set_trap(point)
    rig.send_and_leave("add 3k")
    rig.kill_caught()
    assert rig.answers(1) == [("done", 23_000)]
    assert len(rig.model.requests) == requests


@pytest.mark.parametrize("point", ["model:2", "fallback", "reader:0"])
def test_a_process_is_killed_while_falling_back(rig, point):
    rig.set_trap(point)
    rig.send_and_leave(FAILING)
    rig.kill_caught()
    assert rig.answers(1) == [("fell_back", 23_000)]
    assert len(rig.model.requests) == 2


def test_a_process_is_killed_while_it_answers_a_click(rig):
    rig.set_trap("committing answered")
    rig.send_and_leave("Add 3k", click=[change("price", "Add 3k", "shift", amount=3000)])
    rig.kill_caught()
    assert rig.answers(1) == [("done", 23_000)]


def test_a_process_is_killed_while_it_waits_with_a_message_behind_it(rig):
    rig.model.script(stall)
    rig.send("add 3k")
    eventually(lambda: rig.model.requests)
    rig.set_trap("waiting")
    rig.send("add 1k")
    rig.kill_caught()
    assert rig.answers(2) == [("done", 23_000), ("done", 24_000)]


def test_a_run_that_keeps_killing_its_worker_is_given_up(rig):
    point = "committing model:1:0"
    rig.set_trap(point)
    rig.send("add 3k")
    for next_trap in (point, point, None):
        rig.kill_caught(next_trap)
    rig.send("add 1k")
    assert rig.answers(2) == [("failed", BUDGET), ("done", 21_000)]


def test_a_task_and_a_message_are_each_delivered_twice(rig):
    rig.set_trap("model:1:0")
    rig.send("add 3k", "same")
    rig.caught()
    for _ in range(2):
        rig.send("add 3k", "same")
        rig.site.deliver(rig.conversation)
    rig.release()
    rig.answers(1)
    rig.site.deliver(rig.conversation)
    rig.send("add 1k")
    assert rig.answers(2) == [("done", 23_000), ("done", 24_000)]
    assert len(rig.model.requests) == 4


@pytest.mark.parametrize("point", ["model:1", "model:1:0", "model:2:0"])
def test_a_stalled_worker_wakes_after_its_lease(rig, point):
    rig.set_trap(point)
    rig.send("add 3k")
    rig.caught()
    rig.site.expire_lease(rig.conversation)
    rig.send("add 1k")
    rig.answers(2)
    rig.release()
    rig.send("add 2k")
    assert rig.answers(3) == [("done", 23_000), ("done", 24_000), ("done", 26_000)]
    assert len(rig.model.requests) == 6


def test_messages_are_sent_at_once(rig):
    texts = ["add 1k", "add 2k", "add 3k", "add 4k"]
    with ThreadPoolExecutor(len(texts)) as senders:
        list(senders.map(rig.send, texts))
    assert rig.answers(4)[-1] == ("done", 30_000)
    asked = [json.loads(request["input"][0]["content"])["message"] for request in rig.model.requests]
    assert asked[::2] == asked[1::2] == [run["text"] for run in rig.site.runs(rig.conversation)]
