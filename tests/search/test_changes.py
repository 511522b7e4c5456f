import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from search.changes import Change, Unworkable, apply_change
from search.constraints import Constraints
from search.markets import MARKETS
from search.names import StockModel, StockNames

NAMES = StockNames(
    MARKETS["us"],
    models=(
        StockModel(1, "Toyota", "Corolla", frozenset({"sedan"})),
        StockModel(2, "Acme", "Hauler", frozenset({"van"})),
    ),
)


def do(op, field, *values, **details):
    return Change(op=op, field=field, values=list(values), **details)


def wish(field, *values, **details):
    return do("set", field, *values, **details)


def like(field, *values, **details):
    return do("set", field, *values, strength="prefer", **details)


def after(*changes):
    state, dropped = Constraints(), []
    for change in changes:
        state, dropped = apply_change(state, change, NAMES)
    return state, dropped


def flat(state):
    return {
        f"{'~' * (strength == 'prefer')}{name}.{part}": list(value) if isinstance(value, tuple) else value
        for strength, name, condition in state.conditions()
        for part, value in condition.parts().items()
    }


RULES = {
    "a plain wish filters": ([wish("colour", "red")], {"colour.any": ["red"]}),
    "a softened wish ranks": ([like("colour", "red")], {"~colour.any": ["red"]}),
    "a soft refusal ranks": ([do("exclude", "colour", "red", strength="prefer")], {"~colour.none": ["red"]}),
    "a need only ever ranks": ([wish("needs", "snow")], {"~needs.all": ["snow"]}),
    "restating firmly moves it": ([like("fuel", "hybrid"), wish("fuel", "hybrid")], {"fuel.any": ["hybrid"]}),
    "restating softly moves it": ([wish("fuel", "hybrid"), like("fuel", "hybrid")], {"~fuel.any": ["hybrid"]}),
    "one feature softens alone": (
        [wish("features", "sunroof", "navigation"), like("features", "sunroof")],
        {"features.all": ["navigation"], "~features.all": ["sunroof"]},
    ),
    "a favourite ranks within the choices": (
        [wish("make_model", "Honda", "Toyota"), like("make_model", "Honda")],
        {"make_model.any": ["Honda", "Toyota"], "~make_model.any": ["Honda"]},
    ),
    "a firm value replaces a favourite that it rules out": (
        [like("colour", "red"), wish("colour", "blue")],
        {"colour.any": ["blue"]},
    ),
    "a soft refusal turns firm": (
        [do("exclude", "make_model", "Jeep", strength="prefer"), do("exclude", "make_model", "Jeep")],
        {"make_model.none": ["Jeep"]},
    ),
    "a bound firms": ([like("price", max=30_000), do("firm", "price")], {"price.max": 30_000}),
    "a bound restated firmly": ([like("price", max=30_000), wish("price", max=30_000)], {"price.max": 30_000}),
    "a bound softens": ([wish("price", max=30_000), do("soften", "price")], {"~price.max": 30_000}),
    "a tighter preference stands beside the limit": (
        [wish("price", max=30_000), like("price", max=25_000)],
        {"price.max": 30_000, "~price.max": 25_000},
    ),
    "a place softens with its radius": (
        [wish("location", "Austin, TX", radius=30), do("soften", "location")],
        {"~location.cities": ["Austin, TX"], "~location.radius": 30},
    ),
    "a new value replaces, and the rest stays": (
        [wish("body", "suv"), do("exclude", "fuel", "electric"), wish("fuel", "petrol"), wish("fuel", "diesel")],
        {"body.any": ["suv"], "fuel.any": ["diesel"], "fuel.none": ["electric"]},
    ),
    "a new city keeps the radius": (
        [wish("location", "Austin, TX", radius=30), wish("location", "Dallas, TX")],
        {"location.cities": ["Dallas, TX"], "location.radius": 30},
    ),
    "a radius alone keeps the city": (
        [wish("location", "Austin, TX"), wish("location", radius=80)],
        {"location.cities": ["Austin, TX"], "location.radius": 80},
    ),
    "a new bound keeps the other": (
        [wish("price", min=10_000, max=20_000), wish("price", max=25_000)],
        {"price.min": 10_000, "price.max": 25_000},
    ),
    "also adds": ([wish("colour", "red"), do("add", "colour", "blue")], {"colour.any": ["red", "blue"]}),
    "also adds to a preference": (
        [like("colour", "red"), do("add", "colour", "blue")],
        {"~colour.any": ["red", "blue"]},
    ),
    "features always add": (
        [wish("features", "sunroof"), wish("features", "bluetooth")],
        {"features.all": ["sunroof", "bluetooth"]},
    ),
    "no X takes it from among others": (
        [wish("colour", "red", "blue"), do("exclude", "colour", "red")],
        {"colour.any": ["blue"]},
    ),
    "no X bans the only one": ([wish("colour", "red"), do("exclude", "colour", "red")], {"colour.none": ["red"]}),
    "no X bans one that is not listed": (
        [wish("colour", "red"), do("exclude", "colour", "blue")],
        {"colour.any": ["red"], "colour.none": ["blue"]},
    ),
    "a model is banned within its make": (
        [wish("make_model", "Toyota"), do("exclude", "make_model", "Toyota Prius")],
        {"make_model.any": ["Toyota"], "make_model.none": ["Toyota Prius"]},
    ),
    "banning a make takes its models out": (
        [wish("make_model", "Honda Civic", "Mazda"), do("exclude", "make_model", "Honda")],
        {"make_model.any": ["Mazda"]},
    ),
    "plug-ins are banned within hybrids": (
        [wish("fuel", "hybrid"), do("exclude", "fuel", "plugin_hybrid")],
        {"fuel.any": ["hybrid"], "fuel.none": ["plugin_hybrid"]},
    ),
    "asking for it lifts the ban": (
        [do("exclude", "colour", "red", "white"), wish("colour", "red")],
        {"colour.any": ["red"], "colour.none": ["white"]},
    ),
    "asking for a model lifts the ban on its make": (
        [do("exclude", "make_model", "Ford"), wish("make_model", "Ford Focus")],
        {"make_model.any": ["Ford Focus"]},
    ),
    "allowing only lifts the ban": ([do("exclude", "colour", "red"), do("allow", "colour", "red")], {}),
    "'too' only lifts the ban": ([do("exclude", "colour", "red"), do("add", "colour", "red")], {}),
    "forgetting a field excludes nothing": (
        [wish("colour", "red"), do("exclude", "colour", "white"), do("remove", "colour")],
        {},
    ),
    "forgetting one value": (
        [wish("features", "sunroof", "bluetooth"), do("remove", "features", "sunroof")],
        {"features.all": ["bluetooth"]},
    ),
    "forgetting one bound": (
        [wish("price", min=10_000, max=20_000), do("remove", "price", part="min")],
        {"price.max": 20_000},
    ),
    "the last city takes the radius with it": (
        [wish("location", "Austin, TX", radius=30), do("remove", "location", "Austin")],
        {},
    ),
    "a shift by an amount": ([wish("price", max=20_000), do("shift", "price", amount=3000)], {"price.max": 23_000}),
    "a shift by a share": ([wish("price", max=20_000), do("shift", "price", percent=-10)], {"price.max": 18_000}),
    "a shift moves the bound that is set": (
        [wish("towing", min=5000), do("shift", "towing", amount=1000)],
        {"towing.min": 6000},
    ),
    "a make never clashes with a body": (
        [wish("body", "pickup"), wish("make_model", "Porsche")],
        {"body.any": ["pickup"], "make_model.any": ["Porsche"]},
    ),
    "an unknown model never clashes": (
        [wish("body", "pickup"), wish("make_model", "Acme Rocket")],
        {"body.any": ["pickup"], "make_model.any": ["Acme Rocket"]},
    ),
    "models stay while one can have the body": (
        [wish("make_model", "Honda Civic", "Honda CR-V"), wish("body", "suv")],
        {"body.any": ["suv"], "make_model.any": ["Honda Civic", "Honda CR-V"]},
    ),
}


