"""A value that no cue reached, judged by the tone of the words about it: "AWD is overkill", "Kias are a nightmare"."""

from assistant.reader.mention import Clause, Mention, mentions_in, silence
from search.constraints import Constraints


def weigh_verdicts(clauses: list[Clause], held: Constraints) -> None:
    wanted = {value for *_, one in held.conditions() for value in (*one.any, *one.all, *one.cities)}
    for index, clause in enumerate(clauses):
        values = [one for one in clause.targets if one.kind == "value" and one.field != "needs"]
        if not values or len({one.field for one in values}) > 1 or not _is_a_bare_opinion(clause):
            continue
        remarks = [one for one in clauses[index + 1 : index + 2] if _remarks_on(one, clause)]
        said = mentions_in((clause, *remarks))
        is_held = all(one.value in wanted for one in values)
        if role := _role(said, values[-1], is_held):
            for value in values:
                value.roles = {role}
            for one in said:
                # The idiom is read, so none of it is left over.
                if one.kind == "content" or one.says("not"):
                    silence(one)


def _is_a_bare_opinion(clause: Clause) -> bool:
    asks = clause.says("want", "firm", "only") or clause.has_word("with", "past", "stranger", "advice", "ought")
    cued = any(one.has("own") or one.amount or any(cue.value != "any" for cue in one.cues) for one in clause.targets)
    owned = any(clause.beside(one, -1).kind == "my" for one in clause.targets)
    return not (clause.handled or clause.question or asks or cued or owned)


def _remarks_on(remark: Clause, clause: Clause) -> bool:
    pointing = remark.mentions[-1].text in ("that", "those", "them") and remark.says("not")
    return remark.sentence == clause.sentence and not remark.targets and pointing and len(remark.mentions) <= 4


def _role(said: list[Mention], value: Mention, is_held: bool) -> str:
    def sounds(tone: str, among: list[Mention]) -> bool:
        return any(one.is_a(tone) for one in among if one.kind != "value")

    after = said[said.index(value) + 1 :]
    if after and after[0].text in ("that", "which", "for", "to", "without", "no", "not"):
        return ""
    denials = [one for one in said if one.says("not") and not one.used]
    scorned = sounds("scornful", said)
    if scorned and denials:
        return ""
    if not is_held:
        refused = any(one in after and (sounds("approving", after) or after[-1].text == "that") for one in denials)
        stated = bool(after) and (value.text.endswith("s") or after[0].text in ("is", "are"))
        return "not" if (scorned and stated) or refused else ""
    if sounds("relaxing", said) and not denials:
        return "soft"
    verb_denied = any(
        one in after[:3] and (one.is_a("denying_verb") or after[0].text in ("is", "are")) for one in denials
    )
    return "drop" if scorned or verb_denied or (sounds("dismissive", said) and not denials) else ""
