"""How to read one cell of each field. A reader gives None for "unknown", and raises BadCell for what it can't read."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from django.utils.text import slugify
from django.utils.translation import gettext as _

from search.fields import CHOICES, FIELDS, RANGES, Unit
from search.markets import Market
from search.models import Vehicle
from search.stock import figures
from search.stock.options import PRICE_UNITS, Options
from search.stock.problems import BadCell
from search.stock.vocabulary import (
    DATA,
    NO,
    PATTERNS,
    PLACEHOLDER,
    YES,
    Phrases,
    Words,
    heading_words,
    plain,
    tables,
    words,
)

VALUES, HINTS, CODES = tables("values"), tables("hints"), tables("codes")
LOCAL = {code: {name: Phrases(table) for name, table in own.items()} for code, own in DATA["local"].items()}
VAGUE = Phrases(DATA["vague"])
FEATURES = {name: re.compile(pattern) for name, pattern in DATA["features"].items()}
ITEM_BREAK = re.compile(r"[,;|\n•~]")
PHOTO = re.compile(r"""https?://(?:[^\s|"'<>,;]++|[,;](?!\s*https?://))++|(?<![^|\s])/photos/\w+\.jpg""", re.IGNORECASE)
MARKUP_BREAK = re.compile(r"<(?:br|/p|/li|/div)\b[^<>]*>", re.IGNORECASE)
MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
JSON_DISTANCE_KEYS = re.compile(r"""\b(?:value|unit)\b|["'{}:]""")
MAX_PHOTOS = 100
LONGEST = {field.name: field.max_length for field in Vehicle._meta.concrete_fields if field.max_length}
LONGEST_DESCRIPTION = 20_000
LONGEST_PHRASE = 300

Reader = Callable[[str], Any]


@dataclass(frozen=True)
class Reading:
    """What a reader knows besides the cell."""

    market: Market
    options: Options
    tags: Phrases
    # Our own export: its text is kept to the letter, and its blanks stay blank.
    exported: bool = False


def reader(target: str, heading: str, reading: Reading) -> Reader:
    named = heading_words(heading)
    if target in ("price", "sale_price"):
        unit = PRICE_UNITS.get(reading.options.price_unit) or figures.multiplier_in(named)
        return partial(figures.money, multiplier=unit)
    if target == "year":
        return figures.year
    if target in ("city_economy", "highway_economy"):
        return partial(figures.measure, "economy", heading=named, market=reading.market)
    if target in RANGES and FIELDS[target].unit is Unit.COUNT:
        return partial(figures.count, target)
    if target in RANGES:
        return lambda cell: figures.measure(target, _unwrapped(cell), named, reading.market)
    if target in (*CHOICES, "status"):
        return partial(_choice, target, named, LOCAL.get(reading.market.code, {}))
    readers: dict[str, Reader] = {
        "latitude": partial(figures.degrees, limit=90),
        "longitude": partial(figures.degrees, limit=180),
        "certified": _flag,
        "stock_id": partial(_stock_id, exported=reading.exported),
        "vin": partial(_limited, "vin") if reading.exported else _vin,
        "features": partial(_features, heading),
        "tags": partial(_tags, heading, reading),
        "photos": photo_addresses,
        "derived": lambda cell: cell.split("|"),
        "description": str if reading.exported else _prose,
    }
    return readers.get(target, str if reading.exported else _one_line)


def items_of(cell: str) -> list[str]:
    return [plain(item[:LONGEST_PHRASE]) for item in ITEM_BREAK.split(cell)]


@lru_cache(maxsize=20_000)
def features_in(item: str) -> tuple[str, ...]:
    if PATTERNS["absent"].search(item):
        return ()
    return tuple(name for name, pattern in FEATURES.items() if pattern.search(item))


def photo_addresses(cell: str) -> list[str]:
    found = [address.rstrip(",;") for address in PHOTO.findall(cell)]
    if not found:
        raise BadCell(_("A photo needs a whole http:// or https:// address."))
    return found


