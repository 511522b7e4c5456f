import pytest

from assistant.masking import mask_contacts

PHONES = [
    "(512) 555-0134",
    "512-555-0134",
    "512.555.0134",
    "512 555 0134",
    "5125550134",
    "1-800-555-0100",
    "+1 (512) 555-0134",
    "07700 900123",
    "07700900000",
    "020 7946 0958",
    "(020) 7946 0958",
    "+44 (0)7700 900123",
    "0044 7700 900123",
    "98765 43210",
    "+91-98765-43210",
    "919876543210",
    "06 12 34 56 78",
    "0171/1234567",
    "612 345 678",
]
EMAILS = ["sam@example.com", "o'neil+cars@mail.example.co.uk", "jörg@bücher.example", "sam at example dot com"]
FIGURES = [
    "15000-20000",
    "60000 - 80000",
    "64999-74999",
    "between 500000-800000 or 1000000-1500000",
    "2018-2020",
    "2018 2019 2020",
    "250000 2019",
    "$25,000.00 or ₹12,50,000 or 20 000 - 30 000 €",
    "near 78701 15000 max",
    "78701-1234",
    "02134-1234",
    "02134 15000",
    "2018+ 15000-20000",
    "under 1000000000",
    "f-150 2500 3500",
    "call me on 02/01/2027",
    "my number is 15000-20000",
    "suv@20.5k",
    "VIN 1HGCM82633A004352",
]


@pytest.mark.parametrize("phone", PHONES)
def test_a_phone_number_is_hidden_and_the_figures_around_it_stay(phone):
    assert mask_contacts(f"under 20000, {phone}, 2019 or newer") == "under 20000, [phone], 2019 or newer"


@pytest.mark.parametrize("address", EMAILS)
def test_an_address_is_hidden(address):
    assert mask_contacts(f"write to {address}. Thanks") == "write to [email]. Thanks"


def test_a_short_number_is_hidden_when_it_is_announced():
    assert mask_contacts("call me at 555-0134 today") == "call me at [phone] today"


@pytest.mark.parametrize("text", FIGURES)
def test_figures_stay(text):
    assert mask_contacts(text) == text
