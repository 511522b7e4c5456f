"""A conversation with the reader alone: no database, and no more of the tools than it takes to carry the state."""

import tomllib
from datetime import date

from assistant.reader import Context, read
from assistant.tools.inputs import INPUTS
from assistant.tools.state import ChatState, Facts
from search.changes import Unworkable, apply_change
from search.constraints import Constraints
from search.installation import STARTING_LABELS
from search.markets import MARKETS
from search.names import Label, StockNames

TODAY = date(2027, 1, 2)
SHOWN = tuple(
    Facts(
        stock_id=f"S{position}",
        title=f"{make} {model}",
        make=make,
        model=model,
        position=position,
        values={"price": price, "colour": colour, "body": "sedan", "fuel": "petrol", "year": 2020},
    )
    for position, (make, model, price, colour) in enumerate(
        [
            ("Toyota", "Camry", 21_000, "white"),
            ("Honda", "Civic", 18_000, "red"),
            ("Mazda", "Mazda3", 16_500, "blue"),
            ("Kia", "Forte", 19_250, "grey"),
        ],
        1,
    )
)


def names_of(market, **stock):
    labels = tomllib.loads(STARTING_LABELS.read_text(encoding="utf-8"))
    starting = {
        kind: {slug: Label(0, one["name"], tuple(one["phrases"])) for slug, one in labels[kind].items()}
        for kind in ("tags", "needs")
    }
    return StockNames(MARKETS[market], **starting | stock)


NAMES = {market: names_of(market) for market in MARKETS}


class Chat:
    def __init__(self, names, answers=None, **state):
        self.names, self.answers = names, answers or {}
        self.state = ChatState(**state)
        self.shown = SHOWN
        self.earlier = []

    def say(self, text):
        """Reads a message and runs its calls. Returns what `forecourt replay` would print."""
        self.reading = read(text, Context(self.names, TODAY, self.state, self.shown, self.answers))
        self.calls = [INPUTS[call.name].model_validate(call.arguments) for call in self.reading.calls]
        self.line = {"asked": False, "not_applied": [], "about": [], "shown": [one.stock_id for one in self.shown]}
        before = self.state.constraints
        for call, arguments in zip(self.reading.calls, self.calls, strict=True):
            if call.name == "undo_search" and self.earlier:
                before = self.earlier.pop()
                self.state = ChatState(constraints=before, undo_run=len(self.earlier) or None)
            else:
                self._run(call.name, arguments)
        if not before.same_search(self.state.constraints):
            self.earlier.append(before)
        return self.line | {"state": self.state.constraints.wishes()}

    def _run(self, name, arguments):
        if name == "change_search":
            self._change(arguments.changes)
        elif name == "reset_search":
            self.state = ChatState(constraints=Constraints())
        elif name == "describe_vehicles":
            about = [f"S{position}" for position in arguments.positions]
            self.line["about"] += about
            self.state = self.state.but(
                last_vehicles=tuple(about),
                last_asked_fields=tuple(arguments.fields),
                last_asked_values=tuple(arguments.values),
            )
        elif name == "ask_shopper":
            self.line["asked"] = True
        elif name in ("note_unapplied", "set_monthly_budget"):
            self.line["not_applied"] += getattr(arguments, "quotes", None) or [arguments.quote]

    def _change(self, changes):
        constraints = self.state.constraints
        for change in changes:
            try:
                constraints, _dropped = apply_change(constraints, change, self.names)
            except Unworkable as problem:
                self.line["asked"] |= problem.reason in ("no_bound", "no_city")
                self.line["not_applied"].append(change.quote)
        self.state = ChatState(constraints=constraints, last_changed=tuple(dict.fromkeys(one.field for one in changes)))

    @property
    def wishes(self):
        """The state in a line: "price.max=20000 ~colour.any=red|blue sort=price_asc"."""
        constraints = self.state.constraints
        parts = [
            f"{'~' * (strength == 'prefer')}{name}.{part}={'|'.join(held) if isinstance(held, tuple) else held}"
            for strength, name, condition in constraints.conditions()
            for part, held in condition.parts().items()
        ]
        return " ".join([*parts, *([f"sort={constraints.sort}"] if constraints.sort != "best" else [])])


def after(market, script):
    """The chat once each message of "first >> second" is said."""
    chat = Chat(NAMES[market])
    for text in script.split(" >> "):
        chat.say(text)
    return chat
