import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.llm.stand_in import StandIn
from assistant.models import Step
from assistant.models.agent import ModelSettings
from assistant.redaction import redact
from assistant.review import views
from assistant.review.timeline import readable
from assistant.review.trace import marked
from assistant.tools.inputs import MoreResults, ToolCall, call
from assistant.tools.state import ChatState
from assistant.turns.accept import accept
from assistant.turns.running import converse
from assistant.turns.showing import show
from search.installation import stock_names
from search.models import Vehicle
from tests.assistant.enquiries.making import add_destination, enquire
from tests.assistant.review.making import change, chat, chat_with_model, correction, url, words
from tests.factories import add_vehicle
from tests.scripted_model import ScriptedModel, calls, tool

MARKUP = '"><img src=x onerror=alert(1)>'


def test_a_trace_explains_a_turn(reviewer):
    conversation = chat("a sedan under 30k", "make it an SUV with massage seats")
    run = conversation.runs.get(sequence=2)
    Vehicle.objects.filter(stock_id="RAV4").update(price=99_000)
    show(ChatState.model_validate(run.after).listing, stock_names())
    response = reviewer.get(url("trace", conversation))
    turn, page = response.context["turns"][1], words(response)

    marks = {segment.text: segment.mark for segment in turn["segments"]}
    assert (marks["SUV"], marks["massage seats"]) == ("understood", "unused")
    assert [(row.change, row.before, row.after) for row in turn["differences"]] == [
        ("changed", "sedan", "SUV"),
        ("kept", "up to $30,000", "up to $30,000"),
    ]
    step = run.steps.get(name="change_search")
    for expected in (
        'id="turn-2"',
        run.correlation_id,
        step.correlation_id,
        "No model was in use, and it was unsure",
        "Proposed arguments",
        "Validated arguments",
        "search_vehicle",
        step.data["statements"][0]["params"],
        "RAV4 was later taken off this list: its price no longer fits",
    ):
        assert str(expected) in response.text
    assert "$24,000" in page
    assert "$99,000" not in page
    assert turn["vehicles"][0]["score"] == Vehicle.objects.get(stock_id="RAV4").score


def test_a_models_turn_shows_its_rejected_call_and_its_quotes(reviewer):
    conversation = chat_with_model("a big SUV", change("price", "big", max=9000), change("body", "SUV", values=["suv"]))
    response = reviewer.get(url("trace", conversation))
    page = words(response)
    assert "was rejected, and then corrected. The objection: changes.0: 9000 does not follow" in page
    assert Step.objects.filter(kind="model").first().data["prompt_hash"] in page
    assert "CostUnknown" in page
    assert [one.text for one in response.context["turns"][0]["segments"] if one.mark == "understood"] == ["SUV"]


def test_a_real_models_turn_shows_its_cost_and_runs_again_with_the_same_input(reviewer, settings):
    ModelSettings.objects.create(input_price=2, output_price=10)
    conversation = chat("a Toyota")
    answer = calls(tool("change_search", **change("body", "soft-roader", values=["suv"]).arguments))
    with ScriptedModel() as model:
        settings.OPENAI_MODEL, settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL = "any", "none", model.url
        model.script(answer, answer)
        converse(conversation, "I want a soft-roader")
        again = words(reviewer.post(url("rerun", conversation, 2)))
    assert again.count("Read by the model. The built-in reader was unsure") == 2
    assert model.requests[0]["input"] == model.requests[1]["input"]
    assert "1,050 tokens · cost 0.00250" in words(reviewer.get(url("trace", conversation)))


def test_fallbacks_failures_clicks_and_waiting_turns_all_draw(reviewer, monkeypatch):
    conversation = chat_with_model("an SUV")
    converse(conversation, "More", [call(MoreResults())])
    converse(conversation, "Odd", [ToolCall(name="change_search", arguments=[1, None])])
    monkeypatch.setattr("assistant.turns.reading.read", lambda *_args: 1 / 0)
    converse(conversation, "a Ford")
    accept(conversation, "key", "a Honda")
    page = words(reviewer.get(url("trace", conversation)))
    for expected in (
        "answered in place of the model",
        "A click",
        "was rejected",
        "ZeroDivisionError",
        "Not answered yet",
    ):
        assert expected in page
    assert reviewer.post(url("rerun", conversation, 5)).status_code == 404


def test_a_pending_delivery_shows_without_the_person(reviewer):
    conversation = chat("an SUV")
    add_destination()
    enquiry = enquire(conversation=conversation)
    page = words(reviewer.get(url("trace", conversation)))
    assert enquiry.reference in page
    assert "Not yet tried" in page
    assert enquiry.name not in page + reviewer.get(url("json", conversation)).text


