"""Which prices to believe. Sellers write 1 for "ask us", and a search for the cheapest would show those first."""

import re
from datetime import date

from django.utils.translation import gettext as _

from search.markets import Market

# The least and the most that a vehicle is really offered for.
BELIEVABLE = {"us": (200, 5_000_000), "uk": (100, 4_000_000), "eu": (100, 5_000_000), "in": (10_000, 300_000_000)}
# A young vehicle at a few times the least is showing a monthly payment or a deposit.
YOUNG_YEARS = 5
YOUNG_FACTOR = 5
FILLER = re.compile(r"(\d)\1+|1234567?8?9?0?")


def doubt_about(price: int, year: int | None, market: Market) -> str | None:
    least, most = BELIEVABLE[market.code]
    if price < least:
        return _("Held back: this is a token price.")
    if price < least * YOUNG_FACTOR and year and year >= date.today().year - YOUNG_YEARS:
        return _("Held back: too low for so young a vehicle. It may be a deposit or a monthly payment.")
    if price > most or (price > most / 50 and FILLER.fullmatch(str(price))):
        return _("Held back: this price is too high to be real.")
    return None
