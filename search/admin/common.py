import re
from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy, ngettext

from search.models import ON_SALE

VEHICLES = "admin:search_vehicle_changelist"
COMMAND_HINT = re.compile(r" \(--[^)]*\)")
CHANGE_STOCK = ("search.change_vehicle",)
IMPORT_STOCK = ("search.add_stockimport", "search.add_vehicle", "search.change_vehicle")


class StockAdmin(admin.ModelAdmin[Any]):
    show_facets = admin.ShowFacets.NEVER

    class Media:
        css = {"all": ["admin-stock/stock.css"]}
        js = ["admin-stock/stock.js"]

    def route(self, pattern: str, view: Callable[..., Any], name: str, permissions: tuple[str, ...]) -> URLPattern:
        def guarded(request: HttpRequest, **arguments: Any) -> Any:
            require(request, permissions)
            return view(request, **arguments)

        return path(pattern, self.admin_site.admin_view(guarded), name=f"search_{self.opts.model_name}_{name}")

    def page(self, request: HttpRequest, template: str, title: object, **context: Any) -> TemplateResponse:
        request.current_app = self.admin_site.name
        shared = self.admin_site.each_context(request) | {"title": title, "opts": self.opts, "media": self.media}
        return TemplateResponse(request, f"admin/search/{template}.html", shared | context)

    def report_changed(self, request: HttpRequest, count: int) -> None:
        self.message_user(request, ngettext("%s vehicle changed.", "%s vehicles changed.", count) % f"{count:,}")


class CountsVehicles(StockAdmin):
    """Adds an `on_sale` column, which links to the list of vehicles with `vehicle_filter` set."""

    vehicle_filter: str

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        on_sale = Count("vehicle", filter=Q(vehicle__status__in=ON_SALE))
        rows: QuerySet[Any] = super().get_queryset(request).annotate(count=on_sale)
        return rows.order_by("name")

    @admin.display(description=gettext_lazy("On sale"), ordering="count")
    def on_sale(self, row: Any) -> str:
        address = reverse(VEHICLES, query={f"{self.vehicle_filter}__id__exact": row.pk})
        return format_html('<a href="{}">{}</a>', address, f"{row.count:,}")


def require(request: HttpRequest, permissions: tuple[str, ...]) -> None:
    if not request.user.has_perms(permissions):
        raise PermissionDenied


def who(request: HttpRequest) -> str:
    return request.user.get_username()


def for_admin(message: object) -> str:
    """The importer's messages name the command's options, which these pages have as fields."""
    return COMMAND_HINT.sub("", str(message))
