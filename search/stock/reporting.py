"""An import's plan and a vehicle's changes, in words."""

from collections.abc import Iterator
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from search import wording
from search.fields import FIELDS, RANGES
from search.installation import current_market
from search.models import Outcome, Status, StockImport, Vehicle
from search.stock import batches
from search.stock.saving import FACTS

PROBLEMS = (Outcome.REFUSE, Outcome.WARN)
SHOWN_WHEN_ADDED = ("price", "mileage", "body", "fuel", "transmission", "city")


def label(name: str) -> str:
    if name in FIELDS:
        return wording.field_label(name, current_market())
    return str(getattr(Vehicle._meta.get_field(name), "verbose_name", name))


def shown(name: str, value: Any) -> str:
    if value in (None, "", []):
        return "–"
    if name == "photos":
        return ngettext("%d photo", "%d photos", len(value)) % len(value)
    if name in RANGES and name != "year":
        return f"{value:,}"
    labels = dict(Status.choices) if name == "status" else FIELDS[name].values if name in FIELDS else {}
    text = ", ".join(str(labels.get(one, one)) for one in (value if isinstance(value, list) else [value]))
    return Truncator(text).chars(200)


def listed(changes: dict[str, Any]) -> list[tuple[str, str, str]]:
    """Each field with its old and new value, in one order, as PostgreSQL keeps none."""
    return [
        (label(name), shown(name, changes[name][0]), shown(name, changes[name][1])) for name in FACTS if name in changes
    ]


def described(changes: dict[str, Any]) -> str:
    return "; ".join(f"{field}: {old} → {new}" for field, old, new in listed(changes))


def summary(stock_import: StockImport) -> str:
    counts = stock_import.counts
    parts = [f"{outcome.label}: {counts[outcome]:,}" for outcome in Outcome if counts.get(outcome)]
    if counts.get("same"):
        parts.append(_("Unchanged: %s") % f"{counts['same']:,}")
    return ", ".join(parts)


def plan_header(outcome: str) -> list[str]:
    if outcome in PROBLEMS:
        return [_("Row"), _("Column"), _("Value"), _("Reason"), _("Vehicle")]
    if outcome == Outcome.ADD:
        return [_("Row"), _("Stock id"), _("Vehicle"), *map(label, SHOWN_WHEN_ADDED), _("Derived")]
    return [_("Row"), _("Stock id"), _("Vehicle"), _("Ours → the file's") if outcome == Outcome.KEEP else _("Change")]


def plan_rows(stock_import: StockImport, outcome: str) -> Iterator[list[Any]]:
    for item in batches.items(stock_import, outcome):
        if outcome in PROBLEMS:
            yield item
        elif outcome == Outcome.ADD:
            row, values = item
            title = " ".join(str(values[name]) for name in ("year", "make", "model", "trim") if name in values)
            facts = [shown(name, values.get(name)) for name in SHOWN_WHEN_ADDED]
            yield [row, values["stock_id"], title, *facts, ", ".join(map(label, values["derived"]))]
        else:
            change = described({name: (old, item["new"][name]) for name, old in item["old"].items()})
            yield [item["row"] or "", item["stock_id"], item["title"], change or _("Now kept by this source")]
