"""A clause that points back instead of naming: "show me those", "never again"."""

from assistant.reader.mention import BOUNDS, EDGE, FORGETTING, Clause, Mention, is_substance, silence

_VEHICLES = ("make_model", "body", "fuel")
# How many clauses back a pronoun can point.
LONGEST_REACH = 5
# A pronoun takes these even where they have reached a target already.
_LENT = ("soft", "firm", "also", "needless", "not", "except")
# "Exclude that colour".
_KINDS = ("make_model", "colour", "location")
_REFUSING = ("not", "except")
# The first of these that the clause says is what it does to the value.
_ACTS = ("tolerate", "also", "remove", "drop", "needless", "soft", "firm", "ok", "instead", "only", "want")


def follow_pronouns(clauses: list[Clause]) -> None:
    for index, clause in enumerate(clauses):
        pronoun = _pronoun(clause)
        if pronoun is EDGE or clause.handled:
            continue
        reach = 1 if pronoun.text == "never again" else LONGEST_REACH
        earlier = [(one, each) for each in clauses[max(index - reach, 0) : index + 1] for one in each.of_kind("value")]
        earlier = [(one, each) for one, each in earlier if one.end <= pronoun.start and one.field != "needs"]
        kind = clause.beside(pronoun, 1)
        if kind.kind == "field" and (earlier := [pair for pair in earlier if pair[0].field == kind.field]):
            for cue in kind.cues:
                cue.used = False
            silence(kind)
        if earlier and not any(_names_its_own(one, pronoun) for one in clause.targets):
            _act_on(*_antecedent(earlier), pronoun, clause)


def _names_its_own(target: Mention, pronoun: Mention) -> bool:
    """“One with 40k miles” adds to what it points at, where “one in a Honda” points at nothing."""
    adds = pronoun.text in ("one", "another") and target.field not in _VEHICLES and target.kind != "field"
    return target.start > pronoun.start and target.kind != "wish" and not adds


def _antecedent(earlier: list[tuple[Mention, Clause]]) -> tuple[Mention, Clause]:
    """The last value, but not the town in "a Jazz in Leeds"."""
    last, clause = earlier[-1]
    if clause.beside(last, -1).is_word("with") and clause.mentions[0].kind == "value" and not clause.says("want"):
        # "Navigation is pointless with CarPlay".
        return clause.mentions[0], clause
    return next(
        (pair for pair in reversed(earlier) if pair[1] is clause and pair[0].field in _VEHICLES), (last, clause)
    )


def _pronoun(clause: Clause) -> Mention:
    """A word that stands alone for something named before, and is followed by no noun or verb of its own."""
    for one in reversed(clause.mentions):
        if (
            one.is_word("likewise")
            or one.text == "never again"
            or (one.text == "anything but" and len(clause.mentions) <= 2)
        ):
            return one
        following = clause.beside(one, 1)
        if one.text in ("that", "this") and following.is_a("filter_noun") and clause.says("not", *FORGETTING):
            return one
        if one.text in ("that", "those", "these") and following.kind == "field" and following.field in _KINDS:
            return one
        if one.text == "neither" and following.text in ("can", "is", "has", "does", "of"):
            continue
        alone = following.kind not in ("content", "field", "wish", "amount") and not following.is_a("filter_noun")
        alone &= not (one.is_word("filler") and " " in one.text)
        if alone and one.includes("pronoun") and one.kind not in ("value", "amount", "position"):
            return one
    return EDGE


def _cues_at(pronoun: Mention, clause: Clause) -> list[Mention]:
    """The unspent cues on either side, as far as the next word of substance."""
    found = [pronoun]
    for side in (clause.before(pronoun)[::-1], clause.after(pronoun)):
        for one in side:
            if is_substance(one) or one.is_word("past", "was") or one.says(*BOUNDS, "down"):
                break
            found.append(one)
    return [one for one in found if one.is_cue and (one is pronoun or not one.used or one.says(*_LENT))]


