"""The tools about particular vehicles."""

import uuid

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant.models import ShortlistEntry
from assistant.models.shortlist import SHORTLIST_FULL, has_room
from assistant.tools.contract import Outcome, ToolContext, ToolError
from assistant.tools.drawing import Drawn, draw, draw_by_stock_id, facts
from assistant.tools.inputs import MOST_COMPARED, DescribeVehicles, DraftEnquiry, Shortlist, VehicleChoice
from assistant.tools.outputs import Description, Drafted, Shortlisted
from assistant.tools.state import EnquiryDraft, Facts, Listed
from search.explain import price_badge
from search.fields import FIELDS
from search.models import Status
from search.names import StockNames


def chosen(choice: VehicleChoice, context: ToolContext) -> list[Drawn]:
    """The vehicles that a call points at, or the whole list on screen where it names none."""
    named = []
    if stock_ids := list(dict.fromkeys(choice.stock_ids)):
        named = draw_by_stock_id(stock_ids, context.state.constraints, context.names)
        if len(named) < len(stock_ids):
            raise ToolError("not_found", _("I can't find that vehicle in our stock."))
        if not choice.positions:
            return named
    drawn = draw(context.on_screen, context.names)
    if not drawn:
        raise ToolError("not_found", _("Search first, and then ask me about any vehicle by its number."))
    if any(position > len(drawn) for position in choice.positions):
        text = ngettext("The list has only %d vehicle.", "The list has only %d vehicles.", len(drawn))
        raise ToolError("not_found", text % len(drawn))
    return [*(drawn[position - 1] for position in dict.fromkeys(choice.positions)), *named] or drawn


def describe_vehicles(arguments: DescribeVehicles, context: ToolContext) -> Outcome:
    names, state = context.names, context.state
    drawn = chosen(arguments, context)
    if context.caller == "reader" and len(drawn) > MOST_COMPARED and not (arguments.fields or arguments.values):
        raise ToolError("not_found", _("Which ones? Give me up to four by their numbers, or tick them to compare."))
    vehicles = tuple(facts(one, state.constraints, names) for one in drawn)
    holders = {value: _field_holding(value, names) for value in arguments.values}
    fields = tuple(name for name in dict.fromkeys(arguments.fields) if name != "needs")
    output = Description(
        vehicles=vehicles,
        fields=tuple(name for name in fields if name not in holders.values()),
        checks=tuple((name, value) for value, name in holders.items() if name),
        unheld=tuple(value for value, name in holders.items() if not name),
    )
    if arguments.pick and output.fields:
        picked = _extremes(output.contenders, output.fields[0], arguments.pick == "highest")
        output = output.but(pick=arguments.pick, picked=picked)
        whole_list = not (arguments.positions or arguments.stock_ids)
        if whole_list and context.on_screen and context.on_screen.total > len(vehicles):
            output = output.but(out_of=context.on_screen.total)
    elif len(drawn) <= MOST_COMPARED and ("price" in fields or not (fields or holders)):
        badges = {one.listed.stock_id: price_badge(one.live.vehicle, names) for one in drawn if one.live}
        output = output.but(verdicts={stock_id: badge.detail for stock_id, badge in badges.items() if badge})
    state = state.but(
        last_vehicles=output.picked or tuple(vehicle.stock_id for vehicle in vehicles),
        last_asked_fields=fields,
        last_asked_values=tuple(arguments.values),
    )
    return Outcome(output, state)


def _field_holding(value: str, names: StockNames) -> str:
    if value in names.tags:
        return "tags"
    return next((name for name, field in FIELDS.items() if value in field.values), "")


def _extremes(vehicles: tuple[Facts, ...], name: str, highest: bool) -> tuple[str, ...]:
    figures = {
        vehicle.stock_id: figure
        for vehicle in vehicles
        if not vehicle.gone
        and isinstance(figure := vehicle.distance if name == "location" else vehicle.values.get(name), int)
    }
    best = (max if highest else min)(figures.values(), default=None)
    return tuple(stock_id for stock_id, figure in figures.items() if figure == best)


def _named_or_last(choice: VehicleChoice, context: ToolContext) -> list[Drawn]:
    if not (choice.positions or choice.stock_ids) and len(context.state.last_vehicles) == 1:
        choice = VehicleChoice(stock_ids=list(context.state.last_vehicles))
    return chosen(choice, context) if choice.positions or choice.stock_ids else []


def _as_now(drawn: Drawn) -> Listed:
    if drawn.live is None or drawn.live.vehicle.status != Status.AVAILABLE:
        raise ToolError("not_found", _("The %s is no longer for sale.") % drawn.listed.title)
    return drawn.listed.but(price=drawn.live.vehicle.price)


def shortlist(arguments: Shortlist, context: ToolContext) -> Outcome:
    """Only says what should change. The shortlist itself is written when the run finishes."""
    if arguments.action == "show":
        return Outcome(Shortlisted(action="show"), context.state)
    drawn = _named_or_last(arguments, context)
    if not drawn:
        raise ToolError("not_found", _("Tell me which one, by its number."))
    ids = {one.listed.id for one in drawn}
    if arguments.action == "remove":
        if context.visitor and not ShortlistEntry.objects.filter(visitor=context.visitor, vehicle__in=ids).exists():
            raise ToolError("not_found", _("That isn't on your shortlist."))
        return Outcome(Shortlisted(action="remove", vehicles=tuple(one.listed for one in drawn)), context.state)
    if context.visitor and not has_room(context.visitor, ids):
        raise ToolError("refused", str(SHORTLIST_FULL))
    return Outcome(Shortlisted(action="add", vehicles=tuple(map(_as_now, drawn))), context.state)


def draft_enquiry(arguments: DraftEnquiry, context: ToolContext) -> Outcome:
    """Opens the form and nothing more: only the shopper's own confirming request creates an enquiry."""
    drawn = _named_or_last(arguments, context)
    vehicle = _as_now(drawn[0]) if drawn else None
    draft = EnquiryDraft(key=uuid.uuid4().hex, kind=arguments.kind, vehicle=vehicle)
    return Outcome(
        Drafted(kind=arguments.kind, vehicle=vehicle),
        context.state.but(enquiry=draft, last_vehicles=(vehicle.stock_id,) if vehicle else ()),
    )
