"""What the review pages share."""

from typing import Any, cast

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.http import content_disposition_header

from assistant.review.finding import queue

REVIEW = "assistant.review_conversations"
PRIVACY = "assistant.manage_privacy"
# Counting stops here, so that a long queue costs no more than a short one.
MOST_COUNTED = 999


def render_page(request: HttpRequest, template: str, title: str, tab: str, **context: Any) -> TemplateResponse:
    waiting = queue().order_by()[: MOST_COUNTED + 1].count()
    # The pages have tabs of their own, and a trace needs the width.
    shared = {"title": title, "tab": tab, "waiting": waiting, "is_nav_sidebar_enabled": False}
    return TemplateResponse(
        request, f"admin/review/{template}.html", admin.site.each_context(request) | shared | context
    )


def trace_url(conversation: int, sequence: int) -> str:
    return f"{reverse('admin:review_trace', args=[conversation])}#turn-{sequence}"


def as_download(response: HttpResponse, name: str) -> HttpResponse:
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def signed_in(request: HttpRequest) -> User:
    """Every review address is behind the admin's sign-in."""
    return cast(User, request.user)


def report_errors(request: HttpRequest, form: BaseForm) -> None:
    for name, errors in form.errors.items():
        for error in errors:
            messages.error(request, f"{form[name].label}: {error}" if name in form.fields else str(error))
