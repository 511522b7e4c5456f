"""The chat on the dealer's own site: the one page that may be framed, and the script that adds a button for it."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from assistant.chat.artwork import LIGHT_SURFACE, readable
from assistant.chat.security import allow_framing
from assistant.chat.visitor import HEADER, new_token
from assistant.models import Business
from assistant.models.enquiries import EmbeddingSite


def _origins() -> list[str]:
    return list(EmbeddingSite.objects.values_list("origin", flat=True))


@xframe_options_exempt
@never_cache
@require_safe
def frame(request: HttpRequest) -> HttpResponse:
    """An empty page, the same for everyone but for a spare token. Its script fetches the chat as the visitor."""
    context = {"business": Business.current(), "frame": {"header": HEADER, "token": new_token()}}
    return allow_framing(render(request, "enquiries/frame.html", context), _origins())


@cache_control(max_age=60)
@require_safe
def widget(request: HttpRequest) -> HttpResponse:
    business = Business.current()
    options = {
        "origins": _origins(),
        "frame": reverse("embed"),
        "styles": static("enquiries/widget.css"),
        "colour": readable(business.colour, LIGHT_SURFACE),
        "label": _("Find a vehicle"),
        "title": _("Chat with %s") % business.name,
        "close": _("Close the chat"),
    }
    context = {"options": json.dumps(options)}
    return render(request, "enquiries/widget.js", context, content_type="text/javascript; charset=utf-8")


urlpatterns: list[URLPattern] = [path("embed/", frame, name="embed"), path("widget.js", widget, name="widget")]
