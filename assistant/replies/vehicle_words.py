"""Words for questions about vehicles and about the stock."""

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant.tools.outputs import Description, Summary
from assistant.tools.state import Facts
from search import wording
from search.change_request import wanted_part
from search.constraints import NOTHING
from search.models import Status
from search.names import StockNames

OVERVIEW = ("price", "mileage", "fuel", "transmission", "drivetrain", "colour", "seats", "owners", "location")
MOST_DIFFERENCES = 6


def named(vehicle: Facts) -> str:
    return f"#{vehicle.position} {vehicle.title}" if vehicle.position else vehicle.title


def why_gone(reason: str, names: StockNames) -> str:
    """The recheck's objection, as it follows a vehicle's name."""
    statuses = {
        Status.SOLD.value: _("has been sold"),
        Status.RESERVED.value: _("is reserved"),
        Status.WITHDRAWN.value: _("is no longer for sale"),
    }
    return statuses.get(reason) or _("is outside your search on %s") % wording.field_words(reason, names.market)


def describe_vehicles(result: Description, names: StockNames) -> list[str]:
    if result.pick:
        lines = [_extreme(result, names)]
    else:
        asked = result.fields or result.checks or result.unheld
        fields = result.fields if asked else _overview(result.vehicles)
        lines = [_line(vehicle, fields, result, names) for vehicle in result.vehicles if fields or result.checks]
    if result.unheld:
        lines.append(_("Our listings don't say anything about that, but our team can check."))
    return lines


def _overview(vehicles: tuple[Facts, ...]) -> tuple[str, ...]:
    """One vehicle's main facts, or those in which several differ."""
    if len(vehicles) == 1:
        return tuple(name for name in (*OVERVIEW, "features") if name in vehicles[0].values)
    differing = [name for name in OVERVIEW[1:] if len({vehicle.values.get(name) for vehicle in vehicles}) > 1]
    return ("price", *differing)[:MOST_DIFFERENCES]


def _line(vehicle: Facts, fields: tuple[str, ...], result: Description, names: StockNames) -> str:
    if vehicle.gone in Status.values:
        return f"{named(vehicle)} {why_gone(vehicle.gone, names)}."
    answers = [
        *(_check(vehicle, name, value, names) for name, value in result.checks),
        *(_value(vehicle, name, names) for name in fields),
    ]
    caveat = _(" It %s.") % why_gone(vehicle.gone, names) if vehicle.gone else ""
    if verdict := result.verdicts.get(vehicle.stock_id):
        caveat = _(" Its price is %s.") % verdict + caveat
    return f"{named(vehicle)}: {'; '.join(answers)}.{caveat}"


def _value(vehicle: Facts, name: str, names: StockNames) -> str:
    value = vehicle.values.get(name)
    if value is None:
        return _("%s not listed") % wording.field_words(name, names.market)
    if isinstance(value, int):
        return wording.measure(name, wording.figure(name, value, names.market), names.market)
    if isinstance(value, tuple):
        return wording.joined([wording.value_words(name, one, names) for one in value])
    if name == "location" and vehicle.distance:
        away = wording.length(vehicle.distance, names.market)
        return _("in %(city)s, %(distance)s away") % {"city": value, "distance": away}
    return _("in %s") % value if name == "location" else wording.value_words(name, value, names)


def _check(vehicle: Facts, name: str, wanted: str, names: StockNames) -> str:
    is_so = vehicle.lists(name, wanted)
    if name in ("features", "tags"):
        return (_("yes, %s") if is_so else _("%s not listed")) % wording.value_words(name, wanted, names)
    if name not in vehicle.values:
        return _value(vehicle, name, names)
    return (_("yes, it's %s") if is_so else _("no, it's %s")) % _value(vehicle, name, names)


def _end(pick: str | None) -> str:
    return _("highest") if pick == "highest" else _("lowest")


def _extreme(result: Description, names: StockNames) -> str:
    name, contenders = result.fields[0], result.contenders
    conditions = {field: NOTHING.but(**{wanted_part(field): values}) for field, values in result.checked.items()}
    wanted = wording.joined([f"“{wording.describe(field, one, names)}”" for field, one in conditions.items()])
    if not contenders:
        return _("None of those lists %s.") % wanted
    label = _("distance") if name == "location" else wording.field_words(name, names.market)
    winners = [vehicle for vehicle in contenders if vehicle.stock_id in result.picked]
    if not winners:
        return _("I have no figures to rank those by %s.") % label
    parts = {
        "vehicles": wording.joined([named(vehicle) for vehicle in winners]),
        "end": _end(result.pick),
        "field": label,
        "value": _value(winners[0], name, names),
    }
    text = ngettext(
        "%(vehicles)s has the %(end)s %(field)s: %(value)s.",
        "%(vehicles)s share the %(end)s %(field)s: %(value)s.",
        len(winners),
    )
    blank = sum(name not in vehicle.values for vehicle in contenders)
    caveat = ngettext(" %d lists none.", " %d list none.", blank) % blank if blank else ""
    if result.out_of:
        counts = {"shown": len(result.vehicles), "total": wording.number(result.out_of, names.market)}
        caveat += _(" That is among the %(shown)d shown; sort the list to rank all %(total)s.") % counts
    among = _("Of those that list %s, ") % wanted if wanted else ""
    return among + text % parts + caveat


def describe_summary(result: Summary, names: StockNames) -> str:
    total = wording.number(result.total, names.market)
    if not result.field:
        return ngettext("%s vehicle matches your search.", "%s vehicles match your search.", result.total) % total
    matches = ngettext("the %s that matches", "the %s that match", result.total) % total
    parts = {"matches": matches, "field": wording.field_words(result.field, names.market)}
    if result.within is not None:
        parts |= {"wanted": capfirst(result.asked_about), "count": wording.number(result.within, names.market)}
        counted_within = _("%(wanted)s: %(count)s of %(matches)s.") % parts
        if result.vehicle is None:
            return counted_within
        return f"{counted_within} {describe_summary(result.but(total=result.within, within=None), names)}"
    if result.vehicle:
        parts |= {"end": _end(result.pick), "vehicle": result.vehicle.title}
        parts["value"] = _value(result.vehicle, result.field, names)
        return _("Of %(matches)s, the %(vehicle)s has the %(end)s %(field)s: %(value)s.") % parts
    if result.lowest is not None and result.highest is not None:
        parts["low"], parts["high"] = (
            wording.fact(result.field, end, names) for end in (result.lowest, result.highest)
        )
        if result.lowest == result.highest:
            text = _("For %(matches)s, %(field)s is %(low)s.") % parts
        else:
            text = _("Across %(matches)s, %(field)s runs from %(low)s to %(high)s.") % parts
    elif result.counts:
        counted = [
            f"{wording.value_words(result.field, value, names)} ({wording.number(count, names.market)})"
            for value, count in result.counts.items()
        ]
        parts["values"] = wording.joined(
            [*counted, *([_("%d more") % result.other_values] if result.other_values else [])]
        )
        text = _("Of %(matches)s: %(values)s.") % parts
    else:
        return _("No %(field)s is listed for %(matches)s.") % parts
    blank = wording.number(result.unlisted, names.market)
    return text + (ngettext(" %s lists none.", " %s list none.", result.unlisted) % blank if result.unlisted else "")
