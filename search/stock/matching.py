"""Which stored vehicle a row is about: by VIN, or by stock id where the rest agrees.

Stock ids repeat between sources, and dealers reuse them, so an id alone proves little.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from search.models import ON_SALE, Vehicle
from search.stock.cleaning import Cleaned
from search.stock.problems import Problem
from search.stock.saving import Values, stored_values
from search.text import fold

# With no id or VIN, these tell one vehicle from another. The price is left out, so that it can change.
FINGERPRINT = ("make", "model", "trim", "year", "mileage", "colour", "fuel", "transmission", "city")
# Shorter serial numbers repeat between makers.
SHORTEST_UNIQUE_VIN = 11
# Identical rows are one vehicle listed twice, unless they are new ones, which really do come alike.
MOST_FOR_TWINS = 500
MILEAGE_DRIFT = 1000


@dataclass(frozen=True)
class Match:
    stored: Values | None = None
    # What to call a new vehicle.
    stock_id: str = ""
    repeat: Problem | None = None


class Matcher:
    def __init__(self, source_id: int, id_heading: str) -> None:
        self.source_id, self.id_heading = source_id, id_heading
        # Each holds the row that came first.
        self.matched: dict[int, int] = {}
        self.keys: dict[str, int] = {}
        self.vin_of_id: dict[str, str] = {}
        self.twins: Counter[str] = Counter()

    def match(self, rows: Sequence[Cleaned]) -> list[Match]:
        given = list(map(self._stock_id, rows))
        taken = dict(Vehicle.objects.filter(stock_id__in=given).values_list("stock_id", "id"))
        repeated = Counter(given)
        # A row needs its second id only where its first is in use.
        ids = [
            (one, self._second_id(one, row))
            if one in taken or repeated[one] > 1 or f"id {one}" in self.keys
            else (one,)
            for one, row in zip(given, rows, strict=True)
        ]
        found = {
            *taken.values(),
            *Vehicle.objects.filter(stock_id__in=[one for own in ids for one in own[1:]]).values_list("id", flat=True),
            *Vehicle.objects.filter(vin__in=filter(None, (_vin(row.values) for row in rows))).values_list(
                "id", flat=True
            ),
        }
        by_id, by_vin = {}, defaultdict(list)
        for stored in stored_values(Vehicle.objects.filter(id__in=found)).values():
            by_id[stored["stock_id"]] = stored
            by_vin[_vin(stored)].append(stored)
        return [self._match(row, pair, by_id, by_vin) for row, pair in zip(rows, ids, strict=True)]

    def _stock_id(self, row: Cleaned) -> str:
        values = row.values
        if not (stock_id := values.get("stock_id") or _vin(values)):
            stock_id = _digest(*(values.get(name) for name in FINGERPRINT))
            self.twins[stock_id] += 1
            if self.twins[stock_id] > 1:
                stock_id += f"-{self.twins[stock_id]}"
        return str(stock_id)

    def _second_id(self, stock_id: str, row: Cleaned) -> str:
        """For when a different vehicle has the row's own id."""
        values = row.values
        other = _digest(self.source_id, _vin(values) or (values.get("make"), values.get("model"), values.get("year")))
        return f"{stock_id[:93]}-{other[:6]}"

    def _match(
        self, row: Cleaned, ids: tuple[str, ...], by_id: dict[str, Values], by_vin: dict[str, list[Values]]
    ) -> Match:
        vin = _vin(row.values)
        if repeat := self._repeat(row, ids[0], vin):
            return Match(repeat=repeat)
        alike = (
            sorted(by_vin[vin], key=lambda old: (old["stock_id"] not in ids, old["status"] not in ON_SALE))
            if vin
            else []
        )
        alike += [by_id[one] for one in ids[::-1] if one in by_id and self._is_same(by_id[one], row)]
        for stored in alike:
            if self.matched.setdefault(stored["id"], row.row) == row.row:
                self.keys.setdefault(f"id {stored['stock_id']}", row.row)
                return Match(stored)
        for stock_id in ids:
            if stock_id not in by_id and self.keys.setdefault(f"id {stock_id}", row.row) == row.row:
                return Match(stock_id=stock_id)
        return Match(repeat=Problem(row.row, self.id_heading, ids[0], _("Another vehicle has this stock id.")))

    def _repeat(self, row: Cleaned, stock_id: str, vin: str) -> Problem | None:
        values, first, shown = row.values, row.row, stock_id
        if row.broken or (row.unpriced and not (values.get("stock_id") or vin)):
            return None
        if vin:
            first, shown = self.keys.setdefault(f"vin {vin}", row.row), vin
        if first == row.row and values.get("stock_id"):
            # Two VINs make two vehicles, even under one id.
            if not (vin and self.vin_of_id.setdefault(stock_id, vin) != vin):
                first, shown = self.keys.setdefault(f"given {stock_id}", row.row), stock_id
        elif not vin and (values.get("mileage") or 0) > MOST_FOR_TWINS:
            first, shown = self.keys.setdefault(_digest(*row.cells), row.row), ""
            # They differ in a column that isn't read, so they may be two vehicles.
            if first == row.row != (alike := self.keys.setdefault(_digest(values), row.row)):
                row.warnings.append(Problem(row.row, "", "", _("This looks like the same vehicle as row %d.") % alike))
        if first == row.row:
            return None
        return Problem(
            row.row,
            self.id_heading if shown == stock_id else "VIN" if shown else "",
            shown,
            _("This repeats row %d.") % first,
        )

    def _is_same(self, stored: Values, row: Cleaned) -> bool:
        values = row.values
        agreeing = sum(
            name in stored["locked"]
            or None in (stored[name], values.get(name))
            or fold(str(stored[name])) == fold(str(values[name]))
            for name in ("make", "model", "year")
        )
        ours = stored["source_id"] in (self.source_id, None) and not stored["is_sample"]
        if _vin(stored) and _vin(values) and "vin" not in stored["locked"]:
            # A mistyped VIN that was put right differs in a letter or two.
            slips = sum(old != new for old, new in zip(stored["vin"], values["vin"], strict=False))
            return ours and agreeing == 3 and slips <= 2 and stored["status"] in ON_SALE and _drift(stored, values) == 0
        if ours and stored["status"] in ON_SALE:
            return agreeing >= 2 or (_drift(stored, values) == 0 and stored["price"] == values.get("price"))
        return agreeing == 3 and (ours or "mileage" in stored["locked"] or _drift(stored, values) <= MILEAGE_DRIFT)


def _drift(stored: Values, values: Values) -> int:
    return 0 if None in (stored["mileage"], values.get("mileage")) else int(abs(stored["mileage"] - values["mileage"]))


def _vin(values: Values) -> str:
    vin: str = values.get("vin", "")
    return vin if len(vin) >= SHORTEST_UNIQUE_VIN else ""


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).casefold().encode()).hexdigest()[:12].upper()
