"""Upload, check the columns, preview, apply: one address for an import, which shows whatever stage it is at."""

from itertools import chain, islice
from typing import Any

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search.admin.common import IMPORT_STOCK, StockAdmin, for_admin, require, who
from search.admin.import_forms import MappingForm, UploadForm
from search.jobs.work import submit
from search.models import WAITING, WORKING, Outcome, Source, Stage, StockImport
from search.spreadsheet import csv_download
from search.stock import imports
from search.stock.editing import set_lot
from search.stock.options import Options
from search.stock.problems import Unusable
from search.stock.reporting import plan_header, plan_rows, summary

VIEW_IMPORTS = ("search.view_stockimport",)
PAGE = "admin:search_stockimport_change"
LISTED = 25
TO_COME = {
    Outcome.ADD: gettext_lazy("To add"),
    Outcome.CHANGE: gettext_lazy("To change"),
    Outcome.WITHDRAW: gettext_lazy("To withdraw"),
}
EXPLAINED = {
    Outcome.REFUSE: gettext_lazy("These rows are left out. Where one is about a vehicle in stock, it stays as it is."),
    Outcome.KEEP: gettext_lazy("The file disagrees with what staff set, and theirs stands."),
    Outcome.WARN: gettext_lazy("These rows go in. A cell that can't be read counts as unknown."),
}
# What needs a look comes before what is routine.
SECTIONS = (Outcome.WITHDRAW, Outcome.REFUSE, Outcome.KEEP, Outcome.CHANGE, Outcome.ADD, Outcome.WARN)


@admin.register(StockImport)
class ImportAdmin(StockAdmin):
    list_display = ["file_name", "source", "created_at", "who", "stage", "result"]
    list_filter = ["stage", "source"]
    list_select_related = ["source"]
    ordering = ["-id"]
    actions = None

    def get_urls(self) -> list[URLPattern]:
        return [self.route("<int:pk>/plan/<str:outcome>.csv", self.download, "plan", VIEW_IMPORTS), *super().get_urls()]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(IMPORT_STOCK)

    def has_delete_permission(self, request: HttpRequest, obj: StockImport | None = None) -> bool:
        return False

    @admin.display(description=gettext_lazy("Result"))
    def result(self, stock_import: StockImport) -> str:
        return for_admin(stock_import.message) or summary(stock_import)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Imports")})

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        require(request, IMPORT_STOCK)
        last = Source.objects.filter(address="", imported_at__isnull=False).order_by("imported_at").last()
        form = UploadForm(
            request.POST or None, request.FILES or None, initial={"source": request.GET.get("source") or last}
        )
        if form.is_valid():
            file = form.cleaned_data["file"]
            try:
                with imports.source_named(form.source_name()) as source:
                    stock_import = imports.start_import(source, file.name, file.read(), who(request))
            except Unusable as error:
                form.add_error("file", for_admin(error))
            else:
                if not stock_import.rows:
                    self._plan(stock_import, Options())
                return redirect(PAGE, stock_import.pk)
        return self.page(request, "form", _("Import a stock file"), form=form, button=_("Continue"))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        require(request, IMPORT_STOCK if request.method == "POST" else VIEW_IMPORTS)
        if not (stock_import := self.get_object(request, object_id)):
            raise Http404
        if step := request.POST.get("step"):
            self._take_step(request, stock_import, step)
            return redirect(PAGE, stock_import.pk)
        may_act = request.user.has_perms(IMPORT_STOCK)
        asked = stock_import.stage == Stage.MAPPING or (stock_import.stage in WAITING and "columns" in request.GET)
        if asked and may_act and stock_import.rows:
            return self._mapping(request, stock_import)
        return self.page(
            request,
            "stockimport/plan",
            stock_import,
            stock_import=stock_import,
            message=for_admin(stock_import.message),
            notes=list(map(for_admin, stock_import.notes)),
            working=stock_import.stage in WORKING,
            deciding=may_act and stock_import.stage in imports.PLANNED,
            resumable=may_act and imports.can_resume(stock_import),
            sections=[] if stock_import.stage in (*WORKING, Stage.CANCELLED) else _sections(stock_import),
        )

    def download(self, request: HttpRequest, pk: int, outcome: str) -> HttpResponseBase:
        if outcome not in Outcome.values:
            raise Http404
        rows = plan_rows(get_object_or_404(StockImport, pk=pk), outcome)
        return csv_download(f"import-{pk}-{outcome}.csv", chain([plan_header(outcome)], rows))

    def _mapping(self, request: HttpRequest, stock_import: StockImport) -> HttpResponse:
        form = MappingForm(stock_import, request.POST or None)
        if form.is_valid():
            if town := form.cleaned_data.get("lot"):
                set_lot(town, who(request))
            self._plan(stock_import, form.options, replace=form.cleaned_data["replace"], overwrite_edits=False)
            return redirect(PAGE, stock_import.pk)
        doubt = (
            ""
            if form.is_bound
            else for_admin(stock_import.message) * (stock_import.stage == Stage.MAPPING) or form.doubt()
        )
        main, more = form.rows()
        return self.page(
            request,
            "stockimport/mapping",
            stock_import,
            stock_import=stock_import,
            form=form,
            doubt=doubt,
            main=main,
            more=more,
        )

    def _plan(self, stock_import: StockImport, options: Options, **settings: Any) -> None:
        imports.request_plan(stock_import, options, automatic=False, **settings)
        submit(imports.IMPORT_JOB, stock_import.pk)

    def _take_step(self, request: HttpRequest, stock_import: StockImport, step: str) -> None:
        if step == "cancel":
            imports.cancel(stock_import)
        elif step == "resume":
            imports.resume(stock_import)
        elif step == "overwrite":
            self._plan(stock_import, Options(**stock_import.options), overwrite_edits=True)
        elif step == "apply" and stock_import.stage in imports.PLANNED:
            seen = stock_import.planned_at and request.POST.get("plan") == stock_import.planned_at.isoformat()
            if stock_import.stage == Stage.HELD and "sure" not in request.POST:
                messages.error(request, _("Tick the box to confirm these withdrawals."))
            elif not (seen and imports.approve(stock_import)):
                messages.warning(
                    request, _("Things changed after that preview, so nothing was applied. Here is a fresh one.")
                )
        submit(imports.IMPORT_JOB, stock_import.pk)


def _sections(stock_import: StockImport) -> list[dict[str, Any]]:
    return [
        {
            "outcome": outcome.value,
            "title": outcome.label if stock_import.stage == Stage.DONE else TO_COME.get(outcome, outcome.label),
            "explained": EXPLAINED.get(outcome, ""),
            "count": count,
            "header": plan_header(outcome),
            "rows": list(islice(plan_rows(stock_import, outcome), LISTED)),
        }
        for outcome in SECTIONS
        if (count := stock_import.counts.get(outcome))
    ]
