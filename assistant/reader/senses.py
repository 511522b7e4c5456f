"""Words with two senses, settled by their neighbours before any cue acts. The first rule that applies wins."""

from dataclasses import dataclass

from assistant.reader.mention import BOUNDS, EDGE, SHIFTS, Clause, Mention, is_substance

# A table of the vocabulary, and a key in it.
Sense = tuple[str, str]

FILLER: Sense = ("word", "filler")
_PARTICLES = {"in": "also", "out": "remove", "off": "remove", "away": "remove", "back": "tolerate"}
_PARTICLES |= {"through": "tolerate"}
_PUTTING = ("stick", "put", "pop", "bung", "throw", "chuck", "tack")
_STANDING_IN = ("it", "that", "them", "those")
_PHRASAL_VERBS = {"take", "leave", "count", "rule", "cross", "knock", "filter", "cut", "keep", "put", "bring", "add"}
_PHRASAL_VERBS |= {"let", "throw", "chuck", "toss", "get", "kick", "weed", "strip", "screen", "mix", "stick", "pop"}
_LEADING = {"min": "over", "max": "under", "from": "newer", "until": "older"}
_ADDRESSES = ("man", "mate", "dude", "bro", "sir", "madam", "yaar", "yar", "bhai", "bhaiya", "ji", "boss")
_STEPS = {"cheaper": "down", "dearer": "up", "pricier": "up"}
_FOR_THAN = ("of", "that", "as", "from")
_DENIALS = ("no", "not", "no longer", "hardly", "stop", "quit")
_SHUTTING_OUT = ("exclude", "excluding", "block", "hide", "ban", "rule out", "leave out", "filter out", "avoiding")
_ENDS = {"top": "max", "upper": "max", "bottom": "min", "lower": "min"}
_KEEPING = ("as", "at", "alone", "same", "unchanged", "be", "on", "everything")


@dataclass
class _Word:
    mention: Mention
    earlier: list[Mention]
    rest: list[Mention]

    def __post_init__(self) -> None:
        self.text = self.mention.text
        self.before = self.earlier[-1] if self.earlier else EDGE
        self.after = self.rest[0] if self.rest else EDGE
        self.last_target = next((one for one in reversed(self.earlier) if one.is_target), EDGE)
        self.next_target = next((one for one in self.rest if one.is_target), EDGE)
        self.figure_follows = any(one.amount for one in self.rest)


def settle_senses(clause: Clause) -> None:
    for index, mention in enumerate(clause.mentions):
        if (
            mention.is_cue
            or mention.kind in ("word", "leaning", "content", "pointer")
            or mention.field in ("needs", "year")
        ):
            word = _Word(mention, clause.mentions[:index], clause.mentions[index + 1 :])
            if (
                sense := _of_a_denial(word)
                or _of_no(word)
                or _of_a_verb(word)
                or _beside_a_figure(word)
                or _after_a_wish(word)
            ):
                mention.kind, mention.value = sense


def _silence(mentions: list[Mention]) -> None:
    for mention in mentions:
        mention.kind, mention.value = FILLER


def _of_a_denial(word: _Word) -> Sense | None:
    """A denied cue is another cue: "not obligatory" softens, and "don't block it" allows."""
    denies = word.text in _DENIALS or (word.mention.says("not") and word.text.endswith(" not"))
    denied = next((one for one in word.rest[:3] if not one.is_word("filler")), EDGE) if denies else EDGE
    if denied.says("firm") and denied.kind != "before" and not word.next_target.kind == "value":
        sense = "after", "needless" if denied.text.endswith(("needed", "required", "necessary")) else "soft"
    elif denied.says("not") and "dealbreaker" in denied.text.replace(" ", ""):
        sense = "after", "soft"
    elif (
        denied.says("not", "remove") and (denied.text in _SHUTTING_OUT or denied.kind == "after") and word.text != "no"
    ):
        sense = denied.kind, "tolerate"
    else:
        return None
    _silence([denied])
    return sense


def _of_no(word: _Word) -> Sense | None:
    if word.text in ("no", "nahi") and not word.earlier and _opens_a_correction(word):
        return "word", "correction"
    if word.text != "no" or word.mention.has("heading"):
        return None
    if _is_interjection(word.before, word.after):
        return "word", "correction"
    if word.rest and word.rest[-1].text in ("needed", "required", "necessary"):
        _silence(word.rest[-1:])
        return "before", "needless"
    if (
        word.after is EDGE
        and word.last_target in word.earlier[-2:]
        and word.last_target.field in ("features", "colour", "fuel")
    ):
        return "after", "not"
    if word.after.text == "more":
        _silence([word.after])
    return None