@pytest.mark.parametrize(("changes", "expected"), RULES.values(), ids=RULES)
def test_how_wishes_combine(changes, expected):
    state, dropped = after(*changes)
    assert flat(state) == expected
    assert dropped == []


@pytest.mark.parametrize(
    ("changes", "expected", "reason"),
    [
        ([wish("price", min=30_000), wish("price", max=25_000)], {"price.max": 25_000}, "crossed"),
        ([wish("year", min=2018, max=2020), wish("year", min=2022)], {"year.min": 2022}, "crossed"),
        ([wish("price", min=9000, max=10_000), do("shift", "price", amount=-2000)], {"price.max": 8000}, "crossed"),
        (
            [wish("body", "sedan"), wish("make_model", "Acme Hauler")],
            {"make_model.any": ["Acme Hauler"]},
            "model_lacks_body",
        ),
        ([wish("make_model", "Honda Fit"), wish("body", "suv")], {"body.any": ["suv"]}, "body_lacks_model"),
    ],
)
def test_the_newer_wish_wins_and_the_loser_is_reported(changes, expected, reason):
    state, dropped = after(*changes)
    assert flat(state) == expected
    assert [one.reason for one in dropped] == [reason]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([do("shift", "price", amount=3000)], "no_bound"),
        ([wish("location", radius=30)], "no_city"),
        ([do("firm", "colour")], "not_set"),
        ([wish("price", max=2000), do("shift", "price", amount=-5000)], "out_of_range"),
        ([wish("location", "Austin", radius=20), do("shift", "location", amount=-20)], "out_of_range"),
        ([do("exclude", "location", "Austin")], "cannot_exclude"),
    ],
)
def test_a_change_with_nothing_to_act_on_says_why(changes, reason):
    with pytest.raises(Unworkable) as raised:
        after(*changes)
    assert raised.value.reason == reason


