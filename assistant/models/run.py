import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.models.conversation import Conversation


class Run(models.Model):
    """One message and its answer. The row is committed before any work, so it is also the queue entry."""

    class Status(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Answered")
        FELL_BACK = "fell_back", _("Answered without the model")
        STOPPED = "stopped", _("Stopped")
        FAILED = "failed", _("Failed")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="runs", db_index=False)
    sequence = models.IntegerField()
    idempotency_key = models.CharField(max_length=64)
    correlation_id = models.UUIDField(default=uuid.uuid4)
    # What was typed, or the label of what was clicked.
    text = models.TextField()
    # The tool calls of a click or an MCP request. Empty for a typed message.
    calls = models.JSONField(default=list)
    # The run whose list was on screen, which is what "the second one" refers to.
    on_screen = models.BigIntegerField(null=True)

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.QUEUED)
    # The shopper pressed Stop. A run that waits behind another ends when its turn comes.
    stop_requested = models.BooleanField(default=False)
    # reader, model, click or mcp, and why.
    read_by = models.CharField(max_length=10, blank=True)
    routing_reason = models.TextField(blank=True)
    # `ChatState` values. `after` is the draft until the run ends.
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    # A `Reply`.
    reply = models.JSONField(default=dict)

    model_calls = models.SmallIntegerField(default=0)
    input_tokens = models.IntegerField(default=0)
    output_tokens = models.IntegerField(default=0)
    # The name of the limit that ended it, if one did.
    limit = models.CharField(max_length=30, blank=True)
    # The shopper's thumb: 1 up, -1 down.
    feedback = models.SmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["conversation", "sequence"], name="one_run_a_place"),
            models.UniqueConstraint(fields=["conversation", "idempotency_key"], name="one_run_a_message"),
        ]

    def __str__(self) -> str:
        return f"{self.conversation_id}/{self.sequence}"


class Step(models.Model):
    """One thing that a run did. It is written once, together with its effect on the draft."""

    class Kind(models.TextChoices):
        READING = "reading", _("Reading")
        MODEL = "model", _("Model")
        TOOL = "tool", _("Tool")
        FALLBACK = "fallback", _("Fallback")
        RECHECK = "recheck", _("Recheck")
        ERROR = "error", _("Error")

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps", db_index=False)
    # Names the step within its run, so that a resumed run finds it and does not repeat it.
    key = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=Kind.choices)
    name = models.CharField(max_length=100, blank=True)
    category = models.CharField(max_length=20, default="ok")
    # Shared by all attempts at this step.
    correlation_id = models.UUIDField(default=uuid.uuid4)
    attempts = models.SmallIntegerField(default=1)
    milliseconds = models.FloatField(default=0)
    data = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="one_step_a_key")]

    def __str__(self) -> str:
        return self.key
