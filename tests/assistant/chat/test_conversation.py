import gzip
import json
import re
import uuid

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from assistant.chat.actions import changing
from assistant.models import Conversation, Run, Step
from search.changes import Change
from search.models import Vehicle
from search.sql import recording
from tests.assistant.chat.shopper import Shopper
from tests.factories import add_vehicle

pytestmark = pytest.mark.django_db


def matches(response):
    return re.findall(r'class="card" data-stock-id="([^"]+)"', response.text)


def test_looking_stores_nothing(client):
    add_vehicle()
    assert len(matches(client.get("/"))) == 1
    assert not Conversation.objects.exists()


def test_someone_elses_conversation_answers_404_at_every_address():
    owner, stranger = Shopper(), Shopper()
    owner.say("under 20k")
    stranger.url = owner.url
    for path in ("", "updates/", "filters/"):
        assert stranger.client.get(owner.url + path).status_code == Client().get(owner.url + path).status_code == 404
    for path in ("say/", "filters/", "delete/", "1/stop/", "1/feedback/"):
        assert stranger.post(path, text="under 5k").status_code == 404
    assert (owner.conversation.accepted, owner.must) == (1, {"price": {"max": 20_000}})


def test_a_message_sent_twice_is_applied_once():
    shopper = Shopper()
    shopper.say("under 20k")
    for nonce in ("a", "a", "b"):
        shopper.say("add 3k", nonce=nonce)
    assert (shopper.conversation.accepted, shopper.must) == (3, {"price": {"max": 26_000}})


@pytest.mark.parametrize(
    ("edit", "words", "reason"),
    [({"status": "sold"}, "has been sold", "sold"), ({"price": 25_000}, "outside your search on price", "price")],
)
def test_a_vehicle_that_stops_matching_leaves_a_marked_gap(edit, words, reason):
    ids = [add_vehicle(price=10_000 + number).stock_id for number in range(13)]
    shopper = Shopper()
    assert matches(shopper.say("under 20k, cheapest first")) == ids[:12]
    Vehicle.objects.filter(stock_id=ids[1]).update(**edit)
    for response in (shopper.page(), shopper.say("thanks"), shopper.client.get("/")):
        assert matches(response) == [ids[0], *ids[2:12]]
        assert [card.position for card in response.context["cards"] if card.gone] == [2]
        assert words in response.text
    assert Step.objects.get(kind="recheck").data == {"position": 2, "stock_id": ids[1], "reason": reason}


def test_a_position_counts_in_the_list_that_was_on_screen():
    cheap, dear = add_vehicle(price=1000), add_vehicle(price=9000)
    shopper = Shopper()
    first = shopper.say("cheapest first").context["listing"].run_id
    shopper.say("most expensive first")
    shopper.say("how much is the first one?", on_screen=first)
    shopper.say("how much is the first one?")
    abouts = [run.reply["about"] for run in Run.objects.filter(sequence__gt=2).order_by("sequence")]
    assert abouts == [[cheap.stock_id], [dear.stock_id]]


def test_a_turn_makes_the_same_queries_whatever_the_cards_and_earlier_turns():
    def queries(shopper):
        shopper.say("under 50k")
        with CaptureQueriesContext(connection) as captured, recording() as searches:
            shopper.say("under 40k", after=shopper.conversation.answered)
        # Opening a new minute's rate tally takes two more, whenever that falls.
        return len([query for query in captured if "assistant_tally" not in query["sql"]]), len(searches)

    for _ in range(3):
        add_vehicle(tags=["tipper"])
    few = queries(Shopper())
    for number in range(30):
        add_vehicle(model=f"Civic {number}", tags=["tipper"])
    talkative = Shopper()
    for number in range(20):
        talkative.say(f"under {60 + number}k")
    assert queries(talkative) == few


def test_a_message_past_the_limit_is_refused_and_kept():
    shopper = Shopper()
    response = shopper.client.post(shopper.url + "say/", {"text": "word " * 401})
    assert (response.status_code, response.context["draft"]) == (400, "word " * 401)
    assert "I can read 2000" in response.text
    assert not Conversation.objects.exists()


def test_markup_and_control_characters_stay_text():
    add_vehicle(stock_id='a/b?"<x>', trim="<script>alert(1)</script>", description="</script><b>")
    shopper = Shopper()
    update = shopper.say("<img src=x onerror=alert(1)> \x00 under 30k")
    vehicle_page = shopper.client.get(update.context["cards"][0].url)
    assert vehicle_page.status_code == 200
    for response in (update, vehicle_page, shopper.client.get("/history/")):
        assert not re.search("<img src=x|<script>alert|</script><b>|<x>", response.text)


def test_a_visitor_without_cookies_or_a_token_stores_nothing():
    shopper = Shopper()
    shopper.client.cookies.clear()
    assert shopper.say("hello").status_code == 400
    assert Shopper(enforce_csrf_checks=True).say("hello").status_code == 403
    assert not Conversation.objects.exists()


