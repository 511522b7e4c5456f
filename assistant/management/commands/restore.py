from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.management.base import BaseCommand, CommandError

from assistant.management.backups import restore


class Command(BaseCommand):
    help = "Load a backup into this installation. With DATABASE_URL set, this moves its data to PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite the data that is there")

    def handle(self, *_args: Any, file: Path, replace: bool, **_options: Any) -> None:
        try:
            restore(file, replace=replace)
        except (OSError, BadZipFile) as error:
            raise CommandError(f"Can't restore {file}: {error}") from error
        self.stdout.write("Restored. Restart any server or worker that is running.")
