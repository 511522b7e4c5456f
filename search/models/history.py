from django.db import models
from django.utils import timezone

from search.models.vehicle import Vehicle


class VehicleChange(models.Model):
    vehicle = models.ForeignKey(Vehicle, models.CASCADE, related_name="history")
    # The vehicle's version after this change.
    version = models.IntegerField()
    at = models.DateTimeField(default=timezone.now)
    who = models.CharField(max_length=500)
    # {field: [before, after]}
    changes = models.JSONField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.who}: {', '.join(self.changes)}"
