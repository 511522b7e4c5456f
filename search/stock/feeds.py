"""Feeds that are pulled on a schedule."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from search.jobs.periodic import every
from search.jobs.work import submit
from search.models import WAITING, WORKING, Source
from search.stock.imports import IMPORT_JOB, start_pull

# Two missed pulls, and time for a third to finish.
STALE_AFTER_PULLS = 2
STALE_GRACE = timedelta(hours=1)


def scheduled() -> QuerySet[Source]:
    return Source.objects.exclude(address="").exclude(every_hours=None)


def is_stale(source: Source) -> bool:
    allowed = STALE_AFTER_PULLS * timedelta(hours=source.every_hours or 0) + STALE_GRACE
    return timezone.now() - (source.imported_at or source.created_at) > allowed


@every(timedelta(minutes=1))
def pull_due_feeds() -> None:
    # A first pull that someone is still checking is not overtaken by one that nobody has looked at.
    unchecked = Source.objects.filter(imported_at=None, imports__stage__in=WAITING, imports__automatic=False)
    for source in scheduled().exclude(imports__stage__in=WORKING).exclude(pk__in=unchecked):
        if not source.pulled_at or timezone.now() - source.pulled_at >= timedelta(hours=source.every_hours or 0):
            submit(IMPORT_JOB, start_pull(source, _("the schedule"), automatic=True).pk)
