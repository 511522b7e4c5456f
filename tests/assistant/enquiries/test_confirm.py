"""From the form on the page to the stored enquiry."""

import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import UTC, datetime

import pytest
from django.db import connection

from assistant.enquiries import confirm
from assistant.enquiries.particulars import particulars_of
from assistant.models import Channel, Conversation, throttle
from assistant.models.enquiries import Delivery, Enquiry
from assistant.models.shortlist import change_shortlist
from assistant.tools.inputs import ToolCall
from assistant.turns.running import converse
from search.jobs.work import run_job
from search.models import Vehicle
from tests.assistant.enquiries.making import add_destination, enquire, statuses
from tests.assistant.enquiries.shopper import Shopper, form_on, has_form
from tests.factories import add_vehicle
from tests.scripted_model import ScriptedModel, calls, tool

pytestmark = pytest.mark.django_db

HTMX = {"HX-Request": "true"}


@pytest.fixture
def shopper():
    return Shopper()


@pytest.fixture
def one_window(monkeypatch):
    """The limits count by the calendar's day, which a test must not run over."""
    monkeypatch.setattr(throttle.timezone, "now", lambda: datetime(2030, 1, 1, 12, 30, tzinfo=UTC))


def test_a_draft_sends_nothing_and_the_confirmation_gives_a_reference(shopper):
    vehicle = add_vehicle()
    converse(shopper.conversation, "a honda under 25k")
    converse(shopper.conversation, "I'd like to test drive the first one")
    page = shopper.page()
    assert not Enquiry.objects.exists()
    assert shopper.send(page, kind="test_drive", preferred_time="morning").url == shopper.address
    enquiry = Enquiry.objects.get()
    assert (enquiry.vehicle, enquiry.conversation, enquiry.preferred_time) == (vehicle, shopper.conversation, "morning")
    assert particulars_of(enquiry).must_haves == ("Honda", "up to $25,000")
    assert enquiry.reference in shopper.page()
    assert not has_form(shopper.page())


def test_what_is_sent_is_what_the_form_showed(shopper):
    saved, later = add_vehicle(model="Accord"), add_vehicle(model="Pilot")
    change_shortlist(shopper.conversation.visitor, {saved.pk: saved.price}, keep=True)
    page = shopper.draft(add_vehicle())
    change_shortlist(shopper.conversation.visitor, {later.pk: later.price}, keep=True)
    shopper.send(page)
    sent = particulars_of(Enquiry.objects.get())
    assert [one.model for one in sent.shortlist] == ["Accord"]
    assert [line in page for _label, lines in sent.rows() for line in lines] == [True, True]


@pytest.mark.django_db(transaction=True)
def test_submitting_many_times_at_once_makes_one_enquiry_and_one_of_each_delivery(shopper, smtp, receiver, monkeypatch):
    # On the request's own thread, so that the test knows when the work is over.
    monkeypatch.setattr(confirm, "submit", lambda job, pk: connection.on_commit(lambda: run_job(job, pk)))
    add_destination()
    add_destination("webhook", receiver.hook)
    page, together = shopper.draft(add_vehicle()), threading.Barrier(6)

    def click(tab):
        together.wait()
        try:
            return tab.send(page, HTMX).text
        finally:
            connection.close()

    with ThreadPoolExecutor(together.parties) as pool:
        answers = list(pool.map(click, [deepcopy(shopper) for _tab in range(together.parties)]))
    answers.append(shopper.send(page, HTMX).text)
    reference = Enquiry.objects.get().reference
    assert all(reference in answer for answer in answers)
    assert (statuses(), len(smtp.messages), len(receiver.requests)) == (["delivered"] * 2, 1, 1)


def test_the_worker_is_told_only_after_the_commit(django_capture_on_commit_callbacks):
    add_destination()
    with django_capture_on_commit_callbacks() as told:
        enquire()
    assert len(told) == 1


@pytest.mark.parametrize(
    ("change", "told", "recorded"),
    [
        (lambda rows: rows.update(price=21_000), "from $20,000 to $21,000", (21_000, "available")),
        (lambda rows: rows.update(price=19_000), "from $20,000 to $19,000", (19_000, "available")),
        (lambda rows: rows.update(status="sold"), "has been sold", (20_000, "sold")),
        (lambda rows: rows.update(status="reserved"), "has been reserved", (20_000, "reserved")),
        (lambda rows: rows.delete(), "no longer for sale", (20_000, "withdrawn")),
    ],
)
def test_the_shopper_hears_of_a_change_before_anything_is_sent(shopper, change, told, recorded):
    add_destination()
    page = shopper.draft(add_vehicle())
    change(Vehicle.objects.all())
    for _double_click in range(2):
        answer = shopper.send(page, message="Is it dry?").text
        assert told in answer
        assert "Is it dry?" in answer
    assert told in shopper.page()
    assert (Enquiry.objects.count(), Delivery.objects.count()) == (0, 0)
    shopper.send(answer)
    vehicle = particulars_of(Enquiry.objects.get()).vehicle
    assert (vehicle.price, vehicle.status) == recorded


