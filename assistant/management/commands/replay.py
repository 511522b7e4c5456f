import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from assistant.turns.replay import read_scripts, replay


class Command(BaseCommand):
    help = "Run each conversation of a JSON Lines file, and print a JSON line for each turn."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *_args: Any, file: Path, **_options: Any) -> None:
        try:
            scripts = read_scripts(file.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise CommandError(f"Can't read {file}: {error}") from error
        for script in scripts:
            for line in replay(script):
                self.stdout.write(json.dumps(line))
