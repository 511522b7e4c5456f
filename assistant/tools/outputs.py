"""What each tool gives back. Replies are worded from these and from the state, and from nothing else."""

from typing import Literal

from pydantic import NonNegativeInt

from assistant.tools.inputs import EnquiryKind, Extreme, ShortlistAction
from assistant.tools.state import Facts, Listed
from search.changes import Dropped
from search.constraints import Frozen
from search.fields import FIELDS, Kind


class Estimate(Frozen):
    monthly: int
    price: int
    rate: float
    months: int
    deposit_percent: int


class Pick(Frozen):
    vehicle: Facts
    reasons: tuple[str, ...] = ()


class SearchResult(Frozen):
    action: Literal[
        "changed",
        "undone",
        "reset",
        "recommend",
        "more",
        "unconfirmed",
        "picked",
        "nothing_to_undo",
        "no_more",
        "not_yet_seen",
    ]
    total: NonNegativeInt
    shown: tuple[str, ...] = ()
    lowest_price: int | None = None
    # How many of the shown meet every preference that the shopper stated.
    ideal: NonNegativeInt = 0
    dropped: tuple[Dropped, ...] = ()
    # The shopper's words for changes that had nothing to act on.
    unapplied: tuple[str, ...] = ()
    # The shopper's words for changes that wait on an answer, each with its question. Only one can be asked.
    doubts: dict[str, str] = {}
    obstacles: tuple[str, ...] = ()
    # Whether the obstacles must all give at once.
    obstacles_combine: bool = False
    mostly_unlisted: tuple[str, ...] = ()
    already_sorted: bool = False
    estimate: Estimate | None = None
    picks: tuple[Pick, ...] = ()
    top: Pick | None = None
    # The stock's row ids that the query found and the recheck turned away, with the reason.
    turned_away: dict[str, str] = {}


class Description(Frozen):
    vehicles: tuple[Facts, ...]
    fields: tuple[str, ...] = ()
    # (field, value) pairs asked about as yes or no.
    checks: tuple[tuple[str, str], ...] = ()
    # Things asked about that no field holds.
    unheld: tuple[str, ...] = ()
    pick: Extreme | None = None
    picked: tuple[str, ...] = ()
    # Set where the pick is only among those shown, of this many matches.
    out_of: int | None = None
    # How each price compares with similar stock, by stock id.
    verdicts: dict[str, str] = {}

    @property
    def contenders(self) -> tuple[Facts, ...]:
        """Those that a pick is made among: with every feature and tag asked about, and one value of each choice."""
        vehicles = self.vehicles
        for name, values in self.checked.items():
            enough = all if FIELDS[name].kind is Kind.SET else any
            vehicles = tuple(one for one in vehicles if enough(one.lists(name, value) for value in values))
        return vehicles

    @property
    def checked(self) -> dict[str, tuple[str, ...]]:
        return {name: tuple(value for field, value in self.checks if field == name) for name, _value in self.checks}


class Summary(Frozen):
    total: NonNegativeInt
    field: str = ""
    # Commonest first.
    counts: dict[str, int] = {}
    other_values: NonNegativeInt = 0
    unlisted: NonNegativeInt = 0
    lowest: int | None = None
    highest: int | None = None
    # How many meet the values or bounds asked about, and those in words.
    within: int | None = None
    asked_about: str = ""
    pick: Extreme | None = None
    vehicle: Facts | None = None


class Asked(Frozen):
    question: str


class Unapplied(Frozen):
    quotes: tuple[str, ...]


class Remark(Frozen):
    topic: str


class Quoted(Frozen):
    topic: str
    # Empty where staff have written nothing on the topic.
    text: str = ""


class MonthlyBudget(Frozen):
    monthly: int
    quote: str = ""
    # None where the business has entered no finance terms.
    search: SearchResult | None = None


class Shortlisted(Frozen):
    action: ShortlistAction
    vehicles: tuple[Listed, ...] = ()


class Drafted(Frozen):
    kind: EnquiryKind
    vehicle: Listed | None = None
