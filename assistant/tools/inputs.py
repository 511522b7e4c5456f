"""What each tool takes. A docstring here is the description that a model reads."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Field

from search.changes import Change, Name
from search.constraints import FieldName, Frozen

MAX_MESSAGE_LENGTH = 2000
PAGE_SIZE = 12
MOST_COMPARED = 4

Position = Annotated[int, Field(ge=1, le=999)]
Quote = Annotated[str, Field(min_length=1, max_length=MAX_MESSAGE_LENGTH)]
Extreme = Literal["highest", "lowest"]
ShortlistAction = Literal["add", "remove", "show"]
EnquiryKind = Literal["question", "test_drive", "callback"]


class ToolCall(Frozen):
    """A proposal. Nothing in it is trusted until the gate has validated it."""

    name: str
    arguments: Any = {}


class ChangeSearch(Frozen):
    """Change what the shopper is looking for, and show the matches. Put all of a message's changes in one call."""

    changes: list[Change] = Field(min_length=1, max_length=60)


class UndoSearch(Frozen):
    """Go back to the search as it was before the last change. Call it for "undo" or "go back"."""


class ResetSearch(Frozen):
    """Forget the whole search. Call it for "start over"."""


class MoreResults(Frozen):
    """Show the next matches of the same search."""


class ShowUnconfirmed(Frozen):
    """List the vehicles that meet everything except must-haves for which they list no value."""


class VehicleChoice(Frozen):
    positions: list[Position] = Field([], max_length=PAGE_SIZE, description="Places in the list on screen, from 1.")
    stock_ids: list[Name] = Field([], max_length=PAGE_SIZE, description="Only for vehicles that are not on screen.")


class DescribeVehicles(VehicleChoice):
    """Answer a question about vehicles on screen, or compare them. With none named it covers the whole list."""

    fields: list[FieldName] = Field([], max_length=30, description="What was asked about. Empty gives an overview.")
    values: list[Name] = Field([], max_length=30, description='Values asked about as yes or no, such as "sunroof".')
    pick: Extreme | None = Field(
        None, description='For "which of these tows most?": picks by the first field, among those with the values.'
    )


class SummariseStock(Frozen):
    """Answer a question about all the matches, not just the page: "which cities?", "how many are automatic?"."""

    field: FieldName | None = Field(None, description="What to count by. Null counts the matches.")
    values: list[Name] = Field([], max_length=30, description="Count only these values of the field.")
    without: bool = Field(False, description="Count those with none of the values instead.")
    min: int | None = Field(None, description="Count only those at or above this figure.")
    max: int | None = Field(None, description="Count only those at or below this figure.")
    pick: Extreme | None = Field(None, description='For "what is your dearest?": the vehicle at that end.')


class Recommend(VehicleChoice):
    """Help the shopper choose. With no vehicles named, it asks what it needs and then picks three."""

    fields: list[FieldName] = Field([], max_length=6, description="The facts that make the named vehicles stand out.")


class AskShopper(Frozen):
    """Ask what was meant, only when the message is too unclear to act on."""

    topic: Literal["unclear", "which_vehicle", "what_number", "what_value"] = Field(
        description="what_number: what a bare `number` measures. what_value: which figure or value `field` should have."
    )
    field: FieldName | None = None
    number: int | None = Field(None, ge=0, le=2_000_000_000)
    options: list[Name] = Field([], max_length=6, description="Values of `field` to offer.")


class NoteUnapplied(Frozen):
    """Tell the shopper about wishes that no field, tag or need can hold. Never leave one out."""

    quotes: list[Quote] = Field(min_length=1, max_length=20, description="Their own words, copied exactly.")


class SmallTalk(Frozen):
    """Answer a message that asks for no change: a greeting, another subject, or an order to change prices or rules."""

    topic: Literal[
        "greeting",
        "thanks",
        "goodbye",
        "acknowledge",
        "help",
        "are_you_a_bot",
        "other_subject",
        "price_promise",
        "other_language",
    ]


class BusinessAnswer(Frozen):
    """Quote the business's own answer on a topic, such as hours, warranty, returns, trade_in, delivery or finance."""

    topic: Name


class SetMonthlyBudget(Frozen):
    """Turn a monthly payment into a price cap, by the business's finance terms."""

    amount: int = Field(ge=1, le=10_000_000)
    quote: str = Field("", max_length=MAX_MESSAGE_LENGTH, description="The shopper's own words, copied exactly.")


class Shortlist(VehicleChoice):
    """Save vehicles to the shopper's shortlist, take them off it, or show it."""

    action: ShortlistAction


class DraftEnquiry(VehicleChoice):
    """Open a form for a question, a test drive or a call-back. It sends nothing: only the shopper can."""

    kind: EnquiryKind


INPUTS: dict[str, type[Frozen]] = {
    "change_search": ChangeSearch,
    "undo_search": UndoSearch,
    "reset_search": ResetSearch,
    "more_results": MoreResults,
    "show_unconfirmed": ShowUnconfirmed,
    "describe_vehicles": DescribeVehicles,
    "summarise_stock": SummariseStock,
    "recommend": Recommend,
    "ask_shopper": AskShopper,
    "note_unapplied": NoteUnapplied,
    "small_talk": SmallTalk,
    "business_answer": BusinessAnswer,
    "set_monthly_budget": SetMonthlyBudget,
    "shortlist": Shortlist,
    "draft_enquiry": DraftEnquiry,
}


def quoting(label: str, changes: Iterable[Change]) -> ChangeSearch:
    """The changes behind a button, which give its label as their origin."""
    return ChangeSearch(changes=[change.but(quote=label[:200]) for change in changes])


def call(arguments: Frozen) -> ToolCall:
    name = next(name for name, model in INPUTS.items() if model is type(arguments))
    return ToolCall(name=name, arguments=arguments.as_json())
