import gc
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from assistant.llm.status import model_status
from assistant.management.serving import WebServer
from assistant.turns.warming import warm_reader
from search.installation import stock_names
from search.models import Installation
from search.names import StockNames


class Command(BaseCommand):
    help = "Migrate the database and serve the chat and the admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *_args: Any, port: int, host: str = "127.0.0.1", **_options: Any) -> None:
        _migrate()
        self.prepare()
        names = stock_names()
        connection.close()
        try:
            server = WebServer(host, port)
        except (OSError, ValueError) as error:
            raise CommandError(f"Can't listen on {host}:{port} ({error}). Choose another with --port.") from error
        # The first page needs no vocabulary, so it doesn't wait for it.
        threading.Thread(target=_warm_up, args=[names], daemon=True).start()
        address = settings.FORECOURT_URL or f"http://127.0.0.1:{port}"
        if not settings.FORECOURT_URL and host not in settings.ALLOWED_HOSTS:
            self.stdout.write("Only localhost is answered. Set FORECOURT_URL to the address that others will use.")
        self.stdout.write(f"{model_status()}\nChat at {address}/ and the admin at {address}/admin/")
        self.stdout.flush()
        server.run()

    def prepare(self) -> None:
        """Runs on the migrated database, before anything is served."""


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    # A first start that was cut short may have made the tables but not their starting rows.
    if executor.migration_plan(executor.loader.graph.leaf_nodes()) or not Installation.objects.exists():
        call_command("migrate", verbosity=0)


def _warm_up(names: StockNames) -> None:
    warm_reader(names)
    # The vocabulary lives as long as the process, so the collector need not walk it in the middle of a turn.
    gc.freeze()
