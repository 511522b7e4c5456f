from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from search.models import Status, Vehicle
from search.spreadsheet import csv_lines
from search.stock.export import stock_rows


class Command(BaseCommand):
    help = "Write the stock to standard output as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--all", action="store_true", help="include sold and withdrawn vehicles")

    def handle(self, *args: Any, **options: Any) -> None:
        statuses = Status.values if options["all"] else [Status.AVAILABLE, Status.RESERVED]
        for line in csv_lines(stock_rows(Vehicle.objects.filter(status__in=statuses))):
            self.stdout.write(line, ending="")
