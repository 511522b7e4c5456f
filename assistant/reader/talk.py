"""What is said to the assistant rather than about a vehicle: commands, small talk, and questions for the business."""

from typing import Literal

from assistant.reader.contract import Span
from assistant.reader.leftovers import MAX_QUOTES
from assistant.reader.mention import BOUNDS, Clause, Mention
from assistant.reader.retractions import takes_itself_back
from assistant.reader.tokens import Token
from assistant.tools.inputs import (
    AskShopper,
    BusinessAnswer,
    MoreResults,
    Recommend,
    ResetSearch,
    ShowUnconfirmed,
    SmallTalk,
    UndoSearch,
)
from assistant.tools.state import ChatState
from search.constraints import Constraints, Frozen
from search.fields import FIELDS

# Where a message holds several, the earliest here is answered.
_TALK = ("are_you_a_bot", "help", "goodbye", "thanks", "greeting", "acknowledge")
# Commands only when they are the whole message.
_LONE_WORDS: dict[str, Frozen] = {
    "more": MoreResults(),
    "next": MoreResults(),
    "back": UndoSearch(),
    "previous": UndoSearch(),
    "clear": ResetSearch(),
}
_TAKING_BACK = ("back", "revert", "reverse", "return", "restore", "scrub", "erase", "wapas")
_EARLIER = ("last", "previous", "before", "earlier", "latest", "step", "had", "pichla", "pehle")
LARGEST_NUMBER = 2_000_000_000
# A statement of this many words that holds nothing we know is chat, and not a garbled wish.
SHORTEST_CHAT = 5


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
    about_stock = clause.says("want", "any", "also") or clause.has_word("vehicle") or bool(clause.of_kind("topic"))
    return asked and not about_stock and {one.field for one in clause.targets} == {"location"}


def _is_off_topic(clause: Clause, clauses: list[Clause]) -> bool:
    """“An SUV for the football kit” is still about an SUV."""
    sentence = [one for each in clauses if each.sentence == clause.sentence for one in each.mentions]
    return not any((one.kind == "value" and one.field != "location") or one.is_word("vehicle") for one in sentence) or (
        clause.question and not any(one.kind == "value" and one.field != "location" for one in sentence)
    )


def commands(clauses: list[Clause], state: ChatState) -> list[Frozen]:
    steps: list[Frozen] = []
    words = [one.text for clause in clauses for one in clause.mentions if one.text not in ("and", "please", "ok")]
    just_undone = not state.last_changed and state.undo_run is not None and state.constraints != Constraints()
    if just_undone and " ".join(words) in ("again", "once more", "one more", "one more time", "another", "further"):
        return [UndoSearch()]
    if takes_itself_back(clauses, state) and not any(clause.targets and not clause.handled for clause in clauses):
        return [SmallTalk(topic="acknowledge")]
    said = [one for clause in clauses for one in clause.mentions]
    wishing = any(one.is_target and one.text != "one step" for one in said)
    if (
        not wishing
        and all(one.value != "reset" for one in said)
        and (asked := next(filter(_asks_for_the_search_before, clauses), None))
    ):
        asked.handled = True
        return [UndoSearch()]
    for clause in clauses:
        for mention in clause.of_kind("intent") if not clause.handled else ():
            # "Go back to how it was" says undo twice and means it once.
            steps += [step for step in _command(mention, clause, wishing) if step not in steps]
    if UndoSearch() in steps:
        _set_aside_reasons(clauses)
    return [ResetSearch()] if ResetSearch() in steps else steps[:3]


def _set_aside_reasons(clauses: list[Clause]) -> None:
    """“Undo, the Innova is not final” says why, and asks for nothing more."""
    for clause in clauses:
        stated = any(
            one.is_word("it", "was") or one.text in ("is", "are", "is not", "are not") for one in clause.mentions
        )
        clause.handled |= (
            stated and not clause.says("want", "firm", "soft", "ok", *BOUNDS) and not clause.of_kind("amount")
        )


def _asks_for_the_search_before(clause: Clause) -> bool:
    """A word for taking back with a word for what came before: "scrub that last bit", "back to what I had"."""
    if clause.handled or clause.question or any(one.value != "retract" for one in clause.of_kind("intent")):
        return False
    said = {word for one in clause.mentions for word in one.text.split()}
    takes_back = not said.isdisjoint(_TAKING_BACK) or (clause.says("remove", "drop") and "one" not in said)
    return takes_back and not said.isdisjoint(_EARLIER) and len(clause.of_kind("content", "strange")) <= 2


