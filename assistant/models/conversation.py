import uuid

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from search.models import Leased

UNANSWERED = Q(accepted__gt=F("answered"))


class Channel(models.TextChoices):
    WEB = "web", _("Web")
    REPLAY = "replay", _("Replay")
    SAMPLE = "sample", _("Sample")
    MCP = "mcp", _("MCP")
    RERUN = "rerun", _("Rerun")


class Conversation(Leased):
    # In the shopper's address bar, so it gives nothing away about other conversations.
    public_id = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    channel = models.CharField(_("Channel"), max_length=10, choices=Channel.choices, default=Channel.WEB)
    visitor = models.UUIDField(null=True, editable=False)
    # Of the network address that its last message came from, whose allowances it draws on.
    address_digest = models.CharField(max_length=32, blank=True, editable=False)
    title = models.CharField(_("First message"), max_length=120, blank=True)
    # The published `ChatState`.
    state = models.JSONField(default=dict, editable=False)
    # The sequence numbers of the last message taken in, and of the last one answered.
    accepted = models.IntegerField(default=0, editable=False)
    answered = models.IntegerField(default=0, editable=False)
    created_at = models.DateTimeField(_("Started"), default=timezone.now, editable=False)
    updated_at = models.DateTimeField(_("Last message"), default=timezone.now, editable=False, db_index=True)
    # When the shopper last opened it. The pages about vehicles belong to the one last used.
    opened_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        default_permissions = ()
        permissions = [
            ("review_conversations", "Can review conversations"),
            ("manage_privacy", "Can set the retention period and erase a person"),
        ]
        indexes = [
            models.Index(name="conversation_of_visitor", fields=["visitor", "-updated_at"]),
            models.Index(name="conversation_unanswered", fields=["id"], condition=UNANSWERED),
        ]
        constraints = [
            models.CheckConstraint(name="answers_follow_messages", condition=Q(answered__lte=F("accepted"))),
        ]

    def __str__(self) -> str:
        return self.title or str(self.public_id)
