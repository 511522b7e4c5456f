"""What the admin's front page says about enquiries."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant.enquiries.jobs import NEEDS_ATTENTION
from assistant.models.enquiries import Delivery, Destination, Enquiry
from search.notices import Notice, notice

OVERDUE_AFTER = timedelta(minutes=10)


def why_nobody_is_notified() -> str:
    """Empty while at least one destination can be sent to."""
    active = Destination.objects.filter(is_active=True)
    if not active:
        return _("Nobody is being notified of new enquiries. They only appear in the inbox.")
    if not settings.MAILERS and all(destination.is_mail for destination in active):
        return _("Nobody is being notified of new enquiries: there is no mail server (EMAIL_URL) to send them through.")
    return ""


@notice("assistant.view_enquiry")
def inbox_notices() -> Iterator[Notice]:
    inbox = reverse("admin:assistant_enquiry_changelist")
    if unread := Enquiry.objects.filter(read_at=None).count():
        text = ngettext("%d enquiry is unread.", "%d enquiries are unread.", unread)
        yield Notice("warning", text % unread, f"{inbox}?show=unread")
    troubled = Delivery.objects.filter(NEEDS_ATTENTION)
    if failed := troubled.filter(status=Delivery.Status.FAILED).count():
        text = ngettext("%d delivery of an enquiry failed.", "%d deliveries of enquiries failed.", failed)
        yield Notice("error", text % failed, f"{inbox}?show=undelivered")
    if unknown := troubled.filter(status=Delivery.Status.UNKNOWN).count():
        text = ngettext(
            "%d delivery of an enquiry may not have arrived.",
            "%d deliveries of enquiries may not have arrived.",
            unknown,
        )
        yield Notice("error", text % unknown, f"{inbox}?show=undelivered")
    if Delivery.objects.filter(next_try_at__lt=timezone.now() - OVERDUE_AFTER).exists():
        yield Notice("error", _("Enquiries are waiting to be sent, and no worker is taking them."), inbox)


@notice("assistant.view_destination")
def destination_notices() -> Iterator[Notice]:
    if reason := why_nobody_is_notified():
        yield Notice("warning", reason, reverse("admin:assistant_destination_changelist"))
