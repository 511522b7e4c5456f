import uuid

from django.db import models

from search.markets import MARKETS


class Installation(models.Model):
    """The single row that says which units the stored figures are in."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    market = models.CharField(max_length=2, choices=[(code, code) for code in MARKETS])
    # Changes whenever a name does, which tells every process to reload its copy of the names.
    names_version = models.UUIDField(default=uuid.uuid4)
    # Where a vehicle is when its file doesn't say.
    lot_city = models.CharField(max_length=100, blank=True)
    lot_region = models.CharField(max_length=60, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(name="one_installation", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return self.market
