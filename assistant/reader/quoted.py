"""Which figures a shopper's words can justify. The gate holds a model's proposals to these."""

from datetime import date

from assistant.reader.amounts import WEIGHT_UNITS, Amount, amount_at
from assistant.reader.bounds import COUNTED, ROUGHLY, values_of, whole
from assistant.reader.figures import FIELD_OF_UNIT
from assistant.reader.mention import CUE_SIDES, SHIFTS
from assistant.reader.sizes import WEIGHTS
from assistant.reader.tokens import Token, tokenise
from assistant.reader.vocabulary import Language, language
from search.fields import NEARBY_RADIUS
from search.markets import Market

_FIELDS_OF_UNIT = {
    **{unit: (field,) for unit, field in FIELD_OF_UNIT.items()},
    **dict.fromkeys(("mi", "km"), ("mileage", "range", "location")),
    **dict.fromkeys(WEIGHT_UNITS, WEIGHTS),
    **dict.fromkeys(("adults", "kids"), ("seats",)),
    "pounds": ("price", *WEIGHTS),
}


def figures_in(text: str, market: Market, field: str, today: date) -> set[int]:
    """Every whole figure, in the market's units, that these words can stand for in that field."""
    words = language(market)
    tokens = tokenise(text, words.spellings)
    meanings = [found[0] for index in range(len(tokens)) if (found := words.phrases.match(tokens, index))]
    cues = {meaning.value for meaning in meanings if meaning.kind in CUE_SIDES}
    figures = {int(one.value) for one in meanings if one.kind == "count" and one.field == field}
    if field == "location" and cues & {"near", "about"}:
        figures.add(NEARBY_RADIUS)
    amounts = _amounts(tokens, words)
    for amount in amounts:
        if amount.unit == "percent":
            figures.add(whole(amount.value))
        elif not amount.unit or field in _FIELDS_OF_UNIT.get(amount.unit, ()):
            figures |= _readings(amount, field, market, today, cues)
    if party := [amount.value for amount in amounts if field == "seats" and amount.unit in ("adults", "kids")]:
        figures |= {whole(sum(party)) + grown_ups for grown_ups in (0, 1, 2)}
    return figures


def _amounts(tokens: list[Token], words: Language) -> list[Amount]:
    amounts, index = [], 0
    while index < len(tokens):
        if found := amount_at(tokens, index, words):
            amounts.append(found[0])
        index = found[1] if found else index + 1
    return amounts


def _readings(amount: Amount, field: str, market: Market, today: date, cues: set[str]) -> set[int]:
    if amount.unit == "pounds" and field in WEIGHTS:
        amount = Amount(amount.value, amount.upper, unit="lb")
    values = values_of(amount, field, market, today)
    figures = set(map(whole, (*values, *(amount.ends if not amount.unit or amount.unit == "money" else ()))))
    rough = amount.rough or bool(cues & {"about", "near"})
    if rough and field in ("price", "mileage"):
        figures |= {whole(value * ROUGHLY) for value in values}
    if field in COUNTED:
        if cues & {"over", "newer"} or (rough and field == "year"):
            figures |= {whole(value) + 1 for value in values}
        if cues & {"under", "older"} or (rough and field == "year"):
            figures |= {whole(value) - 1 for value in values}
    if amount.unit == "years" and cues.intersection(SHIFTS):
        figures |= set(map(whole, amount.ends))
    return figures
