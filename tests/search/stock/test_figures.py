import pytest

from search.markets import MARKETS
from search.stock import figures
from search.stock.problems import BadCell
from search.stock.vocabulary import heading_words


@pytest.mark.parametrize(
    ("cell", "unit", "amount", "currency"),
    [
        ("₹ 5.45 Lakh", 1, 545_000, "INR"),
        ("Rs. 1,07,174/-", 1, 107_174, "INR"),
        ("1.125 Cr", 1, 11_250_000, None),
        ("1.750", 100_000, 175_000, None),
        ("8.61 Lakh", 100_000, 861_000, None),
        ("10,499.00 USD", 1, 10_499, "USD"),
        ("12.500,50 €", 1, 12_500.5, "EUR"),
        ("12.500,- VB", 1, 12_500, None),
        ("12\u202f500", 1, 12_500, None),
        ("12'500 CHF", 1, 12_500, "CHF"),
        ("$17.5k", 1, 17_500, "USD"),
        ("$9,500 CAD", 1, 9500, "CAD"),
        ("1.2E+05", 1, 120_000, None),
        ("１２５００", 1, 12_500, None),
    ],
)
def test_money(cell, unit, amount, currency):
    assert figures.money(cell, unit) == (amount, currency)


@pytest.mark.parametrize("cell", ["Call", "$299/mo", "£199 pcm", "5-6 lakh", "-9000", "(9,000)", "1,2,3", "inf"])
def test_what_is_no_price(cell):
    with pytest.raises(BadCell):
        figures.money(cell, 1)


@pytest.mark.parametrize(
    ("market", "name", "heading", "cell", "value"),
    [
        ("us", "mileage", "odometer", "51,000 mi.", 51_000),
        ("us", "mileage", "odometer", "89276.0", 89_276),
        ("us", "mileage", "Odometer (km)", "100000", 62_137),
        ("us", "mileage", "Odometer (km)", "1000 miles", 1000),
        ("uk", "mileage", "mileage", "45k", 45_000),
        ("eu", "mileage", "odometer", "150.000km", 150_000),
        ("in", "mileage", "kms_driven", "1.2 lakh km", 120_000),
        ("in", "economy", "mileage", "23,9 kmpl", 23),
        ("in", "economy", "mileage", "26.6 km/kg", None),
        ("in", "economy", "mileage", "0.0 kmpl", None),
        ("eu", "economy", "Verbrauch", "5,6", 17),
        ("uk", "economy", "economy", "5.6 l/100km", 50),
        ("in", "power", "power", "null bhp", None),
        ("in", "power", "power", "118bhp@6000rpm", 118),
        ("eu", "power", "Leistung", "110 kW (150 PS)", 148),
        ("eu", "power", "powerPS", "150", 148),
        ("in", "payload", "payload", "1.250 t", 1250),
        ("us", "payload", "payload", "1,000 kg", 2204),
    ],
)
def test_measures_are_converted(market, name, heading, cell, value):
    assert figures.measure(name, cell, heading_words(heading), MARKETS[market]) == value


@pytest.mark.parametrize("cell", ["124*196", "Condition:", "23.4 kmpl", "62,75,000", "10,000-20,000 km"])
def test_what_is_no_mileage(cell):
    with pytest.raises(BadCell):
        figures.measure("mileage", cell, (), MARKETS["in"])


@pytest.mark.parametrize("cell", ["2018.0", "Apr 2018", "Apr-18", "04/2018", "2018-04-01", "2018 (68 reg)", "2,018"])
def test_years(cell):
    assert figures.year(cell) == 2018


@pytest.mark.parametrize(
    ("name", "cell", "value"),
    [
        ("owners", "Second Owner", 2),
        ("owners", "3rd", 3),
        ("seats", "5.0", 5),
        ("seats", "5+2", 7),
        ("seats", "0", None),
    ],
)
def test_counts(name, cell, value):
    assert figures.count(name, cell) == value
