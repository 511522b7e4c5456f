"""The admin's page for the language model, and what the front page says about it."""

from collections.abc import Iterator

from django.conf import settings
from django.contrib import admin
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from assistant.llm.limits import Limits
from assistant.llm.status import missing_setting, model_is_active, model_status
from assistant.models.agent import ModelSettings, Outage, tokens_today
from assistant.single_row import SingleRowAdmin
from search.notices import Notice, notice


@admin.register(ModelSettings)
class ModelSettingsAdmin(SingleRowAdmin[ModelSettings]):
    readonly_fields = ("status", "used_today")
    fieldsets = (
        (None, {"fields": ("status", "advice")}),
        (
            gettext_lazy("Limits"),
            {"fields": ("seconds", "visitor_tokens", "address_tokens", "day_tokens", "used_today")},
        ),
        (
            gettext_lazy("Prices"),
            {
                "fields": ("input_price", "cached_price", "output_price"),
                "description": gettext_lazy("From your provider's price list. Without them, costs are unknown."),
            },
        ),
    )

    @admin.display(description=gettext_lazy("Status"))
    def status(self, _row: ModelSettings) -> str:
        return " ".join((model_status(), *(one.text for one in _troubles())))

    @admin.display(description=gettext_lazy("Tokens used today"))
    def used_today(self, _row: ModelSettings) -> str:
        return f"{tokens_today()[0]:,}"


@notice("assistant.change_modelsettings")
def model_notices() -> Iterator[Notice]:
    yield Notice("warning" if missing_setting() else "info", model_status(), _settings_url())
    yield from _troubles()


def _troubles() -> Iterator[Notice]:
    if not model_is_active():
        return
    for outage in Outage.objects.filter(model=settings.OPENAI_MODEL):
        text = gettext("The last request to the model failed, so the built-in reader answered. %s") % outage.reason
        yield Notice("error", text, _settings_url())
    used, cap = tokens_today()
    if cap - used < Limits.run_tokens:
        text = gettext(
            "Today's tokens are spent, or nearly. Once they are, the built-in reader answers until midnight."
        )
        yield Notice("warning", text, _settings_url())


def _settings_url() -> str:
    return reverse("admin:assistant_modelsettings_changelist")
