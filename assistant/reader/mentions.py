"""Stage 3: tokens to mentions. The longest meaning wins; at equal length staff, then names, phrases and amounts."""

from datetime import date

from assistant.reader.amounts import Amount, amount_at
from assistant.reader.contract import Context
from assistant.reader.homonyms import settle_homonyms
from assistant.reader.mention import Mention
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
    settle_homonyms(mentions, words.language.market)
    for extra in [one for one in mentions if one.kind in ("value", "amount", "field")][MOST_WISHES:]:
        extra.kind, extra.field, extra.amount = "wish", "", None
    return mentions


def _read_as_use(mention: Mention, words: Vocabulary) -> None:
    for need, word_class in (("commuting", "use_commuting"), ("family", "use_family")):
        if need in words.stock.needs and mention.is_a(word_class):
            mention.kind, mention.value, mention.field = "value", need, "needs"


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
