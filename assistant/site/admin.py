from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from search.notices import notices_for


class ForecourtAdminSite(admin.AdminSite):
    site_header = site_title = "Forecourt"
    index_title = _("Today")

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        return super().index(request, {"notices": notices_for(request.user.has_perm), **(extra_context or {})})
