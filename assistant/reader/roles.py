"""Stage 5: each cue gives its role to the targets within its reach."""

from collections.abc import Iterable
from itertools import pairwise, takewhile

from assistant.reader.mention import BOUNDS, EDGE, SHIFTS, Clause, Mention, is_substance
from assistant.reader.senses import settle_senses

# These act on one figure or place.
MEASURES = (*BOUNDS, *SHIFTS, "about", "near")
# These act on one target and whatever is listed with it.
REJECTIONS = ("not", "except", "remove", "drop", "needless", "replaced")
STRENGTHS = ("soft", "firm")
# These say nothing of a target's role in the search.
INERT = ("want", "own", "have")
# A clause that holds only such a cue is a remark on its neighbour: "heated seats, ideally".
AFTERTHOUGHTS = (
    *STRENGTHS,
    "needless",
    "also",
    "ok",
    "max",
    "min",
    "from",
    "until",
    "about",
    "rising",
    "falling",
    "up",
)
# People list several of these. After "no diesel," a lone "petrol" is what they want instead.
LONG_LISTS = ("make_model", "colour", "body", "features", "location")
_SHRUGS = ("it is not", "it is no", "that is not", "i will not", "we will not", "without", "can live", "will live")
_REFUSALS = ("no", "no thanks", "no way", "never again", "none", "not for me", "no thank you", "never")


def assign_roles(clauses: list[Clause]) -> None:
    for clause in clauses:
        settle_senses(clause)
        for cue in clause.mentions:
            if cue.is_cue and cue.value not in INERT:
                _give(cue, _reach(cue, clause))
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


def _give(cue: Mention, targets: Iterable[Mention]) -> None:
    for target in targets:
        cue.used = True
        if cue in target.cues:
            continue
        if cue.value == "not" and "not" in target.roles and cue.text not in _REFUSALS and cue.kind == "before":
            # "Nothing that isn't automatic". A plain "no" only repeats: "don't show me no Rams".
            target.roles.remove("not")
        else:
            target.roles |= {"soft", "not"} if cue.value == "disliked" else {cue.value}
        target.cues.append(cue)


def _reach(cue: Mention, clause: Clause) -> list[Mention]:
    index = clause.mentions.index(cue)
    ahead, behind = clause.mentions[index + 1 :], clause.mentions[:index][::-1]
    if cue.value in MEASURES:
        return _measured(cue, ahead, behind)
    if cue.value in (*REJECTIONS, "any", "tolerate", "disliked"):
        first, second = (behind, ahead) if cue.kind == "after" else (ahead, behind)
        found = _listed(cue, first)
        turns_round = cue.value == "needless" or (cue.value != "replaced" and not any(map(is_substance, first)))
        turns_round &= (cue.value != "except" or not behind) and not cue.text.endswith(" which")
        if cue.text in ("no", "nothing", "not", "na", "never", "all", "any"):
            # "Diesel is not preferred" looks back, and a trailing "no" does not.
            turns_round = bool(ahead) and ahead[0].kind == "after" and ahead[0].says("soft", "ok", "want")
        if cue.kind == "after" and not behind and any(one.says("want", "only", "firm") for one in ahead):
            # "Nahi, CNG hi chahiye" without its comma.
            return []
        return found or (_listed(cue, second) if turns_round else [])
    if cue.value in STRENGTHS:
        if cue.kind == "after" or (cue.kind == "either" and not _covered_ahead(ahead)):
            return _covered_behind(cue, behind) or _covered_ahead(ahead)
        return _covered_ahead(ahead) or _covered_behind(cue, behind)
    if cue.text == "just" and any(one.kind == "content" or one.is_word("moving", "past") for one in ahead[:1]):
        # "Just finished a posting in Leh".
        return []
    sides = {"before": ahead, "after": behind}
    side = (
        behind
        if cue.value in ("ok", "also") and cue.kind == "before" and not any(map(is_substance, ahead))
        else sides.get(cue.kind, clause.mentions)
    )
    return [mention for mention in side if mention.is_target]


