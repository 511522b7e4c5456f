"""What the loop asks of a model, whichever one it is."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

# An input or output item of the Responses API.
Item = dict[str, Any]
KEEP_ALIVE_SECONDS = 1


@dataclass(frozen=True)
class Request:
    instructions: str
    tools: list[dict[str, Any]]
    input: list[Item]
    max_output_tokens: int
    # Shared by every try.
    correlation_id: uuid.UUID = field(default_factory=uuid.uuid4)


@dataclass(eq=False)
class ModelFailure(Exception):
    """The model can't answer this message. The reason is for admins, and never reaches a shopper."""

    reason: str
    # The field of `Limits` that was reached, if one was.
    limit: str = ""
    temporary: bool = False
    # Whether the provider may have done, and billed, the work all the same.
    billed: bool = False
    retry_after: float = 0


class Model(Protocol):
    name: str

    def respond(self, request: Request, seconds: float, keep_alive: Callable[[], None]) -> dict[str, Any]:
        """The body of one response, or ModelFailure. `keep_alive` is called while waiting, and may raise."""
