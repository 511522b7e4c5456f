from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

# Importing these registers their background jobs and their notices.
JOB_MODULES = ("assistant.turns.running", "assistant.enquiries.jobs", "assistant.review.privacy")


class AssistantConfig(AppConfig):
    name = "assistant"
    verbose_name = _("Assistant")

    def ready(self) -> None:
        for module in JOB_MODULES:
            import_module(module)
        post_migrate.connect(_add_groups, sender=self)


def _add_groups(**_signal: Any) -> None:
    import_module("assistant.groups").add_groups()
