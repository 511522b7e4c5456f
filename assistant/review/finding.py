"""The list of conversations, and the order of the review queue."""

import uuid
from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.models import Channel, Conversation, Run, Step
from assistant.models.enquiries import Enquiry
from assistant.models.review import SHOPPER_CHANNELS, Flag, Review, TurnNote, with_flags
from assistant.redaction import redact
from assistant.review.flags import BADGES, badges

PAGE_SIZE = 40
MOST_WORDS = 8
FLAG_NAMES = {str(flag.name).lower(): flag for flag in BADGES}


class DayField(forms.DateField):
    widget = forms.DateInput(attrs={"type": "date"})

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value and not 2000 <= value.year <= 2200:
            raise forms.ValidationError(_("Choose a date between the years 2000 and 2200."))


class Filters(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=200)
    since = DayField(label=_("From"), required=False)
    until = DayField(label=_("To"), required=False)
    channel = forms.ChoiceField(
        label=_("Channel"),
        required=False,
        choices=[("", _("Shoppers")), *(one for one in Channel.choices if one[0] != Channel.RERUN), ("all", _("All"))],
    )
    verdict = forms.ChoiceField(label=_("Verdict"), required=False, choices=[("", _("Any")), *Review.Verdict.choices])
    only = forms.MultipleChoiceField(
        label=_("Show only"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=[
            *((name, BADGES[flag].label) for name, flag in FLAG_NAMES.items()),
            ("enquiry", _("Enquiry sent")),
            ("unreviewed", _("Unreviewed")),
        ],
    )
    queue = forms.BooleanField(required=False)
    page = forms.IntegerField(required=False, min_value=1, max_value=100_000)


def page_of(filters: dict[str, Any]) -> tuple[list[dict[str, Any]], bool]:
    """One page, and whether another follows. Nothing is counted, so a page costs the same however many there are."""
    order = ("-review__flags", "-review__conversation") if filters["queue"] else ("-updated_at",)
    start = ((filters["page"] or 1) - 1) * PAGE_SIZE
    ids = list(_matching(filters).order_by(*order).values_list("pk", flat=True)[start : start + PAGE_SIZE + 1])
    rows = Conversation.objects.filter(pk__in=ids[:PAGE_SIZE]).order_by(*order)
    columns = rows.annotate(
        enquired=Exists(Enquiry.objects.filter(conversation=OuterRef("pk"))),
        # The title is cut short, perhaps in the middle of an address that could then not be masked.
        opening=Run.objects.filter(conversation=OuterRef("pk"), sequence=1).values("text"),
    ).values("pk", "opening", "channel", "accepted", "updated_at", "enquired", "review__flags", "review__verdict")
    return [_row(dict(row)) for row in columns], len(ids) > PAGE_SIZE


def _row(row: dict[str, Any]) -> dict[str, Any]:
    verdict = row["review__verdict"]
    return row | {
        "opening": redact(row["opening"] or ""),
        "badges": badges(row["review__flags"]),
        "verdict": Review.Verdict(verdict).label if verdict else "",
        "channel": "" if row["channel"] == Channel.WEB else Channel(row["channel"]).label,
    }


def _matching(filters: dict[str, Any]) -> QuerySet[Conversation]:
    rows = Conversation.objects.filter(accepted__gt=0)
    if (named := _named_by(filters["q"])) is not None:
        return rows.filter(pk__in=named)
    if filters["channel"] != "all":
        rows = rows.filter(channel__in=[filters["channel"]] if filters["channel"] else SHOPPER_CHANNELS)
    if filters["since"]:
        rows = rows.filter(updated_at__gte=start_of(filters["since"]))
    if filters["until"]:
        rows = rows.filter(created_at__lt=start_of(filters["until"] + timedelta(days=1)))
    for word in filters["q"].lower().split()[:MOST_WORDS]:
        rows = rows.filter(pk__in=TurnNote.objects.filter(words__contains=word).values("conversation"))
    if wanted := Flag(sum(flag for name, flag in FLAG_NAMES.items() if name in filters["only"])):
        rows = rows.filter(pk__in=with_flags(Review.objects.all(), "flags", wanted))
    if "enquiry" in filters["only"]:
        rows = rows.filter(pk__in=Enquiry.objects.values("conversation"))
    if "unreviewed" in filters["only"]:
        rows = rows.filter(Q(review__reviewed_at=None) | Q(review__waiting=True))
    if filters["verdict"]:
        rows = rows.filter(review__verdict=filters["verdict"])
    return rows.filter(review__waiting=True) if filters["queue"] else rows


def _named_by(text: str) -> list[int] | None:
    """The conversation that an id from a log line or a shopper's address belongs to. None where it is no id."""
    try:
        wanted = uuid.UUID(text)
    except ValueError:
        return None
    return (
        list(Conversation.objects.filter(public_id=wanted).values_list("pk", flat=True))
        or list(TurnNote.objects.filter(correlation_id=wanted).values_list("conversation", flat=True))
        # These two read a whole table, and serve only for a run that never ended and for a step.
        or list(Run.objects.filter(correlation_id=wanted).values_list("conversation", flat=True))
        or list(Step.objects.filter(correlation_id=wanted).values_list("run__conversation", flat=True))
    )


def start_of(day: date) -> datetime:
    return datetime.combine(day, time.min, timezone.get_current_timezone())


def queue() -> QuerySet[Review]:
    """Worst first, and the newest of equals."""
    return Review.objects.filter(waiting=True).order_by("-flags", "-pk")


def neighbours(pk: int, flags: int) -> tuple[int | None, int | None]:
    """The conversations before and after this one's place in the queue, whether or not it is still there."""
    ids = queue().values_list("pk", flat=True)
    before = ids.filter(flags=flags, pk__gt=pk).last() or ids.filter(flags__gt=flags).last()
    after = ids.filter(flags=flags, pk__lt=pk).first() or ids.filter(flags__lt=flags).first()
    return before, after
