from datetime import UTC, datetime, timedelta

from django.db import models
from django.db.models import F
from django.utils import timezone

from search.jobs.periodic import every


class Tally(models.Model):
    """How often something happened in one window of time. It is in the database so that all processes share it."""

    key = models.CharField(primary_key=True, max_length=150)
    count = models.IntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key


def allow(name: str, limit: int, window: timedelta) -> bool:
    """Count one more event under this name, unless the current window has had `limit` already."""
    seconds = int(window.total_seconds())
    end = (int(timezone.now().timestamp()) // seconds + 1) * seconds
    key = f"{name}:{end}"
    open_tally = Tally.objects.filter(key=key, count__lt=limit)
    if open_tally.update(count=F("count") + 1):
        return True
    Tally.objects.bulk_create([Tally(key=key, expires_at=datetime.fromtimestamp(end, UTC))], ignore_conflicts=True)
    return bool(open_tally.update(count=F("count") + 1))


@every(timedelta(hours=1))
def forget_old_tallies() -> None:
    Tally.objects.filter(expires_at__lt=timezone.now()).delete()