def too_long(name: str, text: str) -> str:
    """Why the text won't fit the vehicle's column. Empty if it will."""
    return _("This is longer than %d characters.") % LONGEST[name] if len(text) > LONGEST[name] else ""


def _unwrapped(cell: str) -> str:
    """Meta allows a distance as JSON in one cell."""
    return JSON_DISTANCE_KEYS.sub(" ", cell) if cell.startswith("{") else cell


def _choice(name: str, heading: Words, local: dict[str, Phrases], cell: str) -> str | None:
    text = words(cell[:LONGEST_PHRASE])
    whole = " ".join(text)
    if whole in PLACEHOLDER:
        return None
    if name in CODES and text in CODES[name].values and not (name == "condition" and heading == ("is", "new")):
        return CODES[name].values[text]
    if name in ("status", "condition") and whole in YES | NO and len(asked := VALUES[name].found(heading)) == 1:
        # A yes-or-no column, such as "Sold" or "In stock".
        opposite = {"sold": "available", "available": "withdrawn", "new": "used", "used": "new"}
        return asked[0] if whole in YES else opposite.get(asked[0])
    # The last step of "Trucks > Cargo Van" says most, and the first paint of "Black/Red" covers most.
    parts = cell.split(">")[::-1] if name == "body" else cell.split("/") if name == "colour" else [cell]
    for part in parts:
        for table in (VALUES, HINTS, local):
            if name in table and (found := table[name].found(words(part[:LONGEST_PHRASE]))):
                return found[-1] if name == "colour" else min(found, key=table[name].order.index)
    if name in VAGUE.found(text):
        return None
    raise BadCell(_("This is none of: %s.") % ", ".join(value for value in VALUES[name].order if value != "wanted"))


def _flag(cell: str) -> bool:
    if plain(cell) not in YES | NO:
        raise BadCell(_("This is neither yes nor no."))
    return plain(cell) in YES


def _limited(name: str, text: str) -> str:
    if reason := too_long(name, text):
        raise BadCell(reason)
    return text


def _stock_id(cell: str, *, exported: bool) -> str:
    # A spreadsheet turns 1042 into 1042.0, and it must still match.
    return _limited(
        "stock_id", cell if exported or cell.isalnum() else re.sub(r"^(\d+)[.,]0+$", r"\1", _one_line(cell))
    )


def _vin(cell: str) -> str | None:
    vin = re.sub(r"[\s-]", "", cell).upper()
    if len(set(vin)) < 3:
        return None
    if not re.fullmatch(r"(?=.*\d)[A-Z0-9]{5,30}", vin):
        raise BadCell(_("This is not a VIN."))
    return vin


def _one_line(cell: str) -> str:
    return " ".join(html.unescape(MARKUP.sub(" ", cell[: 4 * LONGEST_PHRASE])).split())


def _prose(cell: str) -> str:
    text = html.unescape(MARKUP.sub("", MARKUP_BREAK.sub("\n", cell[:LONGEST_DESCRIPTION])))
    return "\n".join(line.strip() for line in text.strip().splitlines())


def _features(heading: str, cell: str) -> list[str]:
    """The items of an option list. In a column headed "Sunroof", a yes is that item."""
    return [" ".join(heading_words(heading))] if len(cell) < 10 and plain(cell) in YES else items_of(cell)


def _tags(heading: str, reading: Reading, cell: str) -> list[str]:
    if reading.exported:
        return [slug for item in cell.split("|") if (slug := slugify(item)[:60])]
    named = heading_words(heading)
    if plain(cell) in YES | NO:
        return list(reading.tags.found(named)) if plain(cell) in YES else []
    # "clean" under "title status" is a clean title.
    found = [slug for item in items_of(cell) for slug in reading.tags.found(words(item) + named)]
    if not found and named == ("tags",):
        raise BadCell(_("There is no such tag. Add it under Tags first."))
    return found
