from django.db import models


class Leased(models.Model):
    """A row that is its own queue entry. See `search.jobs`."""

    lease_token = models.UUIDField(null=True, editable=False)
    # While in the future, no worker may claim the row: someone holds it, or a retry is waiting.
    lease_until = models.DateTimeField(null=True, editable=False)
    # Claims since the work last ended cleanly.
    lease_attempts = models.SmallIntegerField(default=0, editable=False)

    class Meta:
        abstract = True


class PeriodicRun(models.Model):
    """When each periodic job last began, so that only one process runs it."""

    name = models.CharField(primary_key=True, max_length=60)
    started_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
