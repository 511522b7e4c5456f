"""Scratch installations: a database of sample stock, and real processes that serve it on loopback."""

import os
import re
import socket
import ssl
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import psycopg

HTMX = {"HX-Request": "true"}
# Each client would otherwise load the system's certificates, which plain HTTP never uses.
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
LOAD_STOCK = """
from search.installation import current_market
from search.stock.sample import sample_vehicles
from search.stock.saving import add_vehicles
add_vehicles(sample_vehicles(current_market(), {count}, seed={seed}), is_sample={is_sample})
"""


def databases():
    return ["sqlite", *(["postgresql"] if os.environ.get("TEST_POSTGRES_URL") else [])]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def median_and_p95(milliseconds):
    return statistics.median(milliseconds), statistics.quantiles(milliseconds, n=20)[-1]


@contextmanager
def process(*command, **options):
    running = subprocess.Popen(command, stdin=subprocess.DEVNULL, **{"stdout": subprocess.DEVNULL, **options})
    try:
        yield running
    finally:
        running.terminate()
        running.wait(60)


def wait_for(url, server):
    deadline = time.monotonic() + 120
    with httpx2.Client(trust_env=False) as client:
        while time.monotonic() < deadline and server.poll() is None:
            try:
                if client.get(url).is_success:
                    return
            except httpx2.TransportError:
                time.sleep(0.02)
    raise RuntimeError(f"Nothing answers at {url}")


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never came about."
        time.sleep(0.05)
    return found


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def redis_server(port=None):
    """One of its own, so that no other installation's worker takes its messages."""
    port = port or free_port()
    with process("redis-server", "--port", str(port), "--bind", "127.0.0.1", "--save", ""):
        eventually(lambda: is_listening(port))
        yield f"redis://127.0.0.1:{port}/0"


class Installation:
    def __init__(self, folder, settings):
        ours = ("FORECOURT_", "OPENAI_", "DATABASE_URL", "CELERY_", "DJANGO_")
        self.folder = folder
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"FORECOURT_DATA_DIR": folder, "FORECOURT_ADDRESS_MESSAGES_A_DAY": "10000000", **settings}
        self.env["DJANGO_SETTINGS_MODULE"] = "assistant.site.settings"

    def python(self, *arguments):
        return subprocess.run(
            [sys.executable, *arguments], env=self.env, check=True, text=True, stdout=subprocess.PIPE
        ).stdout

    def forecourt(self, *arguments):
        return self.python("manage.py", *arguments)

    def shell(self, code):
        return self.forecourt("shell", "-v0", "-c", code)

    @contextmanager
    def celery(self, role, *arguments):
        command = [sys.executable, "-m", "celery", "-A", "assistant.site", role, *arguments]
        with (
            Path(self.folder, f"{role}.log").open("a") as log,
            process(*command, env=self.env, stdout=log, stderr=log) as running,
        ):
            yield running

    def worker(self, *arguments):
        return self.celery("worker", "--pool", "threads", "--concurrency", "16", *arguments)

    @contextmanager
    def serving(self, port=None):
        port = port or free_port()
        with process(sys.executable, "manage.py", "serve", "--port", str(port), env=self.env) as server:
            server.port, server.url = port, f"http://127.0.0.1:{port}"
            wait_for(f"{server.url}/healthz", server)
            yield server


@contextmanager
def _postgres_database(server):
    name = f"forecourt_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(server, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def installation(database="sqlite", vehicles=0, *, seed=11, is_sample=False, **settings):
    with ExitStack() as stack:
        if database == "postgresql" and "DATABASE_URL" not in settings:
            settings["DATABASE_URL"] = stack.enter_context(_postgres_database(os.environ["TEST_POSTGRES_URL"]))
        made = Installation(stack.enter_context(tempfile.TemporaryDirectory()), settings)
        made.forecourt("migrate", "-v0")
        if vehicles:
            made.shell(LOAD_STOCK.format(count=vehicles, seed=seed, is_sample=is_sample))
        if vehicles and database == "postgresql":
            # Autovacuum does this for the smaller tables within a minute of an import.
            with psycopg.connect(settings["DATABASE_URL"], autocommit=True) as admin:
                admin.execute("VACUUM ANALYZE")
        yield made


class Visitor:
    """Does over HTTP what the chat page does."""

    def __init__(self, url, **headers):
        self.client = httpx2.Client(base_url=url, trust_env=False, timeout=90, headers=headers, verify=TLS)
        page = self.client.get("/new/").raise_for_status().text
        self.path = re.search(r'action="(/c/[^/]+/)say/"', page)[1]
        self.token = re.search(r'name="csrfmiddlewaretoken" value="([^"]+)"', page)[1]
        self.answered, self.poll_seconds = 0, 1

    def form(self, text, nonce=None):
        nonce = nonce or uuid.uuid4().hex
        return {"text": text, "csrfmiddlewaretoken": self.token, "nonce": nonce, "after": self.answered}

    def say(self, text, nonce=None):
        return self._note(self.client.post(f"{self.path}say/", data=self.form(text, nonce), headers=HTMX))

    def poll(self):
        return self._note(self.client.get(f"{self.path}updates/", params={"after": self.answered}, headers=HTMX))

    def _note(self, response):
        if after := re.search(r'name="after" value="(\d+)"', response.text):
            self.answered = int(after[1])
        if every := re.search(r'hx-trigger="every (\d+)ms"', response.text):
            self.poll_seconds = int(every[1]) / 1000
        return response
