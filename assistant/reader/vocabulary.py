"""The words that the reader knows: the data files of a market, joined with the names of one installation."""

import gzip
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from assistant.reader.tokens import Token, is_hyphen, tokenise
from search.catalogue import catalogue
from search.markets import Market
from search.names import StockNames
from search.places import place_names
from search.text import fold

DATA = Path(__file__).parent / "data"
# A town this large is taken for a town wherever its name stands, and its misspellings are mended.
WELL_KNOWN_POPULATION = 100_000
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")

Answers = tuple[tuple[str, tuple[str, ...]], ...]


class Meaning(NamedTuple):
    """A table of the data files, and a key in it. Values sit one table deeper, under their field."""

    kind: str
    value: str
    field: str = ""


@dataclass
class Phrases[Entry]:
    """Phrases of one or more tokens, found by longest match."""

    entries: dict[str, Entry] = field(default_factory=dict)
    beginnings: set[str] = field(default_factory=set)
    # These may stand anywhere inside a phrase: "doesn't strictly need to be".
    adverbs: frozenset[str] = frozenset()

    def add(self, words: list[str], entry: Entry) -> None:
        self.entries[" ".join(words)] = entry
        self.beginnings.update(" ".join(words[:count]) for count in range(1, len(words)))

    def match(self, tokens: list[Token], start: int) -> tuple[Entry, int] | None:
        found, key = None, ""
        for index in range(start, len(tokens)):
            if key and is_hyphen(tokens, index):
                continue
            longer = f"{key} {tokens[index].text}" if key else tokens[index].text
            if (
                key
                and self._is_adverb(tokens[index].text)
                and longer not in self.beginnings
                and longer not in self.entries
            ):
                continue
            key = longer
            if key in self.entries:
                found = self.entries[key], index + 1
            if key not in self.beginnings:
                break
        return found

    def _is_adverb(self, word: str) -> bool:
        return word in self.adverbs or (bool(self.adverbs) and _looks_like_adverb(word))

    def words(self) -> set[str]:
        return {*phrase.split() for phrase in self.entries}


class Named(NamedTuple):
    """A make, or a model of one."""

    make: str
    model: str
    # Sold in this market, or in stock.
    local: bool
    written: str

    @property
    def value(self) -> str:
        return f"{self.make} {self.model}".strip()


@dataclass(eq=False)
class Language:
    """All that depends on the market alone."""

    market: Market
    spellings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    numbers: dict[str, float] = field(default_factory=dict)
    # Number words that are also ordinary words, and so count only before a unit.
    doubtful_numbers: dict[str, float] = field(default_factory=dict)
    # What a word adds to the number after it: "saade teen" is three and a half.
    fractions_before: dict[str, float] = field(default_factory=dict)
    postcode_areas: dict[str, str] = field(default_factory=dict)
    scales: dict[str, int] = field(default_factory=dict)
    units: Phrases[str] = field(default_factory=Phrases)
    rates: Phrases[str] = field(default_factory=Phrases)
    phrases: Phrases[Meaning] = field(default_factory=Phrases)
    # For a word that is a cue only in some positions, its side and role in each.
    senses: dict[str, dict[str, tuple[str, str]]] = field(default_factory=dict)
    # Named sets of words and phrases, which the stages consult about a mention and its neighbours.
    classes: dict[str, frozenset[str]] = field(default_factory=dict)
    names: dict[str, list[Named]] = field(default_factory=dict)
    words: frozenset[str] = frozenset()
    spelling_targets: tuple[str, ...] = ()
    # Models and towns. A short word is a slip away from too many of them to be mended to one that is not in stock.
    rare_targets: frozenset[str] = frozenset()
    # Each word by its consonants: "chpst".
    skeletons: dict[str, str] = field(default_factory=dict)

    def split(self, phrase: str) -> list[str]:
        return [token.text for token in tokenise(phrase, self.spellings) if token.text != "-" or phrase == "-"]

    def is_ordinary(self, word: str) -> bool:
        return word in english() or word in self.words


