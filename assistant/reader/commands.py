"""Undo, start over and show more."""

import re

from assistant.reader.mention import BOUNDS, UNKNOWN, Clause, Mention, mentions_in, silence
from assistant.reader.retractions import takes_itself_back
from assistant.tools.inputs import MoreResults, ResetSearch, ShowUnconfirmed, SmallTalk, UndoSearch
from assistant.tools.state import ChatState
from search.constraints import Constraints, Frozen

MOST_UNDONE = 10
_TIMES = {"twice": 2, "thrice": 3}
_MULTIPLIER = re.compile(r"x ?(\d+)(?: times)?|(\d+) (?:x|times)")


def commands(clauses: list[Clause], state: ChatState) -> list[Frozen]:
    steps: list[Frozen] = []
    words = [one.text for one in mentions_in(clauses) if one.text not in ("and", "please", "ok")]
    just_undone = not state.last_changed and state.undo_run is not None and state.constraints != Constraints()
    if just_undone and " ".join(words) in ("again", "once more", "one more", "one more time", "another", "further"):
        return [UndoSearch()]
    multiplied = _take_multiplier(clauses, state)
    if takes_itself_back(clauses, state) and not any(clause.targets and not clause.handled for clause in clauses):
        # The message's own wish was the first step.
        return [UndoSearch()] * (multiplied - 1) if multiplied > 1 else [SmallTalk(topic="acknowledge")]
    said = mentions_in(clauses)
    counts = {one: count for clause in clauses for one in clause.mentions if (count := _steps_counted(one, clause))}
    undos: list[Frozen] = [UndoSearch()] * max(counts.values(), default=multiplied or 1)
    wishing = any(one.is_target and one not in counts for one in said)
    if (
        not wishing
        and all(one.value != "reset" for one in said)
        and (asked := next(filter(_asks_for_the_search_before, clauses), None))
    ):
        asked.handled = True
        return undos
    for clause in clauses:
        for mention in clause.of_kind("intent") if not clause.handled else ():
            if mention.value in ("undo", "retract"):
                silence(*(one for one in clause.mentions if one in counts))
            found = _command(mention, clause, wishing=wishing, last=mention is said[-1])
            # "Go back to how it was" says undo twice and means it once.
            steps += [one for one in found if one not in steps]
    if UndoSearch() in steps:
        _set_aside_reasons(clauses)
        steps = [*undos, *(one for one in steps if one != UndoSearch())]
    return [ResetSearch()] if ResetSearch() in steps else steps


def _take_multiplier(clauses: list[Clause], state: ChatState) -> int:
    """The count in "undo x2", "2x undo" or "back, twice", which is then no BMW and no figure. Otherwise 0."""
    said = [one for one in mentions_in(clauses) if one.text != "please"]
    held = {name for *_, condition in state.constraints.conditions() for name in (*condition.any, *condition.none)}
    for index, undo in enumerate(said):
        if not (undo.value == "undo" or (index == 0 and undo.text == "back")):
            continue
        clause = next(one for one in clauses if undo in one.mentions)
        for run in (said[index + 1 : index + 3], said[index + 1 : index + 2], said[:index]):
            text = " ".join(one.text for one in run)
            found = _MULTIPLIER.fullmatch(text)
            count = int(found[1] or found[2]) if found else _TIMES.get(text, 0)
            # In "undo, x3 under 30k" it is the car, and so it is where the search names that car.
            apart = not set(run) <= set(clause.mentions) or undo.text == "back"
            if 0 < count <= MOST_UNDONE and run[0].value not in held and not (apart and len(said) > len(run) + 1):
                silence(*run)
                undo.kind, undo.value = "intent", "undo"
                return count
    return 0


def _steps_counted(mention: Mention, clause: Clause) -> int:
    """The count in "undo twice", "three steps back" or "undo the last 2 changes". Otherwise 0."""
    amount, before = mention.amount, clause.beside(mention, -1)
    if not (amount or mention.text in _TIMES):
        return 0
    undoing = [one for one in clause.of_kind("intent") if one.value in ("undo", "retract")]
    if not (undoing or any(one.includes("taking_back") for one in clause.mentions)):
        return 0
    if not amount:
        return _TIMES[mention.text]
    alone = all(one.kind in ("word", "talk") or one.is_a("step") for one in clause.after(mention))
    counted = mention.includes("step") or (amount.is_bare and before in undoing and alone)
    return int(amount.value) if counted and amount.value <= MOST_UNDONE else 0


def _set_aside_reasons(clauses: list[Clause]) -> None:
    """“Undo, the Innova is not final” says why, and asks for nothing more."""
    for clause in clauses:
        stated = any(one.is_word("it", "was") or one.text in ("is", "are") for one in clause.mentions)
        clause.handled |= (
            stated and not clause.says("want", "firm", "soft", "ok", *BOUNDS) and not clause.of_kind("amount")
        )


def _asks_for_the_search_before(clause: Clause) -> bool:
    """A word for taking back with a word for what came before: "scrub that last bit", "back a step"."""
    if (
        clause.handled
        or (clause.question and not clause.is_request)
        or any(one.value != "retract" for one in clause.of_kind("intent"))
    ):
        return False
    said = clause.mentions
    removes = clause.says("remove", "drop") and not any("one" in one.text.split() for one in said)
    takes_back = removes or any(one.includes("taking_back") for one in said)
    return takes_back and any(one.includes("earlier") for one in said) and len(clause.of_kind(*UNKNOWN)) <= 2


def _command(mention: Mention, clause: Clause, *, wishing: bool, last: bool) -> list[Frozen]:
    following = clause.after(mention)[:3]
    target = next((one for one in following if one.is_target or one.is_word("and", "so")), None)
    has_object = target is not None and target.is_target and not any(one.says("want") for one in following)
    if mention.value in ("undo", "reset", "retract") and has_object and target:
        # "Go back to diesel" wants it, and "reset the budget" forgets it.
        returning = any(one.is_word("to") for one in following)
        if (
            mention.value != "reset"
            or mention.text.endswith(" all")
            or (mention.text == "reset" and (returning or target.kind == "field"))
        ):
            dropping = "remove" if mention.text.endswith(" all") else "drop"
            mention.kind, mention.value = "before", "want" if returning else dropping
            return []
    if mention.value == "undo" and [one.kind for one in following[:2]] == ["word", "position"]:
        # "Go back to the first one".
        return []
    if clause.beside(mention, -1).says("not") and clause.beside(mention, -1).text not in ("no", "nahi"):
        return []
    steps: list[Frozen] = []
    if mention.value == "retract" and wishing:
        # "The Tundra won't fit, scratch it" points back at the Tundra.
        points_back = mention.text.endswith(" it") and last
        mention.kind, mention.value = ("before", "drop") if points_back else ("word", "correction")
    elif mention.value in ("undo", "retract"):
        steps = [UndoSearch()]
    elif mention.value == "reset":
        steps = [ResetSearch()]
    elif mention.value == "more" and not wishing and not clause.of_kind("position", "pointer"):
        steps = [MoreResults()]
    elif mention.value == "unconfirmed":
        steps = [ShowUnconfirmed()]
    mention.used = bool(steps)
    return steps
