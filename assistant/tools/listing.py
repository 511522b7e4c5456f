"""Fills a list for the current constraints, and works out what to offer or ask next."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from assistant.tools import questions
from assistant.tools.contract import Outcome, ToolContext
from assistant.tools.drawing import Drawn, facts, listed
from assistant.tools.inputs import PAGE_SIZE
from assistant.tools.outputs import Pick, SearchResult
from assistant.tools.state import ChatState, Listing, Question
from search import relaxations, wording
from search.constraints import Constraints
from search.explain import misses, strengths
from search.fields import NEARBY_RADIUS
from search.names import StockNames
from search.relaxations import Offer
from search.results import Page, find

FEW = 2
RECOMMENDED = 3


def fill_list(
    state: ChatState, context: ToolContext, *, earlier: tuple[int, ...] = (), unconfirmed: bool = False
) -> tuple[ChatState, Page]:
    constraints, names = state.constraints, context.names
    page = find(constraints, names, PAGE_SIZE, skip=earlier, unconfirmed=unconfirmed)
    listing = Listing(
        run_id=context.run_id,
        constraints=constraints.but(origins={}),
        total=page.total,
        items=tuple(listed(live, constraints, names) for live in page.matches),
        earlier=earlier,
        unconfirmed=unconfirmed,
    )
    return state.but(listing=listing, question=None, last_vehicles=()), page


def outcome(state: ChatState, page: Page, names: StockNames, **result: Any) -> Outcome:
    output = SearchResult(
        total=page.total,
        shown=tuple(live.vehicle.stock_id for live in page.matches),
        lowest_price=page.lowest_price,
        ideal=sum(not misses(live, state.constraints, names) for live in page.matches),
        turned_away={str(pk): reason for pk, reason in page.turned_away.items()},
        **result,
    )
    return Outcome(output, state, page.statements)


def search(state: ChatState, context: ToolContext, question: Question | None = None, **result: Any) -> Outcome:
    """Search afresh. A `question` that must be asked takes the place of any offer or suggestion."""
    names = context.names
    state, page = fill_list(state, context)
    constraints = state.constraints
    items = state.listing.items if state.listing else ()
    drawn = [Drawn(at, item, live, "") for at, (item, live) in enumerate(zip(items, page.matches, strict=True), 1)]
    result["mostly_unlisted"] = tuple(relaxations.mostly_unlisted(constraints, names))
    if question is None and state.choosing and page.total:
        question = questions.choosing_question(state, page, names)
        if question is None:
            result["picks"] = picks(_varied(drawn), (), constraints, names)
            return outcome(state.but(choosing=False), page, names, **result)
    if question is None:
        offers = _offers(state, page, names, already_sorted=result.get("already_sorted", False))
        result |= _obstacles(offers) if page.total <= FEW else {}
        question = _follow_up(state, page, names, offers, mostly_unlisted=bool(result["mostly_unlisted"]))
        if question and state.listing and not page.total:
            state = state.but(listing=state.listing.but(offers=question.options))
    if page.total > 1 and drawn:
        result["top"] = picks(drawn[:1], (), constraints, names)[0]
    asked = (*state.asked, question.field) if question and question.field not in ("", *state.asked) else state.asked
    return outcome(state.but(question=question, asked=asked), page, names, **result)


def _offers(state: ChatState, page: Page, names: StockNames, *, already_sorted: bool) -> list[Offer]:
    if page.total <= FEW:
        return relaxations.offers(state.constraints, page.total, names, state.last_changed)
    return relaxations.better_extremes(state.constraints, names) if already_sorted else []


def _obstacles(offers: list[Offer]) -> dict[str, Any]:
    """What stands in the way of more matches, as fields of a `SearchResult`."""
    together = bool(offers) and len(offers[0].changes) > 1
    easing = offers[:1] if together else [offer for offer in offers if len(offer.changes) == 1]
    blocking = dict.fromkeys(change.field for offer in easing for change in offer.changes)
    return {"obstacles": tuple(blocking), "obstacles_combine": together}


def _follow_up(
    state: ChatState, page: Page, names: StockNames, offers: list[Offer], *, mostly_unlisted: bool
) -> Question | None:
    """Offers where they would help, and otherwise a question."""
    constraints = state.constraints
    text = _("Shall I widen the search?")
    if not offers and "location" in state.last_changed and (near := relaxations.nearby(constraints, page.total, names)):
        figures = {
            "count": wording.number(near.count - page.total, names.market),
            "reach": wording.length(NEARBY_RADIUS, names.market),
        }
        offers, text = [near], _("I have %(count)s more within %(reach)s. Shall I include them?") % figures
    options = [questions.accepting(offer, constraints, names) for offer in offers]
    if page.total <= FEW or mostly_unlisted:
        count, fields = relaxations.unlisted(constraints, names)
        options += [questions.seeing_unconfirmed(count, fields, names)] if count else []
        text = text if offers else _("Shall I show those that might fit?")
    if options:
        return Question(kind="offer", text=text, options=tuple(options))
    return questions.next_question(state, page, names)


def _varied(drawn: list[Drawn]) -> list[Drawn]:
    """The best of each model first, so that the picks are not three of a kind."""
    firsts: dict[int, Drawn] = {}
    for one in drawn:
        if one.live:
            firsts.setdefault(one.live.vehicle.nameplate_id, one)
    return [*firsts.values(), *(one for one in drawn if one not in firsts.values())][:RECOMMENDED]


def picks(
    drawn: Sequence[Drawn], fields: Sequence[str], constraints: Constraints, names: StockNames
) -> tuple[Pick, ...]:
    merits = [(one, one.live, strengths(one.live, constraints, names)) for one in drawn if one.live and not one.gone]
    # What they all have is no reason to choose one of them.
    shared = set.intersection(*(set(own) for _one, _live, own in merits)) if len(merits) > 1 else set()
    found = []
    for one, live, own in merits:
        named = [wording.stated(live, name, names) for name in fields]
        distinct = [merit for merit in own if merit not in shared]
        reasons = dict.fromkeys(filter(None, [*named, *distinct, wording.stated(live, "mileage", names), *own]))
        found.append(Pick(vehicle=facts(one, constraints, names), reasons=tuple(reasons)[: max(3, len(fields))]))
    return tuple(found)
