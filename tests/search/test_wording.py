import pytest

from search import wording
from search.constraints import Condition
from search.markets import MARKETS
from search.names import StockNames


@pytest.mark.parametrize(
    ("market", "amount", "words"),
    [
        ("us", 21_400, "$21,400"),
        ("uk", 9_995, "£9,995"),
        ("eu", 18_000, "€18,000"),
        ("in", 545_000, "₹5.45 lakh"),
        ("in", 545_500, "₹5,45,500"),
        ("in", 96_090, "₹96,090"),
        ("in", 12_500_000, "₹1.25 crore"),
    ],
)
def test_money_follows_the_market(market, amount, words):
    assert wording.money(amount, MARKETS[market]) == words


@pytest.mark.parametrize(
    ("market", "name", "condition", "words"),
    [
        ("us", "fuel", {"any": ["petrol", "cng"]}, "gas or CNG"),
        ("uk", "body", {"any": ["wagon"], "none": ["minivan"]}, "estate, no MPV"),
        ("us", "mileage", {"max": 1}, "up to 1 mile"),
        ("in", "mileage", {"max": 107_000}, "up to 1,07,000 km"),
        ("us", "payload", {"min": 1800}, "at least 1,800 lb payload"),
        ("us", "year", {"min": 2018, "max": 2018}, "2018"),
        ("us", "owners", {"max": 1}, "up to 1 owner"),
        ("eu", "location", {"cities": ["Munich"], "radius": 50}, "within 50 km of Munich"),
    ],
)
def test_a_condition_reads_in_the_markets_words(market, name, condition, words):
    assert wording.describe(name, Condition(**condition), StockNames(MARKETS[market])) == words
