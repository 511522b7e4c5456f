"""Stage 4: mentions to clauses, the reach within which cues act."""

from itertools import takewhile

from assistant.reader.mention import BOUNDS, EDGE, Clause, Mention, is_substance, silence
from search.fields import RANGES

SENTENCE_ENDS = (".", "!", "?", "\n", ";")
PAUSES = (",", "-", "(", ")", ":")
# A longer run is cut, which keeps the work on a message in proportion to its length.
LONGEST_CLAUSE = 40
_OPERATIONS = ("only", "also", "remove", "drop", "needless", "replaced", "not", "up", "down")


def split_clauses(mentions: list[Mention]) -> list[Clause]:
    clauses = [Clause([], 0)]
    bullets = _bullets(mentions)
    for index, mention in enumerate(mentions):
        current = clauses[-1]
        if mention.kind == "mark" and mention.value in SENTENCE_ENDS:
            current.question |= mention.value == "?"
            clauses.append(Clause([], current.sentence + 1, mention.value))
        elif mention.kind == "mark" and mention.value in PAUSES:
            if mention.value == ":":
                _read_as_heading(current)
            if not (mention.value in (":", "-") and _is_label(current)):
                clauses.append(Clause([], current.sentence, mention.value))
        elif mention.text == "/" and ":" in [one.text for one in mentions[index + 2 : index + 3]]:
            # "Budget: 18k / miles: 70k".
            clauses.append(Clause([], current.sentence, ","))
        elif mention in bullets:
            continue
        elif _starts_clause(mentions, index, current):
            clauses.append(Clause([mention], current.sentence, mention.value))
        elif mention.kind != "mark":
            current.mentions.append(mention)
    headings = [one for one in mentions if one.has("heading")]
    if any(one.text in ("needs", "need") or one.says("firm") for one in headings):
        # On a form that lists needs, wants are the softer list.
        for heading in headings:
            heading.value = (
                "soft"
                if heading.text in ("wants", "would like", "wish list", "wishlist", "would love")
                else heading.value
            )
    kept = [clause for clause in clauses if clause.mentions]
    for clause in kept:
        opening = next((one for one in clause.mentions if not _is_a_preamble(one)), None)
        clause.question |= opening is not None and opening.kind == "ask"
        for mention in clause.of_kind("ask"):
            wished = any(
                one.says("want") and one.start < mention.start and not one.text.startswith("show")
                for one in clause.mentions
            )
            relative = mention.text in ("when", "who") or (wished and mention.text in ("which", "what", "which is"))
            relative = mention.value == "whether" or (relative and not clause.question)
            if relative and mention is not opening and not (opening and opening.kind == "talk"):
                silence(mention)
    return kept


def _is_a_preamble(mention: Mention) -> bool:
    """What may come before "is" in a question. After a subject, as in "that is a stretch", it states something."""
    subject = mention.text in ("that", "this", "there", "here", "mine", "however", "though")
    return mention.is_word("filler", "and", "but", "so") and not subject


def _bullets(mentions: list[Mention]) -> set[Mention]:
    """The "1)" and "2." that number a list. "Seats: 7." and "owners: 1." are figures."""
    found: list[Mention] = []
    padded = [EDGE, EDGE, *mentions]
    for label, before, number, after in zip(padded, padded[1:], mentions, mentions[1:-1], strict=False):
        if before.kind != "mark" or not number.text.isdecimal() or after.text not in (")", "."):
            continue
        starts_line = before is EDGE or before.text == "\n"
        first = number.text == "1" and (starts_line or (before.text == ":" and label.field not in RANGES))
        first |= starts_line and after.text == ")"
        if first or (found and before.text != ":" and 0 < int(number.text) - int(found[-1].text) <= 1 + starts_line):
            found.append(number)
    return set(found)


def _read_as_heading(label: Clause) -> None:
    """Words that are cues only at the head of a line: "Bonus:", "Replacing:", "Car now:"."""
    said = {*one.text.split() for one in label.mentions}
    if len(said) > 5 or any(one.kind in ("value", "amount") or one.says("not", "want") for one in label.mentions):
        return
    owning = {word for word in said if word in label.mentions[0].classes["owning_heading"]}
    if owning and (
        label.has_word("vehicle")
        or said & {"history", "annual", "yearly"}
        or said - owning <= {"ride", "driving", "in"}
    ):
        label.mentions[0].kind, label.mentions[0].value = "before", "own"
    elif said == {"nope"}:
        label.mentions[0].kind, label.mentions[0].value = "before", "not"
    elif any(one.includes("soft_heading") for one in label.mentions):
        label.mentions[-1].kind, label.mentions[-1].value = "either", "soft"


