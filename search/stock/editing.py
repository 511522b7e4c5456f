"""What staff do to vehicles. Each field that they set is locked against later imports."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from search.fields import FIELDS
from search.installation import names_changed
from search.models import ON_SALE, Installation, Nameplate, Status, Vehicle, VehicleChange
from search.stock.pacing import Pacer, bulk_writing
from search.stock.saving import BATCH, FACTS, NAMING, PLACE, Arrivals, Values, change_vehicles, held_values


class EditedMeanwhile(Exception):
    def __init__(self, vehicle: Vehicle, version: int) -> None:
        self.vehicle = vehicle
        self.changes = changes_since(vehicle, version)


class PriceOutOfRange(Exception):
    pass


def changes_since(vehicle: Vehicle, version: int) -> list[VehicleChange]:
    return list(vehicle.history.filter(version__gt=version).order_by("version"))


@transaction.atomic
def create_vehicle(values: Values, who: str) -> int:
    if not any(values.get(name) for name in PLACE) and (place := lot()):
        values = values | place | {"derived": ["city"]}
    Arrivals([values], added_by=who, locked=[] if values["status"] == Status.AVAILABLE else ["status"]).store()
    names_changed()
    return Vehicle.objects.get(stock_id=values["stock_id"]).pk


@transaction.atomic
def edit_vehicle(pk: int, version: int, values: Values, who: str) -> Vehicle:
    """Change one vehicle, provided that it is still the version that the person was looking at."""
    vehicle = Vehicle.objects.select_for_update().get(pk=pk)
    if vehicle.version != version:
        raise EditedMeanwhile(vehicle, version)
    edit_vehicles(Vehicle.objects.filter(pk=pk), lambda _old: values, who)
    return Vehicle.objects.get(pk=pk)


def edit_vehicles(vehicles: QuerySet[Vehicle], edit: Callable[[Values], Values], who: str) -> int:
    """Apply `edit`, which maps a vehicle's live values to new ones. Returns how many changed."""
    return _change(vehicles, lambda old: _as_staff(old, edit(old)), who)


def reprice(vehicles: QuerySet[Vehicle], new_price: Callable[[int], float], who: str) -> int:
    """Raises PriceOutOfRange, and changes none, if any price would leave the allowed range."""
    limits = FIELDS["price"]
    prices = vehicles.order_by().values_list("price", flat=True).distinct()
    if not all(limits.low <= round(new_price(price)) <= limits.high for price in prices):
        raise PriceOutOfRange
    return edit_vehicles(vehicles, lambda old: {"price": round(new_price(old["price"]))}, who)


def fill_model(nameplate: Nameplate, values: Mapping[str, Any], who: str, *, remember: bool) -> int:
    """Fill the blanks of one model's vehicles, and with `remember` those of later arrivals too."""
    if remember:
        Nameplate.objects.filter(pk=nameplate.pk).update(usual=nameplate.usual | values)
    vehicles = Vehicle.objects.filter(nameplate=nameplate, status__in=ON_SALE)
    return edit_vehicles(vehicles, lambda old: {name: values[name] for name in values if old[name] is None}, who)


def unlock(vehicles: QuerySet[Vehicle], names: Iterable[str] = FACTS) -> None:
    """Let imports set these fields again."""
    freed = set(names)
    _change(vehicles, lambda old: {"locked": [name for name in old["locked"] if name not in freed]}, "")


def kept_vehicles() -> QuerySet[Vehicle]:
    """All but the sample stock that has been removed."""
    return Vehicle.objects.exclude(is_sample=True, status=Status.WITHDRAWN)


def listed_vehicles() -> QuerySet[Vehicle]:
    return Vehicle.objects.exclude(status=Status.WITHDRAWN)


def sample_stock() -> QuerySet[Vehicle]:
    return Vehicle.objects.filter(is_sample=True).exclude(status=Status.WITHDRAWN)


def remove_sample_stock(who: str) -> int:
    """The rows stay, withdrawn and out of sight, so that conversations which showed them still read."""
    with bulk_writing():
        return _change(sample_stock(), lambda _old: {"status": Status.WITHDRAWN.value}, who)


def lot() -> Values:
    """The city and region that a vehicle with no location takes. Empty until someone says."""
    city, region = Installation.objects.values_list("lot_city", "lot_region").get()
    return {"city": city, "region": region} if city else {}


def set_lot(town: tuple[str, str], who: str) -> int:
    """Move the lot, with the vehicles that took its location and those that have none."""
    city, region = town
    vehicles = Vehicle.objects.filter(status__in=ON_SALE, latitude=None, city__in=["", lot().get("city", "")])
    Installation.objects.update(lot_city=city, lot_region=region)

    def moved(old: Values) -> Values:
        if "city" not in old["derived"] and (old["city"] or old["region"] not in ("", region)):
            return {}
        return {"city": city, "region": region, "derived": sorted({*old["derived"], "city"})}

    return _change(vehicles, moved, who)


def _as_staff(old: Values, values: Values) -> Values:
    changed = {name: value for name, value in values.items() if value != old[name]}
    if changed.keys() & {"city", "region"} and not changed.keys() & {"latitude", "longitude"}:
        changed |= {"latitude": None, "longitude": None}
    locked = {*old["locked"], *changed}
    # Half of one place and half of another would be nowhere.
    if locked.intersection(PLACE):
        locked.update(PLACE)
    # Undoing their own "sold" hands the vehicle back to its feed, which can then withdraw it when it does sell.
    if changed.get("status") == Status.AVAILABLE and "status" in old["locked"]:
        locked.remove("status")
    return changed | {"locked": sorted(locked), "derived": [name for name in old["derived"] if name not in changed]}


def _change(vehicles: QuerySet[Vehicle], change: Callable[[Values], Values], who: str) -> int:
    ids = list(vehicles.order_by("id").values_list("id", flat=True))
    count, renamed, pacer = 0, False, Pacer()
    for portion in pacer.portions(ids, BATCH):
        with pacer.turn(), transaction.atomic():
            held = held_values(portion).values()
            history = change_vehicles([(old, change(old)) for old in held], who)
        count += len(history)
        renamed = renamed or any(map(_outdates_names, history))
    if renamed:
        names_changed()
    return count


def _outdates_names(changes: Values) -> bool:
    # The chat also remembers which fields are mostly blank for as long as the names stay the same.
    return any(name in NAMING or None in values or [] in values for name, values in changes.items())
