"""A vehicle's facts as a table for people, and as schema.org markup for search engines."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

from search import wording
from search.fields import FIELDS
from search.models import Status
from search.names import StockNames
from search.recheck import Live

UNIT_CODES = {"mi": "SMI", "km": "KMT", "lb": "LBR", "kg": "KGM"}
AVAILABILITY = {Status.AVAILABLE.value: "InStock", Status.SOLD.value: "SoldOut"}


@dataclass(frozen=True)
class Row:
    label: str
    # One for each vehicle, empty where it is unknown.
    values: list[str]

    @property
    def differs(self) -> bool:
        return len(set(self.values)) > 1


def specifications(vehicles: Sequence[Live], names: StockNames) -> list[Row]:
    rows = []
    for name in FIELDS:
        values = [live.value(name) for live in vehicles]
        inapplicable = name in ("tags", "trim", "range") and not any(values)
        if name == "range" and any(live.value("fuel") == "electric" for live in vehicles):
            inapplicable = False
        if name not in ("make_model", "needs") and not inapplicable:
            texts = ["" if value is None else wording.fact(name, value, names) for value in values]
            rows.append(Row(wording.field_label(name, names.market), texts))
    return rows


def structured_data(live: Live, names: StockNames, request: HttpRequest) -> SafeString:
    vehicle, market = live.vehicle, names.market

    def quantity(value: int | None, unit: str) -> dict[str, Any] | None:
        return None if value is None else {"@type": "QuantitativeValue", "value": value, "unitCode": UNIT_CODES[unit]}

    condition = "NewCondition" if vehicle.condition == "new" else "UsedCondition"
    data = {
        "@context": "https://schema.org",
        "@type": "Vehicle" if vehicle.body in ("van", "truck") else "Car",
        "name": str(vehicle),
        "sku": vehicle.stock_id,
        "brand": {"@type": "Brand", "name": vehicle.make},
        "model": vehicle.model,
        "description": vehicle.description,
        "image": [request.build_absolute_uri(photo) for photo in vehicle.photos],
        "vehicleIdentificationNumber": vehicle.vin,
        "vehicleModelDate": vehicle.year and str(vehicle.year),
        "vehicleConfiguration": vehicle.trim,
        "bodyType": wording.stated(live, "body", names),
        "fuelType": wording.stated(live, "fuel", names),
        "vehicleTransmission": wording.stated(live, "transmission", names),
        "color": wording.stated(live, "colour", names),
        "seatingCapacity": vehicle.seats,
        "numberOfDoors": vehicle.doors,
        "numberOfPreviousOwners": vehicle.owners,
        "mileageFromOdometer": quantity(vehicle.mileage, market.distance_unit),
        "payload": quantity(vehicle.payload, market.weight_unit),
        "trailerWeight": quantity(vehicle.towing, market.weight_unit),
        "weightTotal": quantity(vehicle.gross_weight, market.weight_unit),
        "itemCondition": vehicle.condition and f"https://schema.org/{condition}",
        "offers": {
            "@type": "Offer",
            "price": vehicle.price,
            "priceCurrency": market.currency,
            "availability": f"https://schema.org/{AVAILABILITY.get(str(vehicle.status), 'OutOfStock')}",
            "url": request.build_absolute_uri(request.path),
        },
    }
    known = {key: value for key, value in data.items() if value not in (None, "", [])}
    # Without a "<", no listing text can close the script element that holds this.
    return mark_safe(json.dumps(known).replace("<", "\\u003c"))