@dataclass(frozen=True, eq=False)
class Vocabulary:
    language: Language
    stock: StockNames
    staff: Phrases[Meaning]
    names: Mapping[str, list[Named]]
    cities: Mapping[str, str]
    trims: Mapping[str, str]
    # What a misspelling may be mended to, by first letter, likeliest first.
    spelling_targets: Mapping[str, list[str]]
    rare_targets: frozenset[str]
    staff_words: frozenset[str]

    @cached_property
    def models_of(self) -> Mapping[str, list[str]]:
        """The models of each make that are sold here, those in stock first."""
        found = defaultdict(list)
        local = (one for named in self.names.values() for one in named if one.local and one.model)
        for make, model in (*((one.make, one.model) for one in self.stock.models), *(one[:2] for one in local)):
            found[make].append(model)
        return {make: list(dict.fromkeys(models)) for make, models in found.items()}

    def is_a(self, word_class: str, word: str) -> bool:
        return word in self.language.classes[word_class]


@cache
def english() -> frozenset[str]:
    return frozenset(gzip.decompress((DATA / "english.txt.gz").read_bytes()).decode().split())


def _looks_like_adverb(word: str) -> bool:
    return (
        word.endswith("ly")
        and word[:-2] in english()
        and word not in ("ideally", "hopefully", "optionally", "monthly", "lightly", "fully")
    )


def expand(listed: str) -> Iterator[str]:
    """The phrases of a comma-separated list, where (a|b) is a choice and [a|b] an optional one."""
    pending = [phrase.strip() for phrase in reversed(listed.split(","))]
    while pending:
        phrase = pending.pop()
        if match := _CHOICE.search(phrase):
            choices = match[1].split("|") if match[1] is not None else ["", *match[2].split("|")]
            pending += [phrase[: match.start()] + choice + phrase[match.end() :] for choice in choices]
        elif phrase.strip():
            yield phrase.strip()


@cache
def language(market: Market) -> Language:
    """The shared files, and then the market's own, whose meaning of a phrase wins."""
    paths = [*sorted((DATA / "shared").glob("*.toml")), DATA / f"{market.code}.toml"]
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
    built = Language(market)
    for tables in files:
        for meant, written in tables.pop("spellings", {}).items():
            built.spellings.update(dict.fromkeys(expand(written), tuple(meant.split())))
    for tables in files:
        _add_tables(built, tables)
    built.phrases.adverbs = built.classes["adverb"]
    built.names = _catalogue_names(market)
    built.words = frozenset().union(
        built.phrases.words(),
        built.units.words(),
        built.numbers,
        built.doubtful_numbers,
        built.fractions_before,
        built.scales,
        built.rates.words(),
    )
    _add_spelling_targets(built)
    return built


def _add_spelling_targets(built: Language) -> None:
    """What a misspelling may be mended to, likeliest first."""
    meaningful = {
        word for phrase, meaning in built.phrases.entries.items() if meaning.kind == "value" for word in phrase.split()
    }
    local = [name for name, named in built.names.items() if any(one.local for one in named)]
    towns = [
        name for name, places in place_names(built.market).items() if places[0].population >= WELL_KNOWN_POPULATION
    ]
    whole = sorted(
        word
        for word, meaning in built.phrases.entries.items()
        if " " not in word and meaning.kind not in ("word", "wish")
    )
    built.spelling_targets = (
        *(one for one in whole if one in meaningful),
        *local,
        *whole,
        *sorted(built.words),
        *towns,
    )
    longest_first = sorted(built.words, key=lambda word: (-len(word), word))
    built.skeletons = {re.sub("[aeiou]", "", word): word for word in longest_first if word[0] not in "aeiou"}
    built.rare_targets = frozenset((*towns, *(name for name in local if all(one.model for one in built.names[name]))))


