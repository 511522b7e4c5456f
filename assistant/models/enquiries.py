"""Enquiries, where they are sent, and which sites may show the chat. `assistant.enquiries` changes them."""

import base64
import secrets
import uuid
from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from assistant.models.conversation import Conversation
from search.models import Leased, Vehicle

# No vowels, so it spells nothing, and no pair that is mistaken when read aloud or copied by hand.
REFERENCE_LETTERS = "CDFHJKMPRTVWXY23456789"
SECRET_PREFIX = "whsec_"


def new_reference() -> str:
    return "-".join(get_random_string(4, REFERENCE_LETTERS) for _half in range(2))


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


class Enquiry(models.Model):
    class Kind(models.TextChoices):
        QUESTION = "question", _("Question")
        TEST_DRIVE = "test_drive", _("Test drive")
        CALLBACK = "callback", _("Call back")

    class Time(models.TextChoices):
        MORNING = "morning", _("Morning")
        AFTERNOON = "afternoon", _("Afternoon")
        EVENING = "evening", _("Evening")

    class Status(models.TextChoices):
        NEW = "new", _("New")
        CONTACTED = "contacted", _("Contacted")
        APPOINTMENT = "appointment", _("Appointment made")
        WON = "won", _("Bought")
        CLOSED = "closed", _("Closed")
        SPAM = "spam", _("Spam")

    # The draft's key. Being unique, it makes a second confirmation find the first.
    key = models.CharField(max_length=64, unique=True, editable=False)
    reference = models.CharField(_("Reference"), max_length=9, unique=True, default=new_reference, editable=False)
    conversation = models.ForeignKey(Conversation, models.SET_NULL, related_name="enquiries", null=True, editable=False)
    vehicle = models.ForeignKey(Vehicle, models.SET_NULL, related_name="+", null=True, editable=False)
    kind = models.CharField(_("Request"), max_length=12, choices=Kind.choices)
    name = models.CharField(_("Name"), max_length=100)
    phone = models.CharField(_("Phone"), max_length=40, blank=True)
    email = models.EmailField(_("E-mail"), blank=True)
    preferred_day = models.DateField(_("Preferred day"), null=True, blank=True)
    preferred_time = models.CharField(_("Preferred time"), max_length=10, choices=Time.choices, blank=True)
    message = models.TextField(_("Message"), max_length=2000, blank=True)
    # The `Particulars` that the form showed. They outlive the conversation and the vehicle.
    particulars = models.JSONField(default=dict, editable=False)
    # The chat's own address, for links in deliveries, which are sent outside any request.
    site = models.CharField(max_length=300, editable=False)
    created_at = models.DateTimeField(_("Received"), default=timezone.now, editable=False, db_index=True)

    status = models.CharField(_("Status"), max_length=12, choices=Status.choices, default=Status.NEW)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, verbose_name=_("Owner"), related_name="+", null=True, blank=True
    )
    read_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = _("enquiry")
        verbose_name_plural = _("enquiries")
        constraints = [
            models.CheckConstraint(name="enquiry_can_be_answered", condition=~Q(name="") & ~Q(phone="", email="")),
        ]

    def __str__(self) -> str:
        # The admin's log keeps this after a deletion, so it names no person.
        return self.reference


class EnquiryNote(models.Model):
    """Notes are only ever added, so that two people working on one enquiry lose nothing."""

    enquiry = models.ForeignKey(Enquiry, models.CASCADE, related_name="notes")
    author = models.CharField(max_length=300)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.author}, {self.created_at:%Y-%m-%d}"


class DismissedDraft(models.Model):
    """A form that the shopper closed. The draft itself is in the conversation's state, which only a run writes."""

    key = models.CharField(primary_key=True, max_length=64)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key


class Destination(models.Model):
    class Kind(models.TextChoices):
        EMAIL = "email", _("E-mail to a person")
        ADF = "adf", _("ADF e-mail to a CRM")
        WEBHOOK = "webhook", _("Webhook")

    kind = models.CharField(_("Kind"), max_length=10, choices=Kind.choices, default=Kind.EMAIL)
    address = models.CharField(
        _("Address"), max_length=1000, help_text=_("One e-mail address, or the webhook's https:// address.")
    )
    secret = models.CharField(_("Signing secret"), max_length=100, default=new_secret, editable=False)
    is_active = models.BooleanField(_("Send enquiries here"), default=True)

    class Meta:
        verbose_name = _("enquiry destination")
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["kind", "address"], name="one_destination")]

    def __str__(self) -> str:
        # A webhook's path is often its password, and salespeople see this.
        shown = self.address if self.is_mail else urlsplit(self.address).hostname
        return f"{self.get_kind_display()}: {shown}"

    @property
    def is_mail(self) -> bool:
        return self.kind != self.Kind.WEBHOOK


class Delivery(Leased):
    """One enquiry's way to one destination. It is stored with the enquiry and is its own queue entry."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Not yet tried")
        SENDING = "sending", _("Being sent")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")
        UNKNOWN = "unknown", _("Sent, outcome unknown")

    enquiry = models.ForeignKey(Enquiry, models.CASCADE, related_name="deliveries", db_index=False)
    destination = models.ForeignKey(Destination, models.SET_NULL, related_name="deliveries", null=True)
    # The destination in words, kept in case it is deleted.
    label = models.CharField(max_length=400)
    # The webhook's idempotency key and the e-mail's Message-ID, the same on every attempt.
    key = models.UUIDField(default=uuid.uuid4)
    status = models.CharField(_("Status"), max_length=10, choices=Status.choices, default=Status.PENDING)
    # Empty once nothing more will be tried.
    next_try_at = models.DateTimeField(null=True, default=timezone.now)
    # One {"at", "status", "detail"} for each attempt that has ended.
    attempts = models.JSONField(default=list)
    # Staff have dealt with its failure in another way.
    acknowledged = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = _("deliveries")
        ordering = ["id"]
        default_permissions = ()
        indexes = [models.Index(name="delivery_due", fields=["next_try_at"], condition=Q(next_try_at__isnull=False))]
        constraints = [models.UniqueConstraint(fields=["enquiry", "destination"], name="one_delivery_a_destination")]

    def __str__(self) -> str:
        return self.label

    @property
    def went_wrong(self) -> bool:
        return self.status in (self.Status.FAILED, self.Status.UNKNOWN)

    @property
    def may_have_arrived(self) -> bool:
        return any(attempt["status"] == self.Status.UNKNOWN for attempt in self.attempts)


class EmbeddingSite(models.Model):
    """An origin whose pages may frame the chat."""

    origin = models.CharField(
        _("Address"),
        max_length=300,
        unique=True,
        help_text=_("Such as https://www.example.com. With and without www are two sites, so list both."),
    )

    class Meta:
        verbose_name = _("site that shows the chat")
        verbose_name_plural = _("sites that show the chat")
        ordering = ["origin"]

    def __str__(self) -> str:
        return self.origin
