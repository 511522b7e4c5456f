"""Figures as people type them, with their units. What a figure measures is settled later, in `figures`."""

import re
from dataclasses import dataclass, replace

from assistant.reader.tokens import Token, is_hyphen, text_at
from assistant.reader.vocabulary import Language

MAX_DIGITS = 15
WEIGHT_UNITS = ("lb", "kg", "ton", "tonne")
YEARS = range(1950, 2041)
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_PARTS_OF_A_DECADE = {"low": 3, "mid": 6, "high": 9, "upper": 9}
_DECADES = {"teens": 10, "twenties": 20, "thirties": 30, "forties": 40, "fifties": 50}
_ASKED_UNITS = ("year", "years", "seats", "owners", "doors", "mi", "km")
_FRACTIONS = {"half": 0.5, "quarter": 0.25, "quarters": 0.25}


@dataclass(frozen=True, slots=True)
class Amount:
    value: float
    # The far end of "15-20k".
    upper: float | None = None
    # What "k" or "lakh" multiplied it by.
    scale: int = 1
    unit: str = ""
    # "month" for a payment, "other" for any other "per ...".
    rate: str = ""
    rough: bool = False
    or_more: bool = False

    @property
    def is_bare(self) -> bool:
        return not self.unit and self.scale == 1

    @property
    def is_year(self) -> bool:
        return self.unit == "year" or (self.is_bare and self.value % 1 == 0 and int(self.value) in YEARS)

    @property
    def ends(self) -> tuple[float, ...]:
        return (self.value,) if self.upper is None else (self.value, self.upper)


Found = tuple[Amount, int]


def amount_at(tokens: list[Token], start: int, language: Language) -> Found | None:
    """The amount or range that starts here, and the index after it."""
    first = _decade(tokens, start) or _part_of_a_decade(tokens, start, language) or _single(tokens, start, language)
    if not first:
        return None
    amount, end = first
    end += [text_at(tokens, index) for index in (start - 1, end, end + 1)] == ["from", "up", "to"]
    joint = text_at(tokens, end)
    between = any(text_at(tokens, start - back) in language.classes["between"] for back in (1, 2))
    if joint in language.classes["range_joint"] or joint in ("and", "&"):
        second = _single(tokens, end + 1, language)
        between |= second is not None and text_at(tokens, second[1] + 1) in language.classes["between"]
        if second and (between or joint not in ("and", "&")) and (joined := _joined(amount, second[0])):
            return joined, second[1]
    return None if amount.is_bare and tokens[start].text in language.doubtful_numbers else first


def _decade(tokens: list[Token], start: int) -> Found | None:
    """“The 2010s” are ten years, and “2022s” are vehicles of one."""
    word = text_at(tokens, start)
    if word.isdecimal() and len(word) == 4 and int(word) in YEARS and text_at(tokens, start + 1) == "s":
        is_decade = word.endswith("0") and (int(word) < 2020 or text_at(tokens, start - 1) == "the")
        return Amount(int(word), int(word) + 9 if is_decade else None, unit="year"), start + 2
    return None


def _part_of_a_decade(tokens: list[Token], start: int, language: Language) -> Found | None:
    """“Low 20s” and “high teens” reach as far as 23 and 19 thousand."""
    units = _PARTS_OF_A_DECADE.get(text_at(tokens, start))
    index = start + 1 + (start + 1 < len(tokens) and is_hyphen(tokens, start + 1))
    word = text_at(tokens, index)
    if not units or text_at(tokens, start - 1) in ("my", "her", "his", "our", "their") or language.market.code == "in":
        return None
    if word in _DECADES:
        return Amount((_DECADES[word] + units) * 1000, scale=1000), index + 1
    if len(word) == 2 and word.isdecimal() and word.endswith("0") and text_at(tokens, index + 1) in ("s", "ks"):
        return Amount((int(word) + units) * 1000, scale=1000), index + 2
    return None


