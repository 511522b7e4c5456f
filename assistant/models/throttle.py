from datetime import UTC, datetime, timedelta

from django.db import connection, models
from django.utils import timezone

from search.jobs.periodic import every


class Tally(models.Model):
    """How often something happened in one window of time. It is in the database so that all processes share it."""

    key = models.CharField(primary_key=True, max_length=150)
    count = models.IntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key


# The ORM has no upsert that adds to the stored value, and would take three statements to open a window.
COUNT_UP = """
    INSERT INTO assistant_tally ("key", "count", expires_at) VALUES (%s, %s, %s)
    ON CONFLICT ("key") DO UPDATE SET "count" = assistant_tally."count" + excluded."count"
    WHERE assistant_tally."count" < %s
"""
NO_LIMIT = 2**30


def allow(name: str, limit: int, window: timedelta) -> bool:
    """Count one more event under this name, unless the current window has had `limit` already."""
    return limit > 0 and add(name, 1, window, limit)


def add(name: str, amount: int, window: timedelta, limit: int = NO_LIMIT) -> bool:
    seconds = int(window.total_seconds())
    end = (int(timezone.now().timestamp()) // seconds + 1) * seconds
    expires_at = connection.ops.adapt_datetimefield_value(datetime.fromtimestamp(end, UTC))
    with connection.cursor() as cursor:
        cursor.execute(COUNT_UP, [f"{name}:{end}", amount, expires_at, limit])
        return bool(cursor.rowcount)


@every(timedelta(hours=1))
def forget_old_tallies() -> None:
    Tally.objects.filter(expires_at__lt=timezone.now()).delete()
