"""Mentions that their neighbours give another meaning: "the new job", "make 30 the limit", "a red barn"."""

from assistant.reader.mention import EDGE, Mention
from search.markets import Market


def settle_homonyms(mentions: list[Mention], market: Market) -> None:
    for index, mention in enumerate(mentions):
        earlier, before = [EDGE, EDGE, *mentions[max(index - 2, 0) : index]][-2:]
        after = (mentions[index + 1 : index + 2] or [EDGE])[0]
        if mention.kind == "field" and before.kind == "value" and before.field == mention.field:
            # "White colour" is just white.
            mention.kind, mention.value, mention.field = "word", "filler", ""
        elif (
            mention.kind == "field" and after.kind == "value" and after.field == mention.field and before.text == "the"
        ):
            # "The colour white".
            mention.kind, mention.value, mention.field = "word", "filler", ""
        elif mention.kind == "value" and not _is_meant_as_value(mention, before, after, market):
            mention.kind, mention.value, mention.field = "content", "", ""
            if mention.text in ("new", "stick"):
                mention.kind, mention.value = "word", "filler"
        elif (
            mention.text == "at"
            and (before.kind == "value" or (before.text == ":" and earlier.field == "transmission"))
            and (after.kind == "mark" or after.text in ("only", "under"))
        ):
            # "Swift AT".
            mention.kind, mention.field, mention.value = "value", "transmission", "automatic"
        elif (mention.kind, mention.value) == ("unlimited", "year") and before.amount:
            # "A year older is fine".
            mention.kind, mention.value = "after", "down"
        elif mention.text in ("make", "trim") and _is_a_verb(before, after):
            mention.kind, mention.value = ("word", "filler") if mention.text == "make" else ("before", "down")
            mention.field = ""
        elif mention.text == "condition" and before.text in ("that", "this"):
            mention.kind, mention.value, mention.field = "word", "filler", ""
        elif (
            mention.kind == "leaning"
            and after.is_word("to")
            and "content" in [one.kind for one in mentions[index + 2 : index + 3]]
        ):
            # "Cheaper to register".
            mention.kind = "wish"
        elif mention.text == "cheap" and after.kind == "wish" and after.text.endswith(("tax", "insurance")):
            mention.kind = "wish"
        elif mention.kind == "measure":
            _settle_measure(mention, mentions[max(index - 1, 0) : index + (3 if mention.text.endswith("are") else 5)])


def _is_meant_as_value(mention: Mention, before: Mention, after: Mention, market: Market) -> bool:
    """“The new job”, “gas grill” and “stick another grand on” say nothing of the vehicle."""
    noun_follows = after.is_word("person") and after.text not in ("i", "we", "she", "he", "they")
    noun_follows |= after.kind == "content" and not after.text.endswith(("ly", "ed", "ing"))
    if mention.text == "new":
        introduced = before.text in ("the", "am", "something", "anything", "is", "are", "like", "as")
        introduced |= before.kind == "my"
        introduced |= after.text in ("car", "vehicle") and before.text.endswith(("buy", "buying", "purchase", "get"))
        return not (
            noun_follows
            or after.kind in ("field", "topic")
            or after.is_word("to")
            or (introduced and after.text != "ones" and not after.is_word("or"))
        )
    if mention.text.startswith("new") and before.text == "from":
        return False
    if mention.text == "navy" and (
        after.kind == "content" or after.field == "needs" or before.text in ("the", "merchant", "us", "royal")
    ):
        return False
    if mention.text == "used" and (
        after.text in ("a", "an", "my", "the", "it") or (after.text == "one" and before.text in ("not", "never"))
    ):
        return False
    if mention.field in ("body", "tags") and after.is_a("occupation"):
        return False
    if mention.text.startswith("never") and after.text in ("a", "an", "one"):
        return False
    if mention.text == "acc":
        return not after.says("want", "ok") and not after.text.startswith("go") and before.kind != "field"
    if (mention.text == "plug in" and before.text == "to" and after.kind != "value") or (
        mention.field == "body" and before.text == "the same"
    ):
        return False
    if mention.text == "autos":
        return market.code != "in"
    if mention.text == "the roof":
        return before.says("needless", "drop", "remove", "not")
    if mention.text in ("stick", "sticks"):
        return not (
            noun_follows or after.amount or after.is_a("after_verb") or after.says("up") or after.field == "location"
        )
    if mention.field == "colour" and (before.text in ("a", "an", "the") or before.kind == "my"):
        # "A red barn".
        return not (noun_follows and not after.text.endswith("s"))
    return not (noun_follows and mention.is_a("weak_value") and not after.text.endswith("s"))


def _is_a_verb(before: Mention, after: Mention) -> bool:
    """“Make 30 the limit” and “trim my budget” name no field."""
    takes_object = (
        bool(after.amount) or after.kind == "my" or after.text in ("the", "it", "that", "me", "a", "an", "them")
    )
    return takes_object and before.text not in ("the", "any", "which", "what", "a") and before.kind != "my"


def _settle_measure(mention: Mention, around: list[Mention]) -> None:
    """“Fit” and “we are” name the seats only beside a figure."""
    if any(one.amount and not one.amount.is_year for one in around):
        mention.kind, mention.field = "field", mention.value
    elif mention.text.startswith(("room", "space")):
        mention.kind = "wish"
    else:
        mention.kind, mention.value = "word", "person" if mention.text == "we are" else "filler"
