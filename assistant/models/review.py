"""What reviewers work from. Runs are wide and never edited, so lists and reports read these narrow notes instead."""

import json
import re
from collections.abc import Iterable
from enum import IntFlag, auto
from functools import reduce
from operator import or_
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.db.models import F, Q, QuerySet
from django.db.models.lookups import Exact
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.models.conversation import Channel, Conversation
from assistant.models.run import Run, Step
from assistant.redaction import private_words, redact, redact_all

DEFAULT_RETENTION_DAYS = 90
SLOW_MILLISECONDS = 5000
SHOPPER_CHANNELS = (Channel.WEB, Channel.SAMPLE)
# The tools by which a shopper shows interest in one vehicle.
CLOSER_LOOK = frozenset({"describe_vehicles", "shortlist", "draft_enquiry"})
# A model is given the masked message, and quotes from that.
MASK = re.compile(r"\[(email|phone)\]")


class Flag(IntFlag):
    """What went wrong, mildest first, so that the larger of two sets is the worse. The bits are stored."""

    SLOW = auto()
    NO_RESULTS = auto()
    RECHECK = auto()
    REJECTED = auto()
    NOT_UNDERSTOOD = auto()
    LIMIT = auto()
    FELL_BACK = auto()
    THUMBS_DOWN = auto()
    FAILED = auto()


class Stage(models.IntegerChoices):
    """How far a turn took the shopper towards an enquiry."""

    TALKED = 0
    SEARCHED = 1
    FOUND = 2
    LOOKED = 3


class TurnNote(models.Model):
    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="note")
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="notes")
    channel = models.CharField(max_length=10)
    correlation_id = models.UUIDField(db_index=True)
    day = models.DateField(db_index=True)
    flags = models.IntegerField()
    stage = models.SmallIntegerField(choices=Stage.choices)
    typed = models.BooleanField()
    searched = models.BooleanField()
    used_model = models.BooleanField()
    milliseconds = models.IntegerField()
    tokens = models.IntegerField()
    # The message, masked and in lower case, for the list's search.
    words = models.TextField()
    # What was not understood, masked, one phrase a line.
    phrases = models.TextField(blank=True)
    # The must-haves of a search that found nothing, as JSON text that SQL can group by.
    unmet = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.words


class Review(models.Model):
    """A conversation's flags and its verdict. One with neither has no row."""

    class Verdict(models.TextChoices):
        GOOD = "good", _("Handled well")
        MISREAD = "misread", _("Misread")
        STOCK_GAP = "stock_gap", _("Not in stock")
        FAULT = "fault", _("Fault")

    conversation = models.OneToOneField(Conversation, models.CASCADE, primary_key=True, related_name="review")
    flags = models.IntegerField(default=0)
    # In the queue: something went wrong since the last verdict.
    waiting = models.BooleanField(default=False)
    verdict = models.CharField(_("Verdict"), max_length=10, choices=Verdict.choices, blank=True)
    note = models.TextField(_("Note"), max_length=2000, blank=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    reviewed_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(name="review_queue", fields=["-flags", "-conversation"], condition=Q(waiting=True))]

    def __str__(self) -> str:
        return self.verdict


