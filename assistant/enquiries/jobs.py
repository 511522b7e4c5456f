"""Sends stored deliveries, and keeps their record true across a crash.

A delivery is marked as being sent before the first byte of it leaves. So one that a worker finds in that state was
interrupted, and may or may not have arrived.
"""

import logging
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.enquiries.sending import Ending, attempt
from assistant.models.enquiries import Delivery
from search.jobs.leases import Lease
from search.jobs.work import Job, register, submit

logger = logging.getLogger(__name__)

Status = Delivery.Status
BACKOFF = tuple(timedelta(minutes=minutes) for minutes in (0.1, 1, 5, 30, 120, 300, 600, 600))
WENT_WRONG = Q(status__in=(Status.FAILED, Status.UNKNOWN))
NEEDS_ATTENTION = WENT_WRONG & Q(acknowledged=False)


def _due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(next_try_at__lte=timezone.now())


def _deliver(lease: Lease) -> None:
    def about_to_send() -> None:
        with lease.held(status=Status.SENDING):
            pass

    if (delivery := lease.row.select_related("enquiry", "destination").first()) is None:
        return
    destination = delivery.destination
    if delivery.status == Status.SENDING:
        # A webhook's receiver can spot a repeat by its key. A mailbox can't be trusted to.
        is_webhook = destination is not None and not destination.is_mail
        ending = Ending(Status.UNKNOWN, _("The sending was interrupted."), retry=is_webhook)
    elif destination and not destination.is_active:
        ending = Ending(Status.FAILED, _("Its destination is switched off."))
    else:
        ending = attempt(delivery, about_to_send)
    _record(lease, delivery, ending)


def _give_up(lease: Lease) -> None:
    if delivery := lease.row.first():
        status = Status.UNKNOWN if delivery.status == Status.SENDING else Status.FAILED
        _record(lease, delivery, Ending(status, _("It was interrupted on every attempt. The server's log says why.")))


def _record(lease: Lease, delivery: Delivery, ending: Ending) -> None:
    now, earlier = timezone.now(), len(delivery.attempts)
    attempts = [*delivery.attempts, {"at": now.isoformat(), "status": ending.status, "detail": ending.detail}]
    # A later failure doesn't take back an attempt that may have arrived.
    status = Status.UNKNOWN if ending.status == Status.FAILED and delivery.may_have_arrived else ending.status
    next_try_at = now + BACKOFF[earlier] if ending.retry and earlier < len(BACKOFF) else None
    with lease.held(status=status, attempts=attempts, next_try_at=next_try_at):
        if ending.status != Status.DELIVERED:
            logger.warning("Delivery %s ended as %s on attempt %d", delivery.key, ending.status, len(attempts))


DELIVERIES = register(Job("deliveries", _due, _deliver, _give_up))


def resend(delivery: Delivery, attempts_seen: int) -> bool:
    """Try again now, at a person's request. A second click, or a page from before the last attempt, does nothing."""
    # The index of the first attempt that the page did not show.
    as_seen = Delivery.objects.filter(WENT_WRONG, pk=delivery.pk, **{f"attempts__{attempts_seen}__isnull": True})
    if not as_seen.update(next_try_at=timezone.now(), acknowledged=False):
        return False
    submit(DELIVERIES, delivery.pk)
    return True


def acknowledge(delivery: Delivery) -> bool:
    """Stop trying and stop flagging it, because a person has passed the enquiry on in another way."""
    return bool(Delivery.objects.filter(WENT_WRONG, pk=delivery.pk).update(acknowledged=True, next_try_at=None))
