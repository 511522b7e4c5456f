import pytest

from search.markets import MARKETS
from search.stock.naming import Namer


@pytest.mark.parametrize(
    ("market", "title", "expected"),
    [
        ("in", "2017 Maruti Baleno 1.2 Alpha", ("Maruti Suzuki", "Baleno", "1.2 Alpha", 2017)),
        ("in", "Honda City 2017-2020 EXi", ("Honda", "City", "EXi", None)),
        ("in", "Land Rover Range Rover 2.2L Pure", ("Land Rover", "Range Rover", "2.2L Pure", None)),
        ("in", "Mercedes-Benz New C-Class C 220", ("Mercedes-Benz", "C-Class", "C 220", None)),
        ("uk", "Peugeot 2008 Allure", ("Peugeot", "2008", "Allure", None)),
        ("uk", "2018 (68) KIA RIO", ("Kia", "Rio", "", 2018)),
        ("uk", "Hyundai/ i30", ("Hyundai", "i30", "", None)),
        ("uk", "Range Rover Evoque HSE", ("Land Rover", "Range Rover Evoque", "HSE", None)),
        ("uk", "Zastava Yugo GV", ("Zastava", "Yugo", "GV", None)),
        ("us", "Used 2015 BMW 328i xDrive", ("BMW", "3 Series", "328i xDrive", 2015)),
        ("us", "Stunning 7 seat Honda Pilot 2016 EX runs like new", ("Honda", "Pilot", "EX", 2016)),
        ("us", "Ford Mustang Mach-E GT", ("Ford", "Mustang Mach-E", "GT", None)),
        ("uk", "*", ("", "", "", None)),
    ],
)
def test_a_title_is_taken_apart(market, title, expected):
    name = Namer(MARKETS[market]).read("", "", "", title)
    assert (name.make, name.model, name.trim, name.year) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("ford", "f150 super cab", "XL", ""), ("Ford", "F-150", "super cab XL")),
        (("mercedes_benz", "e_klasse", "", ""), ("Mercedes-Benz", "E-Class", "")),
        (("mercedes-benz", "benz c280", "", ""), ("Mercedes-Benz", "C-Class", "C280")),
        (("Volvo VNL670", "", "", ""), ("Volvo", "VNL", "VNL670")),
        (("Land", "Rover Defender 110", "", ""), ("Land Rover", "Defender", "110")),
        (("Land", "", "", "Land Rover Defender"), ("Land Rover", "Defender", "")),
        (("Ford", "Super Duty F-250 SRW", "", ""), ("Ford", "F-250", "Super Duty SRW")),
        (("BMW", "Serie 3", "", ""), ("BMW", "3 Series", "")),
        (("mazda", "6", "", ""), ("Mazda", "Mazda6", "")),
        (("peugeot", "andere", "", "Peugeot_807_HDi"), ("Peugeot", "807", "HDi")),
        (("Dakota Bodies", "", "", ""), ("Dakota", "Bodies", "")),
        (("Can-Am", "Defender MAX", "", ""), ("Can-Am", "Defender MAX", "")),
        (("", "Honda Civic LX", "", ""), ("Honda", "Civic", "LX")),
        (("Kenworth OTHER", "", "", ""), ("Kenworth", "", "")),
    ],
)
def test_columns_are_put_right(cells, expected):
    name = Namer(MARKETS["us"]).read(*cells)
    assert (name.make, name.model, name.trim) == expected


def test_a_name_is_spelled_as_the_stock_has_it():
    name = Namer(MARKETS["us"], [("Zastava", "YuGo")]).read("ZASTAVA", "yugo", "", "")
    assert (name.make, name.model) == ("Zastava", "YuGo")
