"""Random stock and random constraints, drawn from small pools so that they often meet."""

from hypothesis import strategies as st

from search.constraints import Condition, Constraints
from search.fields import CHOICES, FIELDS, SORTS
from search.stock.saving import add_vehicles

MODELS = [("Ford", "Transit"), ("Ford", "Transit Custom"), ("Ford", "F-150"), ("Honda", "CR-V"), ("Citroën", "C3")]
MODEL_NAMES = ["Ford", "Ford Transit", "Ford Transit Custom", "ford f150", "Honda CRV", "Citroen", "Ford Tran", "Kia"]
TOWNS = [
    ("Austin", "TX"),
    ("Round Rock", "TX"),
    ("Dallas", "TX"),
    ("Portland", "OR"),
    ("Portland", "ME"),
    ("Nowhereville", ""),
    ("", ""),
]
CITY_NAMES = ["Austin, TX", "Round Rock, TX", "Dallas, TX", "Portland, OR", "Waco, TX", "Nowhereville", "Atlantis Bay"]
TRIMS = ["", "XL", "XLT", "XLT Sport", "Sport-Line", "100% e_HEV"]
FIGURES = {
    "price": [9_000, 15_000, 15_001, 21_450, 40_000],
    "year": [2015, 2020, 2024],
    "mileage": [0, 30_000, 123_456],
    "seats": [2, 5, 7],
    "payload": [900, 1_800, 3_333],
    "owners": [0, 1, 3],
    "economy": [20, 45],
}
VALUES = {
    **{name: list(FIELDS[name].values)[:4] for name in (*CHOICES, "features")},
    "tags": ["tipper", "reefer"],
    "make_model": MODEL_NAMES,
    "trim": ["XL", "xlt", "Sport", "XLT Sport", "sportline", "100%"],
}


def add_random_stock(random, count):
    def row(number):
        make, model = random.choice(MODELS)
        city, region = random.choice(TOWNS)
        return {
            **{name: random.choice([*figures, None]) for name, figures in FIGURES.items()},
            **{name: random.choice([*VALUES[name], None]) for name in CHOICES},
            **{name: tuple(value for value in VALUES[name] if random.random() < 0.4) for name in ("features", "tags")},
            "stock_id": f"R{number}",
            "status": random.choice(["available"] * 7 + ["sold", "reserved", "withdrawn"]),
            "price": random.choice(FIGURES["price"]),
            "trim": random.choice(TRIMS),
            "make": make,
            "model": model,
            "city": city,
            "region": region,
        }

    add_vehicles(map(row, range(count)))


@st.composite
def conditions(draw, name):
    def some(values, least=0):
        return tuple(draw(st.lists(st.sampled_from(values), min_size=least, max_size=2, unique=True)))

    if name in FIGURES:
        low, high = sorted(draw(st.lists(st.sampled_from(FIGURES[name]), min_size=2, max_size=2)))
        return draw(st.sampled_from([Condition(min=low), Condition(max=high), Condition(min=low, max=high)]))
    if name == "location":
        return Condition(cities=some(CITY_NAMES, 1), radius=draw(st.sampled_from([None, 5, 17, 50, 190, 3000])))
    wanted = some(VALUES[name])
    unwanted = tuple(value for value in some(VALUES[name], 0 if wanted else 1) if value not in wanted)
    return Condition(**{"all" if name in ("features", "tags") else "any": wanted}, none=unwanted)


@st.composite
def constraints(draw, least=0, most=4):
    def held(least, most):
        names = draw(
            st.lists(st.sampled_from([*FIGURES, *VALUES, "location"]), min_size=least, max_size=most, unique=True)
        )
        return {name: draw(conditions(name)) for name in names}

    prefer = held(0, 2) | ({"needs": Condition(all=("family", "reliable"))} if draw(st.booleans()) else {})
    return Constraints(must=held(least, most), prefer=prefer, sort=draw(st.sampled_from(list(SORTS))))