def _joined(low: Amount, high: Amount) -> Amount | None:
    if low.unit == "time" or (low.unit and high.unit and low.unit != high.unit and low.unit != "money"):
        return None
    if low.is_year and high.is_bare and high.value == low.value - 1950:
        # "2019/69" gives the year and then its plate.
        return low
    if low.is_year and not (high.unit and high.unit != "year"):
        upper = high.value + 2000 if high.is_bare and high.value < 100 else high.value
        if replace(high, value=upper).is_year:
            return replace(high, value=min(low.value, upper), upper=max(low.value, upper))
        if low.value % 100:
            return None
    if low.unit == "money" and high.unit not in ("", "money", "pounds"):
        return None
    value = low.value
    if low.scale == 1 and high.scale > 1 and value * high.scale <= high.value:
        value *= high.scale
    elif low.is_bare or low.unit == "money":
        value *= 1000 if value < 200 and value * 1000 < high.value <= value * 10_000 else 1
    upper = high.value * low.scale if high.scale == 1 and high.value < value else high.value
    if value >= upper or (high.is_year and not low.is_year and value < 100):
        return None
    return replace(high, value=value, upper=upper, unit=low.unit or high.unit, scale=max(low.scale, high.scale))


def _single(tokens: list[Token], start: int, language: Language) -> Found | None:
    index, unit = start, ""
    if text_at(tokens, index) in language.classes["currency"]:
        unit = "money"
        index += 2 if text_at(tokens, index + 1) == "." else 1
    elif special := _short_year(tokens, start) or _clock(tokens, start):
        return special
    number = _number(tokens, index, language)
    if not number:
        return None
    amount, index = _with_scale(tokens, *number, language)
    amount, index = _with_trimmings(tokens, replace(amount, unit=unit or amount.unit), index, language)
    after = index + 1 if index < len(tokens) and is_hyphen(tokens, index) else index
    found = language.units.match(tokens, after)
    if found and text_at(tokens, after) in language.classes["currency"] and _number(tokens, found[1], language):
        found = None
    if found and found[0] == "plate" and amount.value > 99 and text_at(tokens, after) == "plates":
        found = "spec", found[1]
    if found and found[0] == "down" and text_at(tokens, found[1]) in ("from", "the", "to"):
        found = None
    if found and found[0] == "years" and amount.value > 120 and int(amount.value) not in YEARS:
        found = None
    if found and found[0] in _ASKED_UNITS and _opens_next_question(tokens, start, found[1]):
        found = None
    if found and (not unit or found[0] in ("money", "pounds", "down")):
        named = found[0] if found[0] == "down" else unit or found[0]
        amount, index = _with_trimmings(tokens, replace(amount, unit=named), found[1], language)
        if amount.unit in ("ton", "tonne"):
            value, index = _with_fraction(tokens, amount.value, index, language)
            amount = replace(amount, value=value)
    rate = language.rates.match(tokens, index)
    # In "70k / year: 2017", the year is the next label.
    if rate and (text_at(tokens, index), text_at(tokens, rate[1])) != ("/", ":"):
        amount, index = replace(amount, rate=rate[0]), rate[1]
    amount = _in_plain_units(amount)
    if amount.is_bare and tokens[start].text in ("a", "an", "couple", *_FRACTIONS) and amount.value < 100:
        return None
    return amount, index


def _opens_next_question(tokens: list[Token], start: int, end: int) -> bool:
    """“Price of 3 year of 4” speaks of no three years."""
    joints = {text_at(tokens, start - 1), text_at(tokens, end)}
    numbers = (text_at(tokens, start), text_at(tokens, end + 1))
    return joints <= {"of", "on"} and all(one.isdecimal() and len(one) <= 2 for one in numbers)


