from collections import Counter, defaultdict
from datetime import date
from functools import cache
from itertools import islice
from statistics import mean

import pytest

from search.catalogue import catalogue, read_table
from search.fields import CHOICES, FIELDS, RANGES
from search.markets import MARKETS
from search.places import find_places
from search.stock.sample import sample_vehicles

every_market = pytest.mark.parametrize("code", MARKETS)
BODY_TAGS = {"tipper", "reefer", "box_body", "open_body"}
TAGS = {
    "us": BODY_TAGS | {"clean_title"},
    "uk": BODY_TAGS | {"ulez"},
    "in": BODY_TAGS | {"three_wheeler", "papers_verified"},
    "eu": BODY_TAGS,
}


@cache
def stock(code):
    return list(sample_vehicles(MARKETS[code]))


def matching(code, **facts):
    return [vehicle for vehicle in stock(code) if facts.items() <= vehicle.items()]


def test_the_seed_decides_the_stock_and_a_larger_count_only_adds():
    assert list(islice(sample_vehicles(MARKETS["us"], 10**9), 50)) == stock("us")[:50]
    assert list(sample_vehicles(MARKETS["us"], 50, seed=1)) != stock("us")[:50]
    assert [vehicle["stock_id"] for vehicle in stock("us")] == [f"S{number:06}" for number in range(1, 4001)]


@every_market
def test_specifications_agree_with_the_catalogue(code):
    for row in read_table(f"sample-{code}.csv"):
        model = catalogue(MARKETS[code]).named(f"{row['make']} {row['model']}")
        assert (model.make, model.name) == (row["make"], row["model"])
        assert code in model.markets, row
        assert row["body"] in model.bodies, row
        assert row["fuel"] in model.fuels, row
        assert not model.seats or int(row["seats"]) in model.seats, row
        assert bool(row["range"]) == (row["fuel"] in ("electric", "plugin_hybrid")), row
        assert not row["payload"] or int(row["payload"]) < int(row["gross_weight"]), row


@every_market
def test_every_value_is_one_the_fields_allow(code):
    others = {"stock_id", "make", "model", "trim", "features", "tags", "description", "city", "region"}
    for vehicle in stock(code):
        assert set(vehicle) == {*RANGES, *CHOICES, *others}
        for name in RANGES:
            value = vehicle[name]
            assert value is None or (type(value) is int and FIELDS[name].low <= value <= FIELDS[name].high), vehicle
        for name in CHOICES:
            assert vehicle[name] is None or vehicle[name] in FIELDS[name].values, vehicle
        assert set(vehicle["features"]) <= set(FIELDS["features"].values)
    assert {tag for vehicle in stock(code) for tag in vehicle["tags"]} == TAGS[code]


@every_market
def test_each_city_is_real_and_has_a_broad_choice(code):
    cities = Counter((vehicle["city"], vehicle["region"]) for vehicle in stock(code))
    assert 10 <= len(cities) <= 12
    for (city, region), count in cities.items():
        assert find_places(MARKETS[code], city, region), city
        assert bool(region) == (code in ("us", "eu"))
        assert count >= 100
        assert len({vehicle["body"] for vehicle in matching(code, city=city)}) >= 6
    assert len({(vehicle["make"], vehicle["model"]) for vehicle in stock(code)}) >= 60


@every_market
def test_prices_fall_and_mileage_rises_with_age(code):
    by_model = defaultdict(list)
    for vehicle in stock(code):
        by_model[vehicle["make"], vehicle["model"]].append(vehicle)
    vehicles = sorted(max(by_model.values(), key=len), key=lambda vehicle: vehicle["year"])
    oldest, newest = vehicles[:20], vehicles[-20:]
    assert mean(vehicle["price"] for vehicle in oldest) * 1.5 < mean(vehicle["price"] for vehicle in newest)
    assert mean(vehicle["mileage"] for vehicle in oldest) > mean(vehicle["mileage"] for vehicle in newest) * 1.5


@every_market
def test_facts_fit_the_age(code):
    this_year = date.today().year
    assert max(vehicle["year"] for vehicle in stock(code)) == this_year
    for vehicle in stock(code):
        assert vehicle["year"] >= 2016 or "apple_carplay" not in vehicle["features"]
        if vehicle["condition"] == "new":
            assert vehicle["year"] >= this_year - 1
            assert vehicle["mileage"] < 100
            assert not vehicle["owners"]


def test_a_few_values_are_unknown_and_descriptions_leave_them_out():
    assert 20 < len(matching("us", colour=None)) < 200
    assert not any("None" in vehicle["description"] for vehicle in stock("us"))


def test_older_diesels_are_not_ulez_compliant():
    diesels = matching("uk", fuel="diesel")
    assert min(vehicle["year"] for vehicle in diesels) < 2016
    assert min(vehicle["year"] for vehicle in diesels if "ulez" in vehicle["tags"]) == 2016


def test_texas_has_affordable_diesel_pickups():
    def payloads(city, budget):
        pickups = matching("us", city=city, body="pickup", fuel="diesel")
        return [pickup["payload"] for pickup in pickups if pickup["price"] < budget and pickup["payload"]]

    assert sum(payload >= 1800 for payload in payloads("Austin", 35_000)) >= 4
    assert any(payload < 1800 for payload in payloads("Austin", 35_000))
    assert sum(payload >= 1800 for payload in payloads("Dallas", 40_000)) >= 6