def _measured(cue: Mention, ahead: list[Mention], behind: list[Mention]) -> list[Mention]:
    """The figure that a bound belongs to. One that may stand on either side prefers a figure that has none yet."""
    forward, backward = _nearest_figure(cue, ahead), _nearest_figure(cue, behind)
    if cue.value in ("newer", "older"):
        forward, backward = (one if one and _may_be_a_year(one) else None for one in (forward, backward))
    if backward and backward.has(*BOUNDS) and cue.value in BOUNDS:
        backward = None
    if cue.kind == "after":
        choices = [backward, forward if cue.value in SHIFTS else None]
    elif cue.kind == "either" and backward and behind[0] is backward and not _is_claimed_by(cue, forward, backward):
        choices = [backward]
    elif cue.kind == "either" or cue.value in SHIFTS or not any(map(is_substance, ahead)):
        choices = [forward, backward]
    else:
        choices = [forward]
    if figure := next(filter(None, choices), None):
        return [figure]
    if cue.value in ("about", "near"):
        return _places(behind if cue.kind == "after" else ahead)
    return [one for one in (*ahead[:3], *behind[:2]) if one.kind == "field"][:1]


def _may_be_a_year(figure: Mention) -> bool:
    return figure.amount is not None and (figure.amount.is_bare or figure.amount.unit in ("year", "years"))


def _is_claimed_by(cue: Mention, forward: Mention | None, backward: Mention) -> bool:
    """In "7 seats max 20k" and "2018 max 50k", the limit is on the second figure."""
    first = backward.amount
    return bool(forward and first and cue.value == "max" and (first.is_year or first.unit in ("seats", "doors")))


def _nearest_figure(cue: Mention, side: list[Mention]) -> Mention | None:
    for mention in side[: 3 if cue.value == "about" else 7]:
        if mention.amount:
            return mention
        if (
            mention.kind == "value"
            or mention.is_word("and", "or", "with")
            or (cue.value == "down" and mention.is_word("for"))
        ):
            break
        if is_substance(mention) and mention.kind != "field" and cue.value not in SHIFTS:
            break
    return None


def _places(side: list[Mention]) -> list[Mention]:
    found = []
    for mention in side:
        if mention.kind == "value" and mention.field == "location":
            found.append(mention)
        elif not mention.is_word("or", "and", "filler", "to"):
            break
    return found


def _listed(cue: Mention, side: list[Mention]) -> list[Mention]:
    """The nearest target, and those joined to it by "or", or by "and" or nothing within one field."""
    found: list[Mention] = []
    joint = ""
    # "No" is followed by its object at once. A verb such as "don't want" may have a word or two between.
    patience = 0 if cue.text in ("no", "without", "non", "nothing", "any", "all", "zero") else 2
    for mention in side:
        if mention.is_target:
            if found and not _belongs_to_list(cue, found[-1], mention, joint):
                break
            if not found and cue.text in ("not", "never") and _is_after_adjective(mention, side):
                break
            found.append(mention)
            joint = ""
        elif mention.is_word("or", "and"):
            joint = mention.value
        elif cue.kind == "before" and (
            mention.text in ("ok", "anyway", "alright") or _starts_afresh(cue, mention, side)
        ):
            break
        elif found and joint != "or" and (mention.is_word("with", "for", "person") or mention.text == "in"):
            break
        elif mention.kind in ("content", "strange", "position", "topic"):
            patience -= 1
            if patience < 0 or (not joint and any(one.kind != "field" for one in found)):
                break
        elif found and mention.is_cue and not (joint == "or" and mention.says(*BOUNDS, "any")):
            if not (mention.says(*BOUNDS) and found[-1].kind == "field"):
                break
        elif mention.is_cue and mention.kind == "after" and cue.kind == "after" and mention.value in REJECTIONS:
            break
    return _without_head_noun(cue, found)


def _starts_afresh(cue: Mention, mention: Mention, side: list[Mention]) -> bool:
    """A denial that has had its object reaches no further: "none of it I just want", "doesn't go in the Corsa"."""
    index = side.index(mention)
    moved = index and (side[index - 1].kind == "content" or side[index - 1].text in ("go", "get", "fit", "up"))
    placed = (
        mention.text in ("in", "into") and bool(moved) and any(one.text == "the" for one in side[index + 1 : index + 2])
    )
    return placed or ((index > 0 or cue.says("drop")) and mention.text in ("i", "we"))


