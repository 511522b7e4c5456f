"""A circuit breaker that all workers share, so that shoppers don't each wait for a provider that is down."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from assistant.llm.contract import ModelFailure
from assistant.models.agent import Outage

FAILURES_BEFORE_PAUSE = 2
PAUSE = timedelta(seconds=30)


def admit(model: str, seconds: float) -> None:
    """Raise ModelFailure during a pause. After one, a single caller gets `seconds` to try the provider."""
    paused = Outage.objects.filter(model=model, slow_failures__gte=FAILURES_BEFORE_PAUSE)
    now = timezone.now()
    outage = paused.first()
    if outage and not paused.filter(paused_until__lte=now).update(paused_until=now + timedelta(seconds=seconds)):
        raise ModelFailure(f"The model is paused, as it keeps failing. {outage.reason}")


def note_failure(model: str, failure: ModelFailure) -> None:
    """A failure that is not retried costs no waiting, so it is shown to admins but pauses nothing."""
    values = {"reason": failure.reason, "paused_until": timezone.now() + PAUSE}
    Outage.objects.bulk_create([Outage(model=model, **values)], ignore_conflicts=True)
    Outage.objects.filter(model=model).update(
        slow_failures=F("slow_failures") + 1 if failure.temporary else 0, **values
    )


def note_success(model: str) -> None:
    if (outage := Outage.objects.filter(model=model)).exists():
        outage.delete()