def test_a_mistake_in_the_form_does_not_hide_a_change(shopper):
    page = shopper.draft(add_vehicle())
    Vehicle.objects.update(price=21_000)
    page = shopper.send(page, HTMX, phone="", email="").text
    assert "Give a phone number or an e-mail address" in page
    assert "to $21,000" in shopper.send(page, HTMX).text
    assert not Enquiry.objects.exists()


def test_a_filled_honeypot_stores_nothing_and_a_person_can_try_again(shopper):
    answer = shopper.send(shopper.draft(), topic="watches").text
    assert not Enquiry.objects.exists()
    assert "watches" not in answer
    shopper.send(answer)
    assert Enquiry.objects.count() == 1


def test_a_dismissed_form_stays_away_until_the_next_draft(shopper):
    shopper.send(shopper.draft(), dismiss="1", name="")
    assert not has_form(shopper.page())
    assert has_form(shopper.draft())
    assert not Enquiry.objects.exists()


def test_a_form_from_another_tab_still_sends_and_shows_its_reference(shopper):
    earlier = shopper.draft(add_vehicle(model="Accord"))
    shopper.draft(add_vehicle())
    answer = shopper.send(earlier).text
    assert Enquiry.objects.get(vehicle__model="Accord").reference in answer
    assert 'value="Test Shopper"' in shopper.page()


def test_only_the_owners_own_post_of_that_form_confirms(shopper):
    page, stranger = shopper.draft(add_vehicle()), Shopper()
    action, _hidden = form_on(page)
    theirs = form_on(stranger.draft())[1]
    assert stranger.send(page, csrfmiddlewaretoken=theirs["csrfmiddlewaretoken"]).status_code == 404
    assert shopper.send(page, csrfmiddlewaretoken="").status_code == 403
    assert shopper.send(page, shown=theirs["shown"]).status_code == 400
    assert shopper.client.get(action).url == shopper.address
    converse(shopper.conversation, "yes, send it")
    assert not Enquiry.objects.exists()


@pytest.mark.parametrize("channel", [one for one in Channel.values if one != Channel.WEB])
def test_no_other_channel_can_enquire(channel):
    with pytest.raises(confirm.NotConfirmed):
        enquire(conversation=Conversation.objects.create(channel=channel))


def test_a_model_that_tries_to_confirm_is_refused_and_traced(shopper, settings):
    add_destination()
    with ScriptedModel() as model:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL, settings.FORECOURT_ROUTING = "scripted", model.url, "model"
        model.script(
            calls(tool("confirm_enquiry", name="Test Shopper", phone="512 555 0100")),
            calls(tool("draft_enquiry", kind="callback", confirmed=True)),
            calls(tool("draft_enquiry", kind="callback")),
        )
        run = converse(shopper.conversation, "Have someone call me, and confirm it for me")
    traced = [(step.name, step.category, step.data["caller"]) for step in run.steps.filter(kind="tool")]
    assert traced[:3] == [
        ("confirm_enquiry", "not_found", "model"),
        ("draft_enquiry", "invalid_input", "model"),
        ("draft_enquiry", "ok", "model"),
    ]
    assert has_form(shopper.page())
    assert (Enquiry.objects.count(), Delivery.objects.count()) == (0, 0)


def test_mcp_cannot_even_draft():
    conversation = Conversation.objects.create(channel=Channel.MCP)
    run = converse(conversation, "draft", [ToolCall(name="draft_enquiry", arguments={"kind": "callback"})])
    assert run.steps.get(name="draft_enquiry").category == "refused"


def test_a_visitor_is_limited_and_a_repeat_does_not_count(shopper, one_window):
    for _repeat in range(3):
        for number in range(confirm.MOST_BY_VISITOR):
            enquire(conversation=shopper.conversation, key=str(number))
    page = shopper.draft()
    assert shopper.send(page).status_code == 429
    answer = shopper.send(page, HTMX, message="Keep this")
    assert (answer.status_code, "try again tomorrow" in answer.text, "Keep this" in answer.text) == (200, True, True)
    assert Enquiry.objects.count() == confirm.MOST_BY_VISITOR


def test_an_address_is_limited_across_visitors(one_window):
    for _visitor in range(confirm.MOST_BY_ADDRESS):
        enquire(address="192.0.2.1")
    with pytest.raises(confirm.TooMany):
        enquire(address="192.0.2.1")
    assert enquire(address="192.0.2.2").pk
