"""Numbers as people write them: "₹ 5.45 Lakh", "51,000 mi.", "23,4 kmpl", "2005.0"."""

import math
import re
import unicodedata
from datetime import date
from typing import Any, NamedTuple, cast

from django.utils.translation import gettext as _

from search.fields import FIELDS, Unit
from search.markets import Market
from search.stock.problems import BadCell
from search.stock.vocabulary import BLANK, DATA, Phrases, Words, listed, tables, words

NUMBER = re.compile(r"(\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*)(?:[eE]\+?(\d{1,2})\b)?")
GROUPED = re.compile(r"\d+|\d{1,3}(?:\D\d{2,3})*\D\d{3}")
PLAIN = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")
NEGATIVE = re.compile(r"[-−–(]\s*\W?\s*$")
YEAR = re.compile(r"(?<!\d)(19\d\d|20\d\d)(?:[01]\d(?:[0-3]\d)?)?(?!\d)")
SHORT_YEAR = re.compile(r"(?:[^\W\d]{3,9}[- ']+|\d\d?[/.-]\d\d?[/.-]|\d\d?[- ][^\W\d]{3,9}[- ]|')(\d\d)")
UNITS = tables("units")
MULTIPLIERS = Phrases(DATA["multipliers"])
CURRENCIES = Phrases(DATA["currencies"])
COUNTS = Phrases(DATA["counts"])
PRICE_FILLER = listed("price_filler")
HORSEPOWER = {"hp": 1.0, "ps": 0.98632, "kw": 1.34102}
LONGEST_FIGURE = 80


class Figure(NamedTuple):
    digits: str
    exponent: int
    multiplier: int | None
    before: Words
    after: Words

    def value(self, multiplier: int = 1, *, small: bool = False) -> float:
        """In "1.250" the mark groups thousands, unless the number is `small` or counts lakhs or the like."""
        multiplier = self.multiplier or multiplier
        if not self.exponent and (
            self.digits.isdecimal() or (multiplier == 1 and not small and PLAIN.fullmatch(self.digits))
        ):
            return float(self.digits.replace(",", "")) * multiplier
        marks = re.findall(r"\D", self.digits)
        whole, fraction = self.digits, "0"
        if marks and marks[-1] in ".," and marks.count(marks[-1]) == 1:
            head, tail = self.digits.split(marks[-1])
            could_group = len(marks) == 1 and len(tail) == 3 and len(head) <= 3 and head[0] != "0"
            scaled = multiplier > 1000 or (multiplier > 1 and marks[-1] == ".")
            if not could_group or small or scaled or self.exponent:
                whole, fraction = head, tail
        if not GROUPED.fullmatch(whole):
            raise BadCell(_("This is not a number."))
        whole = re.sub(r"\D", "", whole)
        return round(float(f"{whole}.{fraction}e{self.exponent}") * multiplier, 6)


def figure(cell: str) -> Figure | None:
    """None where the cell only says that it is unknown, as "null bhp" does."""
    text = unicodedata.normalize("NFKC", cell[: LONGEST_FIGURE + 1])
    match = NUMBER.search(text)
    if not match and BLANK.intersection(words(text)[:1]):
        return None
    if not match or len(text) > LONGEST_FIGURE:
        raise BadCell(_("This is not a number."))
    before, after = text[: match.start()], words(text[match.end() :])
    if NEGATIVE.search(before) or text[match.end() :] == "-":
        raise BadCell(_("This number is negative."))
    # The "l" of "5.6 l/100km" is no lakh.
    multiplier = None if UNITS["economy"].found(after) else MULTIPLIERS.values.get(after[:1])
    return Figure(
        match[1], int(match[2] or 0), int(multiplier) if multiplier else None, words(before), after[bool(multiplier) :]
    )


def multiplier_in(heading: Words) -> int:
    return int(MULTIPLIERS.best(heading) or 1)


