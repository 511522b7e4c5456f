"""Figures, values and conditions in the market's own words and formats."""

from collections.abc import Sequence
from functools import lru_cache

from babel.numbers import format_currency, format_decimal
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from search.constraints import Condition
from search.fields import FIELDS, Unit
from search.markets import LOCAL_WORDS, Market
from search.names import StockNames
from search.recheck import Live

LAKH, CRORE = 100_000, 10_000_000


@lru_cache(maxsize=4096)
def number(value: float, market: Market) -> str:
    return format_decimal(value, locale=market.locale)


@lru_cache(maxsize=4096)
def money(amount: int, market: Market) -> str:
    # Lakh and crore only where two decimals say it exactly: a bound must never read as a rounder one.
    for unit, word in ((CRORE, "crore"), (LAKH, "lakh")):
        if market.currency == "INR" and amount >= unit and amount % (unit // 100) == 0:
            return f"₹{number(amount / unit, market)} {word}"
    pattern = "¤#,##,##0" if market.currency == "INR" else "¤#,##0"
    return format_currency(amount, market.currency, pattern, locale=market.locale, currency_digits=False)


def length(value: int, market: Market) -> str:
    words = ngettext("%s mile", "%s miles", value) if market.distance_unit == "mi" else _("%s km")
    return words % number(value, market)


def figure(name: str, value: int, market: Market) -> str:
    match FIELDS[name].unit:
        case Unit.MONEY:
            return money(value, market)
        case Unit.DISTANCE:
            return length(value, market)
        case Unit.WEIGHT:
            return f"{number(value, market)} {market.weight_unit}"
        case Unit.ECONOMY:
            return f"{value} {market.economy_unit}"
        case Unit.POWER:
            return _("%s hp") % number(value, market)
    return str(value)


def field_label(name: str, market: Market) -> str:
    return str(LOCAL_WORDS[market.code].get(name) or FIELDS[name].label)


def unit_of(name: str, market: Market) -> str:
    """The unit that a field's bare figures are in. Empty where it has none."""
    units = {
        Unit.MONEY: market.currency,
        Unit.DISTANCE: market.distance_unit,
        Unit.WEIGHT: market.weight_unit,
        Unit.ECONOMY: market.economy_unit,
        Unit.POWER: "hp",
    }
    return units.get(FIELDS[name].unit or Unit.COUNT, "")


def label_with_unit(name: str, market: Market) -> str:
    unit = unit_of(name, market)
    return f"{field_label(name, market)} ({unit})" if unit else field_label(name, market)


def value_label(name: str, value: str, names: StockNames) -> str:
    return names.values_of(name).get(value, value)


def in_sentence(label: str) -> str:
    """A label without its opening capital, unless it is a name or an abbreviation."""
    return label.lower() if label[1:].islower() and label != "Bluetooth" else label


def field_words(name: str, market: Market) -> str:
    return in_sentence(field_label(name, market))


def value_words(name: str, value: str, names: StockNames) -> str:
    label = value_label(name, value, names)
    return label if name in ("make_model", "trim", "location") else in_sentence(label)


def joined(words: Sequence[str], last: str = "") -> str:
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last or _('and')} {words[-1]}"


def measure(name: str, text: str, market: Market) -> str:
    """A figure with its field's name, where the unit alone would not say what it measures."""
    if name in ("price", "mileage", "year", "economy", "power"):
        return text
    noun = _("owner") if name == "owners" and text.split()[-1] == "1" else field_words(name, market)
    return f"{text} {noun}"


def fact(name: str, value: int | str | tuple[str, ...], names: StockNames) -> str:
    """A vehicle's value, as it stands beside the field's label."""
    if isinstance(value, int):
        return figure(name, value, names.market)
    return ", ".join(value_label(name, one, names) for one in ((value,) if isinstance(value, str) else value))


def stated(live: Live, name: str, names: StockNames) -> str:
    """A vehicle's value, as it stands with no label. Empty where it is unknown."""
    value = live.value(name)
    if value is None:
        return ""
    text = fact(name, value, names)
    return measure(name, text, names.market) if isinstance(value, int) else text


def describe(name: str, condition: Condition, names: StockNames) -> str:
    """A condition as it reads within a sentence: "up to $20,000", "no Jeep", "within 50 miles of Austin, TX"."""
    if condition.min is not None or condition.max is not None:
        return measure(name, _bounds(name, condition, names.market), names.market)
    if condition.cities:
        cities = f" {_('or')} ".join(condition.cities)
        if condition.radius:
            reach = length(condition.radius, names.market)
            return _("within %(distance)s of %(cities)s") % {"distance": reach, "cities": cities}
        return _("in %s") % cities

    def listed(values: tuple[str, ...], last: str) -> str:
        text = joined([value_words(name, value, names) for value in values], last)
        return _("%s trim") % text if text and name == "trim" else text

    unwanted = _("no %s") % listed(condition.none, _("or")) if condition.none else ""
    return ", ".join(filter(None, (listed(condition.any, _("or")), listed(condition.all, _("and")), unwanted)))


def _bounds(name: str, condition: Condition, market: Market) -> str:
    low, high = (figure(name, bound, market) if bound is not None else "" for bound in (condition.min, condition.max))
    if low and high:
        return low if low == high else _("%(low)s to %(high)s") % {"low": low, "high": high}
    if name == "year":
        return _("%s or newer") % low if low else _("%s or older") % high
    return _("at least %s") % low if low else _("up to %s") % high
