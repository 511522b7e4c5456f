"""The questions and offers that follow a search, with the calls that each answer stands for."""

import math
from collections import Counter

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from assistant.tools.inputs import PAGE_SIZE, Recommend, ShowUnconfirmed, call, quoting
from assistant.tools.state import ChatState, Option, Question
from search import wording
from search.changes import Change
from search.constraints import Condition, Constraints
from search.fields import FIELDS, SORTS
from search.names import StockNames
from search.relaxations import Offer
from search.restating import changes_setting
from search.results import Page
from search.rounding import to_figures

CHOOSING_FIELDS = ("price", "seats", "needs")
MOST_OPTIONS = 4
# A shopper would sooner be asked for a budget than a gearbox, even where both split the matches as well.
APPEAL = {"price": 1.3, "body": 1.2, "fuel": 0.9, "transmission": 0.7}
USES = ("commuting", "family", "first_car", "cheap_to_run", "sporty", "city_deliveries")


def setting(name: str, condition: Condition, names: StockNames) -> Option:
    """An answer that sets one field."""
    label = capfirst(wording.describe(name, condition, names))
    return Option(label=label, calls=(call(quoting(label, changes_setting(name, condition))),))


def accepting(offer: Offer, constraints: Constraints, names: StockNames) -> Option:
    label = capfirst(wording.joined([_loosening_words(change, constraints, names) for change in offer.changes]))
    if offer.reaches is not None:
        start = wording.figure(SORTS[constraints.sort].field, offer.reaches, names.market)
        label = _("%(change)s, from %(figure)s") % {"change": label, "figure": start}
    return Option(label=label, calls=(call(quoting(label, offer.changes)),), count=offer.count)


def _loosening_words(change: Change, constraints: Constraints, names: StockNames) -> str:
    name = change.field
    if change.radius:
        return _("look within %s") % wording.length(change.radius, names.market)
    if change.op == "remove":
        if name == "location":
            return _("look everywhere")
        given_up = Condition(all=tuple(change.values)) if change.values else constraints.must[name]
        return _("drop “%s”") % wording.describe(name, given_up, names)
    if name == "price" and change.max:
        return _("raise the budget to %s") % wording.money(change.max, names.market)
    words = wording.describe(name, change.wanted(), names)
    return _("try any %s") % words if change.values else _("make it %s") % words


def seeing_unconfirmed(count: int, fields: list[str], names: StockNames) -> Option:
    missing = wording.joined([wording.field_words(name, names.market) for name in fields], _("or"))
    return Option(label=_("See those that list no %s") % missing, calls=(call(ShowUnconfirmed()),), count=count)


def prompt_for(name: str, names: StockNames) -> str:
    return {
        "price": _("What is your budget?"),
        "body": _("What kind of vehicle suits you?"),
        "fuel": _("Which fuel would you like?"),
        "transmission": _("Automatic or manual?"),
        "location": _("Which city should I look in?"),
        "seats": _("How many people does it need to carry?"),
        "needs": _("What will you mostly use it for?"),
    }.get(name) or _("What %s would you like?") % wording.field_words(name, names.market)


def _is_open(name: str, state: ChatState) -> bool:
    return name not in (*state.asked, *state.constraints.must, *state.constraints.prefer)


def next_question(state: ChatState, page: Page, names: StockNames) -> Question | None:
    """The question, not yet asked, that best splits the matches. A single page needs none."""
    if page.total <= PAGE_SIZE:
        return None
    candidates = []
    for name, appeal in APPEAL.items():
        # A list in order of price has no spread of prices at its head.
        if _is_open(name, state) and name not in state.last_changed and SORTS[state.constraints.sort].field != name:
            groups = _groups(name, page)
            shares = [count / groups.total() for count in groups.values()]
            spread = min(1.5, -sum(share * math.log2(share) for share in shares))
            if spread > 0.6:
                candidates.append((spread * appeal, name, groups))
    if not candidates:
        return None
    _worth, name, groups = max(candidates, key=lambda candidate: candidate[0])
    answers = list(groups) if name == "price" else [answer for answer, _count in groups.most_common(MOST_OPTIONS)]
    options = tuple(setting(name, answer, names) for answer in answers)
    return Question(kind="suggest", text=prompt_for(name, names), field=name, options=options)


def _groups(name: str, page: Page) -> Counter[Condition]:
    if name != "price":
        return Counter({Condition(any=(value,)): count for value, count in page.facets[name].items() if value})
    prices = sorted(page.leading_prices)
    caps = [round_price(prices[len(prices) * quarter // 4]) for quarter in (1, 2, 3)] if prices else []
    return Counter(Condition(max=cap) for cap in caps)


def round_price(price: int) -> int:
    return min(FIELDS["price"].high, to_figures(price, 2, math.ceil))


def choosing_question(state: ChatState, page: Page, names: StockNames) -> Question | None:
    """The next thing that "help me choose" needs to know: budget, passengers, and then use."""
    name = next((name for name in CHOOSING_FIELDS if _is_open(name, state)), None)
    if name is None:
        return None
    answers = {
        "price": list(_groups("price", page)),
        "seats": [Condition(min=seats) for seats in (2, 5, 7)],
        "needs": [Condition(all=(slug,)) for slug in USES if slug in names.needs],
    }[name]
    options = (
        *(setting(name, answer, names) for answer in answers),
        Option(label=_("Skip"), calls=(call(Recommend()),)),
    )
    return Question(kind="clarify", text=prompt_for(name, names), field=name, options=options)
