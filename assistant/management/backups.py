"""A backup is a zip file of the SQLite database, the uploads and the secret key."""

import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model

from assistant.models import Conversation
from search import bulk_sql
from search.models import Vehicle

DATABASE, UPLOADS, SECRET_KEY = "forecourt.sqlite3", "uploads", "secret_key"
# The name of the connection to a backup's database.
SOURCE = "backup"


def back_up(archive: Path) -> None:
    """Safe while serving. The archive appears whole or not at all."""
    if connection.vendor != "sqlite":
        raise CommandError("This backs up the embedded database. For PostgreSQL use pg_dump, and copy the data folder.")
    data = Path(settings.DATA_DIR)
    if not (data / DATABASE).exists():
        raise CommandError(f"There is no database in {data}. Is FORECOURT_DATA_DIR set as it is for the server?")
    with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
        snapshot, draft = Path(scratch, DATABASE), Path(scratch, "backup.zip")
        _copy_sqlite(data / DATABASE, snapshot)
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
            zipped.write(snapshot, DATABASE)
            zipped.writestr(SECRET_KEY, settings.SECRET_KEY)
            for upload in (data / UPLOADS).rglob("*"):
                zipped.write(upload, upload.relative_to(data))
        draft.replace(archive)


def restore(archive: Path, *, replace: bool) -> None:
    """Into SQLite or, where DATABASE_URL names it, into PostgreSQL."""
    data = Path(settings.DATA_DIR)
    with tempfile.TemporaryDirectory(dir=data) as folder:
        scratch = Path(folder)
        with zipfile.ZipFile(archive) as zipped:
            if not {DATABASE, SECRET_KEY} <= set(zipped.namelist()):
                raise CommandError(f"{archive} is not a Forecourt backup.")
            zipped.extractall(scratch)
        call_command("migrate", verbosity=0)
        if not replace and any(model.objects.exists() for model in (Vehicle, Conversation, User)):
            raise CommandError("This installation already holds data. Pass --replace to overwrite it.")
        if connection.vendor == "sqlite":
            connection.close()
            _copy_sqlite(scratch / DATABASE, Path(connection.settings_dict["NAME"]))
            call_command("migrate", verbosity=0)
        else:
            _load_rows(scratch / DATABASE)
        if (scratch / UPLOADS).is_dir():
            shutil.copytree(scratch / UPLOADS, data / UPLOADS, dirs_exist_ok=True)
        (scratch / SECRET_KEY).chmod(0o600)
        (scratch / SECRET_KEY).replace(data / SECRET_KEY)


def _copy_sqlite(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as reading, closing(sqlite3.connect(target, timeout=60)) as writing:
        reading.backup(writing)


def _load_rows(snapshot: Path) -> None:
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(snapshot), "OPTIONS": {}}
    connections.settings[SOURCE] = connection.settings_dict | sqlite
    call_command("migrate", database=SOURCE, verbosity=0)
    tables = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    # Foreign keys are checked at the commit, so the tables may come in any order.
    with transaction.atomic(), connection.cursor() as cursor:
        call_command("flush", interactive=False, inhibit_post_migrate=True, verbosity=0)
        for model in tables:
            _copy_table(model)
        for statement in (*connection.ops.sequence_reset_sql(no_style(), tables), "ANALYZE"):
            cursor.execute(statement)
    connections[SOURCE].close()


def _copy_table(model: type[Model]) -> None:
    """In bulk, since `loaddata` takes minutes over a large stock."""
    fields, target = model._meta.concrete_fields, connections[DEFAULT_DB_ALIAS]
    rows = model._base_manager.using(SOURCE).order_by("pk").values_list(*(field.attname for field in fields))
    prepared = (
        [field.get_db_prep_save(one, target) for field, one in zip(fields, row, strict=True)] for row in rows.iterator()
    )
    bulk_sql.insert(fields, prepared)