@pytest.mark.parametrize(
    ("details", "message"),
    [
        ({"op": "set", "field": "colour", "values": ["mauve"]}, "has no value 'mauve'"),
        ({"op": "set", "field": "price", "values": ["low"]}, "takes min and max"),
        ({"op": "set", "field": "price", "min": 9, "max": 5}, "min above its max"),
        ({"op": "set", "field": "price"}, "needs a value or a bound"),
        ({"op": "shift", "field": "colour", "amount": 1}, "only a number or a radius"),
        ({"op": "shift", "field": "price"}, "either amount or percent"),
        ({"op": "add", "field": "sort", "values": ["price_asc"]}, "sort is removed, or set"),
    ],
)
def test_a_senseless_change_is_refused_with_its_cause(details, message):
    with pytest.raises(ValidationError, match=message):
        Change(**details)


def test_each_constraint_remembers_the_words_that_set_it():
    changes = [
        wish("body", "suv", quote="an SUV"),
        wish("sort", "price_asc", quote="cheap"),
        wish("fuel", "diesel", quote="derv"),
    ]
    state, _dropped = after(*changes, do("remove", "fuel"))
    assert state.origins == {"must.body": "an SUV", "sort": "cheap"}
    assert after(*changes, do("remove", "sort"))[0].sort == "best"


def test_a_family_name_has_the_bodies_of_its_members():
    assert NAMES.bodies_of("Hyundai Ioniq") >= {"suv", "sedan"}
    assert "suv" not in NAMES.bodies_of("Toyota Corolla")
    assert NAMES.bodies_of("Toyota") == NAMES.bodies_of("Honda") == frozenset()


@st.composite
def any_change(draw):
    pools = {
        "colour": ["red", "blue", "white"],
        "fuel": ["hybrid", "plugin_hybrid", "diesel"],
        "body": ["sedan", "suv"],
        "make_model": ["Honda", "Honda Fit", "Honda CR-V"],
        "features": ["sunroof", "bluetooth"],
        "location": ["Austin, TX", "Dallas, TX"],
    }
    name = draw(st.sampled_from([*pools, "price"]))
    strength = draw(st.sampled_from([None, "must", "prefer"]))
    op = draw(st.sampled_from(["set", "set", "add", "exclude", "allow", "remove", "soften", "firm"]))
    if name != "price":
        return do(
            op,
            name,
            *draw(st.sets(st.sampled_from(pools[name]), min_size=1, max_size=2).map(sorted)),
            strength=strength,
        )
    if op in ("exclude", "allow"):
        return do("shift", name, amount=draw(st.sampled_from([-7000, 7000])))
    bound = {draw(st.sampled_from(["min", "max"])): draw(st.sampled_from([5000, 10_000, 20_000]))}
    return do(op, name, strength=strength, **(bound if op in ("set", "add") else {}))


@given(st.lists(any_change(), max_size=12))
def test_no_run_of_changes_leaves_a_state_that_contradicts_itself(changes):
    state = Constraints()
    for change in changes:
        try:
            state, _dropped = apply_change(state, change, NAMES)
        except Unworkable:
            continue
        assert Constraints.model_validate(state.as_json()) == state
        for strength, name, condition in state.conditions():
            wanted = {*condition.any, *condition.all}
            assert not wanted & {*condition.none, *state.get("must", name).none}, (strength, name)
