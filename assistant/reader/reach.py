"""Which targets a cue reaches within its clause."""

from collections.abc import Iterable
from itertools import takewhile

from assistant.reader.mention import BOUNDS, FORGETTING, SHIFTS, STRENGTHS, UNKNOWN, Clause, Mention, is_substance

# These act on one figure or place.
MEASURES = (*BOUNDS, *SHIFTS, "about", "near")
# These act on one target and whatever is listed with it.
REJECTIONS = ("not", "except", "replaced", *FORGETTING)


def give(cue: Mention, targets: Iterable[Mention]) -> None:
    for target in targets:
        cue.used = True
        if cue in target.cues:
            continue
        if (
            cue.value == "not"
            and "not" in target.roles
            and not cue.is_a("refusal")
            and cue.kind == "before"
            and cue.start < target.start
        ):
            # "Nothing that isn't automatic". A plain "no" only repeats: "don't show me no Rams".
            target.roles.remove("not")
        else:
            target.roles |= {"soft", "not"} if cue.value == "disliked" else {cue.value}
        target.cues.append(cue)


def reach(cue: Mention, clause: Clause) -> list[Mention]:
    ahead, behind = clause.after(cue), clause.before(cue)[::-1]
    if cue.value in MEASURES:
        return _measured(cue, ahead, behind)
    if cue.value in (*REJECTIONS, "any", "tolerate", "disliked"):
        first, second = (behind, ahead) if cue.kind == "after" else (ahead, behind)
        first = list(takewhile(lambda one: one.text != "because of", first))
        chooses = cue.says("needless") and [one.text for one in ahead[-1:]] in (["which"], ["anything else"])
        found = [] if chooses else _listed(cue, first)
        turns_round = (cue.value == "needless" and cue.kind == "before") or (
            cue.value != "replaced" and not any(map(is_substance, first))
        )
        turns_round &= (cue.value != "except" or not behind) and not (chooses or cue.text.endswith(" which"))
        if cue.text in ("no", "nothing", "not", "na", "never", "all", "any"):
            # "Diesel is not preferred" looks back, and a trailing "no" does not.
            turns_round = bool(ahead) and ahead[0].kind == "after" and ahead[0].says("soft", "ok", "want")
        if cue.kind == "after" and not behind and any(one.says("want", "only", "firm") for one in ahead):
            # "Nahi, CNG hi chahiye" without its comma.
            return []
        return found or (_listed(cue, second) if turns_round else [])
    if cue.value in STRENGTHS:
        trails = cue.text.startswith(("if ", "where ")) and bool(behind) and behind[0].is_target
        if cue.kind == "after" or (cue.kind == "either" and (trails or not _covered_ahead(ahead))):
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
        if is_substance(mention) and mention.kind != "field" and (cue.value not in SHIFTS or cue.text == "off"):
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
        elif (
            cue.kind == "before" and (mention.text in ("ok", "anyway", "alright") or _starts_afresh(cue, mention, side))
        ) or (found and joint != "or" and (mention.is_word("with", "for", "person") or mention.text == "in")):
            break
        elif mention.kind in (*UNKNOWN, "position", "topic"):
            patience -= 1
            if patience < 0 or (not joint and any(one.kind != "field" for one in found)):
                break
        elif found and mention.is_cue and not (joint == "or" and mention.says(*BOUNDS, "any")):
            if not (mention.says(*BOUNDS) and found[-1].kind == "field"):
                break
        elif mention.is_cue and mention.kind == "after" and cue.kind == "after" and mention.value in REJECTIONS:
            break
    return _without_head_noun(cue, found)


def is_weary_of(cue: Mention, following: Mention) -> bool:
    """“Tired of feeding a Tahoe” is about the one that they have."""
    return (
        cue.says("not") and cue.text.endswith(" of") and following.kind == "content" and following.text.endswith("ing")
    )


def _starts_afresh(cue: Mention, mention: Mention, side: list[Mention]) -> bool:
    """A denial that has had its object reaches no further: "none of it I just want", "doesn't go in the Corsa"."""
    index = side.index(mention)
    if not index and is_weary_of(cue, mention):
        return True
    moved = index and (side[index - 1].kind == "content" or side[index - 1].text in ("go", "get", "fit", "up"))
    placed = (
        mention.text in ("in", "into", "across")
        and bool(moved)
        and any(one.text == "the" for one in side[index + 1 : index + 2])
    )
    return (
        placed
        or mention.kind == "talk"
        or (cue.says("drop") and mention.says("want") and not mention.text.endswith("said"))
        or ((index > 0 or cue.says("drop")) and mention.text in ("i", "we"))
    )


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
    if joint == "and" and cue.value in (*FORGETTING, "except"):
        return not (mention.amount and mention.amount.is_year and last.kind == "value")
    # "Not green white" is a correction that has lost its comma.
    return (
        last.field == mention.field
        and mention.kind == last.kind != "amount"
        and (bool(joint) or not (cue.text == "not" or cue.says("replaced")))
    )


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
        if found and mention.says(*BOUNDS) and found[-1].field in ("colour", "features"):
            # "Ideally blue under 38k".
            break
        if mention.is_target:
            found.append(mention)
    return found


def _ends_a_compound(noun: Mention, behind: list[Mention]) -> bool:
    """“Leather interiors”."""
    return noun is behind[0] and len(behind) == 2 and behind[1].kind == "value"


def _covered_behind(cue: Mention, behind: list[Mention]) -> list[Mention]:
    """“A red SUV would be nice” softens both, but “SUV with a sunroof if possible” only the sunroof."""
    found: list[Mention] = []
    joined = False
    predicate = " be " in f" {cue.text} " and not any(mention.says("want") for mention in behind)
    for mention in behind:
        if mention.is_target:
            if found and (mention.has("not") or (found[-1].field == "features" != mention.field and not joined)):
                break
            same = bool(found) and (
                (mention.field == found[-1].field and not mention.amount) or "field" in (mention.kind, found[-1].kind)
            )
            if found and not (joined or same or (predicate and not mention.amount)):
                break
            found.append(mention)
            joined = False
        elif mention.is_word("or", "and"):
            joined = mention.value == "or" or not any(one.says("want") or one.is_word("with") for one in behind)
        elif (found and (mention.is_word("with") or mention.says(*STRENGTHS, "want") or mention.text == "in")) or (
            not found
            and mention.kind in UNKNOWN
            and not any(one.is_word("for") for one in behind)
            and not _ends_a_compound(mention, behind)
        ):
            break
    return found
