from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

TIMEOUT_SECONDS = 20


def mailers_at(url: str) -> dict[str, dict[str, Any]]:
    """Django's MAILERS for the server that EMAIL_URL names. django-environ gives only the older settings."""
    if not url:
        return {}
    address = urlsplit(url)
    if not (address.scheme.startswith("smtp") and address.hostname):
        raise ImproperlyConfigured("EMAIL_URL names no mail server. Write it like smtp+tls://user:password@host:587")
    parts = environ.Env.email_url_config(url)
    options = {
        "host": parts["EMAIL_HOST"],
        "port": parts["EMAIL_PORT"],
        "username": parts["EMAIL_HOST_USER"],
        "password": parts["EMAIL_HOST_PASSWORD"],
        "use_tls": parts.get("EMAIL_USE_TLS"),
        "use_ssl": parts.get("EMAIL_USE_SSL"),
        "timeout": TIMEOUT_SECONDS,
    }
    return {"default": {"BACKEND": parts["EMAIL_BACKEND"], "OPTIONS": options}}
