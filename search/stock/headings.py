"""What a column's heading says, before any of its values are looked at."""

import re
from functools import lru_cache

from search.stock.figures import CURRENCIES, MULTIPLIERS, UNITS
from search.stock.vocabulary import DATA, Phrases, heading_words, listed, words

FILLER = listed("heading_filler")
PRIVATE = Phrases({"private": DATA["private"]})
UNIT_WORDS = {
    word for table in (*UNITS.values(), CURRENCIES, MULTIPLIERS) for phrase in table.values for word in phrase
}
BRACKETED = re.compile(r"\([^)]*\)|\[[^]]*\]")
# Fields that gather several columns, such as image[0].url and image[1].url.
MANY = ("features", "tags", "photos")
LOOSER = 100

NAMES: dict[str, dict[str, int]] = {}
for _target, _names in DATA["columns"].items():
    for _rank, _name in enumerate(_names.split("|")):
        NAMES.setdefault("".join(words(_name)), {}).setdefault(_target, _rank)


@lru_cache(maxsize=5000)
def targets_named(heading: str) -> dict[str, int]:
    """The fields that a heading could stand for, each with a rank. The lower, the likelier."""
    bare = heading_words(BRACKETED.sub(" ", heading))
    filled = [word for word in bare if word not in FILLER]
    spellings = (
        heading_words(heading),
        bare,
        filled,
        [word for word in filled if word not in UNIT_WORDS],
        heading_words(heading.rpartition(".")[2]),
    )
    for looseness, spelling in enumerate(spellings):
        if found := NAMES.get("".join(spelling)):
            return {target: looseness * LOOSER + rank for target, rank in found.items()}
    unnumbered = NAMES.get("".join(word for word in filled if not word.isdigit()), {})
    return {target: LOOSER + rank for target, rank in unnumbered.items() if target in MANY}


def recognised(cell: str) -> bool:
    return len(cell) < 60 and bool(targets_named(cell))


def is_unit(cell: str) -> bool:
    return bool(words(cell)) and UNIT_WORDS.issuperset(words(cell))


def is_private(heading: str) -> bool:
    return bool(PRIVATE.found(heading_words(heading)))