def _is_after_adjective(target: Mention, side: list[Mention]) -> bool:
    """In "not rusty under 5k", the denial is spent on the adjective. In "not paying over 5k" it is not."""
    between = side[: side.index(target)]
    unknown = [one for one in between if one.kind == "content" and not one.text.endswith("ing")]
    return bool(unknown) and (target.amount is not None or between[-1] is unknown[-1])


def _belongs_to_list(cue: Mention, last: Mention, mention: Mention, joint: str) -> bool:
    if joint == "or" or (last.kind == "field" and not joint and mention.amount and cue.value != "any"):
        return True
    if cue.kind == "after" and last.kind == "field" and mention.amount and not joint:
        return True
    if joint == "and" and cue.value in ("remove", "drop", "needless", "except"):
        return True
    # "Not green white" is a correction that has lost its comma.
    return last.field == mention.field and mention.kind == last.kind != "amount" and (bool(joint) or cue.text != "not")


def _without_head_noun(cue: Mention, found: list[Mention]) -> list[Mention]:
    """In "not spend over 20k", it is the figure that is denied and not the budget."""
    if cue.value == "not" and any(mention.amount for mention in found):
        return [mention for mention in found if mention.kind != "field"]
    return found


def _covered_ahead(ahead: list[Mention]) -> list[Mention]:
    found: list[Mention] = []
    for mention in ahead:
        if found and mention.says(*STRENGTHS, "want") and mention.kind != "after":
            break
        if mention.is_target:
            found.append(mention)
    return found


def _covered_behind(cue: Mention, behind: list[Mention]) -> list[Mention]:
    """“A red SUV would be nice” softens both, but “SUV with a sunroof if possible” only the sunroof."""
    found: list[Mention] = []
    joined = False
    predicate = " be " in f" {cue.text} " and not any(mention.says("want") for mention in behind)
    for mention in behind:
        if mention.is_target:
            same = bool(found) and (mention.field == found[-1].field or "field" in (mention.kind, found[-1].kind))
            if found and not (joined or same or (predicate and not mention.amount)):
                break
            found.append(mention)
            joined = False
        elif mention.is_word("or", "and"):
            joined = mention.value == "or" or not any(one.says("want") or one.is_word("with") for one in behind)
        elif (found and (mention.is_word("with") or mention.says(*STRENGTHS, "want") or mention.text == "in")) or (
            not found and mention.kind in ("content", "strange") and not any(one.is_word("for") for one in behind)
        ):
            break
    return found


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
                _give(cue, clause.targets)
        else:
            headings = []


def _rank_likes_below_musts(clauses: list[Clause]) -> None:
    """In "must have CarPlay, would like a sunroof", the contrast softens the second."""
    for clause, following in pairwise(clauses):
        liking = next((one for one in following.mentions if one.text.endswith(("would like", "would love"))), None)
        if liking and clause.says("firm") and clause.sentence == following.sentence:
            liking.value = "soft"
            _give(liking, _reach(liking, following))


def _is_bare_list(clause: Clause) -> bool:
    return bool(clause.targets) and all(
        one.kind in ("value", "wish", "field") or one.is_word("or", "and", "filler", "vehicle")
        for one in clause.mentions
    )


def _continue_list(previous: Clause, clause: Clause, following: list[Clause]) -> None:
    """A cue carries over commas to the rest of its list: "no Kia, Hyundai or Ford"."""
    if clause.opener != "," or not previous.targets:
        return
    last, first = previous.targets[-1], (clause.targets or [EDGE])[0]
    if _is_bare_list(clause) and (last.field == first.field or last.kind == first.kind == "field"):
        longer = len(clause.targets) > 1 or any(_is_bare_list(one) and one.opener == "," for one in following)
        for cue in last.cues:
            corrects = cue.text in ("not", "instead of", "rather than") or cue.value in ("drop", "remove", "needless")
            corrects |= cue.value == "not" and last.field not in LONG_LISTS
            if cue.kind != "after" and (longer or last.kind == "field" or not corrects):
                _give(cue, [one for one in clause.targets if one.field == first.field or one.kind == "field"])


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
                _give(cue, [one for one in previous.targets if one.field == first.field])


