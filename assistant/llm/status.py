"""Whether a model is in use, from the settings alone."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.utils.translation import gettext as _

ROUTINGS = ("auto", "model", "reader")
OPENAI_URL = "https://api.openai.com/v1"
SUGGESTED_MODEL = "gpt-5.6-luna"


def model_is_set() -> bool:
    """A server of one's own needs no key, but without either, shoppers' words would go to OpenAI for nothing."""
    return bool(settings.OPENAI_MODEL and (settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL))


def model_is_active() -> bool:
    return model_is_set() and settings.FORECOURT_ROUTING != "reader"


def base_url() -> str:
    return settings.OPENAI_BASE_URL or OPENAI_URL


def model_status() -> str:
    """One line, for start-up and the admin."""
    if model_is_active():
        where = {"model": settings.OPENAI_MODEL, "host": urlsplit(base_url()).netloc.rpartition("@")[2]}
        if settings.FORECOURT_ROUTING == "model":
            return _("The model %(model)s at %(host)s reads every typed message.") % where
        return _("The model %(model)s at %(host)s reads what the built-in reader is unsure of.") % where
    return f"{_('No model is active, so the built-in reader answers every message.')} {missing_setting()}".strip()


def missing_setting() -> str:
    """What to change, where a model is half set up."""
    if model_is_set():
        return "" if model_is_active() else _("To use the model, set FORECOURT_ROUTING=auto")
    if settings.OPENAI_MODEL:
        return _("To use the model, set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.")
    if settings.OPENAI_BASE_URL:
        return _("To use your server, set OPENAI_MODEL to the name of one of its models.")
    return _("To use your key, set OPENAI_MODEL=%s") % SUGGESTED_MODEL if settings.OPENAI_API_KEY else ""


@checks.register
def check_model_settings(**_options: Any) -> list[checks.CheckMessage]:
    problems = []
    if settings.FORECOURT_ROUTING not in ROUTINGS:
        problems.append(f"FORECOURT_ROUTING is {settings.FORECOURT_ROUTING!r}. Choose one of {', '.join(ROUTINGS)}.")
    if settings.OPENAI_MODEL and not base_url().startswith(("http://", "https://")):
        problems.append("OPENAI_BASE_URL must start with http:// or https://.")
    return [checks.Error(problem, id="assistant.E001") for problem in problems]
