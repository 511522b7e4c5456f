"""Work out and store everything that an import would do, writing to no vehicle."""

from collections import Counter, defaultdict
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from search.installation import current_market
from search.models import ON_SALE, Outcome, Status, StockImport, Vehicle
from search.stock import batches
from search.stock.cleaning import Cleaned, Cleaner
from search.stock.editing import lot, sample_stock
from search.stock.locations import namesakes
from search.stock.matching import Match, Matcher
from search.stock.options import Options
from search.stock.problems import Problem
from search.stock.receiving import cleaner_for, padded
from search.stock.saving import FACTS, Values, stored_values

UNKNOWN: tuple[object, ...] = (None, "", [])
# A file that would withdraw this share of its source's stock is more often cut short than true.
HELD_SHARE = 0.3
ALWAYS_HELD_SHARE = 0.5
FEW = 5


class Plan:
    """Items by Outcome. An addition is [row, values]. `_problem` and `_change` make the others."""

    def __init__(self, stock_import: StockImport, writing: batches.Writing) -> None:
        self.stock_import, self.writing = stock_import, writing
        self.counts: Counter[str] = Counter()
        self.pending: dict[str, list[Any]] = defaultdict(list)
        self.places: Counter[tuple[str, str]] = Counter()
        self.columns: dict[str, list[str]] = {}
        self.hold = ""

    def make(self, report: batches.Progress) -> None:
        stock_import = self.stock_import
        with self.writing(done=0, total=stock_import.rows):
            stock_import.batches.exclude(kind=batches.ROWS).delete()
        matched = self._plan_rows(report) if stock_import.rows else {}
        if stock_import.replace:
            self._plan_withdrawals(matched)
        if self.counts[Outcome.ADD]:
            for stored in sample_stock().values("id", "version", "stock_id", "status", "year", "make", "model"):
                if stored["id"] not in matched:
                    self._note("sample", _change(0, stored, {"status": Status.WITHDRAWN}))
        for kind in list(self.pending):
            self._flush(kind)

    def notes(self) -> list[str]:
        notes = []
        if private := self.stock_import.private_columns:
            notes.append(_("Your own figures were neither read nor stored: %s.") % ", ".join(private))
        if self.counts["sample"]:
            notes.append(_("The sample stock (%d vehicles) makes way for yours.") % self.counts["sample"])
        if nowhere := self.places["", ""]:
            notes.append(
                _("Vehicles with no location: %d. Say once where your lot is (--lot 'City, Region').") % nowhere
            )
        unclear = [city for city, region in self.places if len(namesakes(current_market(), city, region)) > 1]
        if unclear and not lot():
            notes.append(
                _("Each could be several towns, so distances need its region (--set region=…): %s.")
                % ", ".join(unclear[:10])
            )
        return notes

    def _plan_rows(self, report: batches.Progress) -> dict[int, int]:
        stock_import = self.stock_import
        cleaner = cleaner_for(stock_import, Options(**stock_import.options))
        self.columns = cleaner.columns
        matcher = Matcher(stock_import.source_id, cleaner.columns.get("stock_id", [""])[0])
        done = 0
        for pk in batches.ids_of(stock_import.batches.filter(kind=batches.ROWS)):
            rows = list(map(partial(self._cleaned, cleaner), batches.load(pk)))
            for row, match in zip(rows, matcher.match(rows), strict=True):
                self._plan_row(row, match)
            done += len(rows)
            with self.writing(done=done):
                report(done, stock_import.rows)
        return matcher.matched

    def _cleaned(self, cleaner: Cleaner, stored: list[Any]) -> Cleaned:
        number, cells, damaged = stored
        row = cleaner.clean(number, padded(self.stock_import, cells))
        if damaged:
            reason = _(
                "The row has more or fewer cells than the header. A separator inside a cell needs quotes round it."
            )
            row.broken = Problem(number, "", ", ".join(cells[:4])[:200], reason)
            # Its id may still be right, which keeps its vehicle from being withdrawn.
            row.values = {name: row.values[name] for name in ("stock_id", "vin") if name in row.values}
        return row

    def _plan_row(self, row: Cleaned, match: Match) -> None:
        stored = match.stored
        if stored and row.unpriced:
            # A sold vehicle often loses its price, and a low price that is already stored was accepted by someone.
            gone = row.values.get("status") not in (None, Status.AVAILABLE)
            if gone or row.values.get("price") == stored["price"]:
                row.unpriced, row.values["price"] = None, stored["price"]
        refusal = row.broken or match.repeat or (None if stored else self._unaddable(row)) or row.unpriced
        if refusal:
            self._note(Outcome.REFUSE, _problem(refusal, row))
            return
        for warning in row.warnings:
            self._note(Outcome.WARN, _problem(warning, row))
        if stored:
            self._plan_change(row, stored)
            return
        values = {name: value for name, value in (row.values | row.derived).items() if value or value == 0}
        if "latitude" not in values:
            self.places[values.get("city", ""), values.get("region", "") if "city" in values else ""] += 1
        self._note(Outcome.ADD, [row.row, values | {"stock_id": match.stock_id, "derived": _marks(row.derived)}])

    def _unaddable(self, row: Cleaned) -> Problem | None:
        if "price" in self.columns and self.columns.keys() & {"make", "model", "title"}:
            return row.unnamed
        if row.unnamed or "price" not in row.values:
            key = row.values.get("stock_id") or row.values.get("vin", "")
            return Problem(row.row, "", key, _("No vehicle has this id, and the row has too little to add one."))
        return None

    def _plan_change(self, row: Cleaned, stored: Values) -> None:
        # What was only worked out never replaces what an earlier file stated and this one doesn't speak of.
        derived = {
            name: value
            for name, value in row.derived.items()
            if name in row.values or stored[name] in UNKNOWN or name in stored["derived"]
        }
        if "city" in row.derived and "city" not in derived:
            derived.pop("region", None)
        elif "city" in derived and "region" in row.derived:
            derived["region"] = row.derived["region"]
        values = row.values | derived
        values.pop("stock_id", None)
        if not values.get("vin"):
            values.pop("vin", None)
        if stored["status"] == Status.WITHDRAWN and "price" in values:
            values.setdefault("status", Status.AVAILABLE)
        differing = {name: value for name, value in values.items() if value != stored[name]}
        if not self.stock_import.overwrite_edits:
            kept = {name: differing.pop(name) for name in stored["locked"] if name in differing}
            if said := {name: value for name, value in kept.items() if value not in UNKNOWN and name not in derived}:
                self._note(Outcome.KEEP, _change(row.row, stored, said))
        if differing:
            marks = [name for name in stored["derived"] if name not in differing] + _marks(differing.keys() & derived)
            differing["derived"] = sorted(marks)
        if self._adopts(stored):
            differing["source_id"] = self.stock_import.source_id
        if differing:
            self._note(Outcome.CHANGE, _change(row.row, stored, differing))
        else:
            self.counts["same"] += 1

    def _adopts(self, stored: Values) -> bool:
        """A source takes over what another has let go of, and a complete one what was entered by hand."""
        if stored["is_sample"] or stored["source_id"] == self.stock_import.source_id:
            return False
        if stored["source_id"] is None:
            return self.stock_import.replace
        return bool(
            stored["status"] == Status.WITHDRAWN and "status" not in stored["locked"] and self.stock_import.replace
        )

    def _plan_withdrawals(self, matched: dict[int, int]) -> None:
        listed = Vehicle.objects.filter(source=self.stock_import.source_id, status__in=ON_SALE).order_by("id")
        missing = [pk for pk in listed.values_list("id", flat=True) if pk not in matched]
        for start in range(0, len(missing), batches.SIZE):
            for stored in stored_values(
                Vehicle.objects.filter(id__in=missing[start : start + batches.SIZE]), ()
            ).values():
                kept = "status" in stored["locked"] and not self.stock_import.overwrite_edits
                self._note(Outcome.KEEP if kept else Outcome.WITHDRAW, _change(0, stored, {"status": Status.WITHDRAWN}))
        going, total = self.counts[Outcome.WITHDRAW], listed.count()
        if going > total * (HELD_SHARE if going >= FEW else ALWAYS_HELD_SHARE):
            self.hold = _(
                "This file would withdraw %(going)d of this source's %(total)d vehicles. It may be empty or cut short."
            ) % {"going": going, "total": total}

    def _note(self, kind: str, item: Any) -> None:
        self.counts[kind] += 1
        self.pending[kind].append(item)
        if len(self.pending[kind]) == batches.SIZE:
            self._flush(kind)

    def _flush(self, kind: str) -> None:
        with self.writing():
            batches.store(self.stock_import, kind, self.pending.pop(kind))


def _problem(problem: Problem, row: Cleaned) -> list[Any]:
    vehicle = " ".join(str(row.values[name]) for name in ("stock_id", "year", "make", "model") if row.values.get(name))
    return [problem.row, problem.column, problem.value, problem.reason, vehicle[:200]]


def _marks(names: Any) -> list[str]:
    """The lot's region comes with its city, and needs no mark of its own."""
    return sorted(name for name in names if name != "region")


def _change(row: int, stored: Any, values: Values) -> Values:
    return {
        "row": row,
        "id": stored["id"],
        "version": stored["version"],
        "stock_id": stored["stock_id"],
        "title": f"{stored['year'] or ''} {stored['make']} {stored['model']}".strip(),
        "old": {name: stored[name] for name in values if name in FACTS},
        "new": values,
    }
