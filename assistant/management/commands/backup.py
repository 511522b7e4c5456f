from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from assistant.management.backups import back_up


class Command(BaseCommand):
    help = "Write the embedded database, the uploads and the secret key to one zip file. Safe while serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *_args: Any, file: Path, **_options: Any) -> None:
        try:
            back_up(file)
        except OSError as error:
            raise CommandError(f"Can't write {file}: {error.strerror}") from error
        self.stdout.write(f"Wrote {file}. It holds shoppers' details and the secret key, so keep it private.")
