"""Readings that only the real tools can show to be right."""

import pytest

from assistant.models import Conversation
from assistant.replies.reply import Reply
from assistant.turns.running import converse
from tests.factories import add_vehicle


@pytest.fixture
def say(db):
    add_vehicle(price=10_000, features=("sunroof",), transmission="manual")
    add_vehicle(make="Kia", model="Soul", price=12_000, transmission="automatic")
    add_vehicle(make="Ford", model="Escape", price=14_000, transmission="automatic")
    conversation = Conversation.objects.create()
    converse(conversation, "cheapest first")
    return lambda text: converse(conversation, text)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how many are not automatic?", "No automatic: 1 of the 3 that match."),
        ("how many don't have a sunroof", "No sunroof: 2 of the 3 that match."),
        ("how many aren't Kias or Fords?", "No Kia or Ford: 1 of the 3 that match."),
        ("which of these is the cheapest without a sunroof?", "#2 2021 Kia Soul has the lowest price: $12,000."),
        ("which of these is the cheapest that isn't a manual?", "#2 2021 Kia Soul has the lowest price: $12,000."),
        ("which of these aren't automatic?", "#1 2021 Honda Civic: manual."),
    ],
)
def test_a_denied_value_is_answered_as_denied(say, question, answer):
    assert Reply.model_validate(say(question).reply).text == answer


def test_help_in_choosing_waits_for_an_unclear_town(say):
    run = say("help me choose, in Springfield")
    assert Reply.model_validate(run.reply).question == "Which Springfield do you mean?"
    assert run.after["choosing"]
