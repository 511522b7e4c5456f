"""What every shopper's page has in common."""

import re
import uuid
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Greatest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from assistant.chat.visitor import introduce, visitor_of
from assistant.models import Business, Channel, Conversation, ShortlistEntry
from search.models import Status, Vehicle


def conversations_of(request: HttpRequest) -> QuerySet[Conversation]:
    """The visitor's own, latest first."""
    visitor = visitor_of(request)
    web = Conversation.objects.filter(channel=Channel.WEB).order_by("-updated_at")
    return web.filter(visitor=visitor) if visitor else web.none()


def conversation_in_use(request: HttpRequest) -> Conversation:
    """The one whose page a link was followed from, which tells two tabs apart; or else the latest."""
    latest = latest_or_new(request)
    came_from = re.search(r"/c/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/", request.headers.get("Referer", ""))
    if not came_from or came_from[1] == str(latest.public_id):
        return latest
    if other := conversations_of(request).filter(public_id=came_from[1]).first():
        note_opened(other)
    return other or latest


def note_opened(conversation: Conversation) -> None:
    Conversation.objects.filter(pk=conversation.pk).update(opened_at=timezone.now())


def latest_or_new(request: HttpRequest) -> Conversation:
    """The one last written in or opened. A new one is not stored until its first message."""
    return conversations_of(request).order_by(Greatest("updated_at", "opened_at").desc()).first() or Conversation()


def shortlist_of(request: HttpRequest) -> dict[int, int]:
    """The ids of the visitor's saved vehicles, with the price of each when it was saved."""
    visitor = visitor_of(request)
    return dict(ShortlistEntry.objects.filter(visitor=visitor).values_list("vehicle", "price")) if visitor else {}


def wants_fragment(request: HttpRequest) -> bool:
    htmx = request.htmx  # type: ignore[attr-defined]
    return bool(htmx) and not htmx.boosted and not htmx.history_restore_request


def fragment(request: HttpRequest, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    response = render(request, template, {"nonce": uuid.uuid4().hex, **context}, status=status)
    # A copy from a cache would show vehicles that nobody rechecked.
    add_never_cache_headers(response)
    return response


def page(request: HttpRequest, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    common = {
        "business": context.get("business") or Business.current(),
        "is_sample": Vehicle.objects.filter(is_sample=True, status=Status.AVAILABLE).exists(),
        "saved": context["saved"] if "saved" in context else shortlist_of(request),
    }
    return introduce(request, fragment(request, template, common | context, status))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return page(request, "chat/problem.html", {"explanation": _("There is nothing at this address.")}, status=404)
