"""Seats for a list of people: "2 adults and 4 kids", "me, my wife and three kids"."""

from assistant.reader.amounts import Amount
from assistant.reader.mention import Clause, Mention, mentions_in

SMALLEST_PARTY = 3


def count_the_party(clauses: list[Clause], *, asked: bool) -> None:
    mentions = mentions_in(clauses)
    if any(one.amount and one.field == "seats" for one in mentions):
        return
    party = [one for one in mentions if _is_a_count(one)]
    if not any(one.amount and one.amount.unit == "adults" for one in party):
        party = _roll_call(clauses)
        if not asked and sum(map(_heads, party)) < SMALLEST_PARTY:
            return
    if party:
        first = party[0]
        first.amount = Amount(sum(map(_heads, party)), unit="people")
        first.kind, first.field, first.end = "amount", "seats", party[-1].end
        first.roles.discard("background")


def _is_a_count(mention: Mention) -> bool:
    return bool(mention.amount and mention.amount.unit in ("adults", "kids") and "dog" not in mention.text)


def _heads(mention: Mention) -> float:
    return mention.amount.value if mention.amount else 2 if mention.is_a("pair") else 1


def _roll_call(clauses: list[Clause]) -> list[Mention]:
    """The people listed straight after "me", where each can be counted."""
    party: list[Mention] = []
    for clause in clauses:
        for one in clause.mentions:
            if not party:
                party = [one] if one.is_a("oneself") else []
            elif one.is_a("uncounted"):
                return []
            elif _is_a_count(one) or (one.is_word("person") and one.text != "i"):
                party.append(one)
            elif not (one.kind == "my" or one.is_word("and") or one.text in ("the", "a")):
                return party
    return party
