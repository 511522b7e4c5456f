"""A model that plays a script inside the process. The real loop and gate still judge every call."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from assistant.llm.contract import Item, ModelFailure, Request
from assistant.tools.inputs import ToolCall


def call_item(call: ToolCall, call_id: str) -> Item:
    return {"type": "function_call", "call_id": call_id, "name": call.name, "arguments": json.dumps(call.arguments)}


class StandIn:
    """Each argument holds the calls of one response."""

    name = "scripted"

    def __init__(self, *rounds: Sequence[ToolCall]) -> None:
        self._rounds = iter(enumerate(rounds, 1))

    def respond(self, request: Request, seconds: float, keep_alive: Callable[[], None]) -> dict[str, Any]:
        for number, calls in self._rounds:
            output = [call_item(call, f"call_{number}_{index}") for index, call in enumerate(calls)]
            return {"model": self.name, "output": output, "usage": {"input_tokens": 0, "output_tokens": 0}}
        raise ModelFailure("The script has no more responses.")
