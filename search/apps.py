from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

# Importing these registers their background jobs.
JOB_MODULES = ("search.scoring", "search.stock.feeds")


class SearchConfig(AppConfig):
    name = "search"
    verbose_name = _("Stock")

    def ready(self) -> None:
        for module in JOB_MODULES:
            import_module(module)
        post_migrate.connect(_install, sender=self)
        connection_created.connect(_tune)


def _tune(connection: Any, **_signal: Any) -> None:
    if connection.vendor == "postgresql":
        # With its defaults it reads the wide rows in place of a search index, as suits a spinning disk, and starts
        # parallel workers for searches that are over before those are ready.
        connection.connection.execute("SET random_page_cost = 1.1; SET parallel_setup_cost = 10000")
        # Imported here, so that SQLite's users never wait for psycopg to load.
        connection.libpq = import_module("search.libpq").Link(connection.connection)


def _install(**_signal: Any) -> None:
    import_module("search.installation").install()