def _opens_a_correction(word: _Word) -> bool:
    """“No man, diesel” and “no budget is 10k max” deny only what was said before."""
    if word.mention.has("heading"):
        return False
    restated = word.after.kind == "field" and word.figure_follows and not word.rest[1].says(*BOUNDS)
    if word.text == "nahi" and word.after.amount and not word.after.amount.is_bare:
        return True
    if word.after.text == "no" and not any(one.is_target for one in word.rest[2:]) and word.rest[1:]:
        # "No no diesel".
        _silence([word.after])
        return True
    addressed = word.after.text in (*_ADDRESSES, "not") and word.next_target is not EDGE
    return addressed or (restated and all(one.kind in ("word", "amount") or one.says("max") for one in word.rest[1:]))


def _is_interjection(before: Mention, following: Mention) -> bool:
    if before.is_word("person") or before.says("not"):
        return before.text == "no" and not following.is_target
    if (
        following.text in ("a", "an", "the", "actually")
        or following.text.startswith(("i ", "we "))
        or (before.amount and following.amount)
    ):
        return True
    if following.says(*BOUNDS):
        return not following.text.endswith(("than", "then")) and following.kind == "before"
    return following.is_word("person", "it", "correction") or following.says("want", "only", "firm", "soft", "have")


def _of_a_verb(word: _Word) -> Sense | None:
    mention, rest = word.mention, word.rest
    if mention.says(*SHIFTS) and word.before.says("not") and not word.next_target.amount:
        return FILLER
    if mention.says("up") and mention.kind == "before" and word.next_target.kind == "value":
        return "before", "want" if word.text == "another" else "also"
    if mention.says("also") and mention.kind == "before" and (figure := word.after.amount):
        if word.text.endswith(" to"):
            # "Widen it to 120 miles".
            return "before", "max"
        if figure.scale > 1:
            return "before", "up"
    if word.text == "has to go" and word.figure_follows and word.last_target.field != "make_model":
        return "before", "firm"
    if word.text == "try" and word.after.is_word("to", "and") and any(one.text == "avoid" for one in rest[:2]):
        return "before", "soft"
    if mention.says("not") and word.after.text == "top" and word.figure_follows:
        word.after.kind, word.after.value = "before", "over"
    if mention.says("disliked") and word.next_target is not EDGE:
        return "before", "disliked"
    if mention.says("replaced") and word.after.says("firm", "soft"):
        # "Preferred rather than required".
        _silence([word.after])
        return FILLER
    if word.text in _ENDS and word.after.kind == "field" and not word.figure_follows and word.before.text == "the":
        return "either", _ENDS[word.text]
    if word.text == "bar" and word.after.text == "the" and word.next_target.kind == "value":
        return "before", "except"
    if word.text == "would love" and word.next_target.field in ("features", "colour") and len(word.rest) <= 3:
        return "before", "soft"
    if word.text == "cut" and word.next_target.kind == "value" and not word.figure_follows and word.after.text == "the":
        return "before", "remove"
    if word.text == "lean" and word.after.kind == "value":
        return "before", "soft"
    if word.text == "otherwise" and word.next_target.kind == "value" and word.next_target in rest[:2]:
        return "before", "ok"
    if word.text == "add" and any(one.says(*BOUNDS) for one in rest):
        return "before", "want"
    # "Drop it to 18k" moves a figure, and "drop the 20k limit" forgets one.
    names_the_limit = word.after.text == "the" and any(one.amount for one in rest[1:2])
    if mention.says("remove", "down", "drop") and _throws_out_a_range(word):
        return "before", "not"
    if mention.says("drop") and any(one.is_word("by", "to") for one in word.rest) and word.figure_follows:
        return "before", "up" if word.text == "relax" else "want"
    if mention.says("remove") and word.figure_follows and not names_the_limit:
        return "before", "down"
    if mention.says("not") and word.text.startswith(("i ", "we ")) and any(map(is_substance, rest)):
        # "Diesel I don't want" looks back only where nothing follows.
        return "before", "not"
    if mention.says("needless") and word.after is EDGE and any(one.text.endswith("long as") for one in word.earlier):
        return FILLER
    if mention.says("needless") and word.text.endswith("not care") and word.after.text == "for":
        return "before", "not"
    if (
        word.text.endswith(" than")
        and mention.says(*BOUNDS)
        and word.next_target.field == "make_model"
        and word.after.text in ("a", "an")
    ):
        # "Bigger than a Corolla" is a yardstick that we can't measure by.
        word.next_target.kind, word.next_target.field = "wish", ""
        word.next_target.cues.append(mention)
    if word.text == "leave" and not any(one.text in (*_PARTICLES, *_KEEPING) for one in rest):
        return "before", "drop"
    if mention.is_word("by") and word.after.kind == "field" and not word.figure_follows:
        return "before", "sort"
    return None


