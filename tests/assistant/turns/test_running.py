import threading
import uuid
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assistant.llm.stand_in import StandIn
from assistant.models import Conversation, Run
from assistant.models.agent import TokenUse
from assistant.tools.inputs import MAX_MESSAGE_LENGTH, ToolCall
from assistant.turns import agent
from assistant.turns.accept import MOST_WAITING, Refused, accept
from assistant.turns.replay import read_scripts, replay
from assistant.turns.running import answer_soon, converse, stop
from assistant.turns.turn import Turn
from search.installation import current_market
from search.stock.sample import sample_vehicles
from search.stock.saving import add_vehicles
from tests.assistant.llm.runs import must, reply
from tests.assistant.turns.test_crashes import eventually
from tests.scripted_model import calls, change, held, searching, stall, tool

UNCLEAR = "diesel with red brake calipers"
DIESEL = searching(change("fuel", "diesel", values=["diesel"]))
PETROL_CLICK = [ToolCall(name="change_search", arguments={"changes": [change("fuel", "Petrol", values=["petrol"])]})]
background = pytest.mark.django_db(transaction=True)


def send(conversation, text, calls=()):
    run = accept(conversation, uuid.uuid4().hex, text, calls)
    answer_soon(conversation)
    run.refresh_from_db()
    return run


def finished(run):
    eventually(Conversation.objects.filter(pk=run.conversation_id, lease_token=None, answered__gte=run.sequence).exists)
    run.refresh_from_db()
    return run


@pytest.mark.parametrize(
    ("routing", "text", "read_by"),
    [
        ("auto", "diesel", "reader"),
        ("auto", UNCLEAR, "model"),
        ("model", "diesel", "model"),
        ("reader", UNCLEAR, "reader"),
    ],
)
def test_routing_decides_who_reads(say, settings, routing, text, read_by):
    settings.FORECOURT_ROUTING = routing
    run = say(text, *[calls(DIESEL)] * (read_by == "model"))
    assert (run.status, run.read_by) == ("done", read_by)
    assert run.routing_reason


def test_auto_sends_few_of_the_dev_turns_to_the_model(db, model, settings):
    settings.FORECOURT_ROUTING = "auto"
    add_vehicles(sample_vehicles(current_market(), 200))
    # With no call, each of those turns falls back, so that the conversation stays on course.
    model.otherwise = lambda _request: calls()
    scripts = read_scripts((Path(__file__).parents[2] / "dialogues" / "dev-us.jsonl").read_text(encoding="utf-8"))
    used = [turn["model_calls"] for script in scripts[::3] for turn in replay(script)]
    assert 0 < sum(used) == len(model.requests) <= 0.2 * len(used)


def test_a_turn_without_a_model_is_answered_in_the_request_and_counts_no_tokens(conversation, model, settings):
    settings.FORECOURT_ROUTING = "auto"
    with CaptureQueriesContext(connection) as queries:
        run = send(conversation, "diesel")
    assert (run.status, must(run)) == ("done", {"fuel": {"any": ["diesel"]}})
    assert not [query for query in queries if "tokenuse" in query["sql"] or "modelsettings" in query["sql"]]


def test_a_click_never_goes_to_the_model(conversation, model):
    run = send(conversation, "Petrol", PETROL_CLICK)
    assert (run.status, run.read_by) == ("done", "click")


@background
def test_a_slow_model_holds_up_only_its_own_conversation(conversation, model):
    model.script(held(answer := threading.Event(), calls(DIESEL)))
    slow, click = send(conversation, "diesel"), send(conversation, "Petrol", PETROL_CLICK)
    assert (slow.status, click.status) == ("running", "queued")
    assert send(Conversation.objects.create(), "Petrol", PETROL_CLICK).status == "done"
    answer.set()
    assert must(finished(click)) == {"fuel": {"any": ["petrol"]}}
    assert click.before == finished(slow).after


@background
def test_stopping_discards_the_draft_hangs_up_and_lets_the_next_message_through(conversation, model):
    model.script(calls(searching(change("price", "under 20k", max=20_000)), tool("read_results")), stall)
    run = send(conversation, "under 20k")
    click = send(conversation, "Petrol", PETROL_CLICK)
    eventually(lambda: len(model.requests) == 2)
    reserved = TokenUse.objects.get(spender="everyone").tokens
    stop(run)
    run.refresh_from_db()
    click.refresh_from_db()
    assert (run.status, run.model_calls, must(run)) == ("stopped", 2, {})
    assert must(click) == {"fuel": {"any": ["petrol"]}}
    assert model.hung_up.wait(30)
    assert TokenUse.objects.get(spender="everyone").tokens == reserved


@background
def test_stopping_a_queued_message_leaves_the_one_before_alone(conversation, model):
    model.script(held(answer := threading.Event(), calls(DIESEL)))
    first, second = send(conversation, "diesel"), send(conversation, "Petrol", PETROL_CLICK)
    stop(second)
    answer.set()
    assert (finished(first).status, finished(second).status) == ("done", "stopped")
    assert must(second) == {"fuel": {"any": ["diesel"]}}


def test_stopping_an_answered_run_changes_nothing(conversation):
    run = send(conversation, "diesel")
    stop(run)
    run.refresh_from_db()
    assert (run.status, run.stop_requested) == ("done", False)


def test_a_bug_in_the_loop_falls_back(conversation, monkeypatch):
    monkeypatch.setattr(agent.prompt, "opening", None)
    run = converse(conversation, "diesel", model=StandIn())
    assert (run.status, must(run)) == ("fell_back", {"fuel": {"any": ["diesel"]}})


@pytest.mark.parametrize("broken", ["reply", "_apply_effects"])
def test_a_bug_after_the_search_changes_nothing_and_leaves_the_whole_trace(conversation, monkeypatch, broken):
    monkeypatch.setattr(Turn, broken, None)
    run = send(conversation, "diesel")
    assert (run.status, run.read_by, must(run)) == ("failed", "reader", {})
    assert [step.kind for step in run.steps.all()] == ["reading", "tool", "error"]


def test_a_state_that_cannot_be_read_fails_the_run_instead_of_blocking_the_queue(conversation):
    Conversation.objects.update(state={"unknown": 1})
    run = send(conversation, "diesel")
    assert (run.status, reply(run).not_applied) == ("failed", ("diesel",))
    assert run.steps.get().data == {"error": "ValidationError"}


@pytest.mark.parametrize("text", ["  ", "x" * (MAX_MESSAGE_LENGTH + 1)])
def test_an_empty_or_long_message_is_refused(conversation, text):
    with pytest.raises(Refused):
        accept(conversation, "key", text)


def test_a_full_queue_refuses_new_messages_but_knows_old_ones(conversation):
    runs = [accept(conversation, str(number), "diesel") for number in range(MOST_WAITING)]
    with pytest.raises(Refused):
        accept(conversation, "another", "diesel")
    assert accept(conversation, "0", "diesel") == runs[0]
    answer_soon(conversation)
    assert set(Run.objects.values_list("status", flat=True)) == {"done"}