class Correction(models.Model):
    """What a reviewer says a turn should have led to. A conversation that has one is a case."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="correction")
    # `Constraints.wishes()`
    state = models.JSONField()
    asks = models.BooleanField(default=False)
    not_applied = models.BooleanField(default=False)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.run)


class Retention(models.Model):
    id = models.SmallIntegerField(primary_key=True, default=1, editable=False)
    days = models.SmallIntegerField(
        _("Days to keep a conversation"),
        default=DEFAULT_RETENTION_DAYS,
        validators=[MinValueValidator(1), MaxValueValidator(3650)],
    )

    class Meta:
        default_permissions = ()
        constraints = [models.CheckConstraint(name="one_retention", condition=Q(id=1, days__gte=1))]

    def __str__(self) -> str:
        return str(self.days)


def retention_days() -> int:
    """How long a conversation is kept after its last message."""
    return Retention.objects.values_list("days", flat=True).first() or DEFAULT_RETENTION_DAYS


def note_finished_run(run: Run, steps: Iterable[Step] | None = None) -> None:
    """Called in the transaction that ends a run. Given all its steps, one that went well costs a single insert."""
    note = _note_on(run, list(run.steps.all() if steps is None else steps))
    note.save(force_insert=True)
    if note.flags:
        _gather_flags(run.conversation, reopen=True)


def _note_on(run: Run, steps: list[Step]) -> TurnNote:
    flags = _step_flags(steps) | _run_flags(run)
    kept = run.status in (Run.Status.DONE, Run.Status.FELL_BACK)
    done = {step.name for step in steps if kept and step.kind == Step.Kind.TOOL and step.category == "ok"}
    listing = run.after.get("listing") or {}
    # A further page makes a list too, but is no new search.
    searched = listing.get("run_id") == run.pk and not (listing.get("earlier") or listing.get("unconfirmed"))
    empty = searched and not listing["total"]
    must = listing["constraints"].get("must") if empty else None
    # A failure also leaves the message unapplied, through no fault of its words.
    unread = kept and not run.calls and Flag.FAILED not in flags and run.reply.get("not_applied")
    milliseconds = round(((run.finished_at or timezone.now()) - run.created_at).total_seconds() * 1000)
    flags |= _raised(
        NO_RESULTS=empty, NOT_UNDERSTOOD=unread or "ask_shopper" in done, SLOW=milliseconds > SLOW_MILLISECONDS
    )
    stage = Stage.TALKED if not searched else Stage.SEARCHED if empty else Stage.FOUND
    return TurnNote(
        run=run,
        conversation_id=run.conversation_id,
        channel=run.conversation.channel,
        correlation_id=run.correlation_id,
        day=timezone.localdate(run.created_at),
        flags=flags.value,
        stage=Stage.LOOKED if done & CLOSER_LOOK and listing.get("total") else stage,
        typed=not run.calls,
        searched=searched,
        used_model=run.model_calls > 0 or Flag.FELL_BACK in flags,
        milliseconds=min(milliseconds, 2**31 - 1),
        tokens=run.input_tokens + run.output_tokens,
        words=redact(run.text).lower(),
        phrases="\n".join(unplaced_phrases(run)) if unread else "",
        unmet=json.dumps(must, sort_keys=True) if must else "",
    )


def unplaced_phrases(run: Run) -> list[str]:
    """The words of a typed message that the reply said it could not apply, less any contact details."""
    quotes = [] if run.calls else run.reply.get("not_applied", [])
    private = private_words([run.text])
    public = (quote for quote in quotes if redact_all(quote, private) == quote and not MASK.search(quote))
    return list(dict.fromkeys(" ".join(quote.lower().split()) for quote in public if quote.strip()))


def record_feedback(run: Run, thumb: int) -> None:
    """The shopper's thumb: 1 up, -1 down, 0 taken back."""
    with transaction.atomic():
        _set_flag(run.pk, Flag.THUMBS_DOWN, raised=thumb < 0)
        Run.objects.filter(pk=run.pk).update(feedback=thumb)


def note_dropped_vehicle(run_id: int) -> None:
    """The recheck took a vehicle off this run's list after the run had ended."""
    with transaction.atomic():
        _set_flag(run_id, Flag.RECHECK, raised=True)


def record_verdict(conversation: Conversation, verdict: str, note: str, reviewer: Any) -> Review:
    values = {"verdict": verdict, "note": note, "reviewer": reviewer, "reviewed_at": timezone.now(), "waiting": False}
    return Review.objects.update_or_create(conversation=conversation, defaults=values)[0]


def with_flags(rows: QuerySet[Any], column: str, flags: Flag, *, raised: bool = True) -> QuerySet[Any]:
    """The rows that have all of these flags raised, or none of them."""
    return rows.filter(Exact(F(column).bitand(flags.value), flags.value if raised else 0))


def _raised(**conditions: object) -> Flag:
    return reduce(or_, (Flag[name] for name, holds in conditions.items() if holds), Flag(0))


def _run_flags(run: Run) -> Flag:
    return _raised(
        FAILED=run.status == Run.Status.FAILED,
        FELL_BACK=run.status == Run.Status.FELL_BACK,
        LIMIT=run.limit,
        THUMBS_DOWN=run.feedback < 0,
    )


def _step_flags(steps: list[Step]) -> Flag:
    tools = [step for step in steps if step.kind == Step.Kind.TOOL]
    searches = [output.get("search") or output for step in tools if (output := step.data.get("output"))]
    return _raised(
        FAILED=any(step.category == "temporary_failure" for step in tools),
        REJECTED=any(step.category not in ("ok", "temporary_failure") for step in tools),
        FELL_BACK=any(
            step.kind == Step.Kind.FALLBACK or (step.kind == Step.Kind.MODEL and step.category == "temporary_failure")
            for step in steps
        ),
        RECHECK=any(search.get("turned_away") for search in searches),
    )


def _set_flag(run_id: int, flag: Flag, *, raised: bool) -> None:
    # The row lock that a finishing run holds too, so that neither gathers flags without seeing the other's.
    locked = Conversation.objects.filter(pk__in=Run.objects.filter(pk=run_id).values("conversation"))
    conversation = locked.select_for_update().only("channel").first()
    note = TurnNote.objects.filter(run=run_id)
    if conversation and with_flags(note, "flags", flag, raised=not raised).update(flags=F("flags").bitxor(flag.value)):
        _gather_flags(conversation, reopen=raised)


def _gather_flags(conversation: Conversation, *, reopen: bool) -> None:
    flags = reduce(or_, conversation.notes.values_list("flags", flat=True), 0)
    Review.objects.bulk_create(
        [Review(conversation=conversation, flags=flags, waiting=reopen and conversation.channel in SHOPPER_CHANNELS)],
        update_conflicts=True,
        unique_fields=["conversation"],
        update_fields=["flags", "waiting"] if reopen or not flags else ["flags"],
    )
