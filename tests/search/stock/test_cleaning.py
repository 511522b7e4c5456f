from datetime import date

import pytest
from django.core.management import CommandError

from search.fields import CHOICES, FIELDS, RANGES
from search.markets import MARKETS
from search.models import Batch, Vehicle
from search.stock import batches
from search.stock.cells import VALUES, Reading, features_in
from search.stock.export import COLUMNS
from search.stock.headings import targets_named
from search.stock.mapping import TARGETS, Sample, chosen_columns
from search.stock.options import Options
from search.stock.vocabulary import Phrases, plain, words
from tests.search.stock.importing import exported, stock


def one(load, *options, **cells):
    cells = {"Make": "Honda", "Model": "Civic", "Year": "2015", "Price": "9000"} | cells
    load("\t".join(cells) + "\n" + "\t".join(cells.values()) + "\n", *options)
    return Vehicle.objects.get()


@pytest.mark.parametrize(
    ("heading", "cell", "field", "value"),
    [
        ("Transmission", "Automatic, 8-Spd w/Manual Mode", "transmission", "automatic"),
        ("Gearbox", "CVT Xtronic", "transmission", "automatic"),
        ("Transmission", "6-Speed", "transmission", None),
        ("Getriebe", "Schaltgetriebe", "transmission", "manual"),
        ("Fuel Type", "Petrol Plug-in Hybrid", "fuel", "plugin_hybrid"),
        ("fuelType", "Gas/Electric", "fuel", "hybrid"),
        ("Powered by", "gasoline", "fuel", "petrol"),
        ("Colour", "Graphite Blue Metallic", "colour", "blue"),
        ("Exterior Color", "Black/Red", "colour", "black"),
        ("Interior Color", "Black", "colour", None),
        ("Body", "4D Sport Utility", "body", "suv"),
        ("Type", "Used", "condition", "used"),
        ("Type", "Saloon", "body", "sedan"),
        ("condition", "like new", "condition", "used"),
        ("Certified", "Yes", "condition", "certified"),
        ("Sold", "yes", "status", "sold"),
        ("availability", "PENDING", "status", "reserved"),
        ("Mileage", "41,000", "mileage", 41_000),
        ("Mileage", "12", "mileage", 12),
        ("Mileage (mpg)", "41", "economy", 41),
        ("Odometer", "0", "mileage", None),
        ("Odometer", "N/A", "mileage", None),
        ("Sunroof", "Y", "features", ("sunroof",)),
        ("Options", "Leather Steering Wheel,Heated door mirrors,Navigation Prep,Cruise Control", "features", ()),
        ("Options", "Heated Leather Seats|Power moonroof", "features", ("heated_seats", "leather_seats", "sunroof")),
        ("Photos", "javascript:alert(1)", "photos", []),
        ("Description", "<p>Fish &amp; chips</p><p>Clean</p>", "description", "Fish & chips\nClean"),
        ("Location", "san antonio, tx", "city", "San Antonio"),
        ("Location", "Unit 6 - 04-190 Waco", "city", "Waco"),
        ("Zip", "2108", "city", "Boston"),
        ("Stock #", "1042.0", "stock_id", "1042"),
    ],
)
def test_a_cell_is_read(load, heading, cell, field, value):
    assert getattr(one(load, **{heading: cell}), field) == value


def test_a_new_vehicle_can_have_gone_nowhere(load):
    assert one(load, Odometer="0", Year=str(date.today().year)).mileage == 0


@pytest.mark.parametrize("target", sorted(TARGETS.keys() & set(COLUMNS)))
def test_a_column_headed_with_a_field_goes_to_that_field(target):
    cells = {"make": "Kia", "year": "2015", "region": "TX", "vin": "1HGCM82633A004352", "photos": "https://p.test/a"}
    cell = cells.get(target) or next(iter(FIELDS[target].values if target in FIELDS else ()), "5")
    sample = Sample([target], [["sold" if target == "status" else cell]])
    assert chosen_columns(sample, Reading(MARKETS["us"], Options(), Phrases({"five": "5"}))) == {target: [target]}


