"""The pages about particular vehicles: one, a few side by side, the shortlist, and a shared search."""

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from assistant.chat.cards import card
from assistant.chat.chips import chips
from assistant.chat.pages import conversation_in_use, fragment, page, shortlist_of, wants_fragment
from assistant.chat.price_plot import price_plot
from assistant.chat.rate_limits import count_against_limits
from assistant.chat.refusals import refusal_of
from assistant.chat.screen import unnumbered
from assistant.chat.sending import known_visitor
from assistant.chat.sharing import adopting
from assistant.chat.specifications import specifications, structured_data
from assistant.models import Conversation
from assistant.models.shortlist import SHORTLIST_FULL, change_shortlist, has_room
from assistant.tools.drawing import Drawn, draw_by_stock_id
from assistant.tools.inputs import MOST_COMPARED
from assistant.tools.state import ChatState
from assistant.turns.accept import Refused, storable
from search.constraints import Condition, Constraints
from search.fields import FIELDS
from search.installation import stock_names
from search.models import Vehicle
from search.results import find

SIMILAR_SHOWN = 4


def _current_search(request: HttpRequest) -> tuple[Conversation, Constraints]:
    conversation = conversation_in_use(request)
    return conversation, ChatState.model_validate(conversation.state).constraints


@require_safe
def vehicle(request: HttpRequest, stock_id: str) -> HttpResponse:
    names, saved = stock_names(), shortlist_of(request)
    conversation, constraints = _current_search(request)
    drawn = draw_by_stock_id([storable(stock_id)], constraints, names)
    if not drawn or (live := drawn[0].live) is None:
        raise Http404
    alike = find(_like(live.vehicle), names, SIMILAR_SHOWN, skip=[live.vehicle.pk], faceted=False)
    similar = [one.vehicle.stock_id for one in alike.matches]
    context = {
        "conversation": conversation,
        "saved": saved,
        "card": card(drawn[0], constraints, names, saved),
        "vehicle": live.vehicle,
        "specifications": specifications([live], names),
        "plot": price_plot(live.vehicle, names.market),
        "structured_data": structured_data(live, names, request),
        "similar": [card(one, constraints, names, saved) for one in draw_by_stock_id(similar, constraints, names)],
    }
    return page(request, "chat/vehicle.html", context)


def _like(vehicle: Vehicle) -> Constraints:
    price = Condition(min=max(1, vehicle.price * 3 // 4), max=min(FIELDS["price"].high, vehicle.price * 5 // 4))
    must = {"price": price} | ({"body": Condition(any=(vehicle.body,))} if vehicle.body else {})
    prefer = {"year": Condition(min=max(1900, vehicle.year - 2))} if vehicle.year else {}
    return Constraints(must=must, prefer=prefer | ({"fuel": Condition(any=(vehicle.fuel,))} if vehicle.fuel else {}))


@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    names, saved = stock_names(), shortlist_of(request)
    conversation, constraints = _current_search(request)
    stock_ids = list(dict.fromkeys(map(storable, request.GET.getlist("v"))))
    drawn = draw_by_stock_id(stock_ids, constraints, names) if len(stock_ids) <= MOST_COMPARED else []
    context = {"conversation": conversation, "saved": saved}
    if len(drawn) < 2:
        return page(request, "chat/compare.html", context, status=400)
    cards = [card(one, constraints, names, saved) for one in drawn]
    rows = specifications([one.live for one in drawn if one.live], names)
    return page(request, "chat/compare.html", context | {"cards": cards, "rows": rows})


@require_safe
def shortlist(request: HttpRequest) -> HttpResponse:
    names, saved = stock_names(), shortlist_of(request)
    conversation, constraints = _current_search(request)
    stock_ids = dict(Vehicle.objects.filter(id__in=saved).values_list("id", "stock_id"))
    cards = [
        card(Drawn(None, one.listed.but(price=saved[one.listed.id]), one.live, one.gone), constraints, names, saved)
        for one in draw_by_stock_id([stock_ids[pk] for pk in saved if pk in stock_ids], constraints, names)
    ]
    return page(request, "chat/shortlist.html", {"conversation": conversation, "saved": saved, "cards": cards})


@require_POST
def save(request: HttpRequest) -> HttpResponse:
    keep = "keep" in request.POST
    found = get_object_or_404(Vehicle, stock_id=storable(request.POST.get("keep" if keep else "drop", "")))
    try:
        visitor = known_visitor(request)
        with transaction.atomic():
            # Its lock on the visitor's tally keeps two saves from both finding the last room.
            count_against_limits(request, visitor)
            if keep and not has_room(visitor, [found.pk]):
                raise Refused(SHORTLIST_FULL)
            change_shortlist(visitor, {found.pk: found.price}, keep=keep)
    except Refused as refusal:
        return refusal_of(str(refusal), refusal.status)
    if not wants_fragment(request):
        return redirect("shortlist")
    button = {"stock_id": found.stock_id, "title": str(found), "saved": keep}
    return fragment(request, "chat/saved.html", {"card": button, "saved": shortlist_of(request)})


@require_safe
def shared(request: HttpRequest) -> HttpResponse:
    names, saved = stock_names(), shortlist_of(request)
    try:
        constraints = Constraints.model_validate_json(request.GET.get("search", "")).but(origins={})
        adopt = adopting(constraints)
    except ValueError:
        problem = _("This link is incomplete or damaged. Ask for it to be sent again.")
        return page(request, "chat/problem.html", {"explanation": problem}, status=400)
    context = {"conversation": Conversation(), "saved": saved, "adopt": adopt}
    context["chips"] = chips(constraints, constraints, names)
    return page(request, "chat/shared.html", context | unnumbered(constraints, names, saved))