def _concedes(clause: Clause) -> bool:
    """“But it's not that deep”, “though I could manage without”."""
    refuses = any(one.says("not") and one.kind == "after" for one in clause.mentions)
    if clause.opener != "but" or clause.targets or refuses or clause.says("want", "firm"):
        return False
    said = " ".join(one.text for one in clause.mentions)
    shrugs = any(f" {words} " in f" {said} " for words in _SHRUGS)
    return shrugs or clause.says("soft", "needless", "tolerate")


def _lend_cues(clause: Clause, before: list[Clause], after: list[Clause]) -> None:
    if clause.has_word("says", "advice") and clause.of_kind("my"):
        # "My cousin says it is better" is a reason.
        return
    if (
        _concedes(clause)
        and before
        and (
            liked := [
                one
                for one in before[0].targets
                if not one.has("not") and not (one.amount and one.amount.unit == "time")
            ]
        )
    ):
        for one in clause.mentions:
            one.kind, one.value = "word", "filler"
        clause.mentions[0].kind, clause.mentions[0].value = "after", "soft"
        _give(clause.mentions[0], [one for one in liked if one.field == liked[-1].field])
    # A reason may follow: "just nicer for the signwriting".
    remark = takewhile(lambda one: not one.is_word("for"), clause.mentions)
    if any(is_substance(one) and one.field != "price" and one.kind != "pointer" for one in remark):
        return
    for cue in clause.mentions:
        if cue.has("heading"):
            continue
        if (
            (cue.text in _REFUSALS or (cue.says("not") and cue.kind == "after" and clause.opener == ","))
            and before
            and len(clause.mentions) <= 3
            and not clause.says("near")
            and (cue.text != "no" or not after or clause.opener == ":")
            and not clause.says("soft", "needless")
        ):
            _give(cue, [one for one in before[0].targets if one.kind == "value"][-1:])
        if cue.says("remove", "drop") and before and _ends_in_pronoun(clause):
            _give(cue, [one for one in before[0].targets if one.kind == "field"][-1:])
        elif cue.says("remove", "drop", "tolerate") and before and len(clause.mentions) == 1 and not after:
            _give(cue, [one for one in before[0].targets if one.kind == "value" and not one.cues][-1:])
        if cue.says("disliked") and before:
            _give(cue, before[0].targets[-1:])
        if not cue.says(*AFTERTHOUGHTS) or (cue.says("needless") and _has_an_object(cue, clause)):
            continue
        if cue.text in ("ok", "fine"):
            continue
        earlier = [
            one
            for one in before
            if one.targets and (one.sentence == clause.sentence or one.question or not (after or clause.opener == "\n"))
        ]
        if earlier:
            _remark_on(cue, earlier[0])
        elif after and cue.value in STRENGTHS:
            _give(cue, after[0].targets)


def _has_an_object(cue: Mention, clause: Clause) -> bool:
    """“Don't care what it looks like”, “doesn't have to be pretty”."""
    unfinished = cue.text.endswith((" what", " which", " if", " whether", " be", " have"))
    return unfinished and (clause.beside(cue, 1) is not EDGE or cue.text.endswith(" which"))


def _ends_in_pronoun(clause: Clause) -> bool:
    """“Take it off” and “drop those” point back at the clause before."""
    return any(word in ("it", "them", "those", "that") for word in clause.mentions[-1].text.split()[-2:])


def _remark_on(cue: Mention, clause: Clause) -> None:
    targets = clause.targets
    if cue.value in MEASURES:
        _give(cue, [one for one in targets if one.amount and not one.has(*BOUNDS, "soft")][-1:])
    elif cue.value == "needless" and (targets[-1].has("soft") or (clause.says("want") and targets[-1].kind == "value")):
        # Liked, but not required.
        cue.used = True
        targets[-1].roles.add("soft")
    else:
        _give(cue, [one for one in targets if one.field == targets[-1].field])
