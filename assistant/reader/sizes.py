"""What the size of a figure says about its field."""

from math import inf

from assistant.reader.amounts import Amount
from assistant.reader.bounds import lowest_price, written_out
from search.constraints import Constraints
from search.fields import FIELDS, MAX_RADIUS
from search.markets import Market

WEIGHTS = ("towing", "payload", "gross_weight")
# A figure restates a bound that is at most this many times larger or smaller.
LIKE_SIZE = 2.5


def could_be(amount: Amount, field: str, market: Market) -> bool:
    value = written_out(amount.value, field, market) if amount.is_bare else amount.value
    if field == "radius":
        return 5 <= value <= MAX_RADIUS and amount.scale == 1 and value % 1 == 0
    if field == "price":
        return value >= lowest_price(market) and (amount.value >= 2 or not amount.is_bare)
    if field in WEIGHTS:
        return 100 <= value <= FIELDS[field].high
    return field in FIELDS and FIELDS[field].low <= value <= (20 if field == "seats" else FIELDS[field].high)


def nearest_in_size(amount: Amount, latest: str, held: Constraints, market: Market) -> str:
    """“Make it 40k” after a payload of 1,800 lb is about the budget."""
    gaps: dict[str, float] = {}
    for _strength, name, condition in held.conditions():
        for bound in filter(None, (condition.min, condition.max)):
            if name in ("price", "mileage", "range", *WEIGHTS) and could_be(amount, name, market):
                value = written_out(amount.value, name, market) if amount.is_bare else amount.value
                gaps[name] = min(gaps.get(name, inf), max(value / bound, bound / value))
    if latest == "radius" and held.get("must", "location").radius is None and gaps.get("price", inf) <= LIKE_SIZE:
        return "price"
    if gaps.get(latest, 1) <= LIKE_SIZE:
        return latest
    if latest in WEIGHTS and min(gaps.values()) > 2 * LIKE_SIZE and could_be(amount, "price", market):
        return "price"
    return min(gaps, key=gaps.__getitem__)
