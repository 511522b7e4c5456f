from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from search.models import PeriodicRun
from search.notices import Notice, notice, notices_for

SILENCE_THAT_MEANS_STOPPED = timedelta(minutes=1)


@notice("auth.change_user")
def background_work() -> Iterator[Notice]:
    if PeriodicRun.objects.filter(name="sweep", started_at__gt=timezone.now() - SILENCE_THAT_MEANS_STOPPED).exists():
        yield Notice("info", gettext("Background work is running."))
    else:
        text = gettext(
            "Background work has not run for a minute, so imports, deliveries and model turns may be waiting."
        )
        yield Notice("error", f"{text} {gettext('With a broker, check that a worker and beat are running.')}")


class ForecourtAdminSite(admin.AdminSite):
    site_header = site_title = "Forecourt"
    index_title = _("Today")

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        return super().index(request, {"notices": notices_for(request.user.has_perm), **(extra_context or {})})
