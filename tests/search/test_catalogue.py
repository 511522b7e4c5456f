from collections import Counter

import pytest

from search.catalogue import catalogue, read_table
from search.fields import FIELDS
from search.markets import MARKETS
from search.text import fold

US, UK, INDIA = (catalogue(MARKETS[code]) for code in ("us", "uk", "in"))
every_market = pytest.mark.parametrize("market", MARKETS.values(), ids=MARKETS)


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


@pytest.mark.parametrize(
    ("code", "make", "model", "expected"),
    [
        ("us", "HONDA", "crv", "Honda CR-V"),
        ("us", "chevy", "vette", "Chevrolet Corvette"),
        ("us", "Ford", "f 150", "Ford F-150"),
        ("us", "beemer", "330i", "BMW 3 Series"),
        ("us", "Mazda", "3", "Mazda Mazda3"),
        ("us", "Mazda", "miata", "Mazda MX-5 Miata"),
        ("us", "Mazda", "mx5", "Mazda MX-5 Miata"),
        ("uk", "Mazda", "miata", "Mazda MX-5"),
        ("uk", "citroen", "berlingo", "Citroën Berlingo"),
        ("uk", "Suzuki", "swift", "Suzuki Swift"),
        ("in", "Suzuki", "swift", "Maruti Suzuki Swift"),
        ("in", "Suzuki", "splash", "Suzuki Splash"),
        ("in", "maruti", "swift dzire", "Maruti Suzuki Dzire"),
        ("in", "Tata", "chhota hathi", "Tata Ace"),
        ("eu", "mercedes_benz", "e_klasse", "Mercedes-Benz E-Class"),
        ("eu", "Kenworth", "t680", "Kenworth T680"),
    ],
)
def test_finds_a_model_by_any_spelling(code, make, model, expected):
    assert catalogue(MARKETS[code]).find_model(make, model).full_name == expected


def test_finds_a_make_by_name_or_nickname():
    assert US.find_make("VW").name == "Volkswagen"
    assert US.find_make("Škoda").name == "Skoda"
    assert UK.find_make("suzuki").name == "Suzuki"
    assert INDIA.find_make("suzuki").name == "Maruti Suzuki"


def test_finds_nothing_for_unknown_names():
    assert US.find_make("") is None
    assert US.find_make("Civic") is None
    assert US.find_model("Toyota", "Civic") is None
    assert US.find_model("Nonesuch", "Civic") is None
    assert US.named("honda") is None


def test_prefers_the_version_of_the_market():
    assert US.named("ford fusion").bodies == {"sedan"}
    assert UK.named("ford fusion").bodies == {"hatchback", "minivan"}
    assert INDIA.named("ford fusion").bodies == {"sedan", "hatchback", "minivan"}


@every_market
def test_lists_every_entry_once_with_local_ones_first(market):
    known = catalogue(market)
    assert len(known.models) >= 900
    assert not repeated(fold(model.full_name) for model in known.models)
    for entries in (known.makes, known.models):
        foreign = [market.code not in entry.markets for entry in entries]
        assert foreign == sorted(foreign)


@every_market
def test_no_spelling_has_two_meanings_in_a_market(market):
    known = catalogue(market)
    makes = [make for make in known.makes if market.code in make.markets]
    spellings = [fold(text) for make in makes for text in (make.name, *make.nicknames)]
    assert set(repeated(spellings)) <= {"suzuki"}
    models = [model for model in known.models if market.code in model.markets]
    assert not repeated((model.make, fold(text)) for model in models for text in (model.name, *model.nicknames))


def test_the_table_holds_only_known_values():
    rows = read_table("models.csv")
    assert {row["make"] for row in rows} == {make.name for make in US.makes}
    assert not repeated((row["make"], row["model"], code) for row in rows for code in row["markets"].split())
    for row in rows:
        assert set() < set(row["markets"].split()) <= set(MARKETS), row
        assert set(row["bodies"].split()) <= set(FIELDS["body"].values), row
        assert set(row["fuels"].split()) <= set(FIELDS["fuel"].values), row
