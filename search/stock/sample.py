"""Seeded sample stock: invented vehicles of real models, with approximate specifications and prices.

A row of `data/sample-<market>.csv` is one powertrain of a model. Its trims run from cheapest to dearest, its prices
are those when new, `|` separates alternatives, and an empty last year means that it is still sold.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from random import Random
from typing import Any

from search.catalogue import read_table
from search.markets import Market


@dataclass(frozen=True)
class Trade:
    """How a market drives, prices and equips its vehicles."""

    yearly_distance: int
    yearly_value_kept: float
    luxury_price: int
    price_step: int
    price_endings: tuple[int, ...]
    years_behind: int = 0
    rare_features: tuple[str, ...] = ()


TRADES = {
    "us": Trade(11_500, 0.925, 65_000, 500, (0, 1, 5, 12, 100)),
    "uk": Trade(7_800, 0.89, 50_000, 250, (0, 1, 5), rare_features=("remote_start",)),
    "in": Trade(9_500, 0.92, 2_500_000, 5_000, (0,), 2, ("heated_seats", "remote_start", "tow_hitch")),
    "eu": Trade(13_500, 0.905, 58_000, 500, (0, 10, 50, 100), rare_features=("remote_start",)),
}
FIGURES = ("seats", "doors", "payload", "towing", "gross_weight", "range", "economy", "power")
WORKING_BODIES = ("van", "pickup", "truck")
COLOURS = {
    "white": 24,
    "black": 19,
    "grey": 19,
    "silver": 12,
    "blue": 10,
    "red": 9,
    "green": 2,
    "brown": 1.5,
    "beige": 1,
    "orange": 1,
    "yellow": 0.6,
    "gold": 0.6,
    "purple": 0.3,
}
# The year a feature reached ordinary cars, its chance then in the plainest of them, and its growth each year.
FEATURES = {
    "bluetooth": (2009, 0.2, 0.12),
    "backup_camera": (2011, -0.1, 0.09),
    "apple_carplay": (2016, 0.0, 0.17),
    "android_auto": (2016, 0.0, 0.17),
    "parking_sensors": (2009, -0.2, 0.04),
    "navigation": (2009, -0.3, 0.02),
    "heated_seats": (2009, -0.3, 0.025),
    "leather_seats": (2005, -0.3, 0.0),
    "sunroof": (2005, -0.35, 0.005),
    "adaptive_cruise": (2016, -0.4, 0.07),
    "blind_spot_monitor": (2015, -0.4, 0.06),
    "remote_start": (2012, -0.3, 0.03),
}
TOW_HITCH_CHANCES = {"pickup": 0.8, "van": 0.25, "suv": 0.2, "wagon": 0.15}
ROOF_RACK_CHANCES = {"wagon": 0.45, "suv": 0.3, "minivan": 0.25, "van": 0.15}
SOMETIMES_UNKNOWN = ("colour", "drivetrain", "owners", "economy", "power", "payload", "towing", "doors")
UNKNOWN_CHANCE = 0.2


@dataclass(frozen=True)
class Version:
    """One trim of one powertrain in one year: all that its vehicles have in common."""

    facts: dict[str, Any]
    age: int
    share: float
    usual_price: float
    usual_mileage: float
    transmissions: list[str]
    drivetrains: list[str]
    body_tags: list[str]
    feature_chances: dict[str, float]


def sample_vehicles(market: Market, count: int = 4000, seed: int = 0) -> Iterator[dict[str, Any]]:
    """The same vehicles for the same market, seed and calendar year. A larger count only adds more."""
    random = Random(seed)
    this_year = date.today().year
    rows = read_table(f"sample-{market.code}.csv")
    versions = [version for row in rows for version in _versions(row, market, this_year)]
    cities = [row for row in read_table("sample-cities.csv") if row["market"] == market.code]
    version_weights = list(accumulate(version.share for version in versions))
    city_weights = list(accumulate(float(city["share"]) for city in cities))
    colours, colour_weights = list(COLOURS), list(accumulate(COLOURS.values()))
    for number in range(1, count + 1):
        [version] = random.choices(versions, cum_weights=version_weights)
        [city] = random.choices(cities, cum_weights=city_weights)
        [colour] = random.choices(colours, cum_weights=colour_weights)
        vehicle = _vehicle(version, market, random)
        vehicle.update(stock_id=f"S{number:06}", colour=colour, city=city["city"], region=city["region"])
        if random.random() < UNKNOWN_CHANCE:
            vehicle[random.choice(SOMETIMES_UNKNOWN)] = None
        vehicle["description"] = _description(vehicle, market)
        yield vehicle


def _versions(row: dict[str, str], market: Market, this_year: int) -> Iterator[Version]:
    trade = TRADES[market.code]
    trims = row["trims"].split("|")
    facts: dict[str, Any] = {name: row[name] for name in ("make", "model", "body", "fuel")}
    facts |= {name: int(row[name]) if row[name] else None for name in FIGURES}
    base_price, top_price = int(row["base_price"]), int(row["top_price"])
    hard_worked = row["body"] in ("van", "truck")
    yearly_distance = trade.yearly_distance * (1.6 if hard_worked else 1.2 if row["fuel"] == "diesel" else 1)
    for year in range(int(row["first_year"]), int(row["last_year"] or this_year) + 1):
        age = this_year - year
        for position, trim in enumerate(trims):
            level = position / (len(trims) - 1) if len(trims) > 1 else 0.5
            new_price = base_price + (top_price - base_price) * level
            luxury = 0.0 if hard_worked else 0.45 * level + 0.7 * min(1, new_price / trade.luxury_price)
            yield Version(
                facts=facts | {"trim": trim, "year": year},
                age=age,
                share=float(row["share"]) * 0.88 ** abs(age - 3) / len(trims),
                usual_price=new_price * _value_kept(row, age, trade),
                usual_mileage=yearly_distance * max(age, 0.3),
                transmissions=row["transmission"].split("|"),
                drivetrains=row["drivetrain"].split("|"),
                body_tags=row["tags"].split("|"),
                feature_chances=_feature_chances(row, year, luxury, trade),
            )


def _value_kept(row: dict[str, str], age: int, trade: Trade) -> float:
    yearly = trade.yearly_value_kept
    if row["fuel"] == "electric":
        yearly -= 0.06
    elif row["body"] == "pickup":
        yearly += 0.02 if row["fuel"] == "diesel" else 0.005
    elif row["body"] in WORKING_BODIES or int(row["base_price"]) > 0.68 * trade.luxury_price:
        yearly -= 0.02
    return yearly**age


def _feature_chances(row: dict[str, str], year: int, luxury: float, trade: Trade) -> dict[str, float]:
    if "three_wheeler" in row["tags"]:
        return {}
    goods_carrier = bool(row["tags"])
    chances = {}
    for name, (first_year, chance, growth) in FEATURES.items():
        years_offered = year - first_year - trade.years_behind
        if years_offered >= 0 and (not goods_carrier or name in ("bluetooth", "backup_camera")):
            chances[name] = chance + growth * years_offered + luxury * 0.8
    chances["tow_hitch"] = TOW_HITCH_CHANCES.get(row["body"], 0.03) if row["towing"] else 0
    chances["roof_rack"] = ROOF_RACK_CHANCES.get(row["body"], 0)
    never = set(trade.rare_features)
    if row["make"] == "Tesla":
        never |= {"apple_carplay", "android_auto"}
    if row["body"] in ("convertible", "van"):
        never.add("sunroof")
    if trade.years_behind and luxury < 0.75:
        never |= {"adaptive_cruise", "blind_spot_monitor"}
    return {name: chance for name, chance in chances.items() if chance > 0 and name not in never}


def _vehicle(version: Version, market: Market, random: Random) -> dict[str, Any]:
    trade = TRADES[market.code]
    vehicle = dict(version.facts)
    if version.age <= 1 and random.random() < (0.25 if version.age else 0.85):
        vehicle.update(condition="new", mileage=random.randint(3, 60), owners=0)
        price = version.usual_price * random.uniform(1.02, 1.1)
    else:
        wear = random.triangular(0.4, 1.6)
        certified = version.age <= 5 and wear < 1.15 and random.random() < 0.25
        vehicle.update(
            condition="certified" if certified else "used",
            mileage=round(version.usual_mileage * wear),
            owners=1 + int(random.random() * version.age / 3.5),
        )
        wear_discount = (wear - 1) * min(0.4, 0.05 + 0.035 * version.age)
        price = version.usual_price * (1 - wear_discount) * random.uniform(0.9, 1.02) * (1.03 if certified else 1)
    # One draw for all features, nudged for each, so that they come together as option packs do.
    equipment = random.random()
    vehicle.update(
        price=max(1, round(price / trade.price_step)) * trade.price_step - random.choice(trade.price_endings),
        transmission=_first_or_other(version.transmissions, random),
        drivetrain=random.choice(version.drivetrains),
        features=tuple(
            name for name, chance in version.feature_chances.items() if (equipment + random.random()) / 2 < chance
        ),
        tags=(*random.choice(version.body_tags).split(), *_market_tags(vehicle, market, random)),
    )
    return vehicle


def _first_or_other(options: list[str], random: Random) -> str:
    return options[0] if random.random() < 0.65 else options[-1]


def _market_tags(vehicle: dict[str, Any], market: Market, random: Random) -> tuple[str, ...]:
    if market.code == "us" and (vehicle["condition"] != "used" or random.random() < 0.9):
        return ("clean_title",)
    if market.code == "in" and (vehicle["condition"] != "used" or random.random() < 0.7):
        return ("papers_verified",)
    if market.code == "uk":
        # The first full years of Euro 6 for diesel vans and cars, and of Euro 4 for petrol.
        diesel_year = 2017 if vehicle["body"] in WORKING_BODIES else 2016
        if vehicle["year"] >= (diesel_year if vehicle["fuel"] == "diesel" else 2006):
            return ("ulez",)
    return ()


def _description(vehicle: dict[str, Any], market: Market) -> str:
    name = f"{vehicle['year']} {vehicle['make']} {vehicle['model']} {vehicle['trim']}".strip()
    if vehicle["colour"]:
        name += f" in {vehicle['colour']}"
    if vehicle["condition"] == "new":
        text = f"New {name}."
    else:
        text = f"{name} with {vehicle['mileage']:,} {'miles' if market.distance_unit == 'mi' else 'km'}."
    if vehicle["payload"]:
        return f"{text} Carries up to {vehicle['payload']:,} {market.weight_unit}."
    return f"{text} One owner from new." if vehicle["owners"] == 1 else text
