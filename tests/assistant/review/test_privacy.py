from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.utils import timezone

from assistant.models import Conversation, Run, ShortlistEntry, Step
from assistant.models.enquiries import Delivery, Enquiry
from assistant.models.review import Correction, Retention, TurnNote, retention_days
from assistant.review import privacy
from search.jobs.periodic import PERIODIC
from search.models import Vehicle
from tests.assistant.enquiries.making import add_destination, enquire
from tests.assistant.review.making import chat, url, words


def aged(conversation, **age):
    Conversation.objects.filter(pk=conversation.pk).update(updated_at=timezone.now() - timedelta(**age))
    return conversation


def test_the_periodic_purge_deletes_only_what_is_past_its_time(monkeypatch):
    monkeypatch.setattr(privacy, "BATCH", 1)
    Retention.objects.create(days=10)
    kept = [aged(chat("an SUV"), days=9, hours=23), chat(channel="rerun")]
    old = aged(chat("an SUV under 5k"), days=10, minutes=1)
    aged(chat("a Ford", channel="mcp"), days=11)
    aged(chat("a Ford", channel="rerun"), hours=1)
    Correction.objects.create(run=old.runs.get(), state={})
    enquire(conversation=old)
    _interval, purge = PERIODIC["purge_conversations"]
    purge()
    assert list(Conversation.objects.order_by("pk")) == kept
    assert [model.objects.count() for model in (Run, TurnNote, Correction, Enquiry)] == [1, 1, 0, 1]
    assert not Step.objects.exclude(run__conversation=kept[0]).exists()


def test_a_shorter_period_is_confirmed_and_then_told_to_shoppers(admin_client):
    aged(chat("an SUV"), days=40)
    assert "1 conversation will be deleted" in words(admin_client.post(url("retention"), {"days": 30}))
    assert retention_days() == 90
    admin_client.post(url("retention"), {"days": 30, "confirmed": ""})
    assert "kept for 30 days" in words(admin_client.get("/"))
    admin_client.post(url("retention"), {"days": 60})
    assert retention_days() == 60


@pytest.mark.parametrize("days", [0, -1, 10**9, "", "ever"])
def test_an_impossible_period_is_refused(admin_client, days):
    assert "Days to keep a conversation:" in words(admin_client.post(url("retention"), {"days": days}, follow=True))
    assert retention_days() == 90


def test_reviewers_hear_before_a_case_goes(reviewer):
    Correction.objects.create(run=aged(chat("an SUV"), days=85).runs.get(), state={})
    assert "1 case will be deleted" in words(reviewer.get("/admin/"))


@pytest.mark.parametrize("contact", ["Ann@Example.org", "+1 (512) 555-0142", None])
def test_erasing_takes_all_of_one_person_and_nothing_of_another(admin_client, contact):
    add_destination()
    details = {"email": "ann@example.org", "phone": "512 555 0142"}
    first = chat("an SUV")
    enquire(conversation=first, **details)
    chat("a Ford", visitor=first.visitor)
    chat("from my other device: ann@example.org, 512.555.0142")
    outlived = enquire(**details)
    outlived.conversation.delete()
    other = chat("mine is joann@example.org or ann@example.org.uk, 512 555 0143")
    kept = enquire(conversation=other, email="joann@example.org", phone="512 555 0143")
    no_visitor = chat("a Ford", visitor=None, channel="replay")
    for visitor in (first.visitor, other.visitor):
        ShortlistEntry.objects.create(visitor=visitor, vehicle=Vehicle.objects.first(), price=1)

    address, data = (url("erase"), {"contact": contact}) if contact else (url("erase_visitor", first), {})
    assert admin_client.post(address, data).context["counts"] == {"conversations": 3, "enquiries": 2, "shortlist": 1}
    assert Conversation.objects.count() == 5
    admin_client.post(address, data | {"confirmed": ""})
    assert set(Conversation.objects.all()) == {other, no_visitor}
    assert (Enquiry.objects.get(), Delivery.objects.get().enquiry) == (kept, kept)
    assert ShortlistEntry.objects.get().visitor == other.visitor
    assert LogEntry.objects.get().object_repr == "Erased. Conversations: 3. Enquiries: 2. Shortlisted vehicles: 1."


def test_conversations_with_no_visitor_are_not_one_person(admin_client):
    erased, kept = (chat("a Ford", visitor=None, channel="replay") for _ in range(2))
    admin_client.post(url("erase_visitor", erased), {"confirmed": ""})
    assert Conversation.objects.get() == kept


@pytest.mark.parametrize("contact", ["", "@example.org", "0142", ".*"])
def test_part_of_an_address_erases_nobody(admin_client, contact):
    enquire(conversation=chat("an SUV"), email="ann@example.org", phone="512 555 0142")
    response = admin_client.post(url("erase"), {"contact": contact, "confirmed": ""}, follow=True)
    assert "E-mail address or phone number:" in words(response)
    assert Enquiry.objects.exists()
