from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from assistant.chat.actions import changing
from assistant.models import Conversation, Run, ShortlistEntry
from assistant.models.throttle import Tally
from search.changes import Change
from search.jobs.periodic import tick
from tests.assistant.chat.shopper import Shopper
from tests.factories import add_vehicle

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def wait(monkeypatch):
    """Stops the clock early in a day, and moves it on."""
    moments = [datetime(2030, 1, 1, 1, tzinfo=UTC)]
    monkeypatch.setattr(timezone, "now", lambda: moments[-1])
    return lambda **span: moments.append(moments[-1] + timedelta(**span))


def statuses(shopper, count):
    return [shopper.say("hello").status_code for _ in range(count)]


def test_a_visitor_is_limited_by_the_minute(monkeypatch, wait):
    monkeypatch.setattr("assistant.chat.rate_limits.VISITOR_MESSAGES_A_MINUTE", 2)
    shopper = Shopper()
    assert statuses(shopper, 3) == [200, 200, 429]
    assert statuses(Shopper(), 1) == [200]
    wait(minutes=1)
    assert statuses(shopper, 1) == [200]


def test_an_address_is_limited_by_the_day(settings, wait, caplog):
    settings.FORECOURT_ADDRESS_MESSAGES_A_DAY = 3
    shopper = Shopper(REMOTE_ADDR="192.0.2.1")
    assert statuses(shopper, 4) == [200, 200, 200, 429]
    assert "192.0.2.1 has sent all" in caplog.text
    wait(hours=22)
    assert "try again tomorrow" in shopper.say("hello").text
    assert shopper.client.post("/shortlist/save/", {"keep": add_vehicle().stock_id}).status_code == 429
    assert (Run.objects.count(), ShortlistEntry.objects.count()) == (3, 0)
    wait(hours=1)
    assert statuses(shopper, 1) == [200]


def test_dropping_cookies_stores_little_and_spares_those_already_talking(settings):
    settings.FORECOURT_ADDRESS_MESSAGES_A_DAY = 20
    talking = Shopper()
    assert statuses(talking, 1) + statuses(Shopper(), 1) == [200, 200]
    tallies = list(Tally.objects.order_by("key").values())
    assert {Shopper().say("hello").status_code for _ in range(20)} == {429}
    assert (Conversation.objects.count(), list(Tally.objects.order_by("key").values())) == (2, tallies)
    assert statuses(talking, 1) == [200]


def test_a_large_turn_counts_as_several_against_the_address_that_sent_it(settings):
    settings.FORECOURT_ADDRESS_MESSAGES_A_DAY = 4
    add_vehicle()
    shopper = Shopper(REMOTE_ADDR="192.0.2.1")
    assert statuses(shopper, 3) == [200, 200, 200]
    shopper.client.defaults["REMOTE_ADDR"] = "192.0.2.2"
    stuffed = changing("Long", Change(op="set", field="trim", values=[f"{number:x>100}" for number in range(60)]))
    assert [shopper.post("say/", do=str(stuffed)).status_code for _ in range(2)] == [200, 429]
    shopper.client.defaults["REMOTE_ADDR"] = "192.0.2.1"
    assert statuses(shopper, 1) == [200]


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("192.0.2.1", "192.0.2.2", 200),
        ("2001:db8:0:1::1", "2001:DB8:0:1:ffff:ffff:ffff:ffff", 429),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", 200),
        ("192.0.2.1", "::ffff:192.0.2.1", 429),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", 200),
        ("unknown", "x" * 300, 429),
    ],
)
def test_which_addresses_count_as_one(settings, first, second, status):
    settings.FORECOURT_ADDRESS_MESSAGES_A_DAY = 1
    assert statuses(Shopper(REMOTE_ADDR=first), 1) + statuses(Shopper(REMOTE_ADDR=second), 1) == [200, status]


def test_all_that_a_visitor_stored_is_deleted_in_time(wait):
    def stored():
        tick()
        return [model.objects.exists() for model in (Tally, Conversation, ShortlistEntry)]

    shopper, vehicle = Shopper(), add_vehicle()
    shopper.say("hello")
    ShortlistEntry.objects.create(
        visitor=shopper.conversation.visitor, vehicle=vehicle, price=1, created_at=timezone.now()
    )
    assert stored() == [True, True, True]
    wait(days=364)
    assert stored() == [False, False, True]
    wait(days=2)
    assert stored() == [False, False, False]
