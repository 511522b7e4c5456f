"""What a tool is, and what the server hands to it."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from assistant.tools.state import ChatState, Listing
from search.constraints import Frozen
from search.names import StockNames

Caller = Literal["reader", "model", "click", "mcp"]
Category = Literal["ok", "invalid_input", "not_found", "refused", "temporary_failure"]
IN_CHAT: frozenset[Caller] = frozenset({"reader", "model", "click"})
ANYONE: frozenset[Caller] = IN_CHAT | {"mcp"}


class ToolError(Exception):
    """A failure whose message we wrote ourselves, and which a shopper or a model may therefore read."""

    def __init__(self, category: Category, message: str) -> None:
        super().__init__(message)
        self.category: Category = category
        self.message = message


@dataclass(frozen=True)
class ToolContext:
    """Who is calling and for which conversation. It comes from the server, never from arguments."""

    caller: Caller
    names: StockNames
    state: ChatState = field(default_factory=ChatState)
    # The list that positions count in.
    on_screen: Listing | None = None
    run_id: int = 0
    visitor: uuid.UUID | None = None
    # A further check on validated arguments, which raises ToolError. It holds a model to the shopper's words.
    vet: Callable[[Frozen, ToolContext], None] | None = None


@dataclass(frozen=True)
class Outcome:
    """A tool writes nothing. It returns its result and the state that should follow, and the caller commits both."""

    output: Frozen
    state: ChatState
    statements: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Tool:
    name: str
    input: type[Frozen]
    output: type[Frozen]
    run: Callable[[Any, ToolContext], Outcome]
    callers: frozenset[Caller] = IN_CHAT
    version: int = 1
    retry_safe: bool = True
