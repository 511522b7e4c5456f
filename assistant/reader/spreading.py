"""Cues that reach beyond their clause: headings, lists and trailing remarks."""

from itertools import pairwise, takewhile

from assistant.reader.mention import BOUNDS, EDGE, FORGETTING, STRENGTHS, Clause, Mention, is_substance, silence
from assistant.reader.reach import MEASURES, REJECTIONS, give, reach

# A clause that holds only such a cue is a remark on its neighbour: "heated seats, ideally".
_TRAILING = (*STRENGTHS, "needless", "also", "ok", "max", "min", "from", "until", "about", "rising", "falling", "up")
# People list several of these. After "no diesel," a lone "petrol" is what they want instead.
LONG_LISTS = ("make_model", "colour", "body", "features", "location")
_SHRUGS = ("it is not", "it is no", "that is not", "i will not", "we will not", "without", "can live", "will live")


def spread_cues(clauses: list[Clause]) -> None:
    _spread_headings(clauses)
    _rank_likes_below_musts(clauses)
    for index, clause in enumerate(clauses):
        if index:
            _continue_list(clauses[index - 1], clause, clauses[index + 1 : index + 2])
        if not clause.targets or (clause.says("up") and all(one.kind == "field" for one in clause.targets)):
            aside = index > 1 and not clauses[index - 1].targets and clauses[index - 2].sentence == clause.sentence
            _lend_cues(clause, clauses[max(index - 1 - aside, 0) : index - aside], clauses[index + 1 : index + 2])
    for index in range(len(clauses) - 1, 0, -1):
        _share_verdict(clauses[index - 1], clauses[index])


def _spread_headings(clauses: list[Clause]) -> None:
    """“Nice to have:” covers the rest of its line or, standing alone, the lines below it."""
    headings: list[Mention] = []
    openers: tuple[str, ...] = ()
    for clause in clauses:
        if labels := [one for one in clause.mentions if one.has("heading")]:
            headings = [one for one in labels if one.says(*STRENGTHS, *REJECTIONS)]
            openers = (",",) if clause.targets else (",", "\n", "-", ")", ".")
        elif (
            clause.opener in openers
            and not clause.says(*STRENGTHS, *REJECTIONS, "want")
            and not clause.has_word("person")
        ):
            for cue in headings:
                give(cue, clause.targets)
        else:
            headings = []


def _rank_likes_below_musts(clauses: list[Clause]) -> None:
    """In "must have CarPlay, would like a sunroof", the contrast softens the second."""
    for clause, following in pairwise(clauses):
        liking = next((one for one in following.mentions if one.text.endswith(("would like", "would love"))), None)
        extras = bool(following.targets) and all(one.field in ("features", "colour") for one in following.targets)
        listed = liking is following.mentions[0] and extras and bool(clause.targets)
        if liking and (listed or (clause.says("firm") and clause.sentence == following.sentence)):
            liking.value = "soft"
            give(liking, reach(liking, following))


def _is_bare_list(clause: Clause) -> bool:
    return bool(clause.targets) and all(
        one.kind in ("value", "wish", "field") or one.is_word("or", "and", "filler", "vehicle")
        for one in clause.mentions
    )


def _continue_list(previous: Clause, clause: Clause, following: list[Clause]) -> None:
    """A cue carries over commas to the rest of its list: "no Kia, Hyundai or Ford"."""
    if clause.opener != "," or not previous.targets or clause.mentions[0].text == "plus":
        return
    last, first = previous.targets[-1], (clause.targets or [EDGE])[0]
    if _is_bare_list(clause) and (last.field == first.field or last.kind == first.kind == "field"):
        longer = len(clause.targets) > 1 or any(_is_bare_list(one) and one.opener == "," for one in following)
        for cue in last.cues:
            corrects = cue.text in ("not", "instead of", "rather than") or cue.value in FORGETTING
            corrects |= cue.value == "not" and last.field not in LONG_LISTS
            if cue.kind != "after" and (longer or last.kind == "field" or not corrects):
                give(cue, [one for one in clause.targets if one.field == first.field or one.kind == "field"])


def _share_verdict(previous: Clause, clause: Clause) -> None:
    """A cue after a list covers all of it: "black, white or grey would be nice"."""
    if clause.opener != "," or not _is_bare_list(previous) or not clause.targets:
        return
    first, last = clause.targets[0], previous.targets[-1]
    only_the_last = clause.mentions[0].is_word("and") and any(one.text.split()[0] == "if" for one in clause.mentions)
    if only_the_last or any(one.text == "keep" for one in previous.mentions):
        return
    is_list = clause.has_word("or", "and") or _is_bare_list(clause) or clause.mentions[-1].says("also", "ok")
    if is_list and first.field == last.field and not last.cues:
        for cue in first.cues:
            if cue.start > first.start:
                give(cue, [one for one in previous.targets if one.field == first.field])


