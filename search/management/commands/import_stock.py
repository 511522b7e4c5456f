import time
from argparse import ArgumentParser, ArgumentTypeError
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from search.installation import current_market
from search.jobs.work import run_job
from search.management import WHO
from search.models import WORKING, Outcome, Source, Stage, StockImport
from search.spreadsheet import csv_lines
from search.stock import imports, limits
from search.stock.addresses import town_in
from search.stock.editing import set_lot
from search.stock.mapping import unread_headings
from search.stock.options import PRICE_UNITS, Options
from search.stock.problems import Unusable
from search.stock.receiving import cleaner_for
from search.stock.reporting import PROBLEMS, plan_header, plan_rows, summary

DEFAULT_SOURCE = "Command line"
LISTED = 20
PROGRESS_SECONDS = 1


def pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} needs an equals sign, as in city=Omaha")
    return name.strip().lower(), value.strip()


class Command(BaseCommand):
    help = "Import a stock file: CSV, TSV, Excel, or a Google or Meta feed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path)
        pairs: dict[str, Any] = {"action": "append", "default": [], "type": pair}
        add("--map", metavar="FIELD=COLUMN", help="read a field from this column; FIELD= leaves it out", **pairs)
        add("--set", metavar="FIELD=VALUE", help="give every row this value; with --map, only the blanks", **pairs)
        add("--price-unit", type=str.lower, choices=PRICE_UNITS, help="what a bare price counts")
        add("--currency", type=str.upper, help="the prices' real currency, whatever sign they carry")
        add("--lot", metavar="'CITY, REGION'", help="where vehicles with no location are, from now on")
        add("--source", help="whose stock this is; a named source remembers these options")
        add("--replace", action="store_true", help="withdraw this source's vehicles that the file leaves out")
        add("--confirm", action="store_true", help="go ahead even if that withdraws much of its stock")
        add("--overwrite-edits", action="store_true", help="let the file overrule what staff set")
        add("--dry-run", action="store_true", help="say what would happen, and change nothing")
        add("--problems", type=Path, metavar="FILE", help="write every refused row and unread cell to this CSV file")

    def handle(self, *args: Any, **given: Any) -> None:
        self.reported = time.monotonic()
        try:
            with imports.source_named(given["source"] or DEFAULT_SOURCE, is_complete=False) as source:
                self.run(source, given)
        except Unusable as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}.") from error

    def run(self, source: Source, given: dict[str, Any]) -> None:
        path, town = given["file"], given["lot"] and town_in(current_market(), given["lot"])
        limits.check_size(path.stat().st_size)
        stock_import = imports.start_import(source, path.name, path.read_bytes(), WHO, replace=given["replace"])
        try:
            options = _options(Options(**source.options if given["source"] else {}), given)
            if stock_import.rows:
                self.show_columns(stock_import, options)
            if town and not given["dry_run"]:
                set_lot(town, WHO)
            imports.request_plan(stock_import, options, overwrite_edits=given["overwrite_edits"])
            self.plan_and_apply(stock_import, given)
        finally:
            # A held one stays, for someone to confirm in the admin.
            if given["dry_run"] or stock_import.stage in (Stage.MAPPING, Stage.PREVIEW):
                stock_import.delete()

    def plan_and_apply(self, stock_import: StockImport, given: dict[str, Any]) -> None:
        self.finish_stage(stock_import)
        self.show_plan(stock_import, given["problems"])
        if given["dry_run"] and stock_import.stage in imports.PLANNED:
            self.stdout.write(f"{stock_import.message} This was a dry run, so nothing changed.".strip())
            return
        while stock_import.stage == Stage.PREVIEW or (stock_import.stage == Stage.HELD and given["confirm"]):
            imports.approve(stock_import)
            self.finish_stage(stock_import)
        if stock_import.stage == Stage.HELD:
            raise CommandError(f"{stock_import.message} Nothing changed. If it is right, add --confirm.")
        if stock_import.stage != Stage.DONE:
            raise CommandError(stock_import.message)
        self.stdout.write("Imported.")

    def finish_stage(self, stock_import: StockImport) -> None:
        work = partial(imports.work, report=self.show_progress)
        while stock_import.stage in WORKING:
            run_job(imports.IMPORT_JOB, stock_import.pk, work)
            stock_import.refresh_from_db()
            if stock_import.stage in WORKING:
                # A running server's worker claimed it first, or a retry is waiting.
                self.show_progress(stock_import.get_stage_display(), stock_import.done, stock_import.total)
                time.sleep(0.2)

    def show_progress(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() - self.reported >= PROGRESS_SECONDS:
            self.reported = time.monotonic()
            self.stderr.write(f"{stage}: {done:,} of {total:,}", style_func=str)

    def show_columns(self, stock_import: StockImport, options: Options) -> None:
        columns = cleaner_for(stock_import, options).columns
        read = (f"{name}={headings[0]}{'…' if headings[1:] else ''}" for name, headings in columns.items())
        self.stdout.write(f"Columns read: {', '.join(read)}")
        if unread := unread_headings(stock_import.header, columns):
            self.stdout.write(f"Columns left out: {', '.join(unread)}")

    def show_plan(self, stock_import: StockImport, problems: Path | None) -> None:
        for outcome in (*PROBLEMS, Outcome.KEEP):
            if count := stock_import.counts.get(outcome, 0):
                self.stdout.write(f"{outcome.label}:")
                for row, *rest in islice(plan_rows(stock_import, outcome), LISTED):
                    self.stdout.write(
                        f"  {f'row {row}' if row else 'not in the file'}, {rest[0]} {rest[1]!r}: {rest[2]}"
                    )
                if count > LISTED:
                    self.stdout.write(
                        f"  and {count - LISTED:,} more{' (--problems FILE lists all)' * (outcome in PROBLEMS)}"
                    )
        if stock_import.counts.get(Outcome.KEEP):
            self.stdout.write("To use the file's values in their place, add --overwrite-edits.")
        for line in filter(None, (*stock_import.notes, summary(stock_import))):
            self.stdout.write(line)
        if problems:
            rows = ([outcome.label, *row] for outcome in PROBLEMS for row in plan_rows(stock_import, outcome))
            with problems.open("w", encoding="utf-8-sig", newline="") as file:
                file.writelines(csv_lines([["Outcome", *plan_header(Outcome.REFUSE)], *rows]))


def _options(remembered: Options, given: dict[str, Any]) -> Options:
    columns: dict[str, list[str]] = {}
    for name, heading in given["map"]:
        columns.setdefault(name, []).extend([heading] if heading else [])
    return Options(
        columns=remembered.columns | columns,
        fixed={name: value for name, value in (remembered.fixed | dict(given["set"])).items() if value},
        price_unit=given["price_unit"] or remembered.price_unit,
        currency=given["currency"] or remembered.currency,
    )
