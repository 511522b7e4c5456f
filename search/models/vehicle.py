from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from search.fields import FIELDS, RANGES
from search.models.columns import CodeField, FlagsField
from search.models.indexes import SEARCH_INDEXES
from search.models.labels import Tag
from search.models.sources import Source


class Status(models.TextChoices):
    AVAILABLE = "available", _("Available")
    RESERVED = "reserved", _("Reserved")
    SOLD = "sold", _("Sold")
    WITHDRAWN = "withdrawn", _("Withdrawn")


ON_SALE = (Status.AVAILABLE, Status.RESERVED)
# Spelled out, since SQLite matches neither NOT nor IN to a query for one status.
UNAVAILABLE = Q(status="reserved") | Q(status="sold") | Q(status="withdrawn")


class Nameplate(models.Model):
    """A make and model that the stock has held."""

    id = models.AutoField(primary_key=True)
    make = models.CharField(max_length=60)
    model = models.CharField(max_length=100)
    # What staff say every one of them has, by field. Imports fill blanks from it.
    usual = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["make", "model"], name="one_nameplate")]

    def __str__(self) -> str:
        return f"{self.make} {self.model}"


class Location(models.Model):
    """A town that the stock has been in. Distances are measured from town to town."""

    id = models.AutoField(primary_key=True)
    city = models.CharField(max_length=100)
    region = models.CharField(max_length=60, blank=True)
    label = models.CharField(max_length=170)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["city", "region"], name="one_location")]

    def __str__(self) -> str:
        return self.label

    @property
    def point(self) -> tuple[float, float] | None:
        return None if self.latitude is None or self.longitude is None else (self.latitude, self.longitude)


def _number(name: str, *, required: bool = False) -> Any:
    field = FIELDS[name]
    limits = [MinValueValidator(field.low), MaxValueValidator(field.high)]
    column = models.IntegerField if field.high > 32_767 else models.SmallIntegerField
    return column(field.label, null=not required, blank=not required, validators=limits)


def _choice(name: str) -> CodeField:
    return CodeField(FIELDS[name].label, choices=list(FIELDS[name].values.items()), null=True, blank=True)


class Vehicle(models.Model):
    """A listing. Null means unknown. Write it through `search.stock.saving`, which keeps the derived columns true."""

    id = models.AutoField(primary_key=True)
    stock_id = models.CharField(_("Stock id"), max_length=100, unique=True)
    status = CodeField(_("Status"), choices=Status.choices, default="available")
    vin = models.CharField(_("VIN"), max_length=30, blank=True)
    make = models.CharField(_("Make"), max_length=60)
    model = models.CharField(_("Model"), max_length=100)
    trim = models.CharField(FIELDS["trim"].label, max_length=120, blank=True)
    year: models.IntegerField[int | None, int | None] = _number("year")
    price: models.IntegerField[int, int] = _number("price", required=True)
    mileage: models.IntegerField[int | None, int | None] = _number("mileage")
    condition = _choice("condition")
    body = _choice("body")
    fuel = _choice("fuel")
    transmission = _choice("transmission")
    drivetrain = _choice("drivetrain")
    colour = _choice("colour")
    seats = _number("seats")
    doors = _number("doors")
    payload = _number("payload")
    towing = _number("towing")
    gross_weight = _number("gross_weight")
    range = _number("range")
    economy = _number("economy")
    power = _number("power")
    owners = _number("owners")
    features = FlagsField(FIELDS["features"].label, default=tuple, blank=True)
    tags = models.ManyToManyField(Tag, verbose_name=FIELDS["tags"].label, blank=True)
    city = models.CharField(_("City"), max_length=100, blank=True)
    region = models.CharField(_("Region"), max_length=60, blank=True)
    latitude = models.FloatField(_("Latitude"), null=True, blank=True)
    longitude = models.FloatField(_("Longitude"), null=True, blank=True)
    description = models.TextField(_("Description"), blank=True)
    # Addresses in display order: http(s) for a feed's photos, site-relative for uploads.
    photos = models.JSONField(_("Photos"), default=list, blank=True)
    # The fields that were worked out from the model or the trim, and that no file or person stated.
    derived = models.JSONField(default=list, blank=True, editable=False)
    is_sample = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    added_by = models.CharField(max_length=500, blank=True, editable=False)
    source = models.ForeignKey(Source, models.SET_NULL, verbose_name=_("Source"), null=True, editable=False)
    # The fields that staff set, which an import leaves alone.
    locked = models.JSONField(default=list, blank=True, editable=False)
    # Rises with each change, so that an edit made from a stale page is noticed.
    version = models.IntegerField(default=1, editable=False)

    nameplate = models.ForeignKey(Nameplate, models.PROTECT, editable=False)
    location = models.ForeignKey(Location, models.PROTECT, null=True, editable=False, db_index=False)
    # The trim's folded words with a space on each side, so that a search matches whole words.
    trim_words = models.TextField(editable=False, default="")
    typical_price = models.IntegerField(null=True, editable=False)
    # Its place among the best few of its model, from 1; 0 for the rest.
    model_rank = models.SmallIntegerField(default=0, editable=False)
    score = models.SmallIntegerField(default=0, editable=False)

    class Meta:
        indexes = [
            *SEARCH_INDEXES,
            models.Index(name="vehicle_unavailable", fields=["status"], condition=UNAVAILABLE),
            models.Index(name="vehicle_samples", fields=["status"], condition=Q(is_sample=True)),
            models.Index(name="vehicle_by_vin", fields=["vin"]),
        ]
        constraints = [
            *(
                models.CheckConstraint(
                    name=f"vehicle_{name}_in_range",
                    condition=Q(**{f"{name}__range": (FIELDS[name].low, FIELDS[name].high)}),
                )
                for name in RANGES
            ),
            models.CheckConstraint(name="vehicle_is_named", condition=~Q(stock_id="") & ~Q(make="") & ~Q(model="")),
            models.CheckConstraint(
                name="vehicle_is_on_earth",
                condition=Q(latitude__range=(-90, 90), longitude__range=(-180, 180)),
                violation_error_message=_("Latitude runs from -90 to 90, and longitude from -180 to 180."),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.year or ''} {self.make} {self.model}".strip()


class Comparable(models.Model):
    """What the stock asks for a model of one year. It feeds the score and the price badge."""

    nameplate = models.ForeignKey(Nameplate, models.CASCADE, db_index=False)
    year = models.SmallIntegerField()
    price = models.IntegerField()
    mileage = models.IntegerField(null=True)
    # The factor on that price for each trim and fuel that the stock has enough of.
    premiums = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["nameplate", "year"], name="one_comparable")]

    def __str__(self) -> str:
        return f"{self.year} {self.nameplate}"
