from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assistant.models import Run, Step
from assistant.models.agent import ModelSettings
from assistant.models.review import Flag, Review, TurnNote, note_finished_run, record_feedback, record_verdict
from assistant.tools.state import ChatState
from assistant.turns.accept import accept
from assistant.turns.running import answer_soon, converse
from assistant.turns.showing import show
from search.installation import stock_names
from search.models import Status, Vehicle
from tests.assistant.review.making import change, chat, chat_with_model, flags_of


@pytest.mark.parametrize(
    ("messages", "flags"),
    [
        (["an SUV", "show more", "thanks"], Flag(0)),
        (["an SUV under 5k"], Flag.NO_RESULTS),
        (["an SUV with massage seats"], Flag.NOT_UNDERSTOOD),
        (["30"], Flag.NOT_UNDERSTOOD),
        (["an SUV under 5k", "with massage seats"], Flag.NO_RESULTS | Flag.NOT_UNDERSTOOD),
    ],
)
def test_a_conversation_is_flagged_for_what_went_wrong(messages, flags):
    assert flags_of(chat(*messages)) == flags


def test_a_reply_after_an_empty_search_is_no_second_empty_search():
    notes = chat("an SUV under 5k", "thanks").notes.order_by("run")
    assert [(note.searched, bool(note.unmet)) for note in notes] == [(True, True), (False, False)]


def test_a_rejected_call_is_flagged_even_once_corrected():
    rounds = change("price", "SUV", max=9000), change("body", "SUV", values=["suv"])
    assert flags_of(chat_with_model("an SUV", *rounds)) == Flag.REJECTED


def test_a_model_that_fails_is_flagged():
    assert flags_of(chat_with_model("an SUV")) == Flag.FELL_BACK


def test_a_limit_is_flagged():
    ModelSettings.objects.create(day_tokens=1)
    assert flags_of(chat_with_model("an SUV")) == Flag.LIMIT | Flag.FELL_BACK


@pytest.mark.parametrize("broken", ["assistant.turns.reading.read", "assistant.tools.listing.find"])
def test_a_failure_is_not_blamed_on_the_shoppers_words(monkeypatch, broken):
    monkeypatch.setattr(broken, lambda *_args, **_options: 1 / 0)
    conversation = chat("an SUV")
    assert (flags_of(conversation), conversation.notes.get().phrases) == (Flag.FAILED, "")


def test_time_spent_waiting_counts_as_slow():
    conversation = chat()
    run = accept(conversation, "key", "an SUV")
    Run.objects.update(created_at=run.created_at - timedelta(seconds=6))
    answer_soon(conversation)
    assert flags_of(conversation) == Flag.SLOW


def test_a_vehicle_dropped_from_a_list_is_noted_once():
    conversation = chat("an SUV")
    listing = ChatState.model_validate(conversation.state).listing
    Vehicle.objects.filter(stock_id="RAV4").update(status=Status.SOLD)
    show(listing, stock_names())
    assert flags_of(conversation) == Flag.RECHECK
    record_verdict(conversation, "good", "", None)
    show(listing, stock_names())
    assert (Step.objects.filter(kind="recheck").count(), Review.objects.get().waiting) == (1, False)


def test_a_thumb_down_queues_and_taking_it_back_unqueues():
    conversation = chat("an SUV")
    for thumb, expected in [(-1, Flag.THUMBS_DOWN), (-1, Flag.THUMBS_DOWN), (1, Flag(0)), (0, Flag(0))]:
        record_feedback(conversation.runs.get(), thumb)
        assert (flags_of(conversation), Review.objects.get().waiting) == (expected, bool(expected))
        assert conversation.runs.get().feedback == thumb


def test_only_new_trouble_reopens_a_verdict():
    conversation = chat("an SUV under 5k")
    record_verdict(conversation, "stock_gap", "Too low", None)
    converse(conversation, "forget the budget")
    assert not Review.objects.get().waiting
    converse(conversation, "with massage seats")
    assert Review.objects.values_list("waiting", "verdict", "note").get() == (True, "stock_gap", "Too low")


def test_a_replay_is_flagged_but_not_queued():
    assert flags_of(chat("an SUV under 5k", channel="replay")) == Flag.NO_RESULTS
    assert not Review.objects.get().waiting


def test_an_ordinary_turn_costs_two_queries():
    run = chat("an SUV").runs.get()
    TurnNote.objects.all().delete()
    with CaptureQueriesContext(connection) as queries:
        note_finished_run(run)
    assert len(queries) == 2
