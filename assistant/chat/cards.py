"""What a card says about a drawn vehicle."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from assistant.chat.actions import Action, action
from assistant.replies.vehicle_words import why_gone
from assistant.tools.drawing import Drawn
from assistant.tools.inputs import DraftEnquiry
from search import explain, wording
from search.constraints import Constraints
from search.fields import SORTS
from search.models import Status
from search.names import StockNames
from search.recheck import Live

USUAL_FACTS = ("mileage", "fuel", "transmission")
# These stand in a card's title, price and place already.
SHOWN_ELSEWHERE = ("make_model", "year", "price", "location", "trim", "needs")


@dataclass(frozen=True)
class Card:
    position: int | None
    stock_id: str
    title: str
    # Why it is no match any more, as a sentence.
    gone: str
    for_sale: bool = False
    url: str = ""
    trim: str = ""
    price: str = ""
    earlier_price: str = ""
    badge: explain.Badge | None = None
    photo: str = ""
    drawing: str = ""
    place: str = ""
    # Each with whether the shopper asked about it.
    facts: tuple[tuple[str, bool], ...] = ()
    strengths: str = ""
    misses: str = ""
    # On a list of vehicles that might fit, with the must-haves that this one says nothing about.
    unconfirmed: bool = False
    unlisted: str = ""
    saved: bool = False

    @property
    def html(self) -> str:
        return _html("chat/card.html", self)

    @property
    def preview_html(self) -> str:
        return _html("chat/preview.html", self)

    @property
    def enquiry(self) -> Action:
        return action(_("Ask about the %s") % self.title, DraftEnquiry(kind="question", stock_ids=[self.stock_id]))

    @property
    def test_drive(self) -> Action:
        return action(_("Test drive the %s") % self.title, DraftEnquiry(kind="test_drive", stock_ids=[self.stock_id]))


# A card is worked out from its live row at every draw. Only the markup of one that says the very same is reused.
@lru_cache(maxsize=2048)
def _html(template: str, card: Card) -> str:
    return render_to_string(template, {"card": card})


@lru_cache(maxsize=4096)
def _address(view: str, *arguments: str) -> str:
    return reverse(view, args=arguments)


def card(
    drawn: Drawn, constraints: Constraints, names: StockNames, saved: Collection[int] = (), *, unconfirmed: bool = False
) -> Card:
    live, listed = drawn.live, drawn.listed
    title = str(live.vehicle) if live else listed.title
    gone = _("The %(vehicle)s %(why)s.") % {"vehicle": title, "why": why_gone(drawn.gone, names)} if drawn.gone else ""
    if live is None:
        return Card(drawn.position, listed.stock_id, title, gone)
    vehicle = live.vehicle
    badge = explain.price_badge(vehicle, names)
    blanks = [name for name in constraints.must if unconfirmed and name != "tags" and live.value(name) is None]
    return Card(
        position=drawn.position,
        stock_id=vehicle.stock_id,
        title=title,
        gone=gone,
        for_sale=vehicle.status == Status.AVAILABLE,
        url=_address("vehicle", vehicle.stock_id),
        trim=vehicle.trim,
        price=wording.money(vehicle.price, names.market),
        earlier_price="" if listed.price == vehicle.price else wording.money(listed.price, names.market),
        badge=badge,
        photo=vehicle.photos[0] if vehicle.photos else "",
        drawing=_address("drawing", vehicle.body or "unknown", vehicle.colour or "unknown"),
        place=_place(live, constraints, names),
        facts=tuple(_facts(live, constraints, names)),
        strengths=_why_here(drawn, live, constraints, names),
        misses="; ".join(explain.misses(live, constraints, names, implied=True)),
        unconfirmed=unconfirmed,
        unlisted=wording.joined([wording.field_words(name, names.market) for name in blanks], _("or")),
        saved=vehicle.pk in saved,
    )


def _why_here(drawn: Drawn, live: Live, constraints: Constraints, names: StockNames) -> str:
    strengths = capfirst(", ".join(explain.strengths(live, constraints, names)[:3]))
    if strengths or drawn.position is None:
        return strengths
    if constraints.sort == "best":
        return _("Placed by its age, mileage and price")
    return _("Placed by %s") % wording.in_sentence(str(SORTS[constraints.sort].label))


def _place(live: Live, constraints: Constraints, names: StockNames) -> str:
    town = live.value("location") or ""
    if away := round(live.distance_from(constraints.cities, names) or 0):
        return _("%(town)s · %(distance)s away") % {"town": town, "distance": wording.length(away, names.market)}
    return town


def _facts(live: Live, constraints: Constraints, names: StockNames) -> list[tuple[str, bool]]:
    asked = [name for _strength, name, _condition in constraints.conditions()] + [SORTS[constraints.sort].field]
    found = []
    for name in dict.fromkeys((*USUAL_FACTS, *filter(None, asked))):
        if name in ("features", "tags"):
            wanted = (*constraints.get("must", name).all, *constraints.get("prefer", name).all)
            found += [
                (wording.value_label(name, one, names), True) for one in wanted if one in (live.value(name) or ())
            ]
        elif name not in SHOWN_ELSEWHERE and (text := wording.stated(live, name, names)):
            found.append((text, name in asked))
    return found
