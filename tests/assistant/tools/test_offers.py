import random

import pytest
from hypothesis import given, settings

from assistant.tools import listing
from assistant.tools.contract import ToolContext
from assistant.tools.gate import run_tool
from assistant.tools.state import ChatState
from search.constraints import Constraints
from search.installation import stock_names
from tests.factories import add_vehicle
from tests.search import strategies

pytestmark = pytest.mark.django_db


def searched(constraints, **result):
    state = ChatState(constraints=constraints, last_changed=tuple(constraints.must))
    return listing.search(state, ToolContext(caller="click", names=stock_names()), action="changed", **result)


def offered(**must):
    return [(option.label, option.count) for option in searched(Constraints(must=must)).state.question.options]


def test_each_offer_yields_exactly_the_count_it_promised():
    strategies.add_random_stock(random.Random(7), 120)
    kept = []

    @settings(max_examples=120)
    @given(strategies.constraints(least=2, most=7))
    def promises_hold(constraints):
        found = searched(constraints, already_sorted=constraints.sort != "best")
        assert found.state.constraints == constraints
        question = found.state.question
        assert found.output.total or question.kind == "offer"
        for option in question.options if question else ():
            taken = run_tool(option.calls[0], ToolContext(caller="click", names=stock_names(), state=found.state))
            assert taken.output.total > 0
            if question.kind == "offer":
                assert taken.output.total == option.count
                kept.append(option)

    promises_hold()
    assert len(kept) > 100


def test_the_smallest_change_to_each_obstacle_is_offered():
    add_vehicle(price=21_350, payload=2000)
    add_vehicle(price=21_400, payload=2000)
    add_vehicle(price=30_000, payload=2000)
    add_vehicle(price=15_000, payload=2000, city="San Antonio")
    add_vehicle(price=15_000, payload=None)
    assert offered(price={"max": 20_000}, payload={"min": 1800}, location={"cities": ["Austin, TX"]}) == [
        ("Raise the budget to $21,400", 2),
        ("Look within 80 miles", 1),
        ("See those that list no payload", 1),
    ]


def test_a_pair_is_offered_where_no_single_change_is_enough():
    add_vehicle(price=25_000, fuel="petrol", year=2022)
    options = offered(price={"max": 20_000}, fuel={"any": ["diesel"]}, year={"min": 2020})
    assert options == [("Raise the budget to $25,000 and drop “diesel”", 1)]


def test_a_model_out_of_stock_widens_to_its_make():
    add_vehicle()
    add_vehicle(make="Kia", model="Soul")
    assert offered(make_model={"any": ["Honda Ridgeline"]}) == [("Try any Honda", 1)]


def test_a_city_alone_offers_what_is_nearby():
    for city in ["Austin"] * 3 + ["Round Rock", "Dallas"]:
        add_vehicle(city=city)
    assert offered(location={"cities": ["Austin, TX"]}) == [("Look within 50 miles", 4)]


def test_what_was_just_asked_for_is_not_the_only_thing_offered_up():
    add_vehicle(body="pickup", towing=9000, drivetrain="4wd")
    add_vehicle(body="minivan", towing=3500, drivetrain="fwd")
    must = {"body": {"any": ["minivan"]}, "towing": {"min": 7000}, "drivetrain": {"any": ["4wd"]}}
    state = ChatState(constraints=Constraints(must=must), last_changed=("body",))
    found = listing.search(state, ToolContext(caller="click", names=stock_names()), action="changed")
    assert [option.label for option in found.state.listing.offers] == [
        "Drop “minivan”",
        "Make it at least 3,500 lb towing and drop “4WD”",
    ]
