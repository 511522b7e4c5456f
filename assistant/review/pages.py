"""What the review pages share."""

from typing import Any

from django.contrib import admin, messages
from django.forms import BaseForm
from django.http import HttpRequest
from django.template.response import TemplateResponse

from assistant.review.finding import queue

REVIEW = "assistant.review_conversations"
PRIVACY = "assistant.manage_privacy"
# Counting stops here, so that a long queue costs no more than a short one.
MOST_COUNTED = 999


def render_page(request: HttpRequest, template: str, title: str, tab: str, **context: Any) -> TemplateResponse:
    shared = {"title": title, "tab": tab, "waiting": queue().order_by()[: MOST_COUNTED + 1].count()}
    return TemplateResponse(
        request, f"admin/review/{template}.html", admin.site.each_context(request) | shared | context
    )


def report_errors(request: HttpRequest, form: BaseForm) -> None:
    for name, errors in form.errors.items():
        for error in errors:
            messages.error(request, f"{form[name].label}: {error}" if name in form.fields else str(error))
