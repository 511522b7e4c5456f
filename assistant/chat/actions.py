"""A button's meaning travels in its value, as a label and tool calls. The gate judges them like any others."""

from collections.abc import Iterable
from typing import Self

from pydantic import Field
from pydantic_core import from_json

from assistant.tools.inputs import MAX_MESSAGE_LENGTH, ToolCall, call, quoting
from search.changes import Change
from search.constraints import Frozen

LONGEST_VALUE = 20_000


class Action(Frozen):
    label: str = Field(min_length=1, max_length=MAX_MESSAGE_LENGTH)
    calls: tuple[ToolCall, ...] = Field(min_length=1, max_length=4)

    @classmethod
    def labelled(cls, label: str, calls: Iterable[ToolCall]) -> Self:
        """A label may list a shopper's own values, and so run past the length of a message."""
        return cls(label=label[:MAX_MESSAGE_LENGTH], calls=tuple(calls))

    @classmethod
    def from_button(cls, value: str) -> Self:
        """Raises ValueError for anything that our own pages would not have sent."""
        if len(value) > LONGEST_VALUE or "\\u0000" in value:
            raise ValueError("not a button's value")
        return cls.model_validate(from_json(value, allow_inf_nan=False))

    def __str__(self) -> str:
        return self.model_dump_json()


def action(label: str, *arguments: Frozen) -> Action:
    return Action.labelled(label, map(call, arguments))


def changing(label: str, *changes: Change) -> Action:
    return action(label, quoting(label, changes))
