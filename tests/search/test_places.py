import math
import random

import pytest

from search.markets import MARKETS
from search.places import (
    distance,
    find_places,
    nearest_place,
    place_for_postcode,
    place_names,
    region_code,
    region_names,
)
from search.text import fold

US, UK, INDIA, EU = (MARKETS[code] for code in ("us", "uk", "in", "eu"))


def point(place):
    return place.latitude, place.longitude


def all_places(market):
    return list(dict.fromkeys(place for places in place_names(market).values() for place in places))


@pytest.mark.parametrize(
    ("market", "typed", "label"),
    [
        (US, "austin", "Austin, TX"),
        (US, "NYC", "New York, NY"),
        (US, "New York City", "New York, NY"),
        (US, "L.A.", "Los Angeles, CA"),
        (US, "Washington, D.C.", "Washington, DC"),
        (US, "Portland, Maine, USA", "Portland, ME"),
        (US, "Russellville, al", "Russellville, AL"),
        (US, "North Smithfield", "North Smithfield, RI"),
        (US, "Conley", "Conley, GA"),
        (US, "Saint Louis", "St. Louis, MO"),
        (US, "st paul", "Saint Paul, MN"),
        (US, "Ft. Worth", "Fort Worth, TX"),
        (US, "Mt Vernon, NY", "Mount Vernon, NY"),
        (UK, "Mountsorrel", "Mountsorrel"),
        (UK, "Brum", "Birmingham"),
        (UK, "Newcastle", "Newcastle upon Tyne"),
        (UK, "Newcastle, Northern Ireland", "Newcastle, Northern Ireland"),
        (UK, "Stoke", "Stoke-on-Trent"),
        (UK, "Burton on Trent", "Burton upon Trent"),
        (UK, "Reading, Berkshire", "Reading"),
        (INDIA, "New Delhi", "Delhi"),
        (INDIA, "Bangalore", "Bengaluru"),
        (INDIA, "Baroda", "Vadodara"),
        (INDIA, "thane, MH", "Thane"),
        (INDIA, "Gorakhpur, Uttar Pradesh", "Gorakhpur"),
        (INDIA, "Aurangabad, Bihar", "Aurangabad, Bihar"),
        (EU, "München", "Munich"),
        (EU, "Muenchen", "Munich"),
        (EU, "Koln", "Cologne"),
        (EU, "Cologne, Italy", "Cologne, IT"),
        (EU, "Donostia", "San Sebastián"),
        (EU, "Lodz", "Łódź"),
        (EU, "Kobenhavn", "Copenhagen"),
        (EU, "St. Pölten", "Sankt Pölten"),
    ],
)
def test_the_likeliest_place_comes_first(market, typed, label):
    assert find_places(market, typed)[0].label == label


def test_namesakes_go_by_population_and_nicknames_follow_them():
    *real, nicknamed = find_places(US, "Frisco")
    assert [place.region for place in real[:2]] == ["TX", "CO"]
    assert nicknamed.name == "San Francisco"


def test_a_known_region_filters_and_an_unknown_one_is_ignored():
    assert [place.label for place in find_places(US, "Springfield", "illinois")] == ["Springfield, IL"]
    assert find_places(US, "Seattle", "TX") == ()
    assert find_places(UK, "Bath", "Somerset") == find_places(UK, "Bath") != ()


@pytest.mark.parametrize("typed", ["", ",", "Nowhereville", "LAX", "SEA", "the", "Ada, MS"])
def test_other_words_are_not_places(typed):
    assert find_places(US, typed) == ()


@pytest.mark.parametrize("market", MARKETS.values(), ids=MARKETS)
def test_every_label_finds_its_place_and_a_bare_one_finds_it_first(market):
    for place in all_places(market):
        found = find_places(market, place.label)
        assert place in found
        assert place.label_has_region or found[0] == place
    assert all(key and key == fold(key) for key in place_names(market))
    assert {place.region for place in all_places(market)} == set(region_names(market).values())


def test_half_of_a_districts_name_is_not_a_place():
    assert find_places(EU, "Neustadt/Süd")[0].region == "DE"
    assert find_places(EU, "Süd") == ()


def test_regions():
    assert [region_code(US, text) for text in ("texas", "Tx", "Ontario", "")] == ["TX", "TX", None, None]
    assert [region_code(EU, text) for text in ("Germany", "de", "Norway")] == ["DE", "DE", None]
    assert region_code(INDIA, "Orissa") == "Odisha"
    assert region_names(US)["newmexico"] == "NM"
    assert "in" not in region_names(US)


@pytest.mark.parametrize(
    ("code", "label"),
    [
        ("78701", "Austin, TX"),
        (" 78701-1234 ", "Austin, TX"),
        ("021081234", "Boston, MA"),
        ("10001", "New York, NY"),
        ("00901", "San Juan, PR"),
    ],
)
def test_zip_codes(code, label):
    assert place_for_postcode(US, code).label == label


def test_a_zip_code_keeps_its_own_position():
    suburb = place_for_postcode(US, "77084")
    assert suburb.label == "Houston, TX"
    assert 15 < distance(US, point(suburb), point(find_places(US, "Houston")[0])) < 22


@pytest.mark.parametrize(("market", "code"), [(US, "00000"), (US, "7870"), (US, "787011"), (US, ""), (EU, "78701")])
def test_other_codes_have_no_place(market, code):
    assert place_for_postcode(market, code) is None


@pytest.mark.parametrize("market", MARKETS.values(), ids=MARKETS)
def test_the_grid_agrees_with_a_full_scan(market):
    places, chance = all_places(market), random.Random(1)
    for start in chance.sample(places, 15):
        here = start.latitude + chance.uniform(-1, 1), start.longitude + chance.uniform(-1, 1)
        away, closest = min((distance(market, here, point(place)), point(place)) for place in places)
        found = nearest_place(market, *here)
        assert (found and point(found)) == (closest if away <= market.distance_from(60, "km") else None)


@pytest.mark.parametrize("here", [(0, 0), (90, 0), (30, -60), (math.nan, 0), (0, math.inf)])
def test_nothing_is_near(here):
    assert nearest_place(US, *here) is None


def test_distance_is_in_the_markets_unit():
    london, paris = (51.509, -0.126), (48.853, 2.349)
    assert distance(EU, london, paris) == pytest.approx(344, abs=1)
    assert distance(UK, london, paris) == pytest.approx(214, abs=1)
    assert distance(EU, london, london) == 0
    assert distance(EU, (10, 0), (-10, 180)) == pytest.approx(20015, abs=1)