def _is_label(clause: Clause) -> bool:
    """“Budget:” and “Must have:” belong to what follows them."""
    labels = [
        one
        for one in clause.mentions
        if one.kind in ("field", "topic") or one.says("soft", "firm", "not", "own", "want", "disliked", "needless")
    ]
    if len(clause.mentions) > 5 or not labels or any(one.kind in ("value", "amount") for one in clause.mentions):
        return False
    for label in labels:
        label.roles.add("heading")
    return True


def _starts_clause(mentions: list[Mention], index: int, current: Clause) -> bool:
    mention = mentions[index]
    if not current.mentions:
        return False
    if len(current.mentions) >= LONGEST_CLAUSE or mention.is_word("so", "correction"):
        return True
    if mention.is_word("but") or mention.text in ("bar", "save"):
        return not _is_exception(mention, current) and mention.is_word("but")
    following = mentions[index + 1 : index + 3]
    if mention.is_word("and") and following:
        if mention.text == "along with" and following[0].is_word("it"):
            return False
        if following[0].text == "i" and len(current.mentions) <= 2 and current.mentions[-1].is_word("person"):
            return False
        if following[0].is_word("person", "it") or following[0].kind in ("before", "either", "ask", "intent", "my"):
            return True
        # "Hybrid is a must and a sunroof would be a bonus": the first half already has its verdict.
        last = current.mentions[-1]
        return last.kind in ("after", "either") or not last.is_target or _has_its_own_cue(mentions, index, current)
    if not current.targets or not following:
        return False
    if _starts_an_item(mentions, index, current):
        return True
    if mention.kind == "my" and following[0].is_word("stranger") and mentions[index - 1].kind != "word":
        return True
    if mention.text == "as" and (following[0].kind == "my" or following[0].is_word("person")):
        return True
    if (
        mention.is_word("person")
        and mention.text in ("i", "we")
        and following[0].says("want", "soft", "not", "needless")
        and mentions[index - 1].text not in ("what", "where")
    ):
        return True
    return _brings_a_subject(mentions, index)


def _rest_of_run(mentions: list[Mention], index: int) -> list[Mention]:
    return list(takewhile(lambda one: one.kind != "mark", mentions[index : index + LONGEST_CLAUSE]))


def _has_its_own_cue(mentions: list[Mention], index: int, current: Clause) -> bool:
    """“Only the Ford and the hitch is a bonus” is two changes, where “red and a sunroof would be nice” is one."""
    rest = _rest_of_run(mentions, index + 1)
    target = next((one for one in rest if one.is_target), None)
    if not target or target.field == current.targets[-1].field or not current.says(*_OPERATIONS):
        return False
    return (
        any(one.says(*_OPERATIONS, "soft", "firm", "ok") or one.is_word("ought") for one in rest)
        or target.kind == "sort"
    )


def _starts_an_item(mentions: list[Mention], index: int, current: Clause) -> bool:
    """A list typed without commas: "prefer diesel no Fords", "Audi as well coupe instead of saloon"."""
    mention, last = mentions[index], current.mentions[-1]
    target = next((one for one in _rest_of_run(mentions, index) if one.is_target), None)
    if not target or mention.kind in ("after", "word") or mention.text in ("non", "minus", "either"):
        return False
    if last.kind in ("after", "either") and last.says("soft", "firm", "also", "ok") and not last.is_a("leading_cue"):
        closed = len(current.mentions) > 1 and current.mentions[-2].is_target
        return closed and (mention.is_target or mention.kind == "before") and not mention.says(*BOUNDS)
    opens = mention.kind == "before" and mention.says("not", "remove", "drop", "also", "any", "up", "soft", "needless")
    return (
        opens
        and (last.kind == "value" or last.text == "back" or current.beside(last, -1).text == "would be")
        and (target.kind == "value" or not mention.says("not"))
    )


def _brings_a_subject(mentions: list[Mention], index: int) -> bool:
    """Dictation has no commas: "a Jazz please I've had three"."""
    mention = mentions[index]
    if not mention.opens_with("subject") or mention.kind == "after" or mentions[index - 1].is_a("link"):
        return False
    if mention.text == "had" and (
        mentions[index - 1].kind != "value" or (index > 1 and mentions[index - 2].kind == "my")
    ):
        return False
    rest = _rest_of_run(mentions, index) if mention.kind != "value" else []
    return any(is_substance(one) or one.is_word("past", "was") or one.says("own") for one in rest)


def _is_exception(but: Mention, clause: Clause) -> bool:
    """In "any colour but red", "but" rules out what follows."""
    recent = clause.mentions[-3:]
    if (
        but.text not in ("but", "bar", "save")
        or not any(one.says("any") for one in recent)
        or clause.mentions[-1].is_cue
    ):
        return False
    but.kind, but.value = "before", "except"
    return True