def _in_plain_units(amount: Amount) -> Amount:
    if amount.unit == "quintal":
        amount = replace(amount, value=amount.value * 100, unit="kg")
    elif amount.unit == "plate":
        # A British registration counts from 51 for the second half of 2001.
        amount = replace(amount, value=amount.value if amount.value > 99 else 2000 + amount.value % 50, unit="year")
    elif amount.unit == "year" and int(amount.value) not in YEARS:
        amount = replace(amount, value=2000 + amount.value) if amount.value < 40 else replace(amount, unit="")
    elif amount.unit == "years" and int(amount.value) in YEARS:
        amount = replace(amount, unit="year")
    return amount


def _short_year(tokens: list[Token], start: int) -> Found | None:
    digits = text_at(tokens, start + 1)
    apostrophe = text_at(tokens, start) == "'" and not (tokens[start].glued and tokens[start - 1].kind != "mark")
    if apostrophe and len(digits) == 2 and digits.isdecimal():
        return Amount(int(digits) + (2000 if int(digits) < 50 else 1900), unit="year"), start + 2
    return None


def _clock(tokens: list[Token], start: int) -> Found | None:
    """3:30 is a time and 6'5 a height."""
    parts = tokens[start : start + 3]
    shaped = [part.kind for part in parts] == ["number", "mark", "number"] and parts[1].glued and parts[2].glued
    if shaped and parts[1].text in (":", "'") and len(parts[0].text) <= 2:
        return Amount(0, unit="time"), start + 3
    return None


def _number(tokens: list[Token], start: int, language: Language) -> tuple[float, int] | None:
    word = text_at(tokens, start)
    if not word:
        return None
    if tokens[start].kind == "number":
        value, index = float(word[:MAX_DIGITS]), start + 1
        if (word, text_at(tokens, index)) in (("1", "/"), ("3", "/")) and text_at(tokens, index + 1) in ("2", "4"):
            return value / int(tokens[index + 1].text), index + 2
        if _DOTTED_THOUSANDS.fullmatch(word) and text_at(tokens, index) not in language.scales:
            unit = language.units.match(tokens, index)
            return value * (1 if unit and unit[0] in ("ton", "tonne") else 1000), index
        if len(word) <= 3 and text_at(tokens, index) == "000":
            value, index = value * 1000, index + 1
    elif word in language.fractions_before and text_at(tokens, start + 1) not in language.fractions_before:
        rest = _number(tokens, start + 1, language) or (1, start + 1)
        return rest[0] + language.fractions_before[word], rest[1]
    elif "couple" in (word, text_at(tokens, start + (word == "a"))):
        index = start + (2 if word == "a" else 1)
        return 2, index + (text_at(tokens, index) == "of")
    elif word in ("a", "an"):
        value, index = 1, start + 1 + (text_at(tokens, start + 1) in ("full", "whole"))
        if text_at(tokens, index) not in language.classes["counted_by_a"]:
            return None
    elif (
        (word in ("ton", "tonne") and (not start or tokens[start - 1].kind == "mark") and not tokens[start].glued)
        or word in _FRACTIONS
        or (word in language.classes["counted_by_a"] and text_at(tokens, start - 1) in language.classes["one_more"])
    ):
        value, index = 1, start
    elif spoken := _spoken(tokens, start, language):
        value, index = spoken
    else:
        return None
    return _with_fraction(tokens, value, index, language)


def _spoken(tokens: list[Token], start: int, language: Language) -> tuple[float, int] | None:
    def word_after(index: int) -> tuple[float, int]:
        index += index < len(tokens) and is_hyphen(tokens, index)
        return language.numbers.get(text_at(tokens, index), 0), index + 1

    value = language.numbers.get(tokens[start].text) or language.doubtful_numbers.get(tokens[start].text)
    if not value:
        return None
    index = start + 1
    following, end = word_after(index)
    if value == 20 and 10 <= following < 40:
        value, index = 2000 + following, end
        following, end = word_after(index)
    if value >= 20 and value % 10 == 0 and 0 < following < 10:
        value, index = value + following, end
        following, end = word_after(index)
    if 10 < value < 100 and following == 5:
        # "Twenty-two five" is how a price of 22,500 is said.
        return value * 1000 + 500, end
    return value, index


