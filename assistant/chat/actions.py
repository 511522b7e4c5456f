"""A button's meaning travels in its value, as a label and tool calls. The gate judges them like any others."""

from pydantic import Field

from assistant.tools.inputs import MAX_MESSAGE_LENGTH, ChangeSearch, ToolCall, call
from search.changes import Change
from search.constraints import Frozen


class Action(Frozen):
    label: str = Field(min_length=1, max_length=MAX_MESSAGE_LENGTH)
    calls: tuple[ToolCall, ...] = Field(min_length=1, max_length=4)

    def __str__(self) -> str:
        return self.model_dump_json()


def action(label: str, *arguments: Frozen) -> Action:
    return Action(label=label[:MAX_MESSAGE_LENGTH], calls=tuple(map(call, arguments)))


def changing(label: str, *changes: Change) -> Action:
    quote = label[:200]
    return action(label, ChangeSearch(changes=[change.but(quote=quote) for change in changes]))
