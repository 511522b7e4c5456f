import csv
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from search.fields import RANGES
from search.stock.saving import add_vehicles


class Command(BaseCommand):
    help = "Add the vehicles in a CSV file that has Forecourt's own columns."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        with options["file"].open(encoding="utf-8-sig", newline="") as file:
            rows = [{name: _value(name, cell) for name, cell in row.items() if cell} for row in csv.DictReader(file)]
        add_vehicles(rows)
        self.stdout.write(f"{len(rows)} added.")


def _value(name: str, cell: str) -> object:
    if name in ("features", "tags", "photos", "derived"):
        return cell.split("|")
    if name in ("latitude", "longitude"):
        return float(cell)
    return int(cell) if name in RANGES else cell
