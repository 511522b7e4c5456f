import json

import pytest

from assistant.enquiries.configuration import DestinationForm, EmbeddingSiteForm
from assistant.models.enquiries import Delivery, EmbeddingSite, Enquiry
from tests.assistant.enquiries.making import add_destination

pytestmark = pytest.mark.django_db


def press_test(client, destination):
    return client.post(f"/admin/assistant/destination/{destination.pk}/test/", follow=True).text


def test_each_kind_can_be_sent_a_test_which_stores_nothing(admin_client, smtp, receiver):
    for destination in (add_destination(), add_destination("adf"), add_destination("webhook", receiver.hook)):
        assert f"{destination}. Delivered." in press_test(admin_client, destination)
    assert ["Nobody is waiting" in letter.get_content() for letter in smtp.messages] == [True, True]
    assert json.loads(receiver.requests[0][2])["type"] == "enquiry.test"
    assert (Enquiry.objects.count(), Delivery.objects.count()) == (0, 0)


def test_a_test_that_fails_says_why(admin_client, receiver):
    receiver.pages["/hook"] = (403, {}, b"")
    assert "Failed. The receiver answered with status 403." in press_test(
        admin_client, add_destination("webhook", receiver.hook)
    )


def test_a_new_webhook_shows_its_secret(admin_client):
    data = {"kind": "webhook", "address": "https://crm.example/hook", "is_active": "on", "_continue": "1"}
    assert "whsec_" in admin_client.post("/admin/assistant/destination/add/", data, follow=True).text


@pytest.mark.parametrize(
    ("kind", "address"),
    [("email", "a@example.com, b@example.com"), ("adf", "https://crm.example"), ("webhook", "sales@example.com")],
)
def test_an_address_must_suit_its_kind(kind, address):
    assert list(DestinationForm({"kind": kind, "address": address}).errors) == ["address"]


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("WWW.Example.com", "https://www.example.com"),
        ("https://www.example.com:443/used-cars?page=2", "https://www.example.com"),
        ("http://localhost:8080/", "http://localhost:8080"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_a_site_is_stored_as_its_origin_and_only_once(typed, origin):
    assert EmbeddingSiteForm({"origin": typed}).save().origin == origin
    assert not EmbeddingSiteForm({"origin": typed}).is_valid()
    assert EmbeddingSite.objects.count() == 1


@pytest.mark.parametrize(
    "typed", ["*", "https://*.example.com", "a.example b.example", "a.example;b", "ftp://a.example"]
)
def test_a_site_is_one_host(typed):
    assert list(EmbeddingSiteForm({"origin": typed}).errors) == ["origin"]
