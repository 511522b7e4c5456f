"""One row of a file to a vehicle's values, with whatever was wrong with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache, partial
from typing import Any

from django.utils.translation import gettext as _

from search.fields import CHOICES, RANGES
from search.places import nearest_place
from search.stock import figures
from search.stock.addresses import place_in
from search.stock.cells import LONGEST, MAX_PHOTOS, Reader, Reading, features_in, reader, too_long
from search.stock.deriving import DERIVABLE, facts_from, facts_from_options, first_known, settled_body
from search.stock.headings import MANY
from search.stock.mapping import TARGETS, Columns, has_own_columns, is_blank
from search.stock.naming import Name, Namer
from search.stock.prices import doubt_about
from search.stock.problems import BadCell, Problem, Unusable
from search.stock.saving import Values, in_order
from search.stock.vocabulary import heading_words, listed, words

AS_READ = frozenset((*RANGES, *CHOICES, "status")) - {"price"}
TOTALS = listed("totals")
# No new vehicle has gone further than this, in either unit.
MOST_FOR_NEW = 10_000
REMEMBERED = 5000
LONGEST_REMEMBERED = 250


@dataclass
class Cleaned:
    row: int
    cells: list[str]
    # Only the fields that the file speaks of. None or empty means that it says "unknown".
    values: Values = field(default_factory=dict)
    # Worked out, for fields that the row leaves unknown.
    derived: Values = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)
    # Why the row is no use at all; why it can't make a new vehicle; why its price can't be used.
    broken: Problem | None = None
    unnamed: Problem | None = None
    unpriced: Problem | None = None


class Cleaner:
    def __init__(
        self,
        header: Sequence[str],
        columns: Columns,
        reading: Reading,
        usual: Mapping[tuple[str, str], Values],
        lot: Values,
    ) -> None:
        self.columns, self.reading, self.usual, self.lot = columns, reading, usual, lot
        self.own = has_own_columns(header)
        self.position = {name: header.index(headings[0]) for name, headings in columns.items()}
        # Most columns hold few distinct values, so each remembers what it has read.
        self.readers: list[tuple[str, str, int, Reader, dict[str, Any]]] = [
            (name, heading, header.index(heading), reader(name, heading, reading), {})
            for name, headings in columns.items()
            for heading in headings
        ]
        self.fixed = {name: self._fixed(name, text) for name, text in reading.options.fixed.items()}
        self.given = columns.keys() | self.fixed.keys()
        self.blanks = dict.fromkeys(AS_READ & self.given - {"status"})
        self.heading_currency = figures.currency_in(heading_words(columns.get("price", [""])[0]))
        self.namer = Namer(reading.market, usual)
        self.name = lru_cache(REMEMBERED)(self._name)
        self.place = lru_cache(REMEMBERED)(partial(place_in, reading.market))
        self.this_year = date.today().year

    def clean(self, row: int, cells: list[str]) -> Cleaned:
        result = Cleaned(row, cells)
        read, bad = self.read(cells)
        result.values = values = self.blanks | {name: read[name] for name in AS_READ.intersection(read)}
        values.update({name: read.get(name, "") for name in ("stock_id", "vin", "description") if name in self.given})
        problems = {name: Problem(row, heading, cell[:200], reason) for name, (heading, cell, reason) in bad.items()}
        result.broken, result.unpriced = problems.pop("stock_id", None), problems.pop("price", None)
        if values.get("status") == "wanted":
            result.broken = self._problem(row, cells, "status", _("This is a wanted advert."))
        # Offering a vehicle that the file may call sold is worse than leaving it out.
        result.broken = result.broken or problems.pop("status", None)
        result.warnings = list(problems.values())
        name = self._add_name(result, read, cells)
        self._add_price(result, read, cells)
        self._add_place(result, read)
        self._add_lists(result, read, cells)
        if self.reading.exported:
            result.derived = {
                key: values.pop(key) for key in read.get("derived", ()) if key in TARGETS and values.get(key)
            }
        else:
            self._derive(result, read, name, cells)
        for key in ("make", "model", "trim", "city", "region"):
            if reason := too_long(key, values.get(key) or ""):
                result.broken = self._problem(row, cells, key, reason)
        return result

    def read(self, cells: list[str]) -> tuple[Values, dict[str, tuple[str, str, str]]]:
        """Each field's value, and the heading, cell and reason of each that can't be read."""
        read: Values = {}
        bad = {}
        for name, heading, position, parse, known in self.readers:
            if not (cell := cells[position]):
                continue
            if name == "mileage" and "mileage_unit" in self.given and cell[-1].isdigit():
                cell = f"{cell} {self._cell(cells, 'mileage_unit') or self.fixed.get('mileage_unit', '')}"
            if (value := known.get(cell)) is None:
                try:
                    value = None if is_blank(cell) and not self.reading.exported else parse(cell)
                except BadCell as error:
                    value = BadCell(str(error))
                if len(known) < REMEMBERED and len(cell) < LONGEST_REMEMBERED:
                    known[cell] = value
            if isinstance(value, BadCell):
                bad[name] = (heading, cell, str(value))
            elif name in MANY:
                read[name] = [*read.get(name, ()), *(value or ())]
            elif value is not None:
                read[name] = value
        return self.fixed | read, bad

    def currency_of(self, read: Values, name: str = "price") -> str:
        stated = read.get("currency", "")
        column = stated and (figures.currency_in(words(stated)) or stated.upper())
        found = self.reading.options.currency or column or read[name][1] or self.heading_currency
        return str(found or self.reading.market.currency)

    def _fixed(self, name: str, text: str) -> Any:
        try:
            if name in ("stock_id", "vin"):
                raise BadCell(_("Each vehicle needs its own."))
            if name == "mileage_unit" and not figures.UNITS["distance"].found(words(text)):
                raise BadCell(_("Use “km”, “miles”, “thousand km” or “thousand miles”."))
            if not (value := reader(name, name, self.reading)(text)) and value != 0:
                raise BadCell(_("It says nothing that this field holds."))
        except BadCell as error:
            message = _("The fixed value “%(text)s” doesn't suit %(name)s. %(why)s")
            raise Unusable(message % {"text": text, "name": name, "why": error}) from error
        return value

    def _cell(self, cells: list[str], name: str) -> str:
        return cells[self.position[name]] if name in self.position else ""

    def _problem(self, row: int, cells: list[str], name: str, reason: str) -> Problem:
        if name in ("make", "model", "trim") and name not in self.columns:
            name = next((other for other in ("title", "make", "model") if other in self.columns), name)
        return Problem(row, self.columns.get(name, [""])[0], self._cell(cells, name)[:200], reason)

    def _name(self, make: str, model: str, trim: str, title: str) -> Name:
        if self.reading.exported:
            return Name(make, model, trim)
        if self.own and make and model:
            return self.namer.whole(make, model, trim)
        return self.namer.read(make, model, trim, title)

    def _add_name(self, result: Cleaned, read: Values, cells: list[str]) -> Name:
        name = self.name(read.get("make", ""), read.get("model", ""), read.get("trim", ""), read.get("title", ""))
        if not name.make:
            result.unnamed = self._problem(result.row, cells, "make", _("There is no make."))
        elif not name.model:
            result.unnamed = self._problem(result.row, cells, "model", _("There is no model."))
        elif self._is_total(name):
            result.unnamed = self._problem(result.row, cells, "make", _("This looks like a total, not a vehicle."))
        else:
            result.values.update(make=name.make, model=name.model)
        if name.trim or "trim" in self.given:
            result.values["trim"] = name.trim[: LONGEST["trim"]].strip()
        if name.year and not result.values.get("year"):
            result.values["year"] = name.year
        return name

    def _is_total(self, name: Name) -> bool:
        if name.listed or self.reading.exported or TOTALS.isdisjoint(words(f"{name.make} {name.model}")):
            return False
        return not self.namer.catalogue.find_make(name.make)

    def _add_price(self, result: Cleaned, read: Values, cells: list[str]) -> None:
        market, year = self.reading.market, result.values.get("year")
        offers = [(round(read[name][0]), name) for name in ("price", "sale_price") if name in read and read[name][0]]
        if not offers:
            if not result.unpriced and self.given & {"price", "sale_price"}:
                result.unpriced = self._problem(result.row, cells, "price", _("There is no price."))
            return
        # The lower of the prices that can be believed.
        reason, price, name = min((doubt_about(price, year, market) or "", price, name) for price, name in offers)
        if (currency := self.currency_of(read, name)) != market.currency:
            reason = _("The price is in %(found)s, not %(ours)s.") % {"found": currency, "ours": market.currency}
        result.values["price"] = price
        result.unpriced = self._problem(result.row, cells, name, reason) if reason else None

    def _add_place(self, result: Cleaned, read: Values) -> None:
        city, region, from_postcode = read.get("city", ""), read.get("region", ""), False
        if not self.reading.exported:
            city, region, from_postcode = self.place(city, region, read.get("address", ""), read.get("postcode", ""))
        point: tuple[Any, Any] = (read.get("latitude"), read.get("longitude"))
        if None in point or point == (0, 0):
            point = (None, None)
        if self.given & {"city", "region", "address", "postcode", "latitude"}:
            result.values.update(city=city, region=region, latitude=point[0], longitude=point[1])
        if from_postcode:
            result.values["city"], result.derived["city"] = "", city
        elif not city and point[0] is not None and not self.reading.exported:
            if town := nearest_place(self.reading.market, *point):
                result.derived.update(city=town.name, region=town.region)
        elif not city and point[0] is None and region in ("", self.lot.get("region")):
            result.derived.update(self.lot)

    def _add_lists(self, result: Cleaned, read: Values, cells: list[str]) -> None:
        if "features" in self.given:
            result.values["features"] = in_order(
                name for item in read.get("features", ()) for name in features_in(item)
            )
        if "photos" in self.given:
            result.values["photos"] = list(dict.fromkeys(read.get("photos", ())))[:MAX_PHOTOS]
        # A "dump truck" has the body of a truck, and the tag for a tipper.
        by_body = [] if self.own else self.reading.tags.found(words(self._cell(cells, "body")[:LONGEST_REMEMBERED]))
        if "tags" in self.given or by_body:
            result.values["tags"] = sorted({*read.get("tags", ()), *by_body})

    def _derive(self, result: Cleaned, read: Values, name: Name, cells: list[str]) -> None:
        values, derived = result.values, result.derived
        body_text = self._cell(cells, "body")[:LONGEST_REMEMBERED]
        if values.get("body") and not self.own:
            values["body"] = settled_body(values["body"], body_text, name.listed)
        said, of_model = facts_from(name.listed, name.trim, read.get("engine", ""), body_text)
        sources = (
            said,
            facts_from_options(read.get("features", ())),
            self.usual.get((name.make, name.model), {}),
            of_model,
        )
        for key in DERIVABLE:
            if values.get(key) is None and (value := first_known(key, *sources)):
                derived[key] = value
        if (values.get("fuel") or derived.get("fuel")) == "electric" and not values.get("transmission"):
            derived.setdefault("transmission", "automatic")
        if not values.get("economy") and (city := read.get("city_economy")) and (road := read.get("highway_economy")):
            # The EPA's weighting of the two.
            derived["economy"] = max(1, int(1 / (0.55 / city + 0.45 / road) + 1e-6))
        self._settle_wear(result, read)

    def _settle_wear(self, result: Cleaned, read: Values) -> None:
        values = result.values
        young = (values.get("year") or 0) >= self.this_year - 1
        if read.get("certified") and values.get("condition") != "new":
            values["condition"] = "certified"
        if values.get("mileage") == 0 and not (
            values.get("condition") == "new" or (young and not values.get("condition"))
        ):
            values["mileage"] = None
        if (values.get("mileage") or 0) > MOST_FOR_NEW and values.get("condition") in (None, "new"):
            values.pop("condition", None)
            result.derived["condition"] = "used"
