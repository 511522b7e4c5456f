"""Two values of one field, where only one is the shopper's own wish: "the kids want a Jeep, but I need a sedan"."""

from itertools import pairwise

from assistant.reader.mention import Clause, mentions_in

KINDS_OF_VEHICLE = ("make_model", "body")


def yield_to_plain_wishes(clauses: list[Clause]) -> None:
    """A value in a passing remark gives way to one of the same field that is asked for outright."""
    remarks = [
        clause
        for index, clause in enumerate(clauses)
        if _is_remark(clause) or _is_overruled(clause, clauses[index + 1 : index + 6])
    ]
    wished = [one for clause in clauses if clause not in remarks for one in clause.targets if not one.has("background")]
    fields = {one.field for one in wished if one.kind == "value" and not one.has("also")} - {"features", "needs"}
    if fields & {"body", "make_model"}:
        fields.add("make_model")
    for clause in remarks:
        if any(one.kind == "value" and one.field in fields for one in clause.targets):
            for one in clause.targets:
                if one.field in (*fields, "make_model") or (one.amount and not one.cues):
                    one.roles.add("background")


def _is_remark(clause: Clause) -> bool:
    """Prose in which nothing asks for its targets, or that tells what they wanted once."""
    if clause.has_word("formerly"):
        return True
    stated = any(one.kind == "value" and clause.beside(one, 1).text in ("is", "are") for one in clause.mentions)
    worded = len(clause.of_kind("content", "my")) + stated + clause.has_word("was") >= 2 or (
        stated and len(clause.targets) > 1
    )
    asks = clause.says("want", "soft", "firm", "also", "ok") or any(target.cues for target in clause.targets)
    return worded and not asks


def _is_overruled(clause: Clause, later: list[Clause]) -> bool:
    """A make with any word of prose about it, before a clause that names another or says what is wanted."""
    makes = [one for one in clause.of_kind("value") if one.field == "make_model"]
    if not makes or clause.says("want", "soft", "firm") or any(one.cues for one in makes):
        return False
    prose = bool(clause.of_kind("content")) or any(one.text in ("is", "been", "at work") for one in clause.mentions)
    return prose and any(
        not each.mentions[0].is_word("or", "and")
        and (each.says("want") or any(one.field == "make_model" and not one.cues for one in each.targets))
        for each in later
        if each.targets and (each.sentence != clause.sentence or each.opener == "but" or each.has_word("person"))
    )


def weigh_advice(clauses: list[Clause]) -> None:
    """What they were told to get is a wish, unless they object or ask for something else of the kind."""
    for index, clause in enumerate(clauses):
        advice = next((one for one in clause.mentions if one.is_word("advice")), None)
        if not advice:
            continue
        passive = clause.beside(advice, -1).text in ("was", "were", "been", "is")
        advised = [one for one in clause.targets if passive or one.start > advice.start]
        later = clauses[index + 1 :]
        advised += [one for each in later[:1] if each.opener == "," for one in each.of_kind("amount")]
        rivals = {
            one.field for each in later for one in each.of_kind("value") if not one.has("background", "not", "soft")
        }
        if rivals & {"make_model"} or any(each.says("want") for each in later if each.targets):
            rivals |= set(KINDS_OF_VEHICLE)
        objected = any(each.opener == "but" or (each.says("not") and not each.targets) for each in later[:1])
        for one in advised:
            if one.has("soft"):
                one.roles.discard("background")
            elif (
                objected
                or one.field in rivals
                or any(one.value == each.value for before in clauses[:index] for each in before.of_kind("value"))
            ):
                one.roles.add("background")
            else:
                one.roles -= {"background", "own"}


def yield_to_the_speaker(clauses: list[Clause]) -> None:
    """What somebody else wants gives way to what the shopper wants."""
    if any(one.text in ("both", "either") for one in mentions_in(clauses)):
        return
    for clause, following in pairwise(clauses):
        theirs = next((one for one in clause.mentions if one.says("want") or one.is_word("says")), None)
        opposed = following.opener == "but" or following.mentions[0].text == "i"
        if not theirs or not opposed or not following.says("want") or following.says("also"):
            continue
        subject = clause.beside(theirs, -1)
        mine = {one.field for one in following.of_kind("value") if not one.cues}
        mine |= set(KINDS_OF_VEHICLE) if mine.intersection(KINDS_OF_VEHICLE) else set()
        if subject.is_word("person", "stranger") and not subject.is_a("speaker"):
            for one in clause.of_kind("value"):
                one.roles |= {"background"} if one.field in mine else set()
