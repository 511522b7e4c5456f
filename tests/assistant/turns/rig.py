"""The product's own processes, for tests that kill them: `python -m tests.assistant.turns.rig web FD` or `worker ...`.

A test names a point in the file `trap`. The process that reaches it writes its id to `pid`, renames the trap `caught`,
and waits until the test kills it or removes that file. Periodic jobs tick faster than usual.
"""

import os
import socket
import sys
import time
from contextlib import suppress
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from socketserver import ThreadingMixIn
from xmlrpc.server import SimpleXMLRPCServer

import django
from celery.signals import worker_ready
from django.db import connections, transaction
from django.db.models.signals import post_save
from django.utils import timezone

FOLDER = Path(os.environ["FORECOURT_DATA_DIR"])
TICK_SECONDS = 0.2
django.setup()

from django.core.management import call_command  # noqa: E402

from assistant.models import Conversation, Run, Step  # noqa: E402
from assistant.reader import warm  # noqa: E402
from assistant.tools.inputs import ToolCall  # noqa: E402
from assistant.turns.accept import accept  # noqa: E402
from assistant.turns.agent import configured_model  # noqa: E402
from assistant.turns.running import RUNS, answer_accepted, claim_if_first, converse  # noqa: E402
from search.installation import stock_names  # noqa: E402
from search.jobs import periodic  # noqa: E402
from search.jobs.leases import Lease  # noqa: E402
from search.jobs.work import submit, sweep  # noqa: E402
from tests.factories import add_vehicle  # noqa: E402


def awaits(point):
    with suppress(FileNotFoundError):
        return (FOLDER / "trap").read_text() == point


def reach(point):
    if awaits(point):
        (FOLDER / "pid").write_text(str(os.getpid()))
        caught = (FOLDER / "trap").rename(FOLDER / "caught")
        while caught.exists():
            time.sleep(0.01)


def saved(instance, created, **_signal):
    point = instance.key if isinstance(instance, Step) else "accepted" if created else "answered"
    reach(f"committing {point}")
    transaction.on_commit(lambda: reach(point))


def renew(lease, renew=Lease.renew):
    reach("waiting")
    renew(lease)


def sweep_unless_caught():
    """Otherwise a live worker could start on the run, and the lease that the test expires would be that worker's."""
    if not (awaits("accepted") or (FOLDER / "caught").exists()):
        sweep()


def changing(changes):
    return [ToolCall(name="change_search", arguments={"changes": changes})]


class Site:
    def start(self, budget):
        changes = [{"op": "set", "field": "price", "max": budget}]
        conversation = Conversation.objects.create()
        converse(conversation, "Budget", changing(changes))
        return conversation.pk

    def send(self, pk, key, text, click):
        with transaction.atomic():
            run = accept(Conversation(pk=pk), key, text, changing(click) if click else ())
            lease = claim_if_first(run)
        answer_accepted(run, lease)

    def deliver(self, pk):
        submit(RUNS, pk)

    def expire_lease(self, pk):
        Conversation.objects.filter(pk=pk).exclude(lease_token=None).update(lease_until=timezone.now())

    def runs(self, pk):
        fields = ("text", "status", "before", "after", "reply")
        runs = Run.objects.filter(conversation=pk, sequence__gt=1).order_by("sequence")
        return list(runs.values(*fields))

    def state(self, pk):
        return Conversation.objects.values("state", "accepted", "answered").get(pk=pk)


class Server(ThreadingMixIn, SimpleXMLRPCServer):
    def shutdown_request(self, request):
        connections.close_all()
        super().shutdown_request(request)


def preload():
    """What every forked process would otherwise load for itself."""
    import_module("openai.resources.responses")
    configured_model()
    warm(stock_names())
    connections.close_all()


def serve(listener):
    """Starts a new web process whenever the last one dies, as a service manager would."""
    call_command("migrate", verbosity=0)
    add_vehicle(price=15_000)
    preload()
    while pid := os.fork():
        os.waitpid(pid, 0)
    import_module("assistant.site.wsgi")
    server = Server(None, logRequests=False, allow_none=True, bind_and_activate=False)
    server.socket = listener
    server.register_instance(Site())
    server.serve_forever()


def main(role, *arguments):
    post_save.connect(saved, Step)
    post_save.connect(saved, Run)
    Lease.renew = renew
    periodic.TICK_SECONDS = TICK_SECONDS
    periodic.PERIODIC["sweep"] = (timedelta(0), sweep_unless_caught)
    if os.environ.get("CELERY_BROKER_URL"):
        app = import_module("assistant.site.celery").app
        app.conf.broker_transport_options["global_keyprefix"] = os.environ["RIG_PREFIX"]
        app.conf.beat_schedule["tick"]["schedule"] = TICK_SECONDS
    if role == "web":
        serve(socket.socket(fileno=int(arguments[0])))
    elif role == "beat":
        app.start([role])
    else:
        preload()
        worker_ready.connect(lambda sender, **_signal: (FOLDER / sender.hostname).touch(), weak=False)
        app.start([role, *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