def _act_on(value: Mention, home: Clause, pronoun: Mention, clause: Clause) -> None:
    noun = clause.beside(pronoun, 1)
    names_a_limit = noun.text in ("limit", "cap", "budget") or (noun.is_a("filter_noun") and value.has("ok", "also"))
    spent = any(pronoun in one.cues for one in clause.targets)
    if names_a_limit or spent or (home is clause and value.cues and pronoun.text != "never again"):
        return
    cues = _cues_at(pronoun, clause)
    act = next(
        (cue for role in _ACTS for cue in cues if cue.value == role and not _is_idle(cue, pronoun, clause)), EDGE
    )
    if adding := next((cue for cue in cues if cue.text == "add"), None):
        act, adding.value = adding, "also"
    denial = next((cue for cue in cues if cue.value in _REFUSING), EDGE)
    words = set(pronoun.text.split())
    if value.has("not") and act.says("tolerate") and value.cues:
        # "I'd avoid grey, but don't hide them".
        value.roles.add("soft")
    elif denial is not EDGE and not act.says("soft", "needless", "tolerate"):
        _refuse(value, home, denial, pronoun, clause)
    elif act.says("want", "only") and value.has("ok", "tolerate") and words & {"those", "them"}:
        _recast([value], act, "only")
    elif act.says("soft") and value.has("background") and not value.has("own"):
        _recast([value], act, "soft")
    elif act is EDGE or (value.cues and act.says("want", "only", "ok", "soft", "firm", "needless")):
        if act is not EDGE and not value.has("own") and not words & {"it", "one"}:
            value.roles.discard("background")
    elif act.says("want", "only", "firm"):
        # "My Golf died and I need one soon" asks for no Golf, and "I need it to be cheap" points at nothing.
        if "it" not in words and not (
            value.has("own") and pronoun.text in ("one", "that") and not _insists(act, pronoun, clause)
        ):
            _recast(_listed_with(value, home), act, act.value)
    elif value.has(*FORGETTING) and act.says("also", *FORGETTING):
        # "Scratch the hitch, we can add one later".
        return
    elif act.says("ok") and not value.has("background") and "it" in words:
        return
    elif not (
        value.has("own")
        and not pronoun.includes("plural_pronoun")
        and not act.text.endswith(" out")
        and act.says("remove", "drop", "needless", "ok")
    ):
        _recast(_listed_with(value, home), act, "also" if "both" in words and act.says("ok") else act.value)


def _refuse(value: Mention, home: Clause, denial: Mention, pronoun: Mention, clause: Clause) -> None:
    words = set(pronoun.text.split())
    refused = denial is pronoun or denial.kind == "after"
    refused |= denial.start < pronoun.start and ("it" not in words or denial.is_a("barring"))
    # "I want a sedan, not that" points at the list, and in "the Aygo can't get up it" the denial is about the Aygo.
    elsewhere = (home.says("want") and denial.text == "not") or clause.beside(denial, -1) is value
    settled = value.has("ok", "tolerate", "soft") or (value.has("firm") and denial.text == "no")
    if denial.text.endswith("not happening") or (denial.text.startswith("is too") and value.has("background")):
        value.roles = {"background"}
    elif clause.beside(pronoun, 1).is_a("filter_noun"):
        _recast([value], denial, "drop")
    elif refused and not (elsewhere or settled):
        only_theirs = value.has("own") and not pronoun.includes("plural_pronoun")
        _recast([value] if only_theirs else _listed_with(value, home), denial, "not")


def _insists(cue: Mention, pronoun: Mention, clause: Clause) -> bool:
    alike = any(one.text in ("like", "hers", "his", "theirs") and one.start > pronoun.start for one in clause.mentions)
    return alike or clause.beside(pronoun, -1).text == "another" or cue.text.startswith(("swap", "switch", "change"))


def _is_idle(cue: Mention, pronoun: Mention, clause: Clause) -> bool:
    return cue.text == "ok" or (cue.text == "just" and clause.beside(cue, 1) is not pronoun)


def _recast(values: list[Mention], cue: Mention, role: str) -> None:
    cue.used = True
    for value in values:
        kept = value.roles & {"soft"} if role == "needless" else set()
        value.roles, value.cues = {role, *kept}, [cue]


def _listed_with(last: Mention, clause: Clause) -> list[Mention]:
    """After "a Honda or a Toyota", "those" means both."""
    listed = [last]
    for one in reversed(clause.before(last)):
        if one.kind == "value" and one.field == last.field:
            listed.append(one)
        elif not (one.is_word("or", "and") or one.text in ("a", "an", "the")):
            break
    return listed
