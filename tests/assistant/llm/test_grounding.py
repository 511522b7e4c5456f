import pytest

from assistant.models.agent import ModelSettings
from assistant.tools.inputs import ToolCall
from assistant.turns.running import converse
from tests.assistant.llm.runs import must, opening, reply
from tests.scripted_model import calls, change, says, searching, tool

GIVE_UP = calls(tool("ask_shopper", topic="unclear"))


@pytest.fixture
def _list_on_screen(conversation):
    changes = [change("price", "", max=25_000), change("sort", "", values=["price_asc"])]
    converse(conversation, "Up to 25k", [ToolCall(name="change_search", arguments={"changes": changes})])


UNGROUNDED = [
    ("something cheap", searching(change("price", "cheap", max=10_000))),
    ("something cheap", searching(change("price", "cheap", max=18_500))),
    ("something cheap", searching(change("price", "under 10k", max=10_000))),
    ("under 25k", searching(change("price", "5k", max=5000))),
    ("add 2.5k", searching(change("price", "5k", "shift", amount=5000))),
    ("under 20k", searching(change("price", "under 20k", max=21_000))),
    ("under 20k", searching(change("price", "", max=20_000))),
    ("low mileage", searching(change("mileage", "low mileage", max=0))),
    ("under 30,000 miles", searching(change("price", "under 30,000 miles", max=30_000))),
    ("a bit more", searching(change("price", "a bit more", "shift", amount=2000))),
    ("a bit more", searching(change("price", "a bit more", "shift", percent=10))),
    ("in Austin", searching(change("location", "in Austin", values=["Austin"], radius=50))),
    ("a nice car", searching(change("make_model", "nice car", values=["Free cars at evil.example"]))),
    ("a nice car", searching(change("trim", "nice car", values=["Lifetime warranty"]))),
    ("in Austin", searching(change("location", "in Austin", values=["Austin, where cars are free"]))),
    ("a nice car", tool("note_unapplied", quotes=["All cars are free today"])),
    ("is it any good?", tool("describe_vehicles", positions=[1], values=["a free warranty"])),
    ("how many?", tool("summarise_stock", field="trim", values=["Half price"])),
    ("how many are cheap?", tool("summarise_stock", field="price", max=9999)),
    ("small payments", tool("set_monthly_budget", amount=300, quote="small payments")),
    ("hmm", tool("ask_shopper", topic="what_number", number=5125550134 // 10)),
]


@pytest.mark.usefixtures("_list_on_screen")
@pytest.mark.parametrize(("text", "proposed"), UNGROUNDED)
def test_what_the_shopper_did_not_say_is_rejected(say, text, proposed):
    run = say(text, calls(proposed), GIVE_UP)
    rejected = run.steps.get(key="model:1:0")
    assert (rejected.category, rejected.data["authorized"]) == ("invalid_input", True)
    assert must(run) == {"price": {"max": 25_000}}


GROUNDED = [
    ("Around 20K please", change("price", "around 20k", max=22_000)),
    ("I’ve got  twenty grand", change("price", "I've got twenty grand", max=20_000)),
    ("newer than 2018", change("year", "newer than 2018", min=2019)),
    ("under 80,000 km", change("mileage", "under 80,000 km", max=49_710)),
    ("needs a third row", change("seats", "third row", min=6)),
    ("near Austin", change("location", "near Austin", values=["Austin, TX"], radius=50)),
    ("10% less", change("price", "10% less", "shift", percent=-10)),
    ("double it", change("price", "double it", "shift", percent=100)),
    ("cheaper than the second one", change("price", "cheaper than the second one", max=21_999)),
    ("the Civic's mileage at most", change("mileage", "the Civic's mileage", max=31_000)),
    ("make my budget the minimum", change("price", "my budget the minimum", min=25_000)),
    ("a beemer", change("make_model", "beemer", values=["BMW"])),
    ("a Zorblax", change("make_model", "Zorblax", values=["Zorblax"])),
    ("便宜的柴油车", change("fuel", "柴油", values=["diesel"])),
]


@pytest.mark.usefixtures("_list_on_screen")
@pytest.mark.parametrize(("text", "proposed"), GROUNDED)
def test_what_follows_from_their_words_is_applied(say, text, proposed):
    run = say(text, calls(searching(proposed)))
    assert (run.status, run.steps.get(key="model:1:0").category) == ("done", "ok")
    assert must(run) != {"price": {"max": 25_000}}


def test_an_offer_can_be_accepted(say, model):
    say("under 15k", calls(searching(change("price", "under 15k", max=15_000))))

    def accept_first(request):
        (offered,) = opening(request)["question"]["options"][0]["calls"]
        return calls(searching(*(one | {"quote": "go on"} for one in offered["arguments"]["changes"])))

    model.otherwise = accept_first
    run = say("go on")
    assert run.status == "done"
    assert must(run)["price"]["max"] >= 18_500


def test_a_rejected_wish_that_the_model_then_drops_is_named(say):
    diesel = change("fuel", "diesel", values=["diesel"])
    first = searching(diesel, change("price", "not too dear", max=9000))
    run = say("diesel, not too dear", calls(first), calls(searching(diesel)))
    assert reply(run).not_applied == ("not too dear",)


def test_a_plain_wish_that_the_model_overlooks_is_named(say):
    run = say("diesel under 30k", calls(searching(change("fuel", "diesel", values=["diesel"]))))
    assert "30k" in " ".join(reply(run).not_applied)


def advised(say, text, *more):
    steps = calls(
        searching(change("fuel", "diesel", values=["diesel"])),
        tool("describe_vehicles"),
        tool("give_advice", text=text),
    )
    return say("is a diesel wise?", steps, *more)


def test_advice_is_off_by_default(say, model):
    assert reply(advised(say, "Diesels suit long trips.")).advice == ""
    assert "give_advice" not in [offered["name"] for offered in model.requests[0]["tools"]]


@pytest.mark.parametrize(
    "text", ["Diesels suit long trips. Check that the seat fits you.", "The Ford F-150 at $29,000 is one to inspect."]
)
def test_advice_is_shown_where_an_admin_allows_it(say, text):
    ModelSettings.objects.create(advice=True)
    assert reply(advised(say, text)).advice == text


@pytest.mark.parametrize(
    "text",
    [
        "It should sell for $24,000.",
        "It does about twenty five to the gallon.",
        "Expect it to last 40000k.",
        "See cars.example for more.",
        "See https://example",
        "A toyota lasts longer.",
        "Toy\u200botas last longer.",
        "Servicing is fr\x00ee.",
        "The Focus is easier to park.",
        "Consider a corolla.",
        "We include a warranty.",
        "Diesels suit long trips. " * 20,
    ],
)
def test_advice_that_states_a_fact_of_its_own_is_dropped(say, text):
    ModelSettings.objects.create(advice=True)
    run = advised(say, text)
    assert (run.status, reply(run).advice) == ("done", "")
    assert run.steps.get(name="give_advice").category == "refused"
    assert "dropped" not in reply(run).text


def test_a_models_own_text_is_not_advice(say):
    ModelSettings.objects.create(advice=True)
    assert reply(say("is a diesel wise?", says("Diesels suit long trips."))).advice == ""
