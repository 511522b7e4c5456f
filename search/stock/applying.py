"""Carry out a stored plan, in short transactions. Each batch is marked with its own writes, so none runs twice."""

from functools import partial

from django.utils.translation import gettext as _

from search.jobs.leases import Lease
from search.models import ON_SALE, Batch, Outcome, StockImport, Tag, Vehicle
from search.stock import batches
from search.stock.matching import SHORTEST_UNIQUE_VIN
from search.stock.pacing import Pacer
from search.stock.saving import Arrivals, Values, change_vehicles, held_values, prepare_for

# Withdrawals come last, so that an import that stops half-way never leaves the lot emptier.
ORDER = (Outcome.ADD, Outcome.CHANGE, Outcome.WITHDRAW, "sample")


def apply_plan(stock_import: StockImport, lease: Lease, report: batches.Progress) -> None:
    who = _("Import %(number)d of %(file)s, by %(who)s") % {
        "number": stock_import.pk,
        "file": stock_import.file_name[:200],
        "who": stock_import.who,
    }
    done = stock_import.done
    if not done and sum(stock_import.counts.get(kind, 0) for kind in (Outcome.ADD, Outcome.CHANGE)) > batches.SIZE:
        changes = batches.items(stock_import, Outcome.CHANGE)
        prices = {item["id"]: item["new"]["price"] for item in changes if "price" in item["new"]}
        prepare_for((values for _row, values in batches.items(stock_import, Outcome.ADD)), prices)
    pacer = Pacer()
    for kind in ORDER:
        for together in pacer.portions(batches.ids_of(stock_import.batches.filter(kind=kind, applied=False))):
            items = [*batches.load(pk) for pk in together]
            if kind == Outcome.ADD:
                rows = [values for _row, values in items]
                write = partial(
                    _add, stock_import, rows, Arrivals(rows, source_id=stock_import.source_id, added_by=who)
                )
            else:
                write = partial(_change, stock_import, items, who)
            done += len(items)
            with pacer.turn(), lease.held(done=done):
                write()
                Batch.objects.filter(pk__in=together).update(applied=True)
            report(done, stock_import.total)


def _add(stock_import: StockImport, rows: list[Values], arrivals: Arrivals) -> None:
    # Someone may have entered one of them since the plan was made.
    ids = set(Vehicle.objects.filter(stock_id__in=[row["stock_id"] for row in rows]).values_list("stock_id", flat=True))
    wanted = [row["vin"] for row in rows if len(row.get("vin", "")) >= SHORTEST_UNIQUE_VIN]
    vins = set(Vehicle.objects.filter(vin__in=wanted).values_list("vin", flat=True))
    if skipped := [row["stock_id"] for row in rows if row["stock_id"] in ids or row.get("vin") in vins]:
        stock_import.counts[Outcome.ADD] -= len(skipped)
        stock_import.notes.append(_("Not added, as they were entered after the preview: %s.") % ", ".join(skipped[:20]))
        stock_import.save(update_fields=["counts", "notes"])
    _make_tags(rows)
    arrivals.store(leaving_out=skipped)


def _change(stock_import: StockImport, items: list[Values], who: str) -> None:
    live = held_values([item["id"] for item in items], {name for item in items for name in item["new"]})
    changes = []
    for item in items:
        now, values = live[item["id"]], item["new"]
        retiring = now["is_sample"] and not item["row"]
        if not item["row"] and now["status"] not in ON_SALE and not retiring:
            continue
        # A later import may have overtaken this one while it was stopped.
        kept = [name for name, old in item["old"].items() if now[name] != old]
        # An edit made since the preview was not among those that the person agreed to overwrite.
        if not retiring and (now["version"] != item["version"] or not stock_import.overwrite_edits):
            kept += now["locked"]
        values = {name: value for name, value in values.items() if name not in kept}
        locked = [name for name in now["locked"] if name not in values]
        derived = [name for name in (now | values)["derived"] if name not in locked]
        changes.append((now, values | {"locked": locked, "derived": derived}))
    _make_tags([values for _now, values in changes])
    change_vehicles(changes, who)


def _make_tags(rows: list[Values]) -> None:
    """An export from another installation brings its own tags."""
    if slugs := {slug for row in rows for slug in row.get("tags", ())}:
        for slug in slugs.difference(Tag.objects.values_list("slug", flat=True)):
            Tag.objects.get_or_create(
                slug=slug, defaults={"name": slug.replace("_", " ").replace("-", " ").capitalize()}
            )