def _throws_out_a_range(verb: _Word) -> bool:
    """“Cut anything past 110,000 miles”."""
    things = (
        any(one.text == "out" for one in verb.rest[:1])
        or verb.after.text in ("anything", "everything", "any", "all", "those")
        or any(one.text in ("ones", "cars") for one in verb.rest[:2])
    )
    return things and verb.figure_follows and any(one.says(*BOUNDS) for one in verb.rest[:5])


def _beside_a_figure(word: _Word) -> Sense | None:
    if word.text in _STEPS and word.before.amount and not word.before.amount.is_bare and word.after.text != "than":
        # "A grand cheaper" is a step, and no new budget.
        return "after", _STEPS[word.text]
    mention, figure = word.mention, word.before.amount
    if (
        mention.kind == "after"
        and mention.value in _LEADING
        and word.text.startswith(("and ", "or ", "& "))
        and _leads_on(word)
    ):
        if word.text.startswith("or ") and (denial := next((one for one in word.earlier if one.says("not")), None)):
            # "Not under 10k or more than 20k".
            word.next_target.roles.add("not")
            word.next_target.cues.append(denial)
        return "before", _LEADING[mention.value]
    if word.text == "age" and mention.has("heading") and word.after.amount and 15 < word.after.amount.value < 100:
        # On a form, the age is their own.
        _silence([word.after])
        word.after.amount = None
        return FILLER
    if word.text in ("and over", "and after", "and up", "and under") and word.after.text in ("to", "a", "the", "that"):
        return "word", "and"
    if word.after.amount:
        if word.text in ("up", "down") and (word.before.kind == "field" or word.before.text in ("it", "is", "")):
            if not word.after.amount.is_year:
                return "before", word.text
        if word.text in ("+", "plus", "minus") and word.last_target is EDGE:
            mention.text = "add"
            return "before", "down" if word.text == "minus" else "up"
        if (
            word.text == "since"
            and word.after.amount.is_year
            and not any(one.is_word("past", "was") or one.says("have", "own") for one in word.earlier)
        ):
            return "before", "from"
        if word.text == "last" and word.after.amount.unit == "years" and not word.earlier:
            return "before", "max"
        if word.text == "less":
            return "before", "under"
        if word.text == "more" and word.before.says("not"):
            return "before", "over"
    if (
        word.text in ("less", "more")
        and word.figure_follows
        and not word.last_target.amount
        and (word.after.kind in ("content", "strange") or (word.after.text in _FOR_THAN and word.rest[1].amount))
    ):
        # A misspelt or mistranslated "than".
        _silence([word.after])
        return "before", "under" if word.text == "less" else "over"
    if figure and word.text == "plus" and not figure.or_more and (word.after is EDGE or word.after.kind == "field"):
        return "after", "from" if figure.is_year else "min"
    if (
        figure
        and word.text == "up"
        and not word.figure_follows
        and any(one.text == "from" for one in word.earlier[-2:])
    ):
        return "after", "from" if figure.is_year else "min"
    if figure and figure.is_year and not word.next_target.amount:
        if mention.says("over", "under") and mention.kind == "before":
            return "after", "from" if mention.value == "over" else "until"
        if word.text in ("on", "forward", "up", "plus", "+") and word.after is EDGE:
            return "after", "from"
    if figure and figure.scale > 1 and mention.says("also") and {"add", "jod"} & set(word.text.split()):
        return "after", "up"
    aged = figure and figure.unit == "years" and word.text.removesuffix(" than") in ("older", "newer")
    if figure and (word.text == "lower" or (aged and not word.figure_follows)):
        return "after", "up" if word.text.startswith("newer") else "down"
    if figure and word.text.startswith("more ") and mention.field == "needs":
        # "15% more room on price".
        mention.field = ""
        return "after", "up"
    if word.text.startswith("too ") and word.last_target.amount:
        return "after", "not"
    return None


