"""The business's colour and logo, and the drawings that stand in for missing photos."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from assistant.models import Business

Colour = tuple[float, ...]
# The hardest backgrounds that the accent's text stands on, in the light and dark themes.
LIGHT_SURFACE, DARK_SURFACE = (222, 226, 230), (52, 60, 68)
READABLE_CONTRAST = 4.6
A_WEEK = 7 * 24 * 3600


@cache
def _shapes() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("drawings.toml").read_text(encoding="utf-8"))


@require_safe
@cache_control(public=True, max_age=A_WEEK)
def drawing(request: HttpRequest, body: str, colour: str) -> HttpResponse:
    shapes = _shapes()
    if body not in shapes["bodies"] or colour not in shapes["paints"]:
        raise Http404
    context = {**shapes["bodies"][body], "paint": shapes["paints"][colour]}
    return render(request, "chat/drawing.svg", context, "image/svg+xml")


def _luminance(colour: Colour) -> float:
    linear = [part / 3294.6 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in colour]
    return float(0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2])


def contrast(one: Colour, other: Colour) -> float:
    """The WCAG contrast ratio."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def readable(colour: str, surface: Colour) -> str:
    """The colour, moved towards black or white just far enough to read on that surface."""
    parts: Colour = tuple(bytes.fromhex(colour[1:]))
    goal = 0 if _luminance(surface) > 0.5 else 255
    while contrast(parts, surface) < READABLE_CONTRAST:
        parts = tuple(part + (goal - part) * 0.04 for part in parts)
    return "#" + bytes(map(round, parts)).hex()


@require_safe
@cache_control(public=True, max_age=A_WEEK)
def brand_styles(_request: HttpRequest, colour: str) -> HttpResponse:
    light, dark = (readable(f"#{colour}", surface) for surface in (LIGHT_SURFACE, DARK_SURFACE))
    return HttpResponse(
        f":root{{--accent:{light}}}@media(prefers-color-scheme:dark){{:root{{--accent:{dark}}}}}", "text/css"
    )


@require_safe
@cache_control(public=True, max_age=300)
def logo(_request: HttpRequest) -> FileResponse:
    image = Business.current().logo
    if not image or not image.storage.exists(str(image.name)):
        raise Http404
    return FileResponse(image.open("rb"))
