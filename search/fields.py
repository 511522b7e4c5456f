"""The one table of searchable fields. It drives validation, tool schemas, chips, filters, import and export."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Kind(StrEnum):
    RANGE = "range"  # min, max
    CHOICE = "choice"  # any, none: a vehicle has one of a fixed list
    NAME = "name"  # any, none: a vehicle has one of an open list
    SET = "set"  # all, none: a vehicle has several
    PLACE = "place"  # cities, radius


class Unit(StrEnum):
    MONEY = "money"
    DISTANCE = "distance"
    WEIGHT = "weight"
    ECONOMY = "economy"
    POWER = "power"
    YEAR = "year"
    COUNT = "count"


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    label: StrOrPromise
    unit: Unit | None = None
    low: int = 0
    high: int = 0
    # The database stores a value's position here, so new values go last and none is ever removed.
    values: Mapping[str, StrOrPromise] = field(default_factory=dict)
    covers: Mapping[str, str] = field(default_factory=dict)

    def with_covered(self, values: tuple[str, ...]) -> frozenset[str]:
        """The values, and the narrower ones they stand for: `hybrid` also means `plugin_hybrid`."""
        return frozenset(values) | {self.covers[value] for value in values if value in self.covers}


MAX_RADIUS = 5000
NEARBY_RADIUS = 50

FIELDS = {
    entry.name: entry
    for entry in (
        Field("make_model", Kind.NAME, _("Make and model")),
        Field(
            "body",
            Kind.CHOICE,
            _("Body"),
            values={
                "sedan": _("Sedan"),
                "hatchback": _("Hatchback"),
                "suv": _("SUV"),
                "wagon": _("Wagon"),
                "coupe": _("Coupe"),
                "convertible": _("Convertible"),
                "minivan": _("Minivan"),
                "van": _("Van"),
                "pickup": _("Pickup"),
                "truck": _("Truck"),
            },
        ),
        Field("price", Kind.RANGE, _("Price"), Unit.MONEY, 1, 2_000_000_000),
        Field("location", Kind.PLACE, _("Location")),
        Field("year", Kind.RANGE, _("Year"), Unit.YEAR, 1900, 2100),
        Field("mileage", Kind.RANGE, _("Mileage"), Unit.DISTANCE, 0, 5_000_000),
        Field(
            "fuel",
            Kind.CHOICE,
            _("Fuel"),
            values={
                "petrol": _("Petrol"),
                "diesel": _("Diesel"),
                "hybrid": _("Hybrid"),
                "plugin_hybrid": _("Plug-in hybrid"),
                "electric": _("Electric"),
                "cng": _("CNG"),
                "lpg": _("LPG"),
                "hydrogen": _("Hydrogen"),
            },
            covers={"hybrid": "plugin_hybrid"},
        ),
        Field(
            "transmission", Kind.CHOICE, _("Transmission"), values={"automatic": _("Automatic"), "manual": _("Manual")}
        ),
        Field(
            "drivetrain",
            Kind.CHOICE,
            _("Drivetrain"),
            values={"fwd": _("FWD"), "rwd": _("RWD"), "awd": _("AWD"), "4wd": _("4WD")},
            covers={"awd": "4wd"},
        ),
        Field(
            "condition",
            Kind.CHOICE,
            _("Condition"),
            values={"new": _("New"), "used": _("Used"), "certified": _("Certified")},
            covers={"used": "certified"},
        ),
        Field(
            "colour",
            Kind.CHOICE,
            _("Colour"),
            values={
                "white": _("White"),
                "black": _("Black"),
                "grey": _("Grey"),
                "silver": _("Silver"),
                "blue": _("Blue"),
                "red": _("Red"),
                "green": _("Green"),
                "brown": _("Brown"),
                "beige": _("Beige"),
                "orange": _("Orange"),
                "yellow": _("Yellow"),
                "gold": _("Gold"),
                "purple": _("Purple"),
            },
        ),
        Field("seats", Kind.RANGE, _("Seats"), Unit.COUNT, 1, 100),
        Field("doors", Kind.RANGE, _("Doors"), Unit.COUNT, 1, 8),
        Field("payload", Kind.RANGE, _("Payload"), Unit.WEIGHT, 1, 200_000),
        Field("towing", Kind.RANGE, _("Towing"), Unit.WEIGHT, 1, 200_000),
        Field("gross_weight", Kind.RANGE, _("Gross weight"), Unit.WEIGHT, 1, 300_000),
        Field("range", Kind.RANGE, _("Electric range"), Unit.DISTANCE, 1, 3000),
        Field("economy", Kind.RANGE, _("Fuel economy"), Unit.ECONOMY, 1, 500),
        Field("power", Kind.RANGE, _("Power"), Unit.POWER, 1, 2500),
        Field("owners", Kind.RANGE, _("Owners"), Unit.COUNT, 0, 50),
        Field("trim", Kind.NAME, _("Trim")),
        Field(
            "features",
            Kind.SET,
            _("Features"),
            values={
                "bluetooth": _("Bluetooth"),
                "backup_camera": _("Backup camera"),
                "apple_carplay": _("Apple CarPlay"),
                "android_auto": _("Android Auto"),
                "heated_seats": _("Heated seats"),
                "leather_seats": _("Leather seats"),
                "navigation": _("Navigation"),
                "sunroof": _("Sunroof"),
                "adaptive_cruise": _("Adaptive cruise"),
                "blind_spot_monitor": _("Blind-spot monitor"),
                "parking_sensors": _("Parking sensors"),
                "tow_hitch": _("Tow hitch"),
                "roof_rack": _("Roof rack"),
                "remote_start": _("Remote start"),
            },
        ),
        Field("tags", Kind.SET, _("Tags")),
        # A need is a named bundle of preferences. It only ranks, and no vehicle stores it.
        Field("needs", Kind.SET, _("Needs")),
    )
}
RANGES = tuple(name for name, entry in FIELDS.items() if entry.kind is Kind.RANGE)
CHOICES = tuple(name for name, entry in FIELDS.items() if entry.kind is Kind.CHOICE)


@dataclass(frozen=True)
class Sort:
    label: StrOrPromise
    field: str = ""
    descending: bool = False


SORTS = {
    "best": Sort(_("Best match")),
    "price_asc": Sort(_("Lowest price"), "price"),
    "price_desc": Sort(_("Highest price"), "price", descending=True),
    "mileage_asc": Sort(_("Lowest mileage"), "mileage"),
    "year_desc": Sort(_("Newest"), "year", descending=True),
    "distance": Sort(_("Nearest")),
    "payload_desc": Sort(_("Highest payload"), "payload", descending=True),
    "towing_desc": Sort(_("Highest towing"), "towing", descending=True),
    "range_desc": Sort(_("Longest range"), "range", descending=True),
    "economy_desc": Sort(_("Best fuel economy"), "economy", descending=True),
    "power_desc": Sort(_("Most powerful"), "power", descending=True),
}
