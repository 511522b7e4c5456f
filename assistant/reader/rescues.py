"""A figure, a town or a make in a story, which a later clause turns into a wish: "so that is my budget"."""

from assistant.reader.amounts import WEIGHT_UNITS
from assistant.reader.mention import Clause, Mention


def rescue_from_stories(clauses: list[Clause]) -> None:
    _rescue_budget(clauses)
    _rescue_weight(clauses)
    _rescue_town(clauses)
    _rescue_subject(clauses)


def _rescue_budget(clauses: list[Clause]) -> None:
    """“Insurance gave me 17k, so that is my budget” points back at a figure in the story."""
    money: Mention | None = None
    for clause in clauses:
        amounts = [one for one in clause.mentions if one.amount and one.amount.unit in ("", "money")]
        pointing = any(one.text.split()[0] in ("that", "which", "it", "this") for one in clause.mentions)
        named = [one for one in clause.mentions if one.field == "price" or one.says("max")]
        if money and named and pointing and not amounts:
            money.roles.discard("background")
            named[0].used = True
        money = next((one for one in reversed(amounts) if one.amount and not one.amount.is_year), money)


def _rescue_weight(clauses: list[Clause]) -> None:
    """“The camper weighs 7,400 lb. What can pull it?”"""
    weight: Mention | None = None
    for clause in clauses:
        named = next((one for one in clause.of_kind("field") if one.field in ("towing", "payload")), None)
        if weight and named and clause.beside(named, 1).text in ("it", "that", "this", "her", "them"):
            weight.roles.discard("background")
            weight.field, named.used = named.field, True
        weights = [one for one in clause.mentions if one.amount and one.amount.unit in WEIGHT_UNITS]
        weight = weights[-1] if weights else weight


def _rescue_town(clauses: list[Clause]) -> None:
    """“My office is in San Jose and I want to buy there”."""
    town: Mention | None = None
    for clause in clauses:
        towns = [one for one in clause.of_kind("value") if one.field == "location"]
        place = next((one for one in clause.mentions if one.text in ("here", "there", "where")), None)
        if town and place and not towns and clause.says("want", "firm", "about", "near"):
            town.roles = town.roles - {"background"} | (
                {"near"} if clause.beside(place, -1).says("about", "near") else set()
            )
        town = towns[-1] if towns else town


def _rescue_subject(clauses: list[Clause]) -> None:
    """“Everyone at work has a Skoda. What have you got?” asks for the only thing that it names."""
    named = [one for clause in clauses for one in clause.targets if one.kind in ("value", "amount")]
    makes = [one for one in named if one.field == "make_model" and not one.has("not", "own")]
    last = clauses[-1] if clauses else None
    if last and len(makes) == 1 and all(one.has("background") for one in named) and last.says("want"):
        told = any(
            clause.has_word("past") or any(one.text in ("my", "our") for one in clause.mentions[-3:])
            for clause in clauses
        )
        if not (told or last.targets or last.has_word("vehicle") or last.of_kind("content", "topic")):
            makes[0].roles = set()
