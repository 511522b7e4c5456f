import json
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from assistant.models import Conversation, Run
from assistant.models.review import Correction
from assistant.review.rerun import run_again
from assistant.tools.inputs import DraftEnquiry, Shortlist, call
from assistant.turns.accept import accept
from assistant.turns.running import answer_soon, converse
from search.models import Status, Synonym, Vehicle
from tests.assistant.review.making import change, chat, correction, url, words

UNREAD = "I want a soft-roader under 30k"
SUV_UNDER_30K = ("must", "body.any", "SUV"), ("must", "price.max", "30,000")


def everything():
    return {
        model: list(model.objects.order_by("pk").values()) for model in apps.get_app_config("assistant").get_models()
    }


def teach(client, phrase, meaning):
    return words(client.post(url("synonym"), {"phrase": phrase, "meaning": meaning}, follow=True))


def check(client, tmp_path):
    file, out = tmp_path / "cases.jsonl", StringIO()
    file.write_bytes(client.get(url("cases_export")).content)
    call_command("replay", file, "--check", stdout=out)
    return out.getvalue()


def test_running_again_changes_nothing(reviewer):
    conversation = chat("an SUV")
    converse(conversation, "Save", [call(Shortlist(action="add", positions=[1]))])
    converse(conversation, "Forget", [call(Shortlist(action="remove", positions=[1]))])
    converse(conversation, "Ask", [call(DraftEnquiry(kind="question", positions=[1]))])
    converse(conversation, "under 5k")
    Vehicle.objects.filter(stock_id="F150").update(status=Status.SOLD)
    before = everything()
    for sequence in range(1, 6):
        assert "It leads to the same constraints" in words(reviewer.post(url("rerun", conversation, sequence)))
    assert everything() == before


def test_a_turn_runs_again_from_its_own_state():
    conversation = chat("under 20k", "add 5k", "undo", "a pickup")
    for sequence, most in ((2, 25_000), (3, 20_000)):
        with run_again(conversation.runs.get(sequence=sequence)) as again:
            assert again.after["constraints"]["must"] == {"price": {"max": most}}


def test_a_position_counts_in_the_list_that_was_on_screen():
    conversation = chat("an SUV", "a pickup")
    run = accept(conversation, "key", "tell me about the first one", on_screen=conversation.runs.get(sequence=1).pk)
    answer_soon(conversation)
    with run_again(Run.objects.get(pk=run.pk)) as again:
        assert again.reply["about"] == ["RAV4"]


@pytest.mark.parametrize(
    ("meaning", "strength", "expected"),
    [
        ("Body: SUV", "must", {"body": {"any": ["suv"]}}),
        ("tow hitch", "must", {"features": {"all": ["tow_hitch"]}}),
        ("Tags: Tipper", "must", {"tags": {"all": ["tipper"]}}),
        ("room for dogs", "prefer", {"needs": {"all": ["dogs"]}}),
        ("rav4", "must", {"make_model": {"any": ["Toyota RAV4"]}}),
        ("Austin, TX", "must", {"location": {"cities": ["Austin, TX"]}}),
    ],
)
def test_a_synonym_is_read_at_once(reviewer, meaning, strength, expected):
    assert "From now on “zorb wagonette” means" in teach(reviewer, " Zorb  wagonette", meaning)
    assert chat("I want zorb wagonette").state["constraints"][strength] == expected


@pytest.mark.parametrize(
    ("phrase", "meaning", "error"),
    [
        ("UTE", "van", "“ute” already means Body: Pickup"),
        ("thing", "Body: Zeppelin", "is no value, tag, need"),
        ("30", "van", "needs a word"),
        ("me@example.org", "van", "contact details"),
        ("x" * 101, "van", "at most 100 characters"),
    ],
)
def test_a_bad_synonym_is_refused_with_the_reason(reviewer, phrase, meaning, error):
    teach(reviewer, "ute", "pickup")
    assert error in teach(reviewer, phrase, meaning)
    assert list(Synonym.objects.values_list("phrase", "value")) == [("ute", "pickup")]


@pytest.mark.parametrize("elsewhere", ["https://example.org/", "//example.org/", "admin:logout"])
def test_adding_a_synonym_returns_only_to_this_site(reviewer, elsewhere):
    assert reviewer.post(url("synonym"), {"next": elsewhere}).url == url("dashboard")


def test_a_case_fails_the_check_until_the_reader_is_taught(reviewer, tmp_path):
    conversation = chat("hello", UNREAD, "thanks")
    reviewer.post(url("correct", conversation, 2), correction(*SUV_UNDER_30K))
    assert "SUV · up to $30,000" in words(reviewer.get(url("cases")))
    assert "Not as corrected" in words(reviewer.post(url("rerun", conversation, 2)))
    with pytest.raises(CommandError, match="1 missed"):
        check(reviewer, tmp_path)
    teach(reviewer, "soft-roader", "SUV")
    assert check(reviewer, tmp_path) == "2 of 2 turns are as labelled.\n"
    assert "It is read differently now As corrected" in words(reviewer.post(url("rerun", conversation, 2)))


def test_a_correction_carries_through_later_turns_and_clicks_replay(reviewer, tmp_path):
    conversation = chat(UNREAD)
    converse(conversation, "Gas", [change("fuel", "Gas", values=["petrol"])])
    converse(conversation, "with massage seats")
    reviewer.post(url("correct", conversation, 1), correction(*SUV_UNDER_30K))
    form = reviewer.get(url("correct", conversation, 3)).context["form"]
    offered = [tuple(rule.initial.values()) for rule in form.rules.initial_forms]
    assert ("must", "body.any", "SUV") in offered
    reviewer.post(url("correct", conversation, 3), correction(*offered, not_applied="on"))
    turns = json.loads(reviewer.get(url("cases_export")).text)["turns"]
    assert turns[1]["state"]["must"] == {
        "body": {"any": ["suv"]},
        "price": {"max": 30_000},
        "fuel": {"any": ["petrol"]},
    }
    assert turns[2] == {"say": "with massage seats", "state": turns[1]["state"], "not_applied": True}
    teach(reviewer, "soft-roader", "SUV")
    assert check(reviewer, tmp_path) == "3 of 3 turns are as labelled.\n"
    reviewer.post(url("case_drop", conversation))
    assert not Correction.objects.exists()
    assert Conversation.objects.filter(pk=conversation.pk).exists()


@pytest.mark.parametrize(
    ("rules", "error"),
    [
        ([("must", "body.any", "zeppelin")], "“zeppelin” is not one of"),
        ([("must", "price.max", "cheap")], "Enter a whole number"),
        ([("must", "price.max", "5"), ("must", "price.min", "9")], "price has a min above its max"),
        ([("must", "price.max", "5"), ("must", "price.max", "9")], "Two rows set the same figure"),
        ([("must", "location.radius", "5")], "a radius needs a city"),
        ([("must", "", "5")], "Choose the rule"),
        ([("sometimes", "price.max", "5")], "Select a valid choice"),
    ],
)
def test_an_impossible_correction_is_refused_with_the_reason(reviewer, rules, error):
    assert error in words(reviewer.post(url("correct", chat("an SUV"), 1), correction(*rules)))
    assert not Correction.objects.exists()
