from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.models import Conversation
from assistant.models.review import Review, record_feedback, record_verdict
from assistant.review import finding
from tests.assistant.enquiries.making import enquire
from tests.assistant.review.making import chat, url, words


@pytest.fixture
def chats():
    made = {
        "fine": chat("a Honda", "in Austin"),
        "disliked": chat("a Toyota"),
        "empty": chat("an SUV under 5k"),
        "unread": chat("a pickup with massage seats"),
        "replayed": chat("a van", channel="replay"),
    }
    record_feedback(made["disliked"].runs.get(), -1)
    return made


def listed(client, chats, **filters):
    names = {conversation.pk: name for name, conversation in chats.items()}
    return [names[row["pk"]] for row in client.get(url("list"), filters).context["rows"]]


def test_filters(reviewer, chats):
    enquire(conversation=chats["fine"])
    record_verdict(chats["empty"], "stock_gap", "", None)
    week_ago = timezone.now() - timedelta(days=7)
    Conversation.objects.filter(pk=chats["fine"].pk).update(created_at=week_ago, updated_at=week_ago)
    for filters, expected in [
        ({}, ["unread", "empty", "disliked", "fine"]),
        ({"only": "no_results"}, ["empty"]),
        ({"only": "not_understood"}, ["unread"]),
        ({"only": "thumbs_down"}, ["disliked"]),
        ({"only": ["thumbs_down", "no_results"]}, []),
        ({"only": "enquiry"}, ["fine"]),
        ({"only": "unreviewed"}, ["unread", "disliked", "fine"]),
        ({"verdict": "stock_gap"}, ["empty"]),
        ({"channel": "replay"}, ["replayed"]),
        ({"until": week_ago.date()}, ["fine"]),
        ({"since": week_ago.date() + timedelta(days=1)}, ["unread", "empty", "disliked"]),
        ({"q": "AUSTIN honda"}, ["fine"]),
        ({"q": "%"}, []),
        ({"queue": 1}, ["disliked", "unread"]),
    ]:
        assert listed(reviewer, chats, **filters) == expected, filters


def test_an_id_from_a_log_finds_its_conversation_on_any_channel(reviewer, chats):
    run = chats["replayed"].runs.get()
    for known in (run.correlation_id, run.steps.last().correlation_id, run.conversation.public_id):
        assert listed(reviewer, chats, q=known) == ["replayed"]


@pytest.mark.parametrize(
    "filters", [{"since": "soon"}, {"until": "9999-12-31"}, {"page": 0}, {"q": "\0"}, {"only": "x"}]
)
def test_a_bad_filter_is_named_and_lists_nothing(reviewer, filters):
    chat("a Honda")
    response = reviewer.get(url("list"), filters)
    assert "errornote" in response.text
    assert response.context["rows"] == []


def test_pages_cover_the_list_once(reviewer, chats, monkeypatch):
    monkeypatch.setattr(finding, "PAGE_SIZE", 3)
    assert "Next page" in words(reviewer.get(url("list")))
    assert listed(reviewer, chats) + listed(reviewer, chats, page=2) == ["unread", "empty", "disliked", "fine"]
    assert "Next page" not in words(reviewer.get(url("list"), {"page": 2}))


def test_next_and_previous_follow_the_queue(reviewer, chats):
    order = [chats["disliked"].pk, chats["unread"].pk, chat("a Ford under 5k").pk, chats["empty"].pk]
    pages = [reviewer.get(url("trace", pk)).context for pk in order]
    assert [page["following"] for page in pages] == [*order[1:], None]
    assert [page["previous"] for page in pages] == [None, *order[:-1]]


def test_a_verdict_leads_on_until_the_queue_is_empty(reviewer, chats):
    went = [
        reviewer.post(url("verdict", chats[name]), {"verdict": "misread", "note": name}).url
        for name in ("unread", "empty", "disliked")
    ]
    assert went == [url("trace", chats["empty"]), url("trace", chats["disliked"]), f"{url('list')}?queue=1"]
    review = Review.objects.get(conversation=chats["unread"])
    assert (review.verdict, review.note, review.reviewer.username) == ("misread", "unread", "reviewer")


def test_a_verdict_must_be_one_of_ours(reviewer, chats):
    assert "Verdict: Select a valid" in words(
        reviewer.post(url("verdict", chats["empty"]), {"verdict": "x"}, follow=True)
    )
    assert Review.objects.get(conversation=chats["empty"]).waiting
