"""Why a vehicle ranks where it does, from its own facts."""

from dataclasses import dataclass
from typing import Literal

from django.utils import timezone
from django.utils.translation import gettext as _

from search import wording
from search.constraints import Condition, Constraints
from search.models import Vehicle
from search.names import StockNames
from search.preferences import STATED_WEIGHT, Preference, preferences
from search.recheck import Live, meets
from search.rounding import to_figures

USUAL_MILES_A_YEAR = {"us": 12_000, "uk": 8_000, "in": 7_000, "eu": 8_500}


@dataclass(frozen=True)
class Badge:
    level: Literal["great", "good", "fair", "high"]
    label: str
    detail: str


def price_badge(vehicle: Vehicle, names: StockNames) -> Badge | None:
    """The price against similar vehicles in this stock. There is none where too few are similar."""
    if vehicle.typical_price is None:
        return None
    saving = vehicle.typical_price - vehicle.price
    share = saving / vehicle.typical_price
    gap = wording.money(to_figures(abs(saving), 2), names.market)
    if share >= 0.04:
        below = _("about %s below similar stock") % gap
        return Badge("great", _("Great price"), below) if share >= 0.1 else Badge("good", _("Good price"), below)
    if share > -0.1:
        return Badge("fair", _("Fair price"), _("in line with similar stock"))
    return Badge("high", _("Above typical"), _("about %s above similar stock") % gap)


def split_preferences(
    live: Live, constraints: Constraints, names: StockNames
) -> tuple[list[Preference], list[Preference]]:
    """The preferences that it meets, and those that it misses."""
    met: list[Preference] = []
    missed: list[Preference] = []
    for wish in preferences(constraints, names):
        (met if meets(live, wish.field, wish.condition, names) else missed).append(wish)
    return met, missed


def strengths(live: Live, constraints: Constraints, names: StockNames) -> list[str]:
    """What lifts it in the ranking, weightiest first: preferences met, and then the parts of its score."""
    vehicle = live.vehicle
    found = [
        wording.stated(live, wish.field, names)
        if isinstance(live.value(wish.field), int)
        else wording.describe(wish.field, _own_part(live, wish), names)
        for wish in split_preferences(live, constraints, names)[0]
        # Every match has what a must-have asks for, so that lifts none of them.
        if wish.weight == STATED_WEIGHT or not constraints.get("must", wish.field).any
    ]
    if (badge := price_badge(vehicle, names)) and badge.level in ("great", "good"):
        found.append(badge.detail)
    if vehicle.year is not None:
        age = timezone.now().year - vehicle.year
        usual = names.market.distance_from(USUAL_MILES_A_YEAR[names.market.code], "mi") * age
        if age > 1 and vehicle.mileage is not None and vehicle.mileage < 0.75 * usual:
            found.append(_("little driven for its age"))
        if age <= 3:
            found.append(_("recent model"))
    return list(dict.fromkeys(found))


def _own_part(live: Live, wish: Preference) -> Condition:
    return wish.condition.but(any=(live.value(wish.field),)) if wish.condition.any else wish.condition


def misses(live: Live, constraints: Constraints, names: StockNames, *, implied: bool = False) -> list[str]:
    """The stated preferences that it does not meet and, with `implied`, then those that a need stands for."""
    missed = [
        wish for wish in split_preferences(live, constraints, names)[1] if implied or wish.weight == STATED_WEIGHT
    ]
    return list(dict.fromkeys(wording.describe(wish.field, wish.condition, names) for wish in missed))