def test_a_blank_is_not_the_row_above(load):
    load("Make,Model,Price,Miles,Colour\nKia,Rio,7000,100,Red\nKia,Rio,8000,,\n")
    assert stock("mileage", "colour") == [(100, "red"), (None, None)]


@pytest.mark.parametrize("economy", ["23.4 kmpl", "23.4"])
def test_mileage_that_is_economy(load, use_market, economy):
    use_market("in")
    load(f"name,selling_price,mileage\nMaruti Swift VDI,450000,{economy}\n")
    assert stock("mileage", "economy") == [(None, 23)]


@pytest.mark.parametrize(
    ("cells", "derived"),
    [
        ({"Make": "Nissan", "Model": "Leaf"}, {"fuel": "electric", "transmission": "automatic"}),
        ({"Trim": "Hybrid Sedan 4D"}, {"fuel": "hybrid", "body": "sedan", "doors": 4}),
        (
            {"Make": "Ford", "Model": "F-250", "Options": "4WD,V8 Turbo Diesel 6.7 Liter"},
            {"fuel": "diesel", "drivetrain": "4wd"},
        ),
        ({"City MPG": "20", "Highway MPG": "30"}, {"economy": 23}),
    ],
)
def test_what_can_only_be_one_thing_is_derived_and_marked(load, cells, derived):
    vehicle = one(load, **cells)
    assert {name: getattr(vehicle, name) for name in derived} == derived
    assert derived.keys() <= set(vehicle.derived)


def test_nothing_is_derived_from_prose_or_from_lookalike_options(load):
    vehicle = one(
        load, Description="A diesel SUV", Options="Electric Windows,Automatic Headlights,2-Speed Manual Wipers"
    )
    assert (vehicle.fuel, vehicle.body, vehicle.transmission) == (None, None, None)


def test_an_american_truck_can_be_a_pickup(load):
    assert one(load, Make="Ford", Model="F-150", Type="truck").body == "pickup"


def test_the_lot_is_asked_for_once(load):
    assert "--lot" in load("Make,Model,Price\nKia,Rio,7000\n")
    assert "--lot" not in load("Make,Model,Price,City\nKia,Soul,7000,\nKia,Niro,7000,Waco\n", "--lot", "omaha")
    load("Make,Model,Price\nKia,Forte,7000\n")
    assert stock("location__label") == ["Omaha, NE", "Omaha, NE", "Waco, TX", "Omaha, NE"]


def test_a_city_that_could_be_several_gets_no_position(load):
    out = load("Make,Model,Price,City,State\nKia,Rio,7000,Springfield,\nKia,Soul,7000,Springfield,IL\n")
    assert "several towns" in out
    assert [vehicle.location.point is None for vehicle in Vehicle.objects.order_by("id")] == [True, False]


def test_token_and_absurd_prices_are_held_back_and_listed(load, tmp_path):
    young = date.today().year - 1
    rows = [
        (2005, 1),
        (2005, 0),
        (young, 499),
        (2005, 9_999_999),
        (2005, 123_456),
        (2005, "€900"),
        (2005, 499),
        (2005, 9999),
    ]
    content = "Make,Model,Year,Price\n" + "".join(f"Kia,Rio,{year},{price}\n" for year, price in rows)
    out = load(content, "--problems", str(tmp_path / "problems.csv"))
    assert stock("price") == [499, 9999]
    assert "row 2, Price '1': Held back" in out
    assert (tmp_path / "problems.csv").read_text("utf-8").count("Refused,") == 6


def test_private_figures_are_never_the_price_and_never_stored(load):
    content = "Make,Model,Invoice,Dealer Cost,BookValue,MSRP{}\nKia,Rio,6101,6102,6103,9999{}\n"
    with pytest.raises(CommandError, match="No column holds the asking price"):
        load(content.format("", ""))
    with pytest.raises(CommandError, match="your own figure"):
        load(content.format("", ""), "--map", "price=Invoice")
    load(content.format(",Price", ",7000"))
    assert stock("price") == [7000]
    assert ",610" not in exported()
    assert "6101" not in str([batches.load(pk) for pk in batches.ids_of(Batch.objects.all())])


