import re
from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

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


def require(request: HttpRequest, permissions: tuple[str, ...]) -> None:
    if not request.user.has_perms(permissions):
        raise PermissionDenied


def who(request: HttpRequest) -> str:
    return request.user.get_username()


def for_admin(message: object) -> str:
    """The importer's messages name the command's options, which these pages have as fields."""
    return COMMAND_HINT.sub("", str(message))
