from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search import outbound
from search.admin.common import IMPORT_STOCK, CountsVehicles, who
from search.admin.imports import PAGE
from search.jobs.work import submit
from search.models import WORKING, Source
from search.stock.imports import IMPORT_JOB, start_pull
from search.stock.options import Options


class SourceForm(forms.ModelForm[Source]):
    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        try:
            if address:
                outbound.checked_address(address)
        except outbound.Refused as error:
            raise ValidationError(str(error)) from error
        return address


@admin.register(Source)
class SourceAdmin(CountsVehicles):
    vehicle_filter = "source"
    form = SourceForm
    list_display = ["name", "schedule", "on_sale", "imported_at", "latest"]
    fields = ["name", "address", "every_hours", "is_complete", "remembered"]
    readonly_fields = ["remembered"]
    actions = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        """A feed changes the stock by itself, so setting one up needs the right to import."""
        return super().has_add_permission(request) and request.user.has_perms(IMPORT_STOCK)

    def has_change_permission(self, request: HttpRequest, obj: Source | None = None) -> bool:
        return super().has_change_permission(request, obj) and request.user.has_perms(IMPORT_STOCK)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Its imports go with it, and its vehicles stay. One that is being imported has to wait."""
        busy = [str(one) for source in objs for one in source.imports.filter(stage__in=WORKING)]
        return [str(source) for source in objs], {}, set(), busy

    @admin.display(description=gettext_lazy("Pulled"))
    def schedule(self, source: Source) -> str:
        if not source.address:
            return _("Uploaded")
        return _("Every %d h") % source.every_hours if source.every_hours else _("By hand")

    @admin.display(description=gettext_lazy("Latest import"))
    def latest(self, source: Source) -> str:
        last = source.imports.order_by("id").last()
        return (
            format_html('<a href="{}">{}</a>', reverse(PAGE, args=[last.pk]), last.get_stage_display()) if last else "–"
        )

    @admin.display(description=gettext_lazy("Remembered choices"))
    def remembered(self, source: Source) -> str:
        options = Options(**source.options)
        choices = [f"{name} ← {', '.join(headings) or '–'}" for name, headings in options.columns.items()]
        choices += [f"{name} = {value}" for name, value in options.fixed.items()]
        return "; ".join(filter(None, (*choices, options.price_unit, options.currency))) or "–"

    def response_add(self, request: HttpRequest, obj: Source, post_url_continue: str | None = None) -> HttpResponse:
        """A new feed's first pull is previewed, before the schedule takes over."""
        return self._pull(request, obj) if obj.address else super().response_add(request, obj, post_url_continue)

    def response_change(self, request: HttpRequest, obj: Source) -> HttpResponse:
        return (
            self._pull(request, obj)
            if "_pull" in request.POST and obj.address
            else super().response_change(request, obj)
        )

    def _pull(self, request: HttpRequest, source: Source) -> HttpResponse:
        stock_import = start_pull(source, who(request), automatic=False)
        submit(IMPORT_JOB, stock_import.pk)
        return redirect(PAGE, stock_import.pk)