def _leads_on(bound: _Word) -> bool:
    """“And over” closes the figure before it in “2019 and over”, and opens the next in “diesel and over 10k”."""
    if bound.after.text in ("than", "then"):
        return True
    is_closed = not bound.before.amount or any(one.says(*BOUNDS) for one in bound.earlier[-2:])
    return (
        is_closed and bound.after.amount is not None and not bound.text.endswith((" up", " newer", " later", " older"))
    )


def _after_a_wish(word: _Word) -> Sense | None:
    mention, wish = word.mention, word.last_target
    if word.text == "too" and (
        word.after.kind in ("content", "wish", "strange") or word.after.text in ("much", "many")
    ):
        word.after.kind = "content"
        return FILLER
    if wish is EDGE and word.text in _PARTICLES and word.before.text in _STANDING_IN and _ends_phrasal_verb(word):
        # "Rule it out", "let them in".
        _silence([one for one in word.earlier if one.text in _PHRASAL_VERBS])
        return "after", {"in": "tolerate", "out": "not"}.get(word.text, _PARTICLES[word.text])
    if wish is EDGE:
        return FILLER if word.text in ("ok", "fine") or (word.text == "a bonus" and word.earlier) else None
    if (
        (
            mention.is_word("to", "for")
            or (mention.is_word("with", "by") and any(one.text == "replace" for one in word.earlier))
        )
        and (word.before.kind == "value" or (word.before.text in ("out", "over") and wish is word.earlier[-2]))
        and wish.field != "needs"
        and any(one.field == wish.field and one.kind == "value" for one in word.rest[:2])
        and word.after.kind not in ("content", "strange")
    ):
        # "Change diesel to petrol".
        wish.roles.add("replaced")
    elif word.text in _PARTICLES and _ends_phrasal_verb(word):
        return "after", _PARTICLES[word.text]
    elif (
        word.text in ("out", "off", "goes", "gone")
        and word.after is EDGE
        and word.earlier[0].kind == word.before.kind == "value"
    ):
        # "Diesel out".
        return "after", "remove"
    elif word.text == "on" and word.after is EDGE and word.earlier[0].text in _PUTTING:
        return "after", "also"
    elif word.text == "along with" and word.after.text in _STANDING_IN:
        return "after", "also"
    elif word.text in ("if", "would be") and not word.before.says("ok", "tolerate") and _is_a_hedge(word):
        _silence(word.rest)
        return "after", "soft"
    elif mention.says("not") and "dealbreaker" in word.text.replace(" ", "") and word.before.field == "features":
        return "after", "firm"
    elif (
        word.text in ("can go", "could go")
        and word.before is wish
        and not any(
            (one.is_cue and not one.says("also")) or is_substance(one) or one.text in ("in", "on") for one in word.rest
        )
    ):
        return "after", "remove"
    elif (
        word.text.startswith("preference")
        and wish in word.earlier[-3:]
        and any(one.says("drop", "remove") for one in word.earlier)
    ):
        return FILLER
    elif word.text == "on the list" and wish.kind == "value" and not any(one.kind == "ask" for one in word.earlier):
        return "after", "also"
    elif word.text == "to" and word.before is wish and word.after is EDGE:
        # A misspelt "too".
        return "after", "also"
    elif word.text == "over" and word.before is wish and word.next_target.field == wish.field and wish.kind == "value":
        # "Hilux over Ranger".
        wish.roles.add("soft")
        return "before", "replaced"
    elif mention.says("ok") and mention.kind == "after" and word.after.text == "better":
        return "after", "instead"
    elif (
        word.text == "best"
        and word.before is wish
        and word.after is EDGE
        and any("like" in one.text for one in word.earlier)
    ):
        return "after", "soft"
    elif word.text == "rather" and word.after is EDGE:
        return "after", "instead"
    return None


def _ends_phrasal_verb(particle: _Word) -> bool:
    """As in "take the sunroof off", "leave Fords out" and "put Ford back"."""
    ends = (
        particle.after.text not in ("out", "off")
        and not any(map(is_substance, particle.rest))
        and not any(one.amount for one in particle.earlier)
    )
    return ends and any(one.text in _PHRASAL_VERBS for one in particle.earlier)


def _is_a_hedge(word: _Word) -> bool:
    """Any condition or verdict after a wish softens it: "if the price is right", "would be the cherry on top"."""
    goes_on = any(
        one.kind in ("value", "position", "sort")
        or (one.amount and one.amount.unit != "time")
        or one.says("ok", "also", "want")
        for one in word.rest
    )
    sworn = any(one.text == "would not" for one in word.earlier)
    return not (goes_on or sworn) and any(one.kind in ("value", "amount") for one in word.earlier)