@pytest.mark.parametrize(
    ("market", "price", "stop", "options", "stored"),
    [
        ("in", "1.75", "--price-unit lakh", ["--price-unit", "lakh"], 175_000),
        ("us", "17.5", "--price-unit thousand", ["--price-unit", "thousand"], 17_500),
        ("eu", "$5000", "--currency EUR", ["--currency", "eur"], 5000),
    ],
)
def test_an_ambiguous_price_stops_and_names_its_option(load, use_market, market, price, stop, options, stored):
    use_market(market)
    content = f"Make,Model,Price\nKia,Rio,{price}\n"
    with pytest.raises(CommandError, match=stop):
        load(content)
    load(content, *options)
    assert stock("price") == [stored]


def test_a_real_foreign_currency_is_never_passed_off_as_ours(load):
    with pytest.raises(CommandError, match="nothing is converted"):
        load("Make,Model,Price\nKia,Rio,5000\n", "--currency", "EUR")


def test_mileage_in_thousands_stops_until_it_is_settled(load):
    content = "Make,Model,Year,Price,Odometer\n" + "".join(f"Kia,Rio,2010,5000,{miles}\n" for miles in range(90, 96))
    with pytest.raises(CommandError, match="mileage_unit=thousand miles"):
        load(content)
    load(content, "--set", "mileage_unit=thousand miles")
    assert stock("mileage")[0] == 90_000


def test_a_fixed_value_replaces_a_column_or_fills_a_mapped_one(load):
    load(
        "Make,Model,Price,Fuel,Shade\nKia,Rio,7000,Diesel,Red\nKia,Soul,7000,,\n",
        "--set=fuel=lpg",
        "--set=colour=blue",
        "--map=colour=shade",
    )
    assert stock("fuel", "colour") == [("lpg", "red"), ("lpg", "blue")]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--map=prize=Price", "no field “prize”"),
        ("--map=price=Ask", "no column “Ask”"),
        ("--set=fuel=coal", "doesn't suit fuel"),
    ],
)
def test_a_wrong_option_is_named(load, option, cause):
    with pytest.raises(CommandError, match=cause):
        one(load, option)


def test_the_vocabulary_covers_every_field_and_value():
    """Or a new one would be lost on its way back from an export."""
    for name in (*CHOICES, *RANGES):
        assert name in targets_named(name), f"Add {name} under [columns]"
    for name in CHOICES:
        for value in FIELDS[name].values:
            assert name in VALUES, f"Add [values.{name}]"
            assert VALUES[name].best(words(value)) == value
    for feature in FIELDS["features"].values:
        assert feature in features_in(plain(feature)), f"Add {feature} under [features]"


@pytest.mark.parametrize("name", ["Grand Total", "Total (2 vehicles)", "Average price", "Summe Bestand"])
def test_a_row_of_totals_is_no_vehicle(load, name):
    said = load(f"Vehicle,Price\n2019 Honda Civic,15000\nZastava Yugo,900\n{name},15900\n")
    assert f"row 4, Vehicle {name!r}: This looks like a total" in said
    assert stock("model") == ["Civic", "Yugo"]


def test_numbered_photo_columns_go_by_their_numbers(load):
    photos = {f"image[{number}].url": f"https://p.test/{number}.jpg" for number in (10, 2, 0)}
    assert one(load, **photos).photos == [f"https://p.test/{number}.jpg" for number in (0, 2, 10)]


def test_coordinates_that_cannot_be_read_are_reported(load):
    said = load("Make,Model,Price,Latitude,Longitude\nKia,Rio,9000,41.25,95.93-\n")
    assert "row 2, Longitude '95.93-': This is not a number from -180 to 180." in said


@pytest.mark.parametrize("typed", ["Omaha.", "OMAHA", "Ｏｍａｈａ"])
def test_a_city_is_spelled_as_the_gazetteer_has_it(load, typed):
    assert one(load, City=typed).city == "Omaha"
