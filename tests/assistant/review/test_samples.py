import pytest

from assistant.models import Conversation, Run, Step
from assistant.models.review import Flag
from assistant.review.samples import SCRIPTS, add_sample_conversations
from search.markets import MARKETS
from search.stock.sample import sample_vehicles
from search.stock.saving import add_vehicles
from tests.assistant.review.making import flags_of, url, words
from tests.scripted_model import ScriptedModel


@pytest.fixture
def stock(db):
    """The sample stock takes the place of the usual few vehicles."""


@pytest.mark.parametrize("code", MARKETS)
def test_the_samples_fill_every_page_without_calling_a_model(reviewer, use_market, settings, code):
    add_vehicles(sample_vehicles(use_market(code), 300), is_sample=True)
    with ScriptedModel() as model:
        settings.OPENAI_MODEL, settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL = "any", "none", model.url
        add_sample_conversations()
        add_sample_conversations()
    assert list(Conversation.objects.values_list("channel", flat=True)) == ["sample"] * (len(SCRIPTS) + 1)
    assert set(Run.objects.values_list("status", flat=True)) == {"done"}
    assert not flags_of(Conversation.objects.earliest("pk")) & ~Flag.SLOW
    scripted = Step.objects.filter(run__conversation=Conversation.objects.latest("pk"), name="change_search")
    assert [step.category for step in scripted] == ["invalid_input", "ok"]
    assert words(reviewer.get(url("list"))).count("Uses a scripted model") == 1
    dashboard = reviewer.get(url("dashboard")).context
    assert dashboard["wants"]
    assert {row["phrase"] for row in dashboard["phrases"]} == {"soft-roader", "massage seats"}
