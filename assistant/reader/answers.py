"""Short replies to the assistant's last question or offer: "yes", "the first", "no thanks", an option's label."""

from assistant.reader.mention import UNKNOWN, Clause, Mention, mentions_in
from assistant.tools.inputs import Recommend, SmallTalk, ToolCall, call
from assistant.tools.state import ChatState, Option, Question
from search.markets import Market
from search.places import region_code
from search.text import fold, padded_words

_OF_ITS_OWN = (*UNKNOWN, "position", "pointer", "intent", "unlimited")
LONGEST_ANSWER = 6


def answer(text: str, clauses: list[Clause], state: ChatState, market: Market) -> tuple[ToolCall, ...] | None:
    """The calls that the reply stands for, or None where the message is no answer."""
    question = state.question
    if not question:
        return None
    for option in question.options:
        if option.calls and fold(option.label) == fold(text):
            return option.calls
    mentions = mentions_in(clauses)
    if len(mentions) > LONGEST_ANSWER:
        return None
    if chosen := _picked(mentions, question) or _named(text, mentions, question, market):
        return chosen.calls or None
    if any(one.is_target or one.kind in _OF_ITS_OWN or one.says("min", "max") for one in mentions):
        return None
    unsure = state.choosing and any(one.is_a("unsure") for one in mentions)
    if unsure or any(one.is_a("declining") or one.value in ("no", "needless", "any") for one in mentions):
        return (call(Recommend() if state.choosing else SmallTalk(topic="acknowledge")),)
    thanking = any(one.kind == "talk" and one.value != "yes" for one in mentions)
    agrees = any(one.value == "yes" or (one.is_a("agreeing") and not thanking) for one in mentions)
    if agrees and question.options and (len(question.options) == 1 or question.kind == "offer"):
        return question.options[0].calls or None
    return None


def _picked(mentions: list[Mention], question: Question) -> Option | None:
    """By its place among the options. After a mere hint, "the first" is a vehicle."""
    meant = [one for one in mentions if one.kind not in ("word", "talk", "pointer") and not one.says("want", "ok")]
    if question.kind == "suggest" or len(meant) != 1:
        return None
    only, count = meant[0], len(question.options)
    place = 0
    if only.kind in ("position", "ordinal") and " " not in only.value:
        place = int(only.value) if int(only.value) > 0 else count + 1 + int(only.value)
    elif only.amount and only.amount.is_bare and question.field not in ("seats", "owners", "doors"):
        place = int(only.amount.value)
    return question.options[place - 1] if 1 <= place <= count else None


def _named(text: str, mentions: list[Mention], question: Question, market: Market) -> Option | None:
    """By words that only one option has: "Oregon", or "the price" after "what is 30?"."""
    if question.kind != "clarify":
        return None
    region = region_code(market, text)
    if placed := [option for option in question.options if region and option.label.endswith(f", {region}")]:
        return placed[0]
    said = [one for one in mentions if one.kind != "word" and not one.is_cue and one.kind != "talk"]
    if len(said) != 1:
        return None
    word, name = padded_words(text[said[0].start : said[0].end]), said[0].field if said[0].kind == "field" else ""
    matching = [
        option
        for option in question.options
        if word in padded_words(option.label) or (name and any(name in _fields_changed(one) for one in option.calls))
    ]
    return matching[0] if len(matching) == 1 else None


def _fields_changed(proposal: ToolCall) -> list[str]:
    return [change["field"] for change in proposal.arguments.get("changes", ())]
