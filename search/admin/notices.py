from collections.abc import Iterator

from django.db.models import Max
from django.urls import reverse
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from search.admin.common import for_admin
from search.admin.imports import PAGE
from search.models import ON_SALE, WORKING, Stage, StockImport, Vehicle
from search.notices import Notice, notice
from search.stock import feeds, gaps
from search.stock.editing import sample_stock


@notice("search.view_stockimport")
def imports_that_stopped() -> Iterator[Notice]:
    """Each source's latest import, if it needs a person. A later one that is still running hides nothing."""
    ended = StockImport.objects.exclude(stage__in=(*WORKING, Stage.RECEIVING, Stage.CANCELLED))
    latest = ended.values("source").annotate(last=Max("id")).values("last")
    for one in StockImport.objects.filter(pk__in=latest).exclude(stage=Stage.DONE).select_related("source"):
        names, address = {"source": one.source, "why": for_admin(one.message)}, reverse(PAGE, args=[one.pk])
        if one.stage == Stage.HELD:
            yield Notice("warning", _("An import from %(source)s is held for you to confirm. %(why)s") % names, address)
        elif one.message:
            yield Notice("error", _("The last import from %(source)s failed. %(why)s") % names, address)
        else:
            yield Notice("info", _("An import from %(source)s is waiting for you to finish it.") % names, address)


@notice("search.view_source")
def stale_feeds() -> Iterator[Notice]:
    for source in filter(feeds.is_stale, feeds.scheduled()):
        names = {"source": source, "time": timesince(source.imported_at or source.created_at)}
        address = reverse("admin:search_source_change", args=[source.pk])
        yield Notice("warning", _("The feed %(source)s has not been imported for %(time)s.") % names, address)


@notice("search.view_vehicle")
def hard_to_find() -> Iterator[Notice]:
    if count := Vehicle.objects.filter(gaps.lacking(*gaps.ESSENTIAL), is_sample=False).count():
        text = ngettext(
            "%s vehicle lacks a fact that shoppers search by.",
            "%s vehicles lack a fact that shoppers search by.",
            count,
        )
        yield Notice("warning", text % f"{count:,}", reverse("admin:search_vehicle_missing"))


@notice("search.add_stockimport")
def no_real_stock() -> Iterator[Notice]:
    upload = reverse("admin:search_stockimport_add")
    if sample_stock().exists():
        yield Notice(
            "info", _("Shoppers see sample stock. Import your own file, and it takes the sample's place."), upload
        )
    elif not Vehicle.objects.filter(status__in=ON_SALE).exists():
        yield Notice("info", _("Nothing is on sale. Import your stock file."), upload)
