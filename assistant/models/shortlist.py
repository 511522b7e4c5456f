import uuid
from collections.abc import Mapping

from django.db import models
from django.utils import timezone

from search.models import Vehicle

MOST_SHORTLISTED = 48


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


def change_shortlist(visitor: uuid.UUID, prices: Mapping[int, int], *, keep: bool) -> None:
    """Save the vehicles with these ids and prices, or take them off."""
    if keep:
        entries = [ShortlistEntry(visitor=visitor, vehicle_id=pk, price=price) for pk, price in prices.items()]
        ShortlistEntry.objects.bulk_create(entries, ignore_conflicts=True)
    else:
        ShortlistEntry.objects.filter(visitor=visitor, vehicle__in=prices).delete()
