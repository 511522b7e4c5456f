"""Two sums in one message: parts of one budget, or a price and a mileage."""

from dataclasses import replace
from itertools import pairwise

from assistant.reader.mention import BOUNDS, SHIFTS, Clause, mentions_in
from assistant.reader.surroundings import field_word
from search.markets import Market


def add_up_funds(clauses: list[Clause]) -> None:
    """“5k cash plus a 3k loan” is 8k."""
    mentions = mentions_in(clauses)
    sums = [one for one in mentions if one.amount and one.field == "price" and not one.has(*BOUNDS, *SHIFTS)]
    for first, second in pairwise(sums):
        between = mentions[mentions.index(first) + 1 : mentions.index(second)]
        if first.amount and second.amount and len(between) <= 4 and any(one.text in ("plus", "+") for one in between):
            second.amount = replace(second.amount, value=first.amount.value + second.amount.value)
            second.cues.append(first)
            first.field, first.used = "aside", True


def part_price_from_mileage(clauses: list[Clause], market: Market) -> None:
    """In "under $20k and under 60k", the figure without a currency is the mileage."""
    prices = [(one, clause) for clause in clauses for one in clause.mentions if one.amount and one.field == "price"]
    if (
        len(prices) != 2
        or prices[0][0].has("background")
        or any(
            clause.has_word("correction", "was") or clause.of_kind("content") or one.has(*SHIFTS)
            for one, clause in prices
        )
    ):
        return
    if any(one.has("min", "soft", "drop", "remove") or one.has("over") != one.has("not") for one, _clause in prices):
        return
    plain = [one for one, clause in prices if one.amount and not one.amount.unit and not field_word(one, clause)]
    low, high = sorted(one.amount.value for one, _clause in prices if one.amount)
    for one in plain:
        if one.amount and one.amount.value == high >= max(2 * low, 40_000) and low > 500 and market.code != "in":
            one.field = "mileage"
