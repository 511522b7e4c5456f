"""Words for a search: what changed, how many match, and what stands out or stands in the way."""

from collections.abc import Iterator, Sequence

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant.replies.remarks import varied
from assistant.replies.vehicle_words import named
from assistant.tools.outputs import Estimate, Pick, SearchResult
from assistant.tools.state import ChatState
from search import wording
from search.changes import Dropped
from search.constraints import NOTHING, Condition, Constraints, Strength
from search.fields import SORTS
from search.names import StockNames

# As people say it: "red, diesel, Ford, pickup, up to $30,000, in Austin".
SPOKEN_ORDER = {"condition": -5, "colour": -4, "fuel": -3, "make_model": -2, "body": -1, "location": 1}
SEARCHED_AFRESH = ("changed", "undone", "reset", "recommend")


def describe_search(
    searches: Sequence[SearchResult], before: ChatState, after: ChatState, names: StockNames, turn: int
) -> list[str]:
    fresh = [search for search in searches if search.action in SEARCHED_AFRESH]
    paragraphs = _fresh_search(fresh, before, after, names, turn) if fresh else []
    for search in searches:
        if search.action == "picked":
            paragraphs += _picks(search.picks, names)
        elif search.action not in (*SEARCHED_AFRESH, "not_yet_seen"):
            paragraphs.append(_paging(search, after, names))
    return paragraphs


def _fresh_search(
    searches: Sequence[SearchResult], before: ChatState, after: ChatState, names: StockNames, turn: int
) -> list[str]:
    last, constraints = searches[-1], after.constraints
    dropped = [*search.dropped for search in searches]
    start = Constraints() if any(search.action == "reset" for search in searches) else before.constraints
    sentences = [
        *(
            _("Most of these vehicles list no %s.") % wording.field_words(name, names.market)
            for name in last.mostly_unlisted
            if name not in start.must
        ),
        _opening(searches, start, after, dropped, names, turn),
        *(_estimate(search.estimate, names) for search in searches if search.estimate),
        *(_gave_way(one, names) for one in dropped),
    ]
    if not (after.question and after.question.kind == "clarify" and constraints.same_search(before.constraints)):
        sentences += _findings(last, before, after, names, turn)
    if after.last_changed == ("needs",) and constraints.same_search(start):
        # Asked for again, perhaps in other words, so say again how it is read.
        start = Constraints()
    paragraphs = [" ".join(filter(None, sentences)), *_needs(start, constraints, names), *_picks(last.picks, names)]
    return list(filter(None, paragraphs))


def _paging(result: SearchResult, after: ChatState, names: StockNames) -> str:
    if result.action == "nothing_to_undo":
        return _("There is nothing to undo.")
    if result.action == "no_more":
        return _("That is all of them.") if result.total else _("Nothing matches this search yet.")
    if after.listing and after.listing.unconfirmed:
        return ngettext(
            "%s vehicle might fit, but its listing doesn't say enough. Ask us about it to be sure.",
            "%s vehicles might fit, but their listings don't say enough. Ask us about one to be sure.",
            result.total,
        ) % wording.number(result.total, names.market)
    parts = {"count": len(result.shown), "total": wording.number(result.total, names.market)}
    return (
        ngettext("Here is the last of the %(total)s.", "Here are %(count)d more of the %(total)s.", len(result.shown))
        % parts
    )


def _opening(
    searches: Sequence[SearchResult],
    start: Constraints,
    after: ChatState,
    dropped: list[Dropped],
    names: StockNames,
    turn: int,
) -> str:
    last, now = searches[-1], after.constraints
    if last.action == "undone":
        whole = _differences(Constraints(), now, [], names)
        return _("Back to: %s.") % "; ".join(whole) if whole else _("Back to all our stock.")
    if last.already_sorted:
        order = wording.in_sentence(str(SORTS[now.sort].label))
        further = (
            _("To go further, something has to give.") if after.question and after.question.kind == "offer" else ""
        )
        return f"{_('These already have the %s first.') % order} {further}".strip()
    fresh = _("Starting over.") if any(search.action == "reset" for search in searches) else ""
    if differences := _differences(start, now, dropped, names):
        lead = varied(turn, _("Done: %s."), _("Got it: %s."), _("Okay: %s."), _("Sure: %s."))
        return f"{fresh} {lead % '; '.join(differences)}".strip()
    unchanged = (
        last.action == "changed"
        and now.same_search(start)
        and not last.unapplied
        and not (after.question and after.question.kind == "clarify")
    )
    return fresh or (_("That leaves your search as it was.") if unchanged else "")


def _differences(before: Constraints, after: Constraints, dropped: list[Dropped], names: StockNames) -> list[str]:
    gained: dict[Strength, list[str]] = {"must": [], "prefer": []}
    for strength, name, condition in sorted(after.conditions(), key=_spoken_place):
        if name != "needs" and (new := _new_in(condition, before.get(strength, name))) != NOTHING:
            gained[strength].append(wording.describe(name, new, names))
    explained = {one.field for one in dropped}
    lost = [
        f"“{wording.describe(name, gone, names)}”"
        for strength, name, condition in before.conditions()
        if name not in explained and (gone := _gone_from(condition, name, strength, after)) != NOTHING
    ]
    found = [", ".join(gained["must"])] if gained["must"] else []
    if gained["prefer"]:
        found.append(_("ideally %s") % ", ".join(gained["prefer"]))
    if lost:
        found.append(_("dropped %s") % wording.joined(lost))
    if after.sort != before.sort:
        found.append(_("%s first") % wording.in_sentence(str(SORTS[after.sort].label)))
    return found


