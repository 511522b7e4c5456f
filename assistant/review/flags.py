"""Flags in a reviewer's words."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from django.utils.translation import gettext_lazy as _

from assistant.models.review import Flag

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Badge:
    label: StrOrPromise
    tone: Literal["bad", "warn", "plain"]


BADGES = {
    Flag.FAILED: Badge(_("Failed"), "bad"),
    Flag.THUMBS_DOWN: Badge(_("Thumbs down"), "bad"),
    Flag.FELL_BACK: Badge(_("Model failed or fell back"), "bad"),
    Flag.LIMIT: Badge(_("Limit reached"), "bad"),
    Flag.NOT_UNDERSTOOD: Badge(_("Not understood"), "warn"),
    Flag.REJECTED: Badge(_("Tool rejected"), "warn"),
    Flag.RECHECK: Badge(_("Recheck dropped a vehicle"), "plain"),
    Flag.NO_RESULTS: Badge(_("No results"), "plain"),
    Flag.SLOW: Badge(_("Slow"), "plain"),
}


def badges(flags: int | None) -> list[Badge]:
    """Worst first."""
    return [badge for flag, badge in BADGES.items() if flag & (flags or 0)]
