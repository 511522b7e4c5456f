"""Which column holds which field: by heading where the values agree, then by the values alone."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search.fields import CHOICES, FIELDS, RANGES
from search.places import find_places, region_code
from search.stock import figures
from search.stock.cells import VALUES, Reading, features_in, reader
from search.stock.export import COLUMNS, OWN_COLUMNS
from search.stock.headings import LOOSER, MANY, is_private, targets_named
from search.stock.naming import Namer
from search.stock.problems import BadCell, Unusable
from search.stock.vocabulary import BLANK, NO, YES, Words, heading_words, listed, plain, words
from search.text import fold

TARGETS: dict[str, Any] = {
    "stock_id": gettext_lazy("Stock id"),
    "vin": gettext_lazy("VIN"),
    "title": gettext_lazy("Title with make and model"),
    "make": gettext_lazy("Make"),
    "model": gettext_lazy("Model"),
    **{name: FIELDS[name].label for name in ("trim", "year", "price")},
    "sale_price": gettext_lazy("Reduced price"),
    "currency": gettext_lazy("Currency"),
    "mileage": FIELDS["mileage"].label,
    "mileage_unit": gettext_lazy("Mileage unit"),
    "status": gettext_lazy("Status"),
    **{name: FIELDS[name].label for name in (*CHOICES, *RANGES, "features", "tags")},
    "certified": gettext_lazy("Certified (yes or no)"),
    "engine": gettext_lazy("Engine"),
    "city_economy": gettext_lazy("City economy"),
    "highway_economy": gettext_lazy("Highway economy"),
    "city": gettext_lazy("City"),
    "region": gettext_lazy("Region"),
    "postcode": gettext_lazy("ZIP code"),
    "address": gettext_lazy("Address in one line"),
    "latitude": gettext_lazy("Latitude"),
    "longitude": gettext_lazy("Longitude"),
    "description": gettext_lazy("Description"),
    "photos": gettext_lazy("Photos"),
}
ALWAYS_READ = (*RANGES, *CHOICES, "make", "model", "stock_id", "latitude", "longitude")
NOT_ASKING = listed("not_asking")
VIN = re.compile(r"(?=.*[A-Z])[A-HJ-NPR-Z0-9]{13}\d{4}", re.IGNORECASE)
PICTURE = re.compile(r"https?://\S+\.(?:jpe?g|png|webp)\b", re.IGNORECASE)
LOOKED_AT = 150
# A bare "mileage" of 18.5 is how far a litre goes.
MOST_ECONOMY = 60

Columns = dict[str, list[str]]


@dataclass(frozen=True)
class Sample:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def values(self, heading: str) -> list[str]:
        """Some of a column's filled cells, from all through the sample."""
        at = self.header.index(heading)
        cells = [row[at] for row in self.rows if at < len(row) and not is_blank(row[at])]
        return cells[:: len(cells) // LOOKED_AT + 1]


def is_blank(cell: str) -> bool:
    return len(cell) < 15 and not cell[-1:].isdigit() and plain(cell) in BLANK


def has_own_columns(header: Sequence[str]) -> bool:
    return set(map(fold, OWN_COLUMNS)) <= set(map(fold, header))


def is_export(header: Sequence[str]) -> bool:
    return has_own_columns(header) and "derived" in header


def unread_headings(header: Sequence[str], columns: Columns) -> list[str]:
    return [heading for heading in header if not any(heading in headings for headings in columns.values())]


def chosen_columns(sample: Sample, reading: Reading) -> Columns:
    """The importer's own choice, overruled by the person's."""
    options = reading.options
    if unknown := [name for name in (*options.columns, *options.fixed) if name not in TARGETS]:
        raise Unusable(
            _("There is no field “%(name)s”. The fields are: %(all)s.")
            % {"name": unknown[0], "all": ", ".join(TARGETS)}
        )
    told = {name: [_heading(sample, heading) for heading in headings] for name, headings in options.columns.items()}
    columns = guess_columns(sample, reading, told)
    columns = {name: headings for name, headings in columns.items() if name not in options.fixed} | told
    return {name: headings for name, headings in columns.items() if headings}


def guess_columns(sample: Sample, reading: Reading, told: Columns) -> Columns:
    judge = _Judge(sample, reading)
    columns: Columns = {}
    free = unread_headings(sample.header, told)

    def take(target: str, heading: str) -> None:
        if heading in free and target not in told and (target in MANY or target not in columns):
            columns.setdefault(target, []).append(heading)
            free.remove(heading)

    # An empty column yields to a filled one of the same meaning, and image[0] is the cover wherever it stands.
    named = sorted(
        (not judge.values[heading], rank, _number_in(heading) if target in MANY else 0, position, target, heading)
        for position, heading in enumerate(sample.header)
        for target, rank in targets_named(heading).items()
    )
    for *_order, target, heading in named:
        if heading in free and judge.fits(target, heading):
            take(target, heading)
    for target, test in judge.signs(columns | told).items():
        for heading in list(free):
            if judge.values[heading] and test(heading):
                take(target, heading)
    # A plainly named column is kept even if it is mostly junk, so that its cells are reported.
    for *_order, target, heading in named:
        if targets_named(heading).get(target, LOOSER) < 2 and target in ALWAYS_READ:
            take(target, heading)
    if "price" not in columns | told and "sale_price" in columns:
        columns["price"] = columns.pop("sale_price")
    return columns


def _heading(sample: Sample, heading: str) -> str:
    if is_private(heading):
        raise Unusable(
            _("“%s” looks like your own figure, which is never read. If it is the asking price, head it “Price”.")
            % heading
        )
    alike = [name for name in sample.header if fold(name) == fold(heading)]
    if heading not in sample.header and not alike:
        raise Unusable(
            _("The file has no column “%(name)s”. It has: %(all)s.")
            % {"name": heading, "all": ", ".join(sample.header)}
        )
    return heading if heading in sample.header else alike[0]


def _number_in(heading: str) -> int:
    return int(found[0]) if (found := re.search(r"\d+", heading)) else 0


def _unit_of(cell: str) -> Words:
    return found.after if (found := figures.figure(cell)) else ()


class _Judge:
    def __init__(self, sample: Sample, reading: Reading) -> None:
        self.reading = reading
        self.namer = Namer(reading.market)
        self.own = has_own_columns(sample.header)
        self.values = {heading: sample.values(heading) for heading in sample.header}

    def share(self, heading: str, test: Callable[[str], object]) -> float:
        def passes(cell: str) -> bool:
            try:
                return bool(test(cell))
            except BadCell:
                return False

        return sum(map(passes, self.values[heading])) / len(self.values[heading])

    def fits(self, target: str, heading: str) -> bool:
        """Whether the values bear out what the heading suggests."""
        cells, market = self.values[heading], self.reading.market
        if self.own and fold(heading) in map(fold, COLUMNS):
            return fold(heading) == fold(target)
        if not cells:
            return True
        read = reader(target, heading, self.reading)
        if target == "stock_id":
            return len(set(cells)) >= len(cells) / 2 and (
                fold(heading) not in ("reg", "registration") or not self._years(heading)
            )
        if {target, "mileage", "economy"} == targets_named(heading).keys():
            return (target == "economy") == self._is_economy(heading)
        if target in ("make", "model") and targets_named(heading)[target] % LOOSER > 0:
            return (
                self.share(
                    heading, self.namer.starts_with_make if target == "make" else lambda cell: not cell[0].isdigit()
                )
                > 0.5
            )
        tests: dict[str, Callable[[str], object]] = {
            "model": lambda cell: not re.fullmatch(r"(19\d\d|20[0-4]\d)(\.0)?", cell) or cell == "2008",
            "title": lambda cell: self.namer.read("", "", "", cell).listed or self.namer.starts_with_make(cell),
            "region": lambda cell: region_code(market, cell) or (market.code == "uk" and "ountry" not in heading),
            "city": lambda cell: fold(heading) != "branch" or find_places(market, cell),
            "mileage_unit": lambda cell: figures.UNITS["distance"].found(words(cell)),
            "fuel": lambda cell: read(cell) and (fold(heading) != "engine" or words(cell) in VALUES["fuel"].values),
            "body": read,
        }
        return self.share(heading, tests.get(target, lambda cell: read(cell) or True)) >= 0.3

    def signs(self, columns: Columns) -> dict[str, Callable[[str], bool]]:
        """Tests that pick out a field's column whatever its heading."""

        def mostly(test: Callable[[str], object]) -> Callable[[str], bool]:
            return lambda heading: self.share(heading, test) >= 0.8

        def says(target: str) -> Callable[[str], bool]:
            return mostly(
                lambda cell: (
                    words(cell[:40]) in VALUES[target].values
                    and len(cell) > 2
                    and cell.lower() not in ("front", "rear")
                )
            )

        def measured(kind: str) -> Callable[[str], bool]:
            return mostly(lambda cell: _unit_of(cell) in figures.UNITS[kind].values)

        def about(*wanted: str) -> Callable[[str], bool]:
            return lambda heading: (
                bool(set(wanted) & set(named := heading_words(heading))) and not NOT_ASKING & set(named)
            )

        def flags(heading: str) -> bool:
            return self.share(heading, lambda cell: plain(cell) in YES | NO) >= 0.9

        signs = {
            "vin": mostly(VIN.fullmatch),
            "fuel": says("fuel"),
            "transmission": says("transmission"),
            "drivetrain": says("drivetrain"),
            "body": says("body"),
            "economy": lambda heading: measured("economy")(heading) and not about("city", "highway", "urban")(heading),
            "mileage": lambda heading: (
                about("odometer", "mileage", "driven")(heading) and self.fits("mileage", heading)
            ),
            "price": lambda heading: about("price")(heading) and self.fits("price", heading),
            "features": lambda heading: bool(features_in(" ".join(heading_words(heading)))) and flags(heading),
            "tags": lambda heading: bool(self.reading.tags.found(heading_words(heading))) and flags(heading),
        }
        if "photos" not in columns:
            signs["photos"] = lambda heading: mostly(PICTURE.match)(heading) and "logo" not in heading.lower()
        if "make" not in columns:
            signs["make"] = mostly(self.namer.catalogue.find_make)
            signs["title"] = lambda heading: (
                "make" not in columns
                and mostly(lambda cell: len(cell) < 120 and " " in cell and self.namer.starts_with_make(cell))(heading)
            )
        return signs

    def _years(self, heading: str) -> bool:
        return self.share(heading, figures.year) > 0.8

    def _is_economy(self, heading: str) -> bool:
        """A "mileage" is a distance, unless its unit or its small figures say otherwise."""
        units = figures.UNITS["economy"]
        if units.found(heading_words(heading)) or self.share(heading, lambda cell: units.found(_unit_of(cell))) > 0.5:
            return True
        cells = [cell.replace(",", ".") for cell in self.values[heading]]
        numbers = [float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d\d?)?", cell)]
        if len(numbers) < 0.9 * len(cells) or not 5 < median(numbers) < MOST_ECONOMY:
            return False
        return any(number % 1 for number in numbers) or (
            self.reading.market.code == "in" and max(numbers) < MOST_ECONOMY
        )