def _spoken_place(held: tuple[Strength, str, Condition]) -> tuple[bool, int]:
    """Exclusions go last, since "no Jeep, SUV" reads as if it ruled out both."""
    _strength, name, condition = held
    return bool(condition.none), SPOKEN_ORDER.get(name, 0)


def _new_in(now: Condition, was: Condition) -> Condition:
    """What to announce: the whole choice, range or place if it changed, but only the new features and exclusions."""
    changed = now.but(all=(), none=()) != was.but(all=(), none=())
    return (now if changed else NOTHING).but(
        all=tuple(value for value in now.all if value not in was.all),
        none=tuple(value for value in now.none if value not in was.none),
    )


def _gone_from(was: Condition, name: str, strength: Strength, after: Constraints) -> Condition:
    """What vanished with nothing in its place. A wish that moved between must and prefer has not."""
    here, there = after.get(strength, name), after.get("prefer" if strength == "must" else "must", name)
    replaced = here.but(all=(), none=()) != NOTHING or there.but(all=(), none=()) == was.but(all=(), none=())
    return (NOTHING if replaced else was).but(
        all=tuple(value for value in was.all if value not in (*here.all, *there.all)),
        none=tuple(value for value in was.none if value not in (*here.none, *there.none)),
    )


def _gave_way(dropped: Dropped, names: StockNames) -> str:
    return {
        "crossed": _("I dropped “%s”, which no longer fits."),
        "model_lacks_body": _("I dropped “%s”, as that model doesn't come as one."),
        "body_lacks_model": _("I dropped “%s”, which doesn't come with that body."),
    }[dropped.reason] % wording.describe(dropped.field, dropped.condition, names)


def _estimate(estimate: Estimate, names: StockNames) -> str:
    return _(
        "As an estimate, %(monthly)s a month buys up to %(price)s, at %(rate)s%% over %(months)d months with a "
        "%(deposit)d%% deposit. It is not an offer of finance."
    ) % {
        "monthly": wording.money(estimate.monthly, names.market),
        "price": wording.money(estimate.price, names.market),
        "rate": wording.number(estimate.rate, names.market),
        "months": estimate.months,
        "deposit": estimate.deposit_percent,
    }


def _findings(result: SearchResult, before: ChatState, after: ChatState, names: StockNames, turn: int) -> Iterator[str]:
    constraints = after.constraints
    if not result.total:
        yield _no_matches(result, constraints, names)
    else:
        yield _count(result, constraints, names, turn)
        was_first = before.listing.items[0].stock_id if before.listing and before.listing.items else ""
        if (top := result.top) and constraints.wishes() and top.vehicle.stock_id != was_first and not after.choosing:
            yield _standing_out(top, names, turn)
        stated = constraints.prefer.keys() - {"needs"}
        if stated and constraints.sort == "best" and not result.ideal:
            yield _("None has everything you'd like, so the closest come first.")
        if constraints.sort == "distance" and not constraints.cities:
            yield _("Tell me your city and I'll put the nearest first.")


def _standing_out(top: Pick, names: StockNames, turn: int) -> str:
    parts = {"vehicle": top.vehicle.title, "price": wording.fact("price", top.vehicle.values["price"], names)}
    lead = varied(turn, _("First up is a %(vehicle)s at %(price)s"), _("Top of the list is a %(vehicle)s at %(price)s"))
    return f"{lead % parts} ({top.reasons[0]})." if top.reasons else f"{lead % parts}."


def _count(result: SearchResult, constraints: Constraints, names: StockNames, turn: int) -> str:
    parts = {
        "count": wording.number(result.total, names.market),
        "price": wording.money(result.lowest_price or 0, names.market),
    }
    if result.total == 1:
        return _("There is one match, at %(price)s.") % parts
    if not constraints.must:
        return _("We have %(count)s vehicles, from %(price)s.") % parts
    ways = (
        _("That gives %(count)s matches, from %(price)s."),
        _("I found %(count)s, starting at %(price)s."),
        _("There are %(count)s, from %(price)s."),
    )
    return varied(turn, *ways) % parts


def _no_matches(result: SearchResult, constraints: Constraints, names: StockNames) -> str:
    if not constraints.must:
        return _("We have no vehicles for sale just now.")
    obstacles = [f"“{wording.describe(name, constraints.must[name], names)}”" for name in result.obstacles]
    makes = constraints.get("must", "make_model").any
    if makes and not any(map(names.models_named, makes)):
        return _("We have no %s in stock.") % wording.joined(makes, _("or"))
    if not obstacles:
        return _("Nothing is confirmed to match that.")
    if result.obstacles_combine:
        return _("Nothing matches, and no single change is enough: %s stand in the way.") % wording.joined(obstacles)
    if len(obstacles) == 1:
        return _("Nothing matches, and the obstacle is %s.") % obstacles[0]
    return _("Nothing matches all of that, but giving a little on %s would find some.") % wording.joined(
        obstacles, _("or")
    )


def _needs(before: Constraints, after: Constraints, names: StockNames) -> Iterator[str]:
    for slug in after.get("prefer", "needs").all:
        if slug not in before.get("prefer", "needs").all and (need := names.needs.get(slug)):
            facts = "; ".join(wording.describe(name, wish, names) for name, wish in need.preferences.items())
            reading = _("For “%(need)s” I rank these higher: %(facts)s.")
            yield f"{reading % {'need': wording.in_sentence(need.name), 'facts': facts}} {need.caveat}".strip()


def _picks(picks: Sequence[Pick], names: StockNames) -> Iterator[str]:
    if picks:
        yield ngettext("My pick:", "My picks:", len(picks))
    for pick in picks:
        price = wording.fact("price", pick.vehicle.values["price"], names)
        yield f"{named(pick.vehicle)}, {price}. {capfirst(', '.join(pick.reasons))}".strip().rstrip(".") + "."
