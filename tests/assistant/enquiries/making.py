import uuid
from datetime import timedelta

from django.utils import timezone

from assistant.enquiries.confirm import confirm_enquiry
from assistant.enquiries.forms import EnquiryForm
from assistant.enquiries.jobs import DELIVERIES
from assistant.enquiries.particulars import Offered, gather
from assistant.models import Conversation
from assistant.models.enquiries import Delivery, Destination
from search.constraints import Constraints
from search.jobs.work import run_job

ANSWERS = {"kind": "question", "name": "Test Shopper", "phone": "512 555 0100", "email": "shopper@example.org"}


def add_destination(kind="email", address="sales@example.com", **fields):
    return Destination.objects.create(kind=kind, address=address, **fields)


def enquire(vehicle=None, *, conversation=None, key=None, constraints=None, address="192.0.2.1", **answers):
    conversation = conversation or Conversation.objects.create(visitor=uuid.uuid4())
    form = EnquiryForm(ANSWERS | answers)
    assert form.is_valid(), form.errors
    shown = gather(vehicle and Offered.of(vehicle), constraints or Constraints(), conversation.visitor)
    return confirm_enquiry(
        conversation, key or uuid.uuid4().hex, shown, form.cleaned_data, address=address, site="https://chat.example"
    )


def work():
    """What the sweep and a worker do between them."""
    for pk in Delivery.objects.values_list("pk", flat=True):
        run_job(DELIVERIES, pk)


def work_later():
    """The same, once every lease has run out and every retry is due."""
    past = timezone.now() - timedelta(seconds=1)
    Delivery.objects.exclude(lease_until=None).update(lease_until=past)
    Delivery.objects.exclude(next_try_at=None).update(next_try_at=past)
    work()


def statuses():
    return list(Delivery.objects.values_list("status", flat=True))