def _add_tables(built: Language, tables: dict[str, Any]) -> None:
    for name in ("numbers", "doubtful_numbers", "fractions_before", "scales", "postcode_areas"):
        getattr(built, name).update(tables.pop(name, {}))
    for name, listed in tables.pop("classes", {}).items():
        built.classes[name] = built.classes.get(name, frozenset()) | frozenset(expand(listed))
    for name in ("units", "rates"):
        for unit, listed in tables.pop(name, {}).items():
            for phrase in expand(listed):
                getattr(built, name).add(built.split(phrase), unit)
    for place, senses in tables.pop("senses", {}).items():
        for sense, listed in senses.items():
            side, role = sense.split(".")
            for word in expand(listed):
                built.senses.setdefault(word, {})[place] = side, role
    for word in tables.pop("filler", "").split():
        built.phrases.entries.setdefault(word, Meaning("word", "filler"))
    for meaning, listed in _meanings(tables):
        for phrase in expand(listed):
            built.phrases.add(built.split(phrase), meaning)


def _meanings(tables: Mapping[str, Any]) -> Iterator[tuple[Meaning, str]]:
    for kind, table in tables.items():
        for key, entry in table.items():
            if isinstance(entry, str):
                yield Meaning(kind, key), entry
            else:
                yield from ((Meaning(kind, value, key), listed) for value, listed in entry.items())


def _catalogue_names(market: Market) -> dict[str, list[Named]]:
    known = catalogue(market)
    names = defaultdict(list)
    for make in known.makes:
        for written in (make.name, *make.nicknames):
            meant = known.find_make(written) or make
            names[fold(written)].append(Named(meant.name, "", market.code in meant.markets, written))
    for model in known.models:
        for written in (model.name, *model.nicknames):
            names[fold(written)].append(Named(model.make, model.name, market.code in model.markets, written))
    for model in known.models:
        for family in _families(model.name):
            if all(named.make != model.make for named in names.get(fold(family), ())):
                names[fold(family)].append(Named(model.make, family, market.code in model.markets, family))
    return dict(names)


def _families(model: str) -> list[str]:
    """The first words of a model stand for it and its siblings: "Silverado", "Ioniq"."""
    words = model.split()
    starts = [" ".join(words[:count]) for count in range(1, len(words))]
    return [
        start for start in starts if len(start) > 3 and start[-1].isalnum() and fold(start.split()[-1]) not in english()
    ]


@lru_cache(maxsize=8)
def vocabulary(stock: StockNames, answers: Answers = ()) -> Vocabulary:
    base = language(stock.market)
    staff = _staff_phrases(base, stock, answers)
    stocked = _stock_names(stock)
    names = base.names | {key: [*named, *base.names.get(key, ())] for key, named in stocked.items()}
    cities = {fold(place.city): place.city for place in stock.places if place.in_stock}
    parts = [fold(word) for name in (*cities.values(), *(one.model for one in stock.models)) for word in name.split()]
    targets = defaultdict(list)
    for word in dict.fromkeys((*cities, *stocked, *parts, *base.spelling_targets, *sorted(staff.words()))):
        if len(word) > 3 and word.isalpha():
            targets[word[0]].append(word)
    rare = base.rare_targets - {*cities, *stocked}
    trims = {fold(trim): trim for model in stock.models for trim in sorted(model.trims)}
    return Vocabulary(base, stock, staff, names, cities, trims, dict(targets), rare, frozenset(staff.words()))


def _stock_names(stock: StockNames) -> dict[str, list[Named]]:
    found: dict[str, dict[Named, None]] = defaultdict(dict)
    for model in stock.models:
        found[fold(model.make)][Named(model.make, "", True, model.make)] = None
        for written in (model.model, *_families(model.model)):
            found[fold(written)][Named(model.make, written, True, written)] = None
    return {key: list(named) for key, named in found.items() if key}


def _staff_phrases(base: Language, stock: StockNames, answers: Answers) -> Phrases[Meaning]:
    phrases: Phrases[Meaning] = Phrases()

    def add(written: Iterable[str], meaning: Meaning) -> None:
        for words in filter(None, map(base.split, written)):
            phrases.entries.setdefault(" ".join(words) + "s", meaning)
            phrases.add(words, meaning)

    for topic, written in answers:
        add(written, Meaning("topic", topic))
    for name, labels in (("needs", stock.needs), ("tags", stock.tags)):
        for slug, label in labels.items():
            add((label.name, *label.phrases), Meaning("value", slug, name))
    for phrase, name, value in stock.synonyms:
        add((phrase,), Meaning("value", value, name))
    return phrases
