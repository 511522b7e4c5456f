"""Requests for the first screen. Each is made from a vehicle on sale, so it is sure to find something."""

from collections.abc import Sequence

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from assistant.chat.actions import Action, action, changing
from assistant.tools.inputs import Recommend
from assistant.tools.questions import round_price
from search import wording
from search.changes import Change
from search.names import StockNames
from search.recheck import Live

RECIPES = (("body", "price"), ("fuel", "body", "location"), ("make_model", "year"))


def examples(stock: Sequence[Live], names: StockNames) -> list[Action]:
    found: list[Action] = []
    remaining = list(stock)
    for fields in RECIPES:
        if suitable := [live for live in remaining if all(live.value(name) for name in fields)]:
            # An unusual fuel says more about what the search can do than petrol does.
            live = min(suitable, key=lambda live: "fuel" in fields and live.value("fuel") == "petrol")
            remaining = [other for other in remaining if other.value("body") != live.value("body")] or remaining
            try:
                changes = [_wish_met_by(live, name) for name in fields]
            except ValueError:
                # The stock may hold a name that no search can: one that is too long, or has no letter in it.
                continue
            words = " ".join(wording.describe(change.field, change.wanted(), names) for change in changes)
            found.append(changing(capfirst(words), *changes))
    return [*found, action(_("Help me choose"), Recommend())] if stock else []


def _wish_met_by(live: Live, name: str) -> Change:
    if name == "price":
        return Change(op="set", field=name, max=round_price(live.vehicle.price))
    if name == "year":
        return Change(op="set", field=name, min=max(1900, live.value(name) - 2))
    return Change(op="set", field=name, values=[live.vehicle.make if name == "make_model" else live.value(name)])