def test_the_filter_panel_counts_and_changes_the_same_state():
    for fuel in ("hybrid", "plugin_hybrid", "diesel"):
        add_vehicle(fuel=fuel)
    shopper = Shopper()
    shopper.say("diesel under 30k within 40 miles of Austin, no Jeeps")
    sections = {
        section.label: section for section in shopper.client.get(shopper.url + "filters/").context["form"].sections()
    }
    assert {value: (count, ticked) for _, value, _, count, ticked in sections["Fuel"].choices} == {
        "diesel": ("1", True),
        "hybrid": ("2", False),
        "plugin_hybrid": ("1", False),
    }
    shopper.post("filters/", fuel=["hybrid"], year_min=2020, location=["Dallas, TX"], location_radius=40)
    assert shopper.must == {
        "fuel": {"any": ["hybrid"]},
        "year": {"min": 2020},
        "location": {"cities": ["Dallas, TX"], "radius": 40},
        "make_model": {"none": ["Jeep"]},
    }
    assert "above the upper figure" in shopper.post("filters/", price_min=9, price_max=5).text
    assert "can&#x27;t be used" in shopper.post("filters/", fuel=["steam"]).text
    assert shopper.conversation.accepted == 2


def test_a_shared_link_carries_the_search_and_none_of_the_words():
    add_vehicle()
    sender, friend = Shopper(), Shopper()
    link = sender.say("my name is Zebedee. sedan under 30k near Austin, ideally red, no Kia").context["share_url"]
    shared = friend.client.get(link)
    assert "Zebedee" not in link + shared.text
    friend.post("say/", do=str(shared.context["adopt"]))
    assert friend.must == sender.must
    assert friend.conversation.state["constraints"]["prefer"] == {"colour": {"any": ["red"]}}
    assert friend.client.get(link[:-9]).status_code == 400


def test_the_first_page_is_small_and_under_a_strict_policy(client):
    for _ in range(12):
        add_vehicle()
    response = client.get("/")
    assert "unsafe" not in response["Content-Security-Policy"]
    parts = set(re.findall(r'(?:src|<link[^>]* href)="(/[^"]+)"', response.text))
    bodies = [response.content, *(b"".join(client.get(part)) for part in parts)]
    assert len(parts) > 5
    assert sum(len(gzip.compress(body)) for body in bodies) < 150_000


@pytest.mark.parametrize(
    "arguments", ['"\\u0000"', '"\\ud800"', "NaN", f'"{"x" * 20_000}"', "[" * 900 + "]" * 900, "{"], ids=range(6)
)
def test_a_damaged_button_is_refused_and_stores_nothing(arguments):
    value = f'{{"label": "x", "calls": [{{"name": "undo_search", "arguments": {arguments}}}]}}'
    assert Shopper().post("say/", do=value).status_code == 400
    assert not Conversation.objects.exists()


@pytest.mark.parametrize("makes", [["Honda"], ["Honda", "Kia"]])
def test_adopting_a_search_keeps_its_must_haves(makes):
    many = {"none": [f"name {number}" for number in range(60)]}
    search = {
        "must": {"make_model": {"any": makes}},
        "prefer": {"make_model": {"any": ["Honda"]}, "trim": many, "tags": many},
    }
    add_vehicle()
    shopper = Shopper()
    shopper.post("say/", do=str(shopper.client.get("/shared/", {"search": json.dumps(search)}).context["adopt"]))
    assert shopper.must == search["must"]
    assert ("make_model" in shopper.conversation.state["constraints"]["prefer"]) == ("Kia" in makes)


def test_a_page_whose_conversation_was_deleted_is_sent_to_the_new_one():
    shopper = Shopper()
    shopper.say("SUV")
    shopper.say("under 20k")
    shopper.post("delete/")
    assert shopper.say("sedan", after=2)["HX-Redirect"] == shopper.url


def test_vehicle_pages_belong_to_the_conversation_last_opened():
    sedan, shopper = add_vehicle(), Shopper()
    shopper.say("sedan")
    shopper.client.post(f"/c/{uuid.uuid4()}/say/", {"text": "SUV"})
    assert "outside your search" in shopper.client.get(f"/vehicles/{sedan.stock_id}/").text
    shopper.page()
    assert "outside your search" not in shopper.client.get(f"/vehicles/{sedan.stock_id}/").text


def test_a_search_with_the_most_and_longest_values_is_still_drawn():
    add_vehicle()
    shopper, values = Shopper(), [f"{number:x>100}" for number in range(60)]
    for field in ("make_model", "trim", "location"):
        clicked = changing("Long", Change(op="set", field=field, values=values))
        assert "Drop" in shopper.post("say/", do=str(clicked)).text
    assert (shopper.page().status_code, len(shopper.must)) == (200, 3)
    offer, _count = shopper.page().context["options"][0]
    shopper.post("say/", do=str(offer))
    assert shopper.must == {}


def test_a_card_shows_the_live_row_and_this_visitors_state_alone():
    def card(shopper):
        return re.search(r'<li class="card.*?aria-pressed="\w+"', shopper.page().text, re.DOTALL)[0]

    vehicle, one, other = add_vehicle(price=20_000), Shopper(), Shopper()
    for shopper in (one, other):
        shopper.say("under 30k")
    unsaved = card(other)
    one.client.post("/shortlist/save/", {"keep": vehicle.stock_id})
    assert (card(one).endswith('"true"'), card(other)) == (True, unsaved)
    Vehicle.objects.update(price=19_500, photos=["https://p.test/new.jpg"])
    assert all("<b>$19,500</b>" in card(shopper) and "new.jpg" in card(shopper) for shopper in (one, other))


@pytest.mark.parametrize("odd", [{"make": "???"}, {"city": "x" * 100}])
def test_the_first_screen_survives_a_name_that_no_search_can_hold(client, odd):
    add_vehicle(**odd)
    assert len(matches(client.get("/"))) == 1