def test_a_long_conversation_explains_the_turns_asked_for(reviewer, monkeypatch):
    monkeypatch.setattr(views, "EXPLAINED_TURNS", 2)
    conversation = chat("an SUV", "a Ford", "a Honda")
    for query, expected in (({}, [True, True, False]), ({"turn": 3}, [False, False, True])):
        turns = reviewer.get(url("trace", conversation), query).context["turns"]
        assert ["explained" in turn for turn in turns] == expected


def test_the_export_holds_every_turn_and_step(reviewer):
    conversation = chat("an SUV", "under 30k")
    whole = reviewer.get(url("json", conversation)).json()
    assert [turn["text"] for turn in whole["turns"]] == ["an SUV", "under 30k"]
    assert [step["data"] for turn in whole["turns"] for step in turn["steps"]] == [
        one.data for one in Step.objects.all()
    ]
    assert reviewer.get(url("turn_json", conversation, 2)).json() == whole["turns"][1]


def every_page(client, conversation):
    client.post(url("correct", conversation, 1), correction(("must", "trim.any", MARKUP)))
    return [
        *(client.get(url(name)) for name in ("list", "dashboard", "cases")),
        client.get(url("list"), {"q": MARKUP, "since": MARKUP}),
        client.get(url("dashboard"), {"since": MARKUP}),
        client.get(url("trace", conversation)),
        client.get(url("correct", conversation, 1)),
        client.post(url("rerun", conversation, 1)),
    ]


def test_markup_stays_text_on_every_page(admin_client):
    add_vehicle(stock_id=MARKUP, make="Kia", model=MARKUP, city=MARKUP)
    conversation = chat_with_model(
        f"a Kia {MARKUP}",
        ToolCall(name=MARKUP, arguments={MARKUP: MARKUP}),
        change("make_model", "Kia", values=["Kia"]),
    )
    converse(conversation, MARKUP, [change("make_model", MARKUP, values=[f"Nothing {MARKUP}"])])
    converse(conversation, f"with {MARKUP} seats")
    enquire(conversation=conversation, name=MARKUP)
    admin_client.post(url("verdict", conversation), {"verdict": "fault", "note": MARKUP})
    pages = [
        *every_page(admin_client, conversation),
        admin_client.post(url("erase_visitor", conversation)),
        admin_client.post(url("synonym"), {"phrase": MARKUP, "meaning": "SUV"}, follow=True),
    ]
    for page in pages:
        assert "&lt;img src=x" in page.text, page.wsgi_request.path
        assert "<img src=x" not in page.text


def test_contact_details_and_keys_appear_nowhere(reviewer, settings):
    settings.OPENAI_API_KEY = "plain-secret-value"
    padding = "an SUV please " * 7
    conversation = chat(
        f"{padding}mail zorbina.quux@blatmail.org",
        "ring me on 512-555-0142",
        "I want a key plain-secret-value",
        "a Ford",
    )
    converse(conversation, "an SUV", model=StandIn([change("body", "SUV", values=["suv"])]))
    Step.objects.filter(kind="model").update(name="Bearer abcdefghijklmnopqrstuvwx")
    pages = every_page(reviewer, conversation)
    pages += [
        reviewer.get(url(*args)) for args in (("json", conversation), ("turn_json", conversation, 2), ("cases_export",))
    ]
    texts = [page.text for page in pages]
    texts += [reviewer.get(url("csv", table)).getvalue().decode() for table in ("phrases", "demand")]
    assert "[email]" in texts[5]
    for secret in ("zorbina", "quux", "blatmail", "555-0142", "secret-value", "abcdefghijklmnop"):
        assert not [text for text in texts if secret in text], secret
    assert reviewer.get(url("list"), {"q": "zorbina"}).context["rows"] == []


def test_marks_keep_their_words_after_a_masked_address():
    text = "ring 512 555 0142 for a red  van"
    segments = marked(text, [(24, 27)], [(29, 32), (5, 8)])
    assert [(one.text, one.mark) for one in segments if one.mark] == [("red", "understood"), ("van", "unused")]


@given(st.lists(st.sampled_from(["a", " ", "\n", "b@example.org", "512 555 0142", "é"])).map("".join), st.data())
def test_marking_shows_exactly_the_masked_message(text, data):
    spans = st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), max_size=3)
    assert "".join(one.text for one in marked(text, data.draw(spans), data.draw(spans))) == redact(text)


@pytest.mark.parametrize("value", [{}, [1, None], {"long": ["word " * 9, {"k": ["é" * 70]}], 'a"b': {"c": 1}}])
def test_readable_json_is_the_same_json(value):
    assert json.loads(readable(value)) == value
    assert json.loads(readable([json.dumps({"inner": value})] * 9)) == [{"inner": value}] * 9
