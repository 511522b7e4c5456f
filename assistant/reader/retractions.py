"""An undo that follows a wish in the same message."""

from assistant.reader.mention import Clause, Mention
from assistant.tools.state import ChatState


def takes_itself_back(clauses: list[Clause], state: ChatState) -> bool:
    """In "2020 or newer, actually undo that", the undo cancels its own message and not the turn before."""
    parts = [part for *_, condition in state.constraints.conditions() for part in condition.parts().values()]
    held = {value for part in parts for value in (part if isinstance(part, tuple) else (part,))}
    for index, clause in enumerate(clauses):
        undo = next((one for one in clause.of_kind("intent") if one.value in ("undo", "retract")), None)
        if not undo or clause.handled or any(one.start > undo.start for each in clauses for one in each.targets):
            continue
        for earlier in reversed(clauses[: index + 1]):
            asked = _asked_for([one for one in earlier.mentions if one.start < undo.start])
            if asked and held.isdisjoint(asked):
                earlier.handled = clause.handled = True
                return True
            # Naming what is set already only says what to undo.
            earlier.handled |= bool(asked) and earlier is not clause and asked <= held and undo.value == "undo"
    return False


def _asked_for(said: list[Mention]) -> set[str | float]:
    """“Diesel was a mistake” and “too few cars” ask for nothing: they give the reason for an undo."""
    if any(one.kind == "intent" and one.value == "reset" for one in said):
        return {"reset"}
    if any(one.kind == "content" or one.is_word("was", "past") or one.says("not", "needless") for one in said):
        return set()
    return {one.amount.value if one.amount else one.value for one in said if one.kind in ("value", "amount")}
