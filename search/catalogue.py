"""Common makes and models, with their nicknames and the bodies, fuels and seats that any generation had.

In `data/models.csv` an empty cell means unknown, and a model has a second row where markets differ.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from search.markets import Market
from search.text import fold


@dataclass(frozen=True)
class Make:
    name: str
    nicknames: tuple[str, ...]
    markets: frozenset[str]


@dataclass(frozen=True)
class Model:
    make: str
    name: str
    nicknames: tuple[str, ...]
    markets: frozenset[str]
    bodies: frozenset[str]
    fuels: frozenset[str]
    seats: frozenset[int]

    @property
    def full_name(self) -> str:
        return f"{self.make} {self.name}"


class Catalogue:
    """Every market's makes and models, with those of one market first."""

    def __init__(self, market: Market, makes: Iterable[Make], models: Iterable[Model]) -> None:
        self.makes = tuple(sorted(makes, key=lambda make: market.code not in make.markets))
        self.models = tuple(sorted(models, key=lambda model: market.code not in model.markets))
        by_make = defaultdict(list)
        for model in self.models:
            by_make[fold(model.make)].append(model)
        self._makes = _by_spelling(self.makes, market)
        self._models = {make: _by_spelling(entries, market) for make, entries in by_make.items()}
        self._full_names = {fold(model.full_name): model for model in self.models}

    def find_make(self, text: str) -> Make | None:
        return self._makes.get(fold(text))

    def find_model(self, make: str, text: str) -> Model | None:
        """The model of that name or nickname. The make may be a nickname too."""
        known = self.find_make(make)
        for name in (known.name, make) if known else ():
            if model := self._models.get(fold(name), {}).get(fold(text)):
                return model
        return None

    def named(self, full_name: str) -> Model | None:
        return self._full_names.get(fold(full_name))


@cache
def catalogue(market: Market) -> Catalogue:
    versions = defaultdict(list)
    markets_of_make = defaultdict(set)
    for row in read_table("models.csv"):
        versions[row["make"], row["model"]].append(row)
        markets_of_make[row["make"]].update(row["markets"].split())
    makes = (
        Make(row["make"], _nicknames([row]), frozenset(markets_of_make[row["make"]])) for row in read_table("makes.csv")
    )
    return Catalogue(market, makes, (_model(rows, market) for rows in versions.values()))


def read_table(name: str) -> list[dict[str, str]]:
    """The rows of a CSV file in the package's data folder."""
    return list(csv.DictReader((files("search") / "data" / name).read_text(encoding="utf-8").splitlines()))


def _model(rows: Sequence[dict[str, str]], market: Market) -> Model:
    # An import could have come from any of the markets that sold it.
    nearest = [row for row in rows if market.code in row["markets"].split()] or rows
    return Model(
        make=rows[0]["make"],
        name=rows[0]["model"],
        nicknames=_nicknames(rows),
        markets=_words(rows, "markets"),
        bodies=_words(nearest, "bodies"),
        fuels=_words(nearest, "fuels"),
        seats=frozenset(map(int, _words(nearest, "seats"))),
    )


def _words(rows: Iterable[dict[str, str]], column: str) -> frozenset[str]:
    return frozenset(word for row in rows for word in row[column].split())


def _nicknames(rows: Iterable[dict[str, str]]) -> tuple[str, ...]:
    return tuple(nickname for row in rows for nickname in row["nicknames"].split("|") if nickname)


def _by_spelling[Entry: (Make, Model)](entries: Sequence[Entry], market: Market) -> dict[str, Entry]:
    """A local nickname beats a foreign name: in India, "Suzuki" is Maruti Suzuki."""
    found: dict[str, Entry] = {}
    for group in ([entry for entry in entries if market.code in entry.markets], entries):
        for entry in group:
            found.setdefault(fold(entry.name), entry)
        for entry in group:
            for nickname in entry.nicknames:
                found.setdefault(fold(nickname), entry)
    return found
