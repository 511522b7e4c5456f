"""The words of `vocabulary.toml`, ready to look up."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
WORD = re.compile(r"[^\W_]+\$?|[$£€₹¥]")
ACCENT = re.compile("[\u0300-\u036f]")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

Words = tuple[str, ...]


@lru_cache(maxsize=20_000)
def words(text: str) -> Words:
    return tuple(WORD.findall(ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()))


@lru_cache(maxsize=20_000)
def plain(text: str) -> str:
    return " ".join(words(text))


def heading_words(heading: str) -> Words:
    return words(CAMEL_HUMP.sub(" ", heading))


def listed(name: str) -> frozenset[str]:
    return frozenset(map(plain, DATA[name].split("|")))


class Phrases:
    """Finds values by any of their phrases, as whole words and the longest first."""

    def __init__(self, table: Mapping[str, str | Iterable[str]]) -> None:
        self.order = list(table)
        self.values = {
            words(phrase): value
            for value, phrases in table.items()
            for phrase in (phrases.split("|") if isinstance(phrases, str) else phrases)
        }
        self.longest = max(map(len, self.values), default=0)
        self.found = lru_cache(maxsize=2000)(self._found)

    def _found(self, text: Words) -> tuple[str, ...]:
        """In the order that the text has them, leaving out any that it denies."""
        values, start = [], 0
        while start < len(text):
            ends = range(min(len(text), start + self.longest), start, -1)
            end = next((end for end in ends if text[start:end] in self.values), None)
            if end and not (start and text[start - 1] in NEGATION):
                values.append(self.values[text[start:end]])
            start = end or start + 1
        return tuple(values)

    def best(self, text: Words) -> str | None:
        return min(self.found(text), key=self.order.index, default=None)


def tables(name: str) -> dict[str, Phrases]:
    return {field: Phrases(table) for field, table in DATA[name].items()}


NEGATION = listed("negation")
BLANK = listed("blank") | {""}
PLACEHOLDER = listed("placeholder") | BLANK
YES, NO = listed("yes"), listed("no")
PATTERNS = {name: re.compile(pattern) for name, pattern in DATA["patterns"].items()}
