"""Stage 3: tokens to mentions. The longest meaning wins; at equal length staff, then names, phrases and amounts."""

from datetime import date

from assistant.reader.amounts import Amount, amount_at
from assistant.reader.contract import Context
from assistant.reader.mention import EDGE, Mention
from assistant.reader.naming import Namer
from assistant.reader.tokens import Token, is_hyphen, text_at
from assistant.reader.vocabulary import Meaning, Vocabulary

# Any beyond these are named back as unused. Wishes are weighed against each other, so this bounds the work.
MOST_WISHES = 60


def find_mentions(tokens: list[Token], words: Vocabulary, context: Context) -> list[Mention]:
    mentions: list[Mention] = []
    question = context.state.question
    asked_for_place = question is not None and question.field == "location" and len(tokens) <= 3
    namer = Namer(
        tokens, words, context.state.constraints, mentions, asked_for_place, context.state.last_changed == ("location",)
    )
    index = 0
    while index < len(tokens):
        if is_hyphen(tokens, index):
            index += 1
            continue
        mention, index = _mention_at(tokens, index, words, namer, context.today)
        if question and question.field == "needs" and not mention.is_target and len(tokens) <= 6:
            _read_as_use(mention, words)
        mentions.append(mention)
    for index, mention in enumerate(mentions):
        before, after = mentions[index - 1], (mentions[index + 1 : index + 2] or [EDGE])[0]
        if index and mention.kind == "field" and before.kind == "value" and before.field == mention.field:
            # "White colour" is just white.
            mention.kind, mention.value, mention.field = "word", "filler", ""
        elif (
            mention.kind == "field" and after.kind == "value" and after.field == mention.field and before.text == "the"
        ):
            # "The colour white".
            mention.kind, mention.value, mention.field = "word", "filler", ""
        elif mention.kind == "value" and not _is_meant_as_value(mention, before if index else EDGE, after, words):
            mention.kind, mention.value, mention.field = "content", "", ""
            if mention.text in ("new", "stick"):
                mention.kind, mention.value = "word", "filler"
        elif (
            mention.text == "at"
            and index
            and (before.kind == "value" or (before.text == ":" and mentions[index - 2].field == "transmission"))
            and (after.kind == "mark" or after.text in ("only", "under"))
        ):
            mention.kind, mention.field, mention.value = "value", "transmission", "automatic"
        elif index and (mention.kind, mention.value) == ("unlimited", "year") and before.amount:
            # "A year older is fine".
            mention.kind, mention.value = "after", "down"
        elif mention.text in ("make", "trim") and _is_a_verb(before if index else EDGE, after):
            mention.kind, mention.value = ("word", "filler") if mention.text == "make" else ("before", "down")
            mention.field = ""
        elif mention.text == "condition" and index and before.text in ("that", "this"):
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
    for extra in [one for one in mentions if one.kind in ("value", "amount", "field")][MOST_WISHES:]:
        extra.kind, extra.field, extra.amount = "wish", "", None
    return mentions


def _read_as_use(mention: Mention, words: Vocabulary) -> None:
    for need, word_class in (("commuting", "use_commuting"), ("family", "use_family")):
        if need in words.stock.needs and mention.is_a(word_class):
            mention.kind, mention.value, mention.field = "value", need, "needs"


def _is_meant_as_value(mention: Mention, before: Mention, after: Mention, words: Vocabulary) -> bool:
    """“The new job”, “gas grill” and “stick another grand on” say nothing of the vehicle."""
    noun_follows = after.is_word("person") and after.text not in ("i", "we", "she", "he", "they")
    noun_follows |= after.kind == "content" and not after.text.endswith(("ly", "ed", "ing"))
    if mention.text == "new":
        introduced = before.kind == "my" or before.text in (
            "the",
            "am",
            "something",
            "anything",
            "is",
            "are",
            "like",
            "as",
        )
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
        return words.language.market.code != "in"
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


