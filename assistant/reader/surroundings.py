"""What the words around a figure say about it."""

from assistant.reader.amounts import Amount
from assistant.reader.mention import SHIFTS, Clause, Mention
from search.fields import RANGES

# Above this, a distance is what the odometer shows.
LONGEST_JOURNEY = 1000
LIGHTEST_LOAD = 250


def is_another_cost(mention: Mention, clause: Clause) -> bool:
    """“Rent is 1800” and “insurance runs $200 a month”."""
    return any(
        one.is_word("other_cost") or one.text in ("down payment", "deposit", "balloon", "shipping")
        for one in clause.before(mention)[-4:]
    ) and not any(one.text in ("giving", "gave", "payout", "check", "cheque", "paying") for one in clause.mentions)


def is_a_date(year: Mention, clause: Clause) -> bool:
    """“Retired in 2024” and “due in March 2027” are not model years."""
    before = clause.beside(year, -1)
    if before.is_word("month") or (before.text == "since" and not year.has("from")):
        return True
    told = any(one.kind == "content" and one.text not in ("made", "produced") for one in clause.mentions)
    return (
        told
        and before.text in ("in", "till", "until", "by")
        and not clause.says("want", "firm")
        and not year.has("from")
    )


def is_a_sum(year: Mention, clause: Clause) -> bool:
    """“2,000” and “take 2000 off” only look like years."""
    if not year.text.isdecimal():
        return False
    stepped = year.has(*SHIFTS) and int(year.text) % 50 == 0 and not clause.beside(year, -1).is_word("to")
    return stepped or year.end - year.start > len(year.text)


def is_no_load(weight: Mention, clause: Clause) -> bool:
    """“A ton of driving”, and dogs of “80 lb each”."""
    idiom = weight.text == "a ton" and clause.beside(weight, 1).text == "of"
    # An American truck's class is no load that it must carry.
    idiom |= weight.text.endswith(("half ton", "quarter ton")) and clause.beside(weight, 1).kind == "value"
    return idiom or bool(weight.amount and weight.amount.unit in ("lb", "kg") and weight.amount.value < LIGHTEST_LOAD)


def is_terse(clause: Clause) -> bool:
    """“Make it 80 miles” asks for something, and “my office is 22 km from home” does not."""
    return clause.says("want", "firm") or not (clause.of_kind("content", "my") or clause.has_word("person"))


def is_engine_size(mention: Mention, amount: Amount, clause: Clause) -> bool:
    """In "1.2L petrol" the L is litres, even where it is usually lakh."""
    fuelled = clause.beside(mention, 1).field == "fuel" and not mention.cues
    return fuelled and "." in mention.text and amount.value / amount.scale < 3.1 and mention.text.endswith(" l")


def counts_something(mention: Mention, clause: Clause) -> bool:
    if mention.text in ("two", "three") and clause.beside(mention, -1).text in ("the", "those", "other"):
        return True
    if clause.beside(mention, -2).text.endswith(("kids", "children", "boys", "girls", "aged")):
        return True
    if clause.beside(mention, -2).is_word("person") and clause.beside(mention, -1).text in ("is", "turns", "turned"):
        return True
    return clause.beside(mention, 1).kind in ("content", "wish", "strange") or clause.beside(mention, -1).text == "am"


def counts_minutes(mention: Mention, clause: Clause) -> bool:
    """“On a break, 5 min”."""
    unit = clause.beside(mention, 1)
    return unit.text == "minimum" and unit.end - unit.start == len("min")


def counts_luggage(mention: Mention, clause: Clause) -> bool:
    """“Fit two bikes” counts no seats, and “fit six comfortably” does."""
    noun = clause.beside(mention, 1)
    stowed = clause.beside(mention, -1).text in ("fit", "fits", "room for", "space for", "accommodate")
    small = bool(mention.amount and mention.amount.value < 4)
    return stowed and (
        noun.kind == "wish"
        or noun.text in ("big", "large")
        or (small and noun.field == "needs")
        or (noun.kind == "content" and (small or noun.text.endswith("s")))
    )


def reaches_a_place(mention: Mention, clause: Clause) -> bool:
    """“100 miles of Dallas”."""
    place = clause.beside(mention, 2)
    return clause.beside(mention, 1).text in ("of", "from") and (place.kind, place.field) == ("value", "location")


def field_word(mention: Mention, clause: Clause) -> str:
    """The field named beside an amount: the nearest before it that no other amount took, else the one after it."""
    before = _field_within(clause.before(mention)[::-1], 6)
    after = _field_within(clause.after(mention), 4)
    forgotten = before is not None and before.has("drop", "remove") and not mention.has("drop", "remove")
    if before and (forgotten or (before.used and before not in mention.cues)):
        before = None
    later = clause.after(after) if after else []
    parted = any(one.is_word("and", "with") or (one.kind == "field" and not before) for one in later[:2])
    parted |= bool(
        after and after.field == "range" and mention.amount and mention.amount.unit in ("mi", "km") and not before
    )
    leads_on = any(one.amount for one in later[:3]) and not parted
    # In "250 miles of range within 100 miles of Dallas", each figure says what it measures.
    leads_on &= clause.beside(mention, 1).text != "of" and not any(reaches_a_place(one, clause) for one in later[:3])
    adjacent = after is not None and after is clause.beside(mention, 1) and not leads_on
    if after and after.text == "range" and mention.amount and mention.amount.value > LONGEST_JOURNEY:
        # "In the 20k range" is no electric range.
        after.used = True
        mention.roles.add("about")
        after, adjacent = None, False
    word = after if adjacent or not (before or leads_on) else before
    if not word:
        return ""
    word.used = True
    if word not in mention.cues:
        mention.cues.append(word)
        mention.roles |= word.roles & {"soft", "firm", *SHIFTS}
    return word.field


def _field_within(side: list[Mention], reach: int) -> Mention | None:
    for mention in side[:reach]:
        if mention.kind == "field" and mention.field in (*RANGES, "radius", "monthly"):
            return mention
        if mention.amount or mention.kind == "value" or mention.is_word("and", "with"):
            break
    return None
