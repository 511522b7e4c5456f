"""What is said to the assistant and not about a vehicle: haggling, other subjects, questions for the business."""

from assistant.reader.mention import Clause
from assistant.reader.tokens import Token
from assistant.tools.inputs import (
    BusinessAnswer,
    SmallTalk,
)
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
    for topic in ("price_promise", "other_subject"):
        wishing = topic in said and topic == "other_subject" and not _is_off_topic(said[topic], clauses)
        if topic in said and not wishing:
            for clause in clauses:
                own_wish = clause is not said[topic] and bool(clause.targets) and topic == "other_subject"
                clause.handled |= clause.sentence == said[topic].sentence and not own_wish
            if topic == "other_subject" and any(clause.targets and not clause.handled for clause in clauses):
                return []
            return [SmallTalk(topic="price_promise" if topic == "price_promise" else "other_subject")]
    return []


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
    sentence = [one for each in clauses if each.sentence == clause.sentence for one in each.mentions]
    return not any((one.kind == "value" and one.field != "location") or one.is_word("vehicle") for one in sentence) or (
        clause.question and not any(one.kind == "value" and one.field != "location" for one in sentence)
    )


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
