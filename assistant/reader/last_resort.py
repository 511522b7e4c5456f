"""What to say to a message that led to no call."""

from typing import Literal

from assistant.reader.contract import Span
from assistant.reader.drafts import field_of
from assistant.reader.leftovers import MAX_QUOTES
from assistant.reader.mention import BOUNDS, UNKNOWN, Clause, Mention, mentions_in
from assistant.tools.inputs import AskShopper, MoreResults, Recommend, ResetSearch, SmallTalk, UndoSearch
from search.constraints import Frozen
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
LARGEST_NUMBER = 2_000_000_000
# A statement of this many words that holds nothing we know is chat, and not a garbled wish.
SHORTEST_CHAT = 5


def last_resort(clauses: list[Clause], unused: list[Span]) -> tuple[list[Frozen], list[Span], str]:
    """For a message that led to no call: what to answer, what to report as unused, and the doubt."""
    mentions = mentions_in(clauses)
    talk = {one.value for one in mentions if one.kind == "talk"}
    unknown = [one for one in mentions if one.kind in UNKNOWN and not one.has("background")]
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
    told &= not any(clause.question or (clause.says("want") and not clause.has_word("vehicle")) for clause in clauses)
    if not told and (passed_over := [one for one in mentions if one.kind == "value" and one.has("background")]):
        # We can't be sure that it was only a story, so the shopper hears what was left out.
        return [], [(one.start, one.end) for one in passed_over][:MAX_QUOTES], ""
    if any(one.has("background") for one in mentions) or any(one.used for one in open_targets):
        return [SmallTalk(topic="acknowledge")], [], "it seems to tell a story and ask for nothing"
    if unknown and len(mentions) >= SHORTEST_CHAT and not any(one.text == "change" for one in mentions):
        return _unknown_sentence(clauses)
    if mentions and all(one.kind == "talk" or one.is_a("nod") for one in mentions):
        return [SmallTalk(topic="acknowledge")], [], ""
    return [AskShopper(topic="unclear")], [], "nothing in it could be acted on"


def _unknown_sentence(clauses: list[Clause]) -> tuple[list[Frozen], list[Span], str]:
    """Prose with no word that we can use: a wish if it is said of a vehicle, and otherwise chat."""
    wishes = [
        (clause.mentions[0].start, clause.mentions[-1].end)
        for clause in clauses
        if clause.of_kind(*UNKNOWN) and not clause.of_kind("ask")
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


def _question_back(targets: list[Mention], mentions: list[Mention]) -> AskShopper | None:
    if any(one.kind in (*UNKNOWN, "wish") for one in mentions) and len(mentions) > 4:
        return None
    for mention in targets:
        if mention.amount and mention.amount.is_bare and not mention.used and mention.amount.value <= LARGEST_NUMBER:
            return AskShopper(topic="what_number", number=int(mention.amount.value))
    for mention in targets:
        name = field_of(mention.field)
        if mention.kind == "field" and name in FIELDS and not mention.used and len(targets) == 1:
            return AskShopper(topic="what_value", field=name)
    return None
