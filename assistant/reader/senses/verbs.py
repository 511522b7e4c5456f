"""Verbs whose object decides what they do: "add 3k" and "add Fords", "drop it to 18k" and "drop the sunroof"."""

from assistant.reader.mention import BOUNDS, EDGE, SHIFTS, is_substance, silence
from assistant.reader.senses.word import FILLER, Sense, Word

_CHOICES = ("colour", "features", "fuel", "transmission", "drivetrain")


def of_a_verb(word: Word) -> Sense | None:
    return _of_adding(word) or _of_removing(word) or _of_liking(word) or _of_comparing(word)


def _of_adding(word: Word) -> Sense | None:
    verb, figure = word.mention, word.after.amount
    if verb.says(*SHIFTS) and word.before.says("not") and not word.next_target.amount:
        return FILLER
    if verb.kind != "before":
        return None
    if verb.says("up") and word.next_target.kind == "value":
        return "before", "want" if word.text == "another" else "also"
    if verb.says("also") and figure and (word.text.endswith(" to") or figure.scale > 1):
        # "Widen it to 120 miles", "throw in 2 grand".
        return "before", "max" if word.text.endswith(" to") else "up"
    if word.text == "add" and any(one.says(*BOUNDS) for one in word.rest):
        return "before", "want"
    return None


def _of_removing(word: Word) -> Sense | None:
    verb, rest = word.mention, word.rest
    if word.text == "leave" and not any(one.is_a("left_somewhere") for one in rest):
        return "before", "drop"
    if not word.figure_follows or word.next_target.field in _CHOICES:
        return None
    if word.text in ("can go out", "could go out"):
        return "before", "max"
    things = word.after.is_a("things") or any(one.text in ("ones", "cars") for one in rest[:2])
    if verb.says("remove", "down", "drop") and things and any(one.says(*BOUNDS) for one in rest[:5]):
        # "Cut anything past 110,000 miles".
        return "before", "not"
    if verb.says("drop") and any(one.is_word("by", "to") for one in rest):
        return "before", "up" if word.text == "relax" else "want"
    names_the_limit = word.after.text == "the" and any(one.amount for one in rest[1:2])
    if verb.says("remove") and not names_the_limit:
        # "Drop it to 18k" moves a figure, and "drop the 20k limit" forgets one.
        return "before", "down"
    if word.text == "has to go" and word.last_target.field != "make_model":
        return "before", "firm"
    return None


def _of_liking(word: Word) -> Sense | None:
    verb = word.mention
    if word.text == "try" and word.after.is_word("to", "and") and any(one.text == "avoid" for one in word.rest[:2]):
        return "before", "soft"
    if word.text == "would like" and word.before.is_target and word.next_target.field in ("features", "colour"):
        return "before", "soft"
    if word.text == "would love" and word.next_target.field in ("features", "colour") and len(word.rest) <= 3:
        return "before", "soft"
    if word.text == "rather" and word.after.says("want"):
        return FILLER
    if verb.says("disliked") and word.next_target is not EDGE:
        return "before", "disliked"
    if verb.says("not") and word.text.startswith(("i ", "we ")) and any(map(is_substance, word.rest)):
        # "Diesel I don't want" looks back only where nothing follows.
        return "before", "not"
    if verb.says("needless") and word.after is EDGE and any(one.text.endswith("long as") for one in word.earlier):
        return FILLER
    if verb.says("needless") and word.text.endswith("not care") and word.after.text == "for":
        return "before", "not"
    return None


def _of_comparing(word: Word) -> Sense | None:
    cue = word.mention
    if cue.says("replaced") and word.after.says("firm", "soft"):
        # "Preferred rather than required".
        silence(word.after)
        return FILLER
    if cue.says("firm") and word.before.text in ("than", "from"):
        # "More of a bonus than a requirement".
        return FILLER
    if cue.is_word("by") and word.after.kind == "field" and not word.figure_follows:
        return "before", "sort"
    if word.text == "better than" and word.last_target.kind == word.next_target.kind == "value":
        return "before", "replaced"
    a_model = word.next_target.field == "make_model" and word.after.text in ("a", "an")
    if cue.says(*BOUNDS) and word.text.endswith(" than") and a_model:
        # "Bigger than a Corolla" is a yardstick that we can't measure by.
        word.next_target.kind, word.next_target.field = "wish", ""
        word.next_target.cues.append(cue)
    return None