def _command(mention: Mention, clause: Clause, wishing: bool) -> list[Frozen]:
    following = clause.mentions[clause.mentions.index(mention) + 1 :][:3]
    target = next((one for one in following if one.is_target or one.is_word("and", "so")), None)
    has_object = target is not None and target.is_target and not any(one.says("want") for one in following)
    if mention.value in ("undo", "reset", "retract") and has_object and target:
        # "Go back to diesel" wants it, and "reset the budget" forgets it.
        returning = any(one.is_word("to") for one in following)
        if returning or target.kind == "field" or mention.value != "reset" or mention.text.endswith(" all"):
            dropping = "remove" if mention.text.endswith(" all") else "drop"
            mention.kind, mention.value = "before", "want" if returning else dropping
            return []
    if clause.beside(mention, -1).says("not") and clause.beside(mention, -1).text not in ("no", "nahi"):
        return []
    steps: list[Frozen] = []
    if mention.value == "retract" and wishing:
        mention.kind, mention.value = "word", "correction"
    elif mention.value in ("undo", "retract"):
        twice = any(one.text in ("twice", "two steps", "2 steps", "two times") for one in following)
        steps = [UndoSearch()] * (2 if twice else 1)
    elif mention.value == "reset":
        steps = [ResetSearch()]
    elif mention.value == "more" and not wishing and not clause.of_kind("position", "pointer"):
        steps = [MoreResults()]
    elif mention.value == "unconfirmed":
        steps = [ShowUnconfirmed()]
    mention.used = bool(steps)
    return steps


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


def last_resort(clauses: list[Clause], unused: list[Span]) -> tuple[list[Frozen], list[Span], str]:
    """For a message that led to no call: what to answer, what to report as unused, and the doubt."""
    mentions = [one for clause in clauses for one in clause.mentions]
    talk = {one.value for one in mentions if one.kind == "talk"}
    unknown = [one for one in mentions if one.kind in ("content", "strange") and not one.has("background")]
    open_targets = [one for one in mentions if one.is_target and not one.has("background") and one.field != "aside"]
    if question := _question_back(open_targets, mentions):
        return [question], [], "a figure or a value is missing"
    if unused and not (talk and not open_targets and not any(clause.says("want") for clause in clauses)):
        garbled = (
            len(mentions) < SHORTEST_CHAT
            and not open_targets
            and not any(
                one.is_word("with", "ought") or one.says("not", "firm", "also", "soft") or one.kind == "strange"
                for one in mentions
            )
        )
        return ([AskShopper(topic="unclear")], [], "nothing in it could be acted on") if garbled else ([], unused, "")
    if topic := next((topic for topic in _TALK if topic in talk), ""):
        return [SmallTalk(topic=topic)], [], "it says more than small talk" if len(unknown) > 2 else ""
    if lone := _LONE_WORDS.get(" ".join(one.text for one in mentions if one.text not in ("please", "ok"))):
        return [lone], [], ""
    wants_one = any(clause.says("want") and clause.has_word("vehicle") for clause in clauses)
    if wants_one and not unknown and not any(one.is_target or one.says(*BOUNDS) for one in mentions):
        return [Recommend()], [], ""
    told = any(one.has("own") or one.is_word("past", "was") for one in mentions)
    if not told and (passed_over := [one for one in mentions if one.kind == "value" and one.has("background")]):
        # We can't be sure that it was only a story, so the shopper hears what was left out.
        return [], [(one.start, one.end) for one in passed_over][:MAX_QUOTES], ""
    if any(one.has("background") for one in mentions) or any(one.used for one in open_targets):
        return [SmallTalk(topic="acknowledge")], [], "it seems to tell a story and ask for nothing"
    if unknown and len(mentions) >= SHORTEST_CHAT and not any(one.text == "change" for one in mentions):
        return _unknown_sentence(clauses)
    if mentions and all(map(_is_nod, mentions)):
        return [SmallTalk(topic="acknowledge")], [], ""
    return [AskShopper(topic="unclear")], [], "nothing in it could be acted on"


def _unknown_sentence(clauses: list[Clause]) -> tuple[list[Frozen], list[Span], str]:
    """Prose with no word that we can use: a wish if it is said of a vehicle, and otherwise chat."""
    wishes = [
        (clause.mentions[0].start, clause.mentions[-1].end)
        for clause in clauses
        if clause.of_kind("content", "strange") and not clause.of_kind("ask")
        if clause.says("want", "firm", "soft")
        or clause.has_word("vehicle", "with", "ought")
        or not clause.has_word("person")
    ]
    if wishes:
        return [], wishes[:MAX_QUOTES], ""
    topic: Literal["other_subject", "acknowledge"] = (
        "other_subject" if any(one.question for one in clauses) else "acknowledge"
    )
    return [SmallTalk(topic=topic)], [], "nothing in it is about vehicles, as far as the reader can tell"


def _is_nod(mention: Mention) -> bool:
    nods = ("ok", "fine", "cool", "nice", "great", "good", "perfect", "lovely", "alright", "no", "no thanks", "lol")
    return mention.kind == "talk" or mention.text in (*nods, "never mind", "haha", "wow", "oh", "accha", "theek hai")


def _question_back(targets: list[Mention], mentions: list[Mention]) -> AskShopper | None:
    if any(one.kind in ("content", "strange", "wish") for one in mentions) and len(mentions) > 4:
        return None
    for mention in targets:
        if mention.amount and mention.amount.is_bare and not mention.used and mention.amount.value <= LARGEST_NUMBER:
            return AskShopper(topic="what_number", number=int(mention.amount.value))
    for mention in targets:
        name = "location" if mention.field == "radius" else mention.field
        if mention.kind == "field" and name in FIELDS and not mention.used and len(targets) == 1:
            return AskShopper(topic="what_value", field=name)
    return None
