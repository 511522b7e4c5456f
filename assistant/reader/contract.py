"""What the reader is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from assistant.tools.inputs import ToolCall
from assistant.tools.state import ChatState, Facts
from search.names import StockNames

Span = tuple[int, int]


@dataclass(frozen=True)
class Context:
    names: StockNames
    today: date
    state: ChatState = field(default_factory=ChatState)
    # The list that was on screen when the message was sent.
    shown: Sequence[Facts] = ()
    # The topics that staff have written an answer for, with the phrases that call for each.
    answers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    # Run in order. They include the `note_unapplied` or `ask_shopper` that tells the shopper of any doubt.
    calls: tuple[ToolCall, ...]
    understood: tuple[Span, ...] = ()
    unused: tuple[Span, ...] = ()
    # Why a model should read the message instead, in words for the trace. Empty when the reader is sure.
    doubt: str = ""
