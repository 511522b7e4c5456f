"""The four markets. An installation has one, and stores every figure as a whole number in its units."""

from dataclasses import dataclass
from typing import Literal

from django.utils.translation import gettext_lazy

KM_PER_MILE = 1.609344
KG_PER_POUND = 0.45359237


@dataclass(frozen=True)
class Market:
    code: str
    currency: str
    locale: str
    distance_unit: Literal["mi", "km"]
    weight_unit: Literal["lb", "kg"]
    # Distance per volume everywhere, so that more is always better.
    economy_unit: Literal["mpg", "km/l"]
    litres_per_gallon: float

    def distance_from(self, value: float, unit: Literal["mi", "km"]) -> float:
        if unit == self.distance_unit:
            return value
        return value * KM_PER_MILE if unit == "mi" else value / KM_PER_MILE

    def weight_from(self, value: float, unit: Literal["lb", "kg", "ton", "tonne"]) -> float:
        if unit == "ton" and self.weight_unit == "lb":
            return value * 2000
        if unit in ("ton", "tonne"):
            value, unit = value * 1000, "kg"
        if unit == self.weight_unit:
            return value
        return value * KG_PER_POUND if unit == "lb" else value / KG_PER_POUND

    def economy_from(self, value: float, unit: Literal["mpg", "km/l", "l/100km"]) -> float:
        if unit == "l/100km":
            value, unit = 100 / value, "km/l"
        if unit == self.economy_unit:
            return value
        mpg_per_km_per_litre = self.litres_per_gallon / KM_PER_MILE
        return value * mpg_per_km_per_litre if unit == "km/l" else value / mpg_per_km_per_litre


MARKETS = {
    market.code: market
    for market in (
        Market("us", "USD", "en_US", "mi", "lb", "mpg", 3.785411784),
        Market("uk", "GBP", "en_GB", "mi", "kg", "mpg", 4.54609),
        Market("in", "INR", "en_IN", "km", "kg", "km/l", 4.54609),
        Market("eu", "EUR", "en_IE", "km", "kg", "km/l", 4.54609),
    )
}
# Where a market has its own word for a field or a value.
LOCAL_WORDS = {
    "us": {"petrol": gettext_lazy("Gas"), "grey": gettext_lazy("Gray"), "colour": gettext_lazy("Color")},
    "uk": {
        "sedan": gettext_lazy("Saloon"),
        "wagon": gettext_lazy("Estate"),
        "minivan": gettext_lazy("MPV"),
        "truck": gettext_lazy("Lorry"),
        "certified": gettext_lazy("Approved used"),
        "transmission": gettext_lazy("Gearbox"),
        "backup_camera": gettext_lazy("Reversing camera"),
        "navigation": gettext_lazy("Sat nav"),
        "tow_hitch": gettext_lazy("Tow bar"),
    },
    "in": {
        "minivan": gettext_lazy("MUV"),
        "mileage": gettext_lazy("Km driven"),
        "backup_camera": gettext_lazy("Reverse camera"),
    },
    "eu": {"wagon": gettext_lazy("Estate"), "minivan": gettext_lazy("MPV"), "tow_hitch": gettext_lazy("Tow bar")},
}
