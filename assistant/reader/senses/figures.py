"""Small words that bound or move a figure only when they stand beside one."""

from dataclasses import replace

from assistant.reader.amounts import Amount
from assistant.reader.mention import BOUNDS, EDGE, UNKNOWN, silence
from assistant.reader.senses.word import FILLER, Sense, Word

_LEADING = {"min": "over", "max": "under", "from": "newer", "until": "older"}
SHOPPERS_AGES = range(16, 100)


def beside_a_figure(word: Word) -> Sense | None:
    ahead, behind = word.after.amount, word.before.amount
    sense = (
        _joining(word) or (ahead and _before(word, ahead)) or _less_or_more(word) or (behind and _after(word, behind))
    )
    if not sense and word.text.startswith("too ") and word.last_target.amount:
        return "after", "not"
    return sense or None


def _joining(word: Word) -> Sense | None:
    """“And over” closes the figure before it in “2019 and over”, and opens the next in “diesel and over 10k”."""
    bound = word.mention
    if bound.kind != "after" or bound.value not in _LEADING or not word.text.startswith(("and ", "or ", "& ")):
        return None
    if word.text.startswith("and ") and word.after.text in ("to", "a", "the", "that"):
        return "word", "and"
    is_closed = not word.before.amount or any(one.says(*BOUNDS) for one in word.earlier[-2:])
    opens = is_closed and word.after.amount and not word.text.endswith((" up", " newer", " later", " older"))
    if not (opens or word.after.text in ("than", "then")):
        return None
    denial = next((one for one in word.earlier if one.says("not")), None)
    if denial and word.text.startswith("or ") and word.next_target is not EDGE:
        # "Not under 10k or more than 20k".
        word.next_target.roles.add("not")
        word.next_target.cues.append(denial)
    return "before", _LEADING[bound.value]


def _before(word: Word, figure: Amount) -> Sense | None:
    if word.text == "age" and word.mention.has("heading") and figure.value in SHOPPERS_AGES:
        # On a form, the age is their own.
        silence(word.after)
        word.after.amount = None
        return FILLER
    moved = word.before.kind == "field" or word.before.text in ("it", "is", "and", "") or word.before.says("min", "max")
    if word.text in ("up", "down") and moved and not figure.is_year:
        return "before", word.text
    if word.text in ("+", "plus", "minus") and word.last_target is EDGE:
        sense = "before", "down" if word.text == "minus" else "up"
        word.mention.text = "add"
        return sense
    told = any(one.is_word("past", "was") or one.says("have", "own") for one in word.earlier)
    if word.text == "since" and figure.is_year and not told:
        return "before", "from"
    if word.text == "last" and figure.unit == "years" and not word.earlier:
        return "before", "max"
    if word.text in ("more", "top") and word.before.says("not"):
        return "before", "over"
    return None


def _less_or_more(word: Word) -> Sense | None:
    """With a misspelt or mistranslated "than"."""
    if word.text not in ("less", "more") or not word.figure_follows or word.last_target.amount:
        return None
    if word.after.kind in UNKNOWN or (word.after.is_a("for_than") and word.rest[1].amount):
        silence(word.after)
        return "before", "under" if word.text == "less" else "over"
    return None


def _after(word: Word, figure: Amount) -> Sense | None:
    cue = word.mention
    plus = (
        word.text == "plus"
        and not figure.or_more
        and (word.after is EDGE or word.after.kind == "field" or (figure.is_year and not word.after.amount))
    )
    upwards = word.text == "up" and not word.figure_follows and any(one.text == "from" for one in word.earlier[-2:])
    if plus or upwards:
        return "after", "from" if figure.is_year else "min"
    if figure.is_year and not word.next_target.amount and cue.says("over", "under") and cue.kind == "before":
        return "after", "from" if cue.value == "over" else "until"
    added = cue.says("also") and {"add", "jod", "top"} & set(word.text.split())
    if figure.scale > 1 and (added or [word.text, *(one.text for one in word.rest)] == ["on", "that"]):
        return "after", "up"
    aged = figure.unit == "years" and word.text.removesuffix(" than") in ("older", "newer")
    if word.text == "lower" or (aged and not word.figure_follows):
        return "after", "up" if word.text.startswith("newer") else "down"
    if (
        word.text.startswith(("fewer ", "less "))
        and cue.value == "mileage_asc"
        and figure.scale == 1000
        and len(word.earlier) <= 2
    ):
        # "10k fewer miles".
        word.before.amount = replace(figure, unit="odometer")
        return "after", "down"
    if word.text.startswith("more ") and cue.field == "needs":
        # "15% more room on price".
        cue.field = ""
        return "after", "up"
    return None
