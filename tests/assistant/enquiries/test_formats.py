import json
from datetime import timedelta

import pytest
from defusedxml import ElementTree
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.enquiries.formats import as_adf, as_json, as_text
from assistant.enquiries.forms import EnquiryForm
from assistant.enquiries.particulars import Particulars
from assistant.models.enquiries import Enquiry
from search.constraints import Constraints
from tests.assistant.enquiries.making import ANSWERS, add_destination, enquire, work
from tests.factories import add_vehicle

pytestmark = pytest.mark.django_db


def prospect(enquiry):
    return ElementTree.fromstring(as_adf(enquiry).encode("ascii")).find("prospect")


def tags(element):
    return [child.tag for child in element]


def test_adf_has_its_elements_in_the_standards_order():
    vehicle = add_vehicle(stock_id="A1", vin="1HGCM82633A004352", trim="EX")
    day = timezone.localdate() + timedelta(days=3)
    lead = prospect(enquire(vehicle, kind="test_drive", preferred_day=day, preferred_time="morning"))
    assert tags(lead) == ["id", "requestdate", "vehicle", "customer", "vendor", "provider"]
    car = lead.find("vehicle")
    assert car.attrib == {"interest": "test-drive", "status": "used"}
    assert [(child.tag, child.text, child.attrib) for child in car] == [
        ("year", "2021", {}),
        ("make", "Honda", {}),
        ("model", "Civic", {}),
        ("vin", "1HGCM82633A004352", {}),
        ("stock", "A1", {}),
        ("trim", "EX", {}),
        ("bodystyle", "sedan", {}),
        ("odometer", "40000", {"units": "mi"}),
        ("price", "20000", {"type": "asking", "currency": "USD"}),
    ]
    assert [(child.get("part", child.tag), child.text) for child in lead.find("customer/contact")] == [
        ("first", "Test"),
        ("last", "Shopper"),
        ("email", "shopper@example.org"),
        ("phone", "512 555 0100"),
    ]
    assert f"{day.day} {day:%B %Y}, morning" in lead.findtext("customer/comments")
    assert lead.findtext("requestdate").endswith("+00:00")
    assert tags(lead.find("vendor/contact")) == ["name", "email"]


def test_adf_without_a_vehicle_keeps_the_required_elements():
    lead = prospect(enquire(kind="callback", name="Shopper", email="", preferred_time="evening"))
    assert tags(lead.find("vehicle")) == ["year", "make", "model"]
    name, phone = lead.find("customer/contact")
    assert (name.get("part"), phone.get("time"), phone.get("preferredcontact")) == ("full", "evening", "1")


def test_figures_are_in_the_markets_units(use_market):
    use_market("in")
    enquiry = enquire(add_vehicle(price=650_000, condition="new", city="Pune", region=""))
    car = prospect(enquiry).find("vehicle")
    assert (car.get("status"), car.find("odometer").get("units"), car.find("price").get("currency")) == (
        "new",
        "km",
        "INR",
    )
    assert "₹6.5 lakh" in as_text(enquiry)


def test_every_format_carries_the_search_but_not_the_words_that_set_it():
    search = Constraints(
        must={"price": {"max": 25_000}}, prefer={"colour": {"any": ["red"]}}, origins={"must.price": "my divorce"}
    )
    enquiry = enquire(constraints=search)
    for text in (as_text(enquiry), as_adf(enquiry), as_json(enquiry).decode()):
        assert "up to $25,000" in text
        assert "red" in text
    assert json.loads(as_json(enquiry))["data"]["search"]["constraints"]["must"] == {"price": {"max": 25_000}}
    assert "divorce" not in json.dumps(enquiry.particulars)


def test_typed_text_adds_no_header_recipient_or_field(smtp):
    add_destination()
    message = "Hello\r\n.\r\nPhone: 999\u2028Price: $1 " + "é" * 1500
    enquire(add_vehicle(model="Civic\nBcc: feed@example.org"), name="Zoë\r\nBcc: other@example.org", message=message)
    work()
    [envelope], [letter] = smtp.envelopes, smtp.messages
    assert envelope.rcpt_tos == ["sales@example.com"]
    assert "Bcc" not in letter
    lines = letter.get_content().splitlines()
    assert "Name: Zoë Bcc: other@example.org" in lines
    assert [line for line in lines if line.startswith(("Phone", "Price", "Bcc"))] == ["Phone: 512 555 0100"]
    assert "> Price: $1 " + "é" * 1500 in lines


@settings(max_examples=60)
@given(st.lists(st.text(max_size=5) | st.sampled_from(["</comments>", "]]>", "&amp;", '"}', "\x0b", "\uffff"])))
def test_any_text_survives_xml_and_json(pieces):
    form = EnquiryForm(ANSWERS | {"name": "A " + "".join(pieces)[:90], "message": "".join(pieces)})
    assert form.is_valid(), form.errors
    enquiry = Enquiry(particulars=Particulars(business="A & B").as_json(), **form.cleaned_data)
    customer = prospect(enquiry).find("customer")
    assert " ".join(name.text for name in customer.iter("name")) == enquiry.name
    assert all(f"> {line}" in customer.findtext("comments") for line in enquiry.message.splitlines())
    data = json.loads(as_json(enquiry))["data"]
    assert (data["customer"]["name"], data["message"]) == (enquiry.name, enquiry.message)
