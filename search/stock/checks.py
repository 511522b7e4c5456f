"""What must be settled about a whole file before any of its rows is believed."""

from collections import Counter
from datetime import date
from statistics import median

from django.utils.translation import gettext as _

from search.stock.cleaning import Cleaner
from search.stock.mapping import Sample
from search.stock.prices import BELIEVABLE
from search.stock.problems import Unusable
from search.stock.saving import Values

# Old vehicles that have mostly gone less far than this are counted in thousands.
LEAST_USUAL_MILEAGE = 400
OLD_YEARS = 4
ENOUGH_ROWS = 5


def check_file(cleaner: Cleaner, sample: Sample, private_columns: list[str]) -> None:
    _check_columns(cleaner, sample, private_columns)
    rows = [cleaner.read(list(cells))[0] for cells in sample.rows]
    _check_currency(cleaner, rows)
    _check_price_unit(cleaner, rows)
    _check_mileage_unit(cleaner, rows)


def _check_columns(cleaner: Cleaner, sample: Sample, private_columns: list[str]) -> None:
    named = cleaner.given & {"make", "model", "title"}
    found = _("The file has: %s.") % ", ".join(sample.header[:40])
    if not named and not cleaner.given & {"stock_id", "vin"}:
        raise Unusable(
            _("No column holds the make and model. Choose them (--map make=COLUMN, or --map title=COLUMN). %s") % found
        )
    if "price" not in cleaner.given and (named or len(cleaner.given) < 2):
        if private_columns:
            found += " " + _("Your own figures are never read: %s.") % ", ".join(private_columns)
        raise Unusable(_("No column holds the asking price. Choose it (--map price=COLUMN). %s") % found)


def _check_currency(cleaner: Cleaner, rows: list[Values]) -> None:
    ours, told = cleaner.reading.market.currency, cleaner.reading.options.currency
    currencies = Counter(cleaner.currency_of(row) for row in rows if "price" in row)
    if not currencies or (found := currencies.most_common(1)[0][0]) == ours:
        return
    names = {"found": found, "ours": ours}
    message = _("The prices are in %(found)s, but this stock is priced in %(ours)s, and nothing is converted.") % names
    if not told:
        message += " " + _("If they are really in %(ours)s, say so (--currency %(ours)s).") % names
    raise Unusable(message + " " + _("Another market needs its own data folder (FORECOURT_MARKET)."))


def _check_price_unit(cleaner: Cleaner, rows: list[Values]) -> None:
    least, most = BELIEVABLE[cleaner.reading.market.code]
    # A price of 1 means "ask us" in any unit.
    prices = sorted(row["price"][0] for row in rows if "price" in row and row["price"][0] not in (0, 1))
    if not prices:
        return
    names = {
        "column": cleaner.columns.get("price", ["price"])[0],
        "price": f"{(usual := prices[len(prices) // 2]):,.10g}",
    }
    if usual < least and not cleaner.reading.options.price_unit:
        names["unit"] = "lakh" if cleaner.reading.market.code == "in" else "thousand"
        raise Unusable(
            _(
                "A usual price in “%(column)s” is %(price)s, too low for a vehicle. "
                "Say what it counts (--price-unit %(unit)s)."
            )
            % names
        )
    if usual > most and cleaner.reading.options.price_unit not in ("", "one"):
        raise Unusable(
            _("With that price unit, a usual price in “%(column)s” is %(price)s. Check it (--price-unit).") % names
        )


def _check_mileage_unit(cleaner: Cleaner, rows: list[Values]) -> None:
    latest = date.today().year - OLD_YEARS
    old = [row for row in rows if row.get("year", latest + 1) <= latest and row.get("condition") != "new"]
    mileages = [row["mileage"] for row in old if row.get("mileage")]
    if "mileage" not in cleaner.columns or "mileage_unit" in cleaner.given or cleaner.reading.exported:
        return
    if len(mileages) >= ENOUGH_ROWS and max(mileages) < LEAST_USUAL_MILEAGE:
        unit = "miles" if cleaner.reading.market.distance_unit == "mi" else "km"
        raise Unusable(
            _(
                "A usual figure in “%(column)s” is %(usual)d, too low for vehicles this old. "
                "Give the mileage unit a fixed value "
                "(--set 'mileage_unit=thousand %(unit)s', or --set mileage_unit=%(unit)s if they are right)."
            )
            % {"column": cleaner.columns["mileage"][0], "usual": median(mileages), "unit": unit}
        )
