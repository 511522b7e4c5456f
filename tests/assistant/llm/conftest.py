import uuid

import pytest

from assistant.llm import asking
from assistant.models import Conversation
from assistant.turns.running import converse
from search.installation import install
from tests.factories import add_vehicle
from tests.scripted_model import ScriptedModel


@pytest.fixture
def stock(db):
    # A test that commits for real leaves the next one an empty database.
    install()
    return [
        add_vehicle(stock_id="CIVIC", price=18_500, mileage=31_000),
        add_vehicle(stock_id="RAV4", make="Toyota", model="RAV4", body="suv", price=22_000, fuel="hybrid"),
        add_vehicle(stock_id="F150", make="Ford", model="F-150", body="pickup", price=29_000, fuel="diesel"),
    ]


@pytest.fixture
def model(settings, monkeypatch):
    """A scripted model that reads every message."""
    monkeypatch.setattr(asking, "BACKOFF_SECONDS", 0.01)
    with ScriptedModel() as server:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = "scripted", server.url, "sk-secret"
        settings.FORECOURT_ROUTING = "model"
        yield server


@pytest.fixture
def conversation(stock):
    return Conversation.objects.create(visitor=uuid.uuid4())


@pytest.fixture
def say(conversation, model):
    """Scripts the model, and sends a message."""

    def send(text, *steps):
        model.script(*steps)
        return converse(conversation, text)

    return send
