"""The dashboard's figures, from the narrow notes of a period's turns."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import accumulate
from typing import Any

from django.db.models import Count, F, Max, Min, QuerySet, Sum
from django.utils.translation import gettext as _

from assistant.models import Channel
from assistant.models.enquiries import Enquiry
from assistant.models.review import Flag, Stage, TurnNote
from assistant.review.finding import start_of

PERCENTILES = (50, 90, 95, 99)
# Each rate, and what it is a share of.
RATES = {"no_results": "searches", "not_understood": "typed", "without_model": "turns"}


def rates(counts: Counter[str]) -> dict[str, float | None]:
    """In percent, for one day or for many. None where there was nothing to count."""
    return {part: 100 * counts[part] / counts[whole] if counts[whole] else None for part, whole in RATES.items()}


@dataclass(frozen=True)
class Report:
    since: date
    until: date
    channels: tuple[Channel, ...]

    @property
    def notes(self) -> QuerySet[TurnNote]:
        return TurnNote.objects.filter(day__range=(self.since, self.until), channel__in=self.channels)

    def has_samples(self) -> bool:
        return self.notes.filter(channel=Channel.SAMPLE).exists()

    @cached_property
    def days(self) -> dict[date, Counter[str]]:
        """A conversation counts on the day of its first turn in the period."""
        days: dict[date, Counter[str]] = {
            self.since + timedelta(offset): Counter() for offset in range((self.until - self.since).days + 1)
        }
        flags = F("flags").bitand((Flag.NO_RESULTS | Flag.NOT_UNDERSTOOD).value)
        kinds = self.notes.values("day", "typed", "searched", "used_model", raised=flags)
        for kind in kinds.annotate(turns=Count("*"), spent=Sum("tokens")):
            holds = {
                "turns": True,
                "typed": kind["typed"],
                "searches": kind["searched"],
                "without_model": not kind["used_model"],
                "no_results": kind["raised"] & Flag.NO_RESULTS,
                "not_understood": kind["typed"] and kind["raised"] & Flag.NOT_UNDERSTOOD,
            }
            days[kind["day"]].update({name: kind["turns"] for name in holds if holds[name]}, tokens=kind["spent"])
        for day, _stage in self._conversations.values():
            days[day]["conversations"] += 1
        return days

    @cached_property
    def total(self) -> Counter[str]:
        return sum(self.days.values(), Counter())

    @cached_property
    def _conversations(self) -> dict[int, tuple[date, int]]:
        furthest = self.notes.values("conversation").annotate(first=Min("day"), furthest=Max("stage"))
        return {pk: (day, stage) for pk, day, stage in furthest.values_list("conversation", "first", "furthest")}

    @cached_property
    def funnel(self) -> list[tuple[str, int]]:
        """A conversation counts at each stage up to the furthest that it reached."""
        sent = Enquiry.objects.filter(
            created_at__gte=start_of(self.since), created_at__lt=start_of(self.until + timedelta(days=1))
        )
        enquired = set(sent.values_list("conversation", flat=True))
        last = Stage.LOOKED + 1
        reached = Counter(last if pk in enquired else stage for pk, (_day, stage) in self._conversations.items())
        labels = (_("Started"), _("Searched"), _("Found matches"), _("Looked closer"), _("Sent an enquiry"))
        return [(label, sum(reached[later] for later in range(at, last + 1))) for at, label in enumerate(labels)]

    @cached_property
    def _times(self) -> dict[date, dict[bool, Counter[int]]]:
        """How many turns took each number of milliseconds, by day and by whether a model was called."""
        times: dict[date, dict[bool, Counter[int]]] = {day: {False: Counter(), True: Counter()} for day in self.days}
        counted = self.notes.values_list("day", "used_model", "milliseconds").annotate(Count("pk"))
        for day, used_model, milliseconds, count in counted:
            times[day][used_model][milliseconds] = count
        return times

    @cached_property
    def daily_latency(self) -> dict[date, dict[int, int | None]]:
        daily = {day: percentiles(times[False] + times[True]) for day, times in self._times.items()}
        return {day: dict(zip(PERCENTILES, times, strict=True)) for day, times in daily.items()}

    @cached_property
    def latency(self) -> list[dict[str, Any]]:
        """From the message's arrival to its reply, in milliseconds."""
        times: dict[bool, Counter[int]] = {False: Counter(), True: Counter()}
        for day in self._times.values():
            for used_model, counts in day.items():
                times[used_model].update(counts)
        kinds = {
            _("All turns"): times[False] + times[True],
            _("Without a model"): times[False],
            _("With a model"): times[True],
        }
        return [{"label": label, "turns": held.total(), "times": percentiles(held)} for label, held in kinds.items()]

    @cached_property
    def phrases(self) -> list[dict[str, Any]]:
        """What was not understood, commonest first, each with its latest turn."""
        askers: dict[str, set[int]] = defaultdict(set)
        latest = {}
        rows = self.notes.exclude(phrases="").values_list("phrases", "conversation", "run")
        for phrases, conversation, run in sorted(rows, key=lambda row: row[2]):
            for phrase in phrases.split("\n"):
                askers[phrase].add(conversation)
                latest[phrase] = run
        ranked = sorted(askers, key=lambda phrase: (-len(askers[phrase]), -latest[phrase], phrase))
        return [{"phrase": phrase, "conversations": len(askers[phrase]), "run": latest[phrase]} for phrase in ranked]


def percentiles(counts: Mapping[int, int]) -> list[int | None]:
    """By nearest rank, so each is a time that some turn really took."""
    ordered, total = sorted(counts), sum(counts.values())
    seen = list(zip(ordered, accumulate(counts[value] for value in ordered), strict=True))
    return [next((value for value, upto in seen if upto * 100 >= total * wanted), None) for wanted in PERCENTILES]
