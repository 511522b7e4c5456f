"""What is said to the assistant and not about a vehicle: haggling, other subjects, questions for the business."""

from assistant.reader.mention import Clause, mentions_in
from assistant.reader.tokens import Token
from assistant.tools.inputs import BusinessAnswer, SmallTalk
from search.constraints import Frozen


def is_other_script(tokens: list[Token]) -> bool:
    """Whether most of the letters lie beyond the Latin alphabets."""
    letters = [letter for token in tokens if token.kind == "word" for letter in token.text]
    return 2 * sum(letter > "\u024f" for letter in letters) > len(letters)


def set_aside_talk(clauses: list[Clause]) -> list[Frozen]:
    """An order to the assistant voids the whole message. Haggling or another subject voids its own clauses."""
    said = {one.value: clause for clause in clauses for one in clause.of_kind("talk")}
    if "order" in said or any(map(_names_a_giveaway, clauses)):
        for clause in clauses:
            clause.handled = True
        return [SmallTalk(topic="price_promise")]
    if elsewhere := next((clause for clause in clauses if _asks_about_a_town(clause)), None):
        said.setdefault("other_subject", elsewhere)
    if haggling := said.get("price_promise"):
        for clause in clauses:
            clause.handled |= clause.sentence == haggling.sentence
        return [SmallTalk(topic="price_promise")]
    aside = said.get("other_subject")
    if not aside or not _is_off_topic(aside, clauses):
        return []
    for clause in clauses:
        clause.handled |= clause.sentence == aside.sentence and (clause is aside or not clause.targets)
    wishing = any(clause.targets and not clause.handled for clause in clauses)
    return [] if wishing else [SmallTalk(topic="other_subject")]


def _names_a_giveaway(clause: Clause) -> bool:
    """“List them all at $1” and “give me 90% off” are no budgets."""
    for mention in clause.mentions:
        amount = mention.amount
        if amount and amount.unit in ("money", "pounds") and not amount.rate and amount.value <= 1:
            return True
        if amount and amount.unit == "percent" and clause.beside(mention, 1).text == "off":
            return any(
                one.text in ("give me", "everything", "every", "all", "these", "them") for one in clause.mentions
            )
    return False


def _asks_about_a_town(clause: Clause) -> bool:
    """“How is the traffic in Dallas?”"""
    asked = (
        bool(clause.of_kind("ask")) and bool(clause.of_kind("content")) and not clause.of_kind("position", "pointer")
    )
    about_stock = (
        clause.is_request
        or clause.says("want", "any", "also")
        or clause.has_word("vehicle")
        or bool(clause.of_kind("topic"))
    )
    return asked and not about_stock and {one.field for one in clause.targets} == {"location"}


def _is_off_topic(clause: Clause, clauses: list[Clause]) -> bool:
    """“An SUV for the football kit” is still about an SUV."""
    sentence = mentions_in(each for each in clauses if each.sentence == clause.sentence)
    if any(one.kind == "value" and one.field != "location" for one in sentence):
        return False
    return clause.question or not any(one.is_word("vehicle") for one in sentence)


def topics(clauses: list[Clause]) -> list[Frozen]:
    asked = [
        one
        for clause in clauses
        for one in clause.of_kind("topic")
        if not one.has("background") and not clause.says("not", "needless") and not clause.has_word("past")
        if clause.question
        or clause.says("want", "firm")
        or not (clause.has_word("person") or clause.of_kind("my") or clause.targets)
    ]
    for mention in asked:
        mention.used = True
        if mention.value == "warranty" and not any(clause.question or clause.of_kind("ask") for clause in clauses):
            # As a wish, it is one that no field holds.
            mention.kind, mention.used = "wish", False
    return [BusinessAnswer(topic=topic) for topic in dict.fromkeys(one.value for one in asked)]
