"""Carry out a stored plan, a batch to a transaction. Each batch is marked with its own writes, so none runs twice."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _

from search.jobs.leases import Lease
from search.models import ON_SALE, Batch, Outcome, StockImport, Tag, Vehicle
from search.stock import batches
from search.stock.matching import SHORTEST_UNIQUE_VIN
from search.stock.pacing import give_way
from search.stock.saving import Values, change_vehicles, insert_vehicles

# Withdrawals come last, so that an import that stops half-way never leaves the lot emptier.
ORDER = (Outcome.ADD, Outcome.CHANGE, Outcome.WITHDRAW, "sample")


def apply_plan(stock_import: StockImport, lease: Lease, report: Callable[[int, int], None]) -> None:
    who = _("Import %(number)d of %(file)s, by %(who)s") % {
        "number": stock_import.pk,
        "file": stock_import.file_name[:200],
        "who": stock_import.who,
    }
    done = stock_import.done
    for kind in ORDER:
        for pk in batches.ids_of(stock_import.batches.filter(kind=kind, applied=False)):
            items = batches.load(pk)
            done += len(items)
            with lease.held(done=done):
                (_add if kind == Outcome.ADD else _change)(stock_import, items, who)
                Batch.objects.filter(pk=pk).update(applied=True)
            report(done, stock_import.total)
            give_way()


def _add(stock_import: StockImport, items: list[Any], who: str) -> None:
    rows = [values for _row, values in items]
    # Someone may have entered one of them since the plan was made.
    ids = set(Vehicle.objects.filter(stock_id__in=[row["stock_id"] for row in rows]).values_list("stock_id", flat=True))
    wanted = [row["vin"] for row in rows if len(row.get("vin", "")) >= SHORTEST_UNIQUE_VIN]
    vins = set(Vehicle.objects.filter(vin__in=wanted).values_list("vin", flat=True))
    fresh = [row for row in rows if row["stock_id"] not in ids and row.get("vin") not in vins]
    if len(fresh) < len(rows):
        skipped = [row["stock_id"] for row in rows if row["stock_id"] in ids or row.get("vin") in vins]
        stock_import.counts[Outcome.ADD] -= len(skipped)
        stock_import.notes.append(_("Not added, as they were entered after the preview: %s.") % ", ".join(skipped[:20]))
        stock_import.save(update_fields=["counts", "notes"])
    _make_tags(fresh)
    insert_vehicles(fresh, source_id=stock_import.source_id, added_by=who)


def _change(stock_import: StockImport, items: list[Values], who: str) -> None:
    live = Vehicle.objects.select_for_update().order_by("id").in_bulk([item["id"] for item in items])
    changes = []
    for item in items:
        vehicle, values = live[item["id"]], item["new"]
        retiring = vehicle.is_sample and not item["row"]
        if vehicle.version != item["version"] or not stock_import.overwrite_edits:
            # An edit made since the preview was not among those that the person agreed to overwrite.
            values = {name: value for name, value in values.items() if name not in vehicle.locked or retiring}
        if not item["row"] and vehicle.status not in ON_SALE and not retiring:
            continue
        locked = [name for name in vehicle.locked if name not in values]
        derived = [name for name in values.get("derived", vehicle.derived) if name not in locked]
        changes.append((vehicle, values | {"locked": locked, "derived": derived}))
    _make_tags([values for _vehicle, values in changes])
    change_vehicles(changes, who)


def _make_tags(rows: list[Values]) -> None:
    """An export from another installation brings its own tags."""
    if slugs := {slug for row in rows for slug in row.get("tags", ())}:
        for slug in slugs.difference(Tag.objects.values_list("slug", flat=True)):
            Tag.objects.get_or_create(
                slug=slug, defaults={"name": slug.replace("_", " ").replace("-", " ").capitalize()}
            )
