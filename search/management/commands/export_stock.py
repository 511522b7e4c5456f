from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from search.spreadsheet import csv_lines
from search.stock.editing import kept_vehicles, listed_vehicles
from search.stock.export import stock_rows


class Command(BaseCommand):
    help = "Write the stock to standard output as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--all", action="store_true", help="include withdrawn vehicles")

    def handle(self, *args: Any, **options: Any) -> None:
        vehicles = kept_vehicles() if options["all"] else listed_vehicles()
        for line in csv_lines(stock_rows(vehicles)):
            self.stdout.write(line, ending="")