def _mention_at(tokens: list[Token], start: int, words: Vocabulary, namer: Namer, today: date) -> tuple[Mention, int]:
    language = words.language
    amount = amount_at(tokens, start, language)
    phrase = language.phrases.match(tokens, start)
    name = namer.name_at(start) if tokens[start].kind != "mark" else None
    if name and phrase and name[1] == phrase[1] and phrase[0].kind == "value":
        name = None
    if amount and _runs_into_name(tokens, start, amount[1], namer):
        amount = None
    joint = tokens[start].text
    if (
        phrase
        and (joint == "and" or (joint, text_at(tokens, phrase[1])) == ("or", "to"))
        and _closes_nothing(phrase[0], namer.earlier[-2:])
    ):
        phrase = Meaning("word", joint), start + 1
    if phrase and _steals_a_word(tokens, phrase, words):
        phrase = language.phrases.match(tokens[start : phrase[1] - 1], 0)
        phrase = phrase and (phrase[0], start + phrase[1])
    found = [words.staff.match(tokens, start), name, phrase, amount and (Meaning("amount", ""), amount[1])]
    meaning, end = max(filter(None, found), key=lambda one: one[1], default=None) or _unknown(tokens, start, namer)
    if meaning.field == "needs" and meaning.value not in words.stock.needs:
        meaning = Meaning("wish", "other")
    text = " ".join(token.text for token in tokens[start:end] if token.text != "-" or end == start + 1)
    field = meaning.value if meaning.kind == "field" else meaning.field
    mention = Mention(
        meaning.kind, meaning.value, field, text, tokens[start].start, tokens[end - 1].end, language.classes
    )
    if amount and meaning.kind == "amount":
        mention.amount = amount[0]
    elif meaning.kind == "count":
        mention.kind, mention.amount = "amount", Amount(abs(int(meaning.value)), unit=meaning.field)
        if meaning.field == "share":
            mention.amount = Amount(int(meaning.value), unit="percent")
        elif meaning.field == "years_ago":
            mention.amount = Amount(today.year - int(meaning.value), unit="year")
        elif meaning.field == "percent":
            mention.roles.add("up" if int(meaning.value) > 0 else "down")
    elif field == "location" and mention.includes("wide_area"):
        mention.roles.add("near")
    return mention, end


def _closes_nothing(meaning: Meaning, earlier: list[Mention]) -> bool:
    """“And lower” closes a figure and “and around” a town. With none before it, each is two words."""
    if meaning.value == "near":
        return not any(one.field == "location" or one.text in ("in", "there") for one in earlier)
    return meaning.value in ("min", "max") and not any(one.amount for one in earlier)


def _steals_a_word(tokens: list[Token], phrase: tuple[Meaning, int], words: Vocabulary) -> bool:
    """Whether a phrase's last word starts something better: "the first" in "the first owner"."""
    meaning, end = phrase
    if meaning.kind == "value" or end < 2 or (meaning.kind == "after" and meaning.value in ("under", "over", "older")):
        return False
    rival = words.staff.match(tokens, end - 1) or words.language.phrases.match(tokens, end - 1)
    if rival and rival[1] > end and rival[0].kind in ("value", "sort", "leaning", "count", "wish"):
        return meaning.kind not in ("sort", "leaning")
    if rival and rival[1] > end and meaning.kind == "talk" and text_at(tokens, end) == "not":
        # "Please do not".
        return True
    if rival and meaning.kind == "leaning" and rival[0].kind == "before" and end < rival[1] < len(tokens):
        # "Spend less than 10k".
        return amount_at(tokens, rival[1], words.language) is not None
    amount = amount_at(tokens, end - 1, words.language)
    return bool(amount and amount[1] > end and meaning.kind != "position" and not amount[0].is_bare)


def _runs_into_name(tokens: list[Token], start: int, end: int, namer: Namer) -> bool:
    """“A Grand Cherokee” is no sum of money."""
    name = namer.name_at(end - 1) if tokens[start].text == "a" else None
    return name is not None and name[1] > end


def _unknown(tokens: list[Token], start: int, namer: Namer) -> tuple[Meaning, int]:
    token = tokens[start]
    if token.kind == "mark":
        return Meaning("mark", token.text), start + 1
    if namer.words.language.is_ordinary(token.text) or len(token.text) <= 2 or namer.words.is_a("abroad", token.text):
        return Meaning("content", ""), start + 1
    if token.capital and text_at(tokens, start - 1) in ("in", "near") and 3 < len(token.text) <= 40:
        return Meaning("value", token.text.title(), "location"), start + 1
    return Meaning("strange", ""), start + 1
