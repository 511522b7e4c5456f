import json

import pytest

from assistant.chat.artwork import DARK_SURFACE, LIGHT_SURFACE, contrast, readable
from search.fields import FIELDS
from search.models import Vehicle
from search.scoring import refresh_scores
from tests.assistant.chat.shopper import Shopper
from tests.factories import add_vehicle

pytestmark = pytest.mark.django_db


def test_a_vehicle_page_has_markup_unknowns_and_similar_vehicles(client):
    vehicle, similar = add_vehicle(payload=None), add_vehicle(price=21_000)
    add_vehicle(status="sold")
    page = client.get(f"/vehicles/{vehicle.stock_id}/").context
    data = json.loads(page["structured_data"])
    assert (data["offers"]["price"], data["mileageFromOdometer"]["unitCode"], "payload" in data) == (
        20_000,
        "SMI",
        False,
    )
    assert next(row.values for row in page["specifications"] if row.label == "Payload") == [""]
    assert [card.stock_id for card in page["similar"]] == [similar.stock_id]
    assert client.get("/vehicles/nothing%00/").status_code == 404


def test_a_badge_and_a_plot_need_enough_comparable_vehicles(client):
    def page():
        refresh_scores()
        return client.get(f"/vehicles/{bargain.stock_id}/").context

    bargain = add_vehicle(price=17_000)
    for _ in range(3):
        add_vehicle()
    assert (page()["card"].badge, page()["plot"]) == (None, None)
    add_vehicle()
    assert (page()["card"].badge.detail, len(page()["plot"].others)) == ("about $3,000 below similar stock", 4)


def test_comparing_takes_two_to_four_and_marks_differences(client):
    ids = [add_vehicle(price=10_000 + number).stock_id for number in range(5)]
    assert [client.get("/compare/", {"v": ids[:count]}).status_code for count in (1, 2, 4, 5)] == [400, 200, 200, 400]
    assert [row.label for row in client.get("/compare/", {"v": ids[:2]}).context["rows"] if row.differs] == ["Price"]


def test_a_full_shortlist_refuses_only_what_is_not_on_it(monkeypatch):
    monkeypatch.setattr("assistant.models.shortlist.MOST_SHORTLISTED", 1)
    kept, other = (add_vehicle(price=price) for price in (1000, 2000))
    shopper = Shopper()
    shopper.say("cheapest first")
    saving = [shopper.client.post("/shortlist/save/", {"keep": one.stock_id}) for one in (kept, kept, other)]
    assert [response.status_code for response in saving] == [302, 302, 400]
    assert "shortlist is full" not in shopper.say("save the first one").text
    assert "shortlist is full" in shopper.say("save the second one").text
    assert len(shopper.client.get("/shortlist/").context["cards"]) == 1


def test_the_shortlist_outlives_a_conversation_and_says_what_changed():
    sold, repriced, outside = (add_vehicle(price=price) for price in (1000, 2000, 30_000))
    shopper = Shopper()
    shopper.say("cheapest first")
    shopper.say("save the first one")
    for vehicle in (repriced, outside):
        shopper.client.post("/shortlist/save/", {"keep": vehicle.stock_id})
    shopper.post("delete/")
    shopper.say("under 20k")
    Vehicle.objects.filter(pk=sold.pk).update(status="sold")
    Vehicle.objects.filter(pk=repriced.pk).update(price=1500)
    assert [(card.gone, card.earlier_price) for card in shopper.client.get("/shortlist/").context["cards"]] == [
        ("The 2021 Honda Civic has been sold.", ""),
        ("", "$2,000"),
        ("The 2021 Honda Civic is outside your search on price.", ""),
    ]
    assert Shopper().client.get("/shortlist/").context["cards"] == []


def test_every_body_and_colour_has_a_drawing(client):
    addresses = [f"{body}/red" for body in FIELDS["body"].values] + [
        f"suv/{paint}" for paint in FIELDS["colour"].values
    ]
    assert len({client.get(f"/drawings/{address}.svg").content for address in addresses}) == len(set(addresses))


@pytest.mark.parametrize("colour", ["#ffff00", "#000000", "#ffffff", "#1e90ff"])
@pytest.mark.parametrize("surface", [LIGHT_SURFACE, DARK_SURFACE])
def test_any_brand_colour_is_made_readable(colour, surface):
    assert contrast(tuple(bytes.fromhex(readable(colour, surface)[1:])), surface) >= 4.5
