"""From an amount and its cues to whole bounds in the market's units."""

from datetime import date

from assistant.reader.amounts import Amount
from assistant.reader.mention import BOUNDS, SHIFTS, Mention
from search.markets import Market

ROUGHLY = 1.1
HP_PER_KW = 1.341
# No vehicle is this cheap, so a smaller figure is shorthand ("under 30") or no price at all.
LOWEST_PRICE = {"INR": 10_000}
LOWEST_PRICE_ELSEWHERE = 300
# A figure with no bound of its own is a ceiling for these, and a floor for the rest.
CEILINGS = ("price", "mileage", "owners", "gross_weight")
COUNTED = ("year", "seats", "doors", "owners")
_OPPOSITE = {"max": "over", "under": "min", "min": "under", "over": "max", "newer": "until", "older": "from"}
_OPPOSITE |= {"from": "older", "until": "newer"}


def in_market_units(value: float, unit: str, market: Market) -> float:
    match unit:
        case "mi" | "km":
            return market.distance_from(value, "mi" if unit == "mi" else "km")
        case "lb" | "kg":
            return market.weight_from(value, "lb" if unit == "lb" else "kg")
        case "ton" | "tonne":
            return market.weight_from(value, "ton" if unit == "ton" else "tonne")
        case "mpg" | "km/l":
            return market.economy_from(value, "mpg" if unit == "mpg" else "km/l")
        case "l/100km" if value:
            return market.economy_from(value, "l/100km")
        case "kw":
            return value * HP_PER_KW
    return value


def whole(value: float) -> int:
    """Halves round up, unlike `round`."""
    return int(value + 0.5)


def lowest_price(market: Market) -> int:
    return LOWEST_PRICE.get(market.currency, LOWEST_PRICE_ELSEWHERE)


def written_out(value: float, field: str, market: Market) -> float:
    """“Under 30” means 30,000, and in India a price “under 8” means 8 lakh."""
    if field == "price" and value < 200:
        return value * (100_000 if market.currency == "INR" else 1000)
    return value * 1000 if field == "mileage" and value <= 300 else value


def values_of(amount: Amount, field: str, market: Market, today: date) -> list[float]:
    """The amount's one or two ends, in the field's unit, lowest first."""
    if amount.unit == "years":
        return sorted(today.year - end for end in amount.ends)
    shorthand = amount.scale == 1 and (
        amount.unit in ("", "odometer") or (amount.unit == "money" and amount.upper is not None)
    )
    ends = [written_out(end, field, market) if shorthand else end for end in amount.ends]
    return sorted(in_market_units(end, amount.unit, market) for end in ends)


def bounds_of(mention: Mention, market: Market, today: date) -> tuple[int | None, int | None]:
    amount, field = mention.amount, mention.field
    assert amount
    ends = values_of(amount, field, market, today)
    bound = _bound(mention, amount)
    if len(ends) == 2:
        moved = mention.has(*SHIFTS) or any(" it " in cue.text for cue in mention.cues)
        if moved or any(cue.text in ("within", "tak", "ke andar", "till") for cue in mention.cues):
            bound = ""
        if bound in ("max", "under", "until") or field == "owners" or (amount.unit == "years" and bound):
            return (whole(ends[0]), None) if amount.unit == "years" else (None, whole(ends[1]))
        open_ended = bound in ("min", "from") or (
            field not in (*CEILINGS, "year", "doors") and not _is_between(mention)
        )
        return whole(ends[0]), None if open_ended else whole(ends[1])
    value = whole(ends[0])
    if not bound or (
        bound == "max"
        and field == "price"
        and mention.has("about")
        and all(cue.kind == "before" for cue in mention.cues if cue.is_cue)
    ):
        return _unbounded(mention, ends[0])
    strict = field in COUNTED and amount.unit != "years"
    if bound in ("max", "under", "until", "older"):
        return None, value - (strict and bound in ("under", "older"))
    return value + (strict and bound in ("over", "newer")), None


def _is_between(mention: Mention) -> bool:
    return " and " in mention.text


def _bound(mention: Mention, amount: Amount) -> str:
    bound = next((cue.value for cue in reversed(mention.cues) if cue.value in BOUNDS and cue.kind == "after"), "")
    bound = bound or next((role for role in BOUNDS if role in mention.roles), "min" if amount.or_more else "")
    # To tow "up to 1,800 kg" is to be able to tow that much.
    able = mention.field in ("towing", "payload") and not mention.has("not")
    if mention.field not in CEILINGS and any(
        cue.text == "at a push" or (able and cue.text == "up to") for cue in mention.cues
    ):
        return ""
    # In "don't want to spend a fortune, like 30k max", the denial is not of the bound.
    closed = any(cue.says("max", "min") and cue.kind == "either" and cue.start > mention.start for cue in mention.cues)
    if bound and mention.has("not", "except") and not (closed or any(cue.text == "tops" for cue in mention.cues)):
        bound = _OPPOSITE[bound]
    if amount.unit == "years":
        return {"max": "from", "under": "from", "min": "until", "over": "until"}.get(bound, bound)
    if amount.unit == "l/100km":
        return {"max": "min", "under": "min"}.get(bound, bound)
    return bound


def _unbounded(mention: Mention, value: float) -> tuple[int | None, int | None]:
    amount, field = mention.amount, mention.field
    assert amount
    rough = amount.rough or mention.has("about", "near")
    if field == "year":
        if amount.unit == "years":
            return whole(value), None
        return whole(value) - rough, whole(value) + rough
    if field in CEILINGS:
        return None, whole(value * ROUGHLY if rough and field in ("price", "mileage") else value)
    small = (field == "seats" and value <= 2 and amount.unit != "people") or (field == "doors" and value <= 3)
    return (None, whole(value)) if small else (whole(value), None)