def currency_in(text: Words) -> str | None:
    """A code outranks a sign, so "$9,500 CAD" is in Canadian dollars."""
    found = CURRENCIES.found(text)
    return next((code for code in found if code != "USD"), found[0] if found else None)


def money(cell: str, multiplier: int) -> tuple[float, str | None] | None:
    """The amount, and the currency that the cell names."""
    if not (found := figure(cell)):
        return None
    rest = found.before + found.after
    if any(word not in PRICE_FILLER and (word,) not in CURRENCIES.values for word in rest):
        raise BadCell(_("This is not one outright price."))
    return found.value(multiplier), currency_in(rest)


def measure(name: str, cell: str, heading: Words, market: Market) -> int | None:
    """A distance, weight, economy or power in the market's unit. The cell's own unit outranks the heading's."""
    if not (found := figure(cell)):
        return None
    kind = cast(Unit, FIELDS[name].unit)
    if kind is Unit.DISTANCE and (UNITS["economy"].found(found.after) or UNITS["economy"].found(heading)):
        raise BadCell(_("This is fuel economy, not a distance."))
    stated = UNITS[kind].found(found.after + found.before)
    if found.after and not (stated and not found.after[0].isdigit()):
        raise BadCell(_("This is not a number with a unit that fits."))
    unit: Any = next(iter(stated or UNITS[kind].found(heading)), None)
    small = kind is Unit.ECONOMY or unit in ("ton", "tonne") or (kind is Unit.POWER and "." in found.digits)
    value = found.value(1 if kind is Unit.ECONOMY else multiplier_in(heading), small=small)
    if unit == "other" or (not value and name != "mileage"):
        return None
    if kind is Unit.DISTANCE:
        return within(name, round(market.distance_from(value, unit or market.distance_unit)))
    if kind is Unit.POWER:
        return within(name, round(value * HORSEPOWER[unit or "hp"]))
    if kind is Unit.WEIGHT:
        value = market.weight_from(value, unit or market.weight_unit)
    else:
        # In Europe "consumption" is litres per 100 km. Our own "economy" column is not.
        usual = "l/100km" if market.code == "eu" and "economy" not in heading else market.economy_unit
        value = market.economy_from(value, unit or usual)
    # Rounded down, so that no vehicle meets a minimum that it falls short of.
    return within(name, math.floor(value + 1e-6))


def count(name: str, cell: str) -> int | None:
    if spelled := COUNTS.best(words(cell)):
        return within(name, int(spelled)) if int(spelled) or name == "owners" else None
    if added := re.fullmatch(r"(\d\d?) ?\+ ?(\d)", cell):
        return within(name, int(added[1]) + int(added[2]))
    if not (found := figure(cell)):
        return None
    value = found.value(small=True)
    if value % 1:
        raise BadCell(_("This is not a whole number."))
    return within(name, int(value)) if value or name == "owners" else None


def year(cell: str) -> int | None:
    latest = date.today().year + 2
    text = re.sub(r"^([12])[,. ](\d{3}\b)", r"\1\2", unicodedata.normalize("NFKC", cell))
    if short := SHORT_YEAR.fullmatch(text):
        return 2000 + int(short[1]) - (100 if 2000 + int(short[1]) > latest else 0)
    if (match := YEAR.search(text)) and int(match[1]) <= latest:
        return int(match[1])
    if text in ("0", "0.0"):
        return None
    raise BadCell(_("This is not a year from 1900 to %d.") % latest)


def degrees(cell: str, limit: int) -> float:
    try:
        value = float(re.sub("[−–]", "-", unicodedata.normalize("NFKC", cell)).replace(",", "."))
    except ValueError:
        value = math.nan
    if not abs(value) <= limit:
        raise BadCell(_("This is not a number from -%(limit)d to %(limit)d.") % {"limit": limit})
    return value


def within(name: str, value: int) -> int:
    field = FIELDS[name]
    if not field.low <= value <= field.high:
        raise BadCell(_("This is outside %(low)s to %(high)s.") % {"low": f"{field.low:,}", "high": f"{field.high:,}"})
    return value
