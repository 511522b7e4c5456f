"""All that a conversation remembers, as one value. Each run stores it from before and after."""

from typing import Literal

from assistant.tools.inputs import EnquiryKind, ToolCall
from search.constraints import Constraints, Frozen
from search.fields import FIELDS

FactValue = int | str | tuple[str, ...]


class Facts(Frozen):
    """A vehicle as it is now."""

    stock_id: str
    title: str
    make: str
    model: str
    # Its place in the list on screen, from 1.
    position: int | None = None
    # Why it is no match now: its status, or the must-have that it breaks. Empty for a match.
    gone: str = ""
    distance: int | None = None
    # By the names in the table of fields. An unknown is left out.
    values: dict[str, FactValue] = {}

    def lists(self, name: str, wanted: str) -> bool:
        value = self.values.get(name)
        return wanted in value if isinstance(value, tuple) else value in FIELDS[name].with_covered((wanted,))


class Listed(Frozen):
    """A place in a list, with the price and the parts of the rank at the time."""

    id: int
    stock_id: str
    title: str
    price: int
    preferences_met: int = 0
    score_parts: dict[str, int] = {}


class Option(Frozen):
    label: str
    calls: tuple[ToolCall, ...] = ()
    # The exact number of matches that it leads to, where that is promised.
    count: int | None = None


class Listing(Frozen):
    """A list is filled once. Later draws recheck it and keep its positions."""

    run_id: int
    constraints: Constraints
    total: int
    items: tuple[Listed, ...] = ()
    # What earlier pages of this search showed.
    earlier: tuple[int, ...] = ()
    # Lists vehicles that lack a value for a must-have, and so are not matches.
    unconfirmed: bool = False
    # The ways out of an empty list, which stay with it while the talk moves on.
    offers: tuple[Option, ...] = ()


class Question(Frozen):
    """What the assistant last asked or offered, which is what "yes", "the first" or a bare number answers."""

    # clarify: it could not act. offer: changes that would find more. suggest: a next step.
    kind: Literal["clarify", "offer", "suggest"]
    text: str = ""
    # The field that a bare answer belongs to.
    field: str = ""
    options: tuple[Option, ...] = ()


class EnquiryDraft(Frozen):
    key: str
    kind: EnquiryKind
    vehicle: Listed | None = None


class ChatState(Frozen):
    constraints: Constraints = Constraints()
    listing: Listing | None = None
    # The run whose starting state an undo goes back to. That state points one further back.
    undo_run: int | None = None
    question: Question | None = None
    # The fields already asked about, so that no question comes twice.
    asked: tuple[str, ...] = ()
    # "Help me choose" is under way.
    choosing: bool = False
    # The last vehicles and fields talked about, for "does it tow?" and "and the third?".
    last_vehicles: tuple[str, ...] = ()
    last_asked_fields: tuple[str, ...] = ()
    last_asked_values: tuple[str, ...] = ()
    # The fields that the last change touched, in order, for "make that 35".
    last_changed: tuple[str, ...] = ()
    enquiry: EnquiryDraft | None = None

    def suggesting(self, question: Question) -> ChatState:
        """With this question, unless one that the search is waiting on has been asked already."""
        return self if self.question and self.question.kind == "clarify" else self.but(question=question)
