"""Tries a real model server. pytest collects this file only when it is named:

    TEST_MODEL_URL=http://127.0.0.1:8080/v1 TEST_MODEL=tiny pytest -s tests/benchmarks/real_model.py

It checks that the server accepts our requests and that nonsense does no harm. `forecourt replay` scores a model.
"""

import os
from dataclasses import replace

import pytest

from assistant.llm.stand_in import StandIn
from assistant.models import Conversation
from assistant.models.agent import ModelSettings
from assistant.tools.inputs import ToolCall
from assistant.turns.agent import configured_model
from assistant.turns.running import converse
from tests.assistant.llm.runs import must, reply
from tests.factories import add_vehicle

MESSAGES = ("diesel truck under 40k", "add 3k", "what's your best price on the first one?")


class Brief:
    """The real model, kept from rambling for minutes on a slow machine. A `first` model takes the first round."""

    def __init__(self, first=None):
        self.real, self.first = configured_model(), first
        self.name = self.real.name

    def respond(self, request, *waiting):
        model = self.first if self.first and len(request.input) == 1 else self.real
        return model.respond(
            replace(request, max_output_tokens=int(os.environ.get("TEST_MODEL_TOKENS", 200))), *waiting
        )


@pytest.fixture(autouse=True)
def _server(db, settings):
    settings.OPENAI_BASE_URL, settings.OPENAI_MODEL = os.environ["TEST_MODEL_URL"], os.environ["TEST_MODEL"]
    ModelSettings.objects.create(seconds=300, advice=True)
    add_vehicle(make="Ford", model="F-150", body="pickup", fuel="diesel", price=29_000)


def accepted(run):
    steps = run.steps.filter(kind="model")
    print(f"\n{run.text!r}: {run.status}, {run.input_tokens} tokens in, shopper read {reply(run).text!r}")
    print(f"  the model's last output: {str(steps.last().data['output'])[:400]}")
    return steps.last().data["input_tokens"] > 0 and not any(step.data["errors"] for step in steps)


def test_a_turn_that_the_model_botches_is_exactly_the_readers():
    with_model, without = Conversation.objects.create(), Conversation.objects.create()
    for text in MESSAGES:
        run = converse(with_model, text, model=Brief())
        expected = converse(without, text, model=StandIn())
        assert accepted(run)
        assert must(run) == must(expected)
        assert run.status == "done" or (run.status, run.reply) == ("fell_back", expected.reply)


def test_the_server_accepts_a_round_that_carries_calls_and_their_results():
    first = StandIn([ToolCall(name="change_search", arguments="broken"), ToolCall(name="read_results")])
    assert accepted(converse(Conversation.objects.create(), MESSAGES[0], model=Brief(first)))
