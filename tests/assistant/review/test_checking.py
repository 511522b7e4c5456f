import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.factories import add_vehicle

SUV = {"must": {"body": {"any": ["suv"]}}}


@pytest.fixture
def check(tmp_path):
    def run(*turns, **script):
        file, out = tmp_path / "labelled.jsonl", StringIO()
        file.write_text(json.dumps({"id": "one", "turns": turns, **script}))
        try:
            call_command("replay", file, "--check", stdout=out)
        except CommandError as error:
            return f"{out.getvalue()}FAILED {error}"
        return out.getvalue()

    return run


def test_order_and_spelling_are_no_miss(check):
    must = {"make_model": {"any": ["toyota rav4", "Honda"]}, "location": {"cities": ["Austin"]}, "price": {}}
    assert check({"say": "a Honda or a RAV4 in Austin", "state": {"must": must}}) == "1 of 1 turns are as labelled.\n"


def test_a_make_equals_a_model_only_while_it_has_no_other_in_stock(check):
    turn = {"say": "a Toyota", "state": {"must": {"make_model": {"any": ["Toyota RAV4"]}}}}
    assert "FAILED" not in check(turn)
    add_vehicle(make="Toyota", model="Camry")
    assert "should be Toyota RAV4 and is Toyota Camry, Toyota RAV4" in check(turn)


@pytest.mark.parametrize(
    ("turn", "miss"),
    [
        ({"say": "a pickup", "state": SUV}, "one/2 'a pickup': must.body.any should be suv and is pickup"),
        ({"say": "under 30k", "state": SUV}, "must.price.max should be unset and is 30000"),
        ({"say": "cheapest first", "state": SUV}, "sort should be best and is price_asc"),
        ({"say": "thanks", "state": SUV, "asks": True}, "did not ask"),
        ({"say": "thanks", "state": SUV, "not_applied": True}, "named no wish"),
        ({"say": "thanks", "state": SUV, "about": [1]}, "not about positions [1]"),
        ({"say": "thanks", "state": SUV, "about": [9]}, "not about positions [9]"),
        ({"say": "4 doors", "state": SUV}, "must.doors"),
    ],
)
def test_each_kind_of_miss_fails(check, turn, miss):
    said = check({"say": "an SUV", "state": SUV}, turn)
    assert miss in said
    assert said.endswith("1 of 2 turns are as labelled.\nFAILED 1 missed.")


def test_duties_that_are_done_pass(check):
    turns = [
        {"say": "an SUV with massage seats", "state": SUV, "not_applied": True},
        {"say": "does the first one have a sunroof?", "state": SUV, "about": [1]},
        {"say": "30", "state": SUV, "asks": True},
    ]
    assert check(*turns) == "3 of 3 turns are as labelled.\n"


def test_only_a_strict_file_minds_a_need_that_it_does_not_label(check):
    turn = {"say": "a sporty SUV", "state": SUV}
    assert "FAILED" not in check(turn)
    assert "prefer.needs.all should be unset and is sporty" in check(turn, strict=True)


def test_a_file_that_can_prove_nothing_is_refused(check):
    assert "line 1: turns.0.state Field required" in check({"say": "an SUV"})
    assert "no turn to check" in check()
    assert "is for the market in" in check({"say": "an SUV", "state": SUV}, market="in")
