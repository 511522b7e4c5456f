import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from assistant.turns.checking import LabelledScript, misses
from assistant.turns.replay import read_scripts, replay
from search.installation import stock_names


class Command(BaseCommand):
    help = "Run each conversation of a JSON Lines file, and print a JSON line for each turn."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--check", action="store_true", help="Score each turn against its label instead, and fail on a miss."
        )

    def handle(self, *_args: Any, file: Path, check: bool, **_options: Any) -> None:
        try:
            scripts = read_scripts(file.read_text(encoding="utf-8-sig"), *([LabelledScript] if check else []))
        except (OSError, ValueError) as error:
            raise CommandError(f"Can't read {file}: {error}") from error
        if check:
            self._score(scripts)
            return
        for script in scripts:
            for line in replay(script):
                self.stdout.write(json.dumps(line))

    def _score(self, scripts: list[dict[str, Any]]) -> None:
        names = stock_names()
        labelled = [LabelledScript.model_validate(script) for script in scripts]
        if foreign := next((one for one in labelled if one.market not in ("", names.market.code)), None):
            raise CommandError(f"{foreign.id} is for the market {foreign.market}, and this is {names.market.code}.")
        turns, missed = sum(len(one.turns) for one in labelled), 0
        if not turns:
            raise CommandError("The file has no turn to check.")
        for script, labels in zip(scripts, labelled, strict=True):
            for number, found in enumerate(misses(labels, replay(script), names), 1):
                if found:
                    missed += 1
                    self.stdout.write(f"{labels.id}/{number} {labels.turns[number - 1].say!r}: {'; '.join(found)}")
        self.stdout.write(f"{turns - missed} of {turns} turns are as labelled.")
        if missed:
            raise CommandError(f"{missed} missed.")
