"""The one place that creates an enquiry. Only the view behind the shopper's own form may call it."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from assistant.enquiries.jobs import DELIVERIES
from assistant.enquiries.particulars import Particulars, change_since
from assistant.models import Channel, Conversation
from assistant.models.enquiries import Delivery, Destination, DismissedDraft, Enquiry
from assistant.models.throttle import allow
from search.jobs.work import submit
from search.models import Vehicle

WINDOW = timedelta(days=1)
MOST_BY_VISITOR = 20
# Many shoppers can share one address, in an office or on a mobile network.
MOST_BY_ADDRESS = 60


class NotConfirmed(Exception):
    """Nothing was stored or sent. The text says why, in words for the shopper."""


class VehicleChanged(NotConfirmed):
    pass


class TooMany(NotConfirmed):
    pass


@transaction.atomic
def confirm_enquiry(
    conversation: Conversation, key: str, shown: Particulars, answers: Mapping[str, Any], *, address: str, site: str
) -> Enquiry:
    """Store the enquiry with its pending deliveries. The same key again gives the same enquiry."""
    if conversation.channel != Channel.WEB:
        raise NotConfirmed(_("Only a shopper's own conversation can send an enquiry."))
    # The second half of a double click waits here, and then finds the first.
    Conversation.objects.select_for_update().only("pk").get(pk=conversation.pk)
    if earlier := Enquiry.objects.filter(key=key).first():
        return earlier
    vehicle = None
    if shown.vehicle:
        if change := change_since(shown.vehicle, shown.vehicle.as_now()):
            raise VehicleChanged(change)
        vehicle = Vehicle.objects.filter(pk=shown.vehicle.id).first()
    limits = {f"enquiry:{conversation.visitor}": MOST_BY_VISITOR, f"enquiry:{address}": MOST_BY_ADDRESS}
    if not all(allow(name, limit, WINDOW) for name, limit in limits.items()):
        raise TooMany(_("That is a lot of enquiries, so this one was not sent. Please try again tomorrow."))
    enquiry = Enquiry.objects.create(
        key=key, conversation=conversation, vehicle=vehicle, particulars=shown.as_json(), site=site, **answers
    )
    for destination in Destination.objects.filter(is_active=True):
        submit(DELIVERIES, Delivery.objects.create(enquiry=enquiry, destination=destination, label=str(destination)).pk)
    return enquiry


def dismiss_draft(conversation: Conversation, key: str) -> None:
    DismissedDraft.objects.get_or_create(key=key, conversation=conversation)
