import uuid
from collections.abc import Collection, Mapping
from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from search.jobs.periodic import every
from search.models import Vehicle

MOST_SHORTLISTED = 48
# By then the cookie that it was saved under has expired.
KEPT_FOR = timedelta(days=365)
SHORTLIST_FULL = _("Your shortlist is full. Take a vehicle off it first.")


class ShortlistEntry(models.Model):
    visitor = models.UUIDField()
    vehicle = models.ForeignKey(Vehicle, models.CASCADE, related_name="+")
    # At the time it was saved, so that the shortlist can say when it changes.
    price = models.IntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["visitor", "vehicle"], name="shortlisted_once")]

    def __str__(self) -> str:
        return str(self.vehicle)


def has_room(visitor: uuid.UUID, ids: Collection[int]) -> bool:
    others = ShortlistEntry.objects.filter(visitor=visitor).exclude(vehicle__in=ids)
    return others.count() + len(ids) <= MOST_SHORTLISTED


def change_shortlist(visitor: uuid.UUID, prices: Mapping[int, int], *, keep: bool) -> None:
    """Save the vehicles with these ids and prices, or take them off."""
    if keep:
        entries = [ShortlistEntry(visitor=visitor, vehicle_id=pk, price=price) for pk, price in prices.items()]
        ShortlistEntry.objects.bulk_create(entries, ignore_conflicts=True)
    else:
        ShortlistEntry.objects.filter(visitor=visitor, vehicle__in=prices).delete()


@every(timedelta(days=1))
def forget_old_shortlist_entries() -> None:
    ShortlistEntry.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