def _concedes(clause: Clause) -> bool:
    """“But it's not that deep”, “though I could manage without”."""
    refuses = any(one.says("not") and one.kind == "after" for one in clause.mentions)
    if clause.opener != "but" or clause.targets or refuses or clause.says("want", "firm"):
        return False
    said = " ".join(one.text for one in clause.mentions)
    shrugs = any(f" {words} " in f" {said} " for words in _SHRUGS)
    return shrugs or clause.says("soft", "needless", "tolerate")


def _soften_by_concession(concession: Clause, clause: Clause) -> None:
    liked = [one for one in clause.targets if not one.has("not") and not (one.amount and one.amount.unit == "time")]
    if liked:
        cue = concession.mentions[0]
        silence(*concession.mentions)
        cue.kind, cue.value = "after", "soft"
        give(cue, [one for one in liked if one.field == liked[-1].field])


def _lend_cues(clause: Clause, before: list[Clause], after: list[Clause]) -> None:
    if clause.has_word("says", "advice") and clause.of_kind("my"):
        # "My cousin says it is better" is a reason.
        return
    if before and _concedes(clause):
        _soften_by_concession(clause, before[0])
    # A reason may follow: "just nicer for the signwriting".
    remark = takewhile(lambda one: not one.is_word("for"), clause.mentions)
    if any(is_substance(one) and one.field != "price" and one.kind != "pointer" for one in remark):
        return
    for cue in [one for one in clause.mentions if not one.has("heading")]:
        if before:
            give(cue, _refused(cue, clause, before[0], last=not after)[-1:])
        lifted = cue.says("min", "max") and clause.says("not", "drop", "remove") and cue.kind == "either"
        lifted |= cue.says("up") and clause.opener == "so" and not clause.targets and cue.text != "add"
        if not cue.says(*_TRAILING) or cue.text in ("ok", "fine") or lifted or _has_an_object(cue, clause):
            continue
        earlier = [
            one
            for one in before
            if one.targets and (one.sentence == clause.sentence or one.question or not (after or clause.opener == "\n"))
        ]
        if earlier:
            _remark_on(cue, earlier[0])
        elif after and cue.value in STRENGTHS and not cue.text.startswith(("is ", "are ")):
            give(cue, after[0].targets)


def _refused(cue: Mention, clause: Clause, before: Clause, *, last: bool) -> list[Mention]:
    """What "no thanks", "better to avoid" or a lone "remove" may be said of."""
    refuses = cue.is_a("refusal") or (cue.says("not") and cue.kind == "after" and clause.opener == ",")
    refuses &= len(clause.mentions) <= 3 and not clause.says("near", "soft", "needless") and not clause.has_word("past")
    if cue.says("disliked") or (refuses and (cue.text != "no" or last or clause.opener == ":")):
        return before.of_kind("value")
    if cue.says("remove", "drop") and _ends_in_pronoun(clause):
        return before.of_kind("field")
    alone = all(one is cue or one.text == "please" for one in clause.mentions)
    if (cue.says("remove", "drop", "tolerate") or cue.text == "exclude") and alone and last:
        return [one for one in before.of_kind("value") if not one.cues]
    return []


def _has_an_object(cue: Mention, clause: Clause) -> bool:
    """“Don't care what it looks like”, “doesn't have to be pretty”."""
    unfinished = cue.says("needless") and cue.text.endswith((" what", " which", " if", " whether", " be", " have"))
    objects = {cue.text.split()[-1], clause.beside(cue, 1).text, clause.mentions[-1].text}
    chooses = cue.says("needless") and not objects.isdisjoint(("which", "anything else"))
    return chooses or (unfinished and clause.beside(cue, 1) is not EDGE)


def _ends_in_pronoun(clause: Clause) -> bool:
    """“Take it off” and “drop those” point back at the clause before."""
    last = clause.mentions[-1]
    return not last.classes["pointing"].isdisjoint(last.text.split()[-2:])


def _remark_on(cue: Mention, clause: Clause) -> None:
    targets = clause.targets
    if cue.text.startswith("if you have") and clause.says("want") and targets[-1].field in ("make_model", "body"):
        # "I am looking for a Telluride, if you have one" is only polite.
        return
    if cue.value in MEASURES:
        give(cue, [one for one in targets if one.amount and not one.has(*BOUNDS, "soft")][-1:])
    elif cue.value == "needless" and (targets[-1].has("soft") or (clause.says("want") and targets[-1].kind == "value")):
        # Liked, but not required.
        cue.used = True
        targets[-1].roles.add("soft")
    else:
        give(cue, [one for one in targets if one.field == targets[-1].field])