def _with_fraction(tokens: list[Token], value: float, index: int, language: Language) -> tuple[float, int]:
    following = [token.text for token in tokens[index : index + 3]]
    if following[:2] == ["and", "half"]:
        return value + 0.5, index + 2
    if following[:2] == ["and", "a"] and following[2:] in (["half"], ["quarter"]):
        return value + _FRACTIONS[following[2]], index + 3
    if following[:1] == ["point"] and (tenths := language.numbers.get(text_at(tokens, index + 1))):
        return value + tenths / 10, index + 2
    if following and following[0] in _FRACTIONS and value <= 3:
        value, index = value * _FRACTIONS[following[0]], index + 1
        index += text_at(tokens, index) == "of"
        index += text_at(tokens, index) in ("a", "an")
    return value, index


def _with_scale(tokens: list[Token], value: float, index: int, language: Language) -> Found:
    """Reads "1 lakh 50 thousand" and "twelve thousand five hundred" as well as "20k"."""
    if text_at(tokens, index) == "hundred":
        value, index = value * 100, index + 1
        skip = text_at(tokens, index) == "and"
        if text_at(tokens, index + skip) and (rest := _spoken(tokens, index + skip, language)) and rest[0] < 100:
            value, index = value + rest[0], rest[1]
    if text_at(tokens, index) == "ish" and text_at(tokens, index + 1) in language.scales:
        amount, end = _with_scale(tokens, value, index + 1, language)
        return replace(amount, rough=True), end
    word = text_at(tokens, index)
    if (
        (value, word) == (2, "k")
        and len(text_at(tokens, index + 1)) == 2
        and tokens[index + 1].kind == "number"
        and tokens[index + 1].glued
    ):
        # "2k19".
        return Amount(2000 + int(tokens[index + 1].text)), index + 2
    if (value, word) == (2, "thousand") and text_at(tokens, index + 1 + (skip := text_at(tokens, index + 1) == "and")):
        year = _spoken(tokens, index + 1 + skip, language)
        if year and year[0] < 40 and text_at(tokens, year[1]) != "hundred":
            return Amount(2000 + year[0]), year[1]
    scale = language.scales.get(word)
    unit = language.units.match(tokens, index)
    if not scale or (unit and unit[1] > index + 1) or (scale == 1000 and int(value) in YEARS and word != "k"):
        return Amount(value), index
    total, index = value * scale, index + 1
    if [text_at(tokens, index + step) for step in range(3)] == ["and", "a", "half"]:
        total, index = total + scale / 2, index + 3
    spoken_on = len(word) > 1 and text_at(tokens, index) not in ("a", "an")
    if spoken_on and (rest := _number(tokens, index, language)) and rest[0] < 100:
        lesser = language.scales.get(text_at(tokens, rest[1]), 100 if text_at(tokens, rest[1]) == "hundred" else 0)
        if 0 < lesser < scale:
            total, index = total + rest[0] * lesser, rest[1] + 1
    return Amount(round(total, 3), scale=scale, unit="money" if word == "grand" else ""), index


def _with_trimmings(tokens: list[Token], amount: Amount, index: int, language: Language) -> Found:
    """An "ish", a "+" or an "or more", which may stand before the unit as well as after it."""
    following = [token.text for token in tokens[index : index + 3]]
    for rough in (["ish"], ["-", "ish"], ["(", "ish", ")"], ["odd"], ["or", "so"]):
        if following[: len(rough)] == rough:
            return replace(amount, rough=True), index + len(rough)
    if following[:1] == ["+"] and (tokens[index].glued or len(following) == 1):
        return replace(amount, or_more=True), index + 1
    if following[:1] == ["plus"] and language.units.match(tokens, index + 1):
        return replace(amount, or_more=True), index + 1
    if following[:2] in (["or", "more"], ["or", "fewer"], ["or", "less"]) and language.units.match(tokens, index + 2):
        return replace(amount, or_more=following[1] == "more"), index + 2
    return amount, index
