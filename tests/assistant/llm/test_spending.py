"""Token caps, prices, and the pause while a provider is down."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from django.db import connection
from django.utils import timezone

from assistant.llm import budget, outages
from assistant.llm.contract import ModelFailure
from assistant.llm.limits import Limits
from assistant.models import Conversation
from assistant.models.agent import ModelSettings, Outage, tokens_today
from assistant.turns.running import RUNS, converse
from search.jobs.work import run_job
from tests.assistant.chat.shopper import Shopper
from tests.scripted_model import USAGE, calls, stall, status, tool

HELLO = tool("small_talk", topic="greeting")


def costing(tokens, *items):
    return calls(*items or [HELLO], usage={"input_tokens": tokens, "output_tokens": 0})


def test_what_was_used_is_counted_and_priced(say):
    ModelSettings.objects.create(input_price=2, cached_price=Decimal("0.5"), output_price=10)
    run = say("hi", status(500), calls(HELLO, usage=USAGE | {"input_tokens_details": {"cached_tokens": 400}}))
    assert tokens_today() == (1050, 5_000_000)
    assert run.steps.get(kind="model").data["cost"] == pytest.approx((600 * 2 + 400 * 0.5 + 50 * 10) / 1e6)


def test_unreported_usage_keeps_its_reservation_and_has_no_cost(say):
    ModelSettings.objects.create(input_price=2, output_price=10)
    run = say("hi", calls(HELLO, usage=None))
    assert tokens_today()[0] > Limits.output_tokens
    assert run.steps.get(kind="model").data["cost"] is None


def test_a_timeout_keeps_its_reservation(say, model):
    ModelSettings.objects.create(seconds=1)
    model.otherwise = lambda _request: stall
    run = say("hi")
    assert tokens_today()[0] > run.model_calls * Limits.output_tokens > 0


def test_a_run_has_a_cap(say):
    run = say("hi", costing(Limits.run_tokens - 100, tool("read_results")))
    assert (run.status, run.limit, run.model_calls) == ("fell_back", "run_tokens", 1)


def test_a_visitor_has_a_cap_that_leaves_others_alone(say, model):
    ModelSettings.objects.create(visitor_tokens=30_000)
    say("hi", costing(28_000))
    run = say("hi")
    assert (run.status, run.limit, run.model_calls, tokens_today()[0]) == ("fell_back", "visitor_tokens", 0, 28_000)
    model.script(calls(HELLO))
    assert converse(Conversation.objects.create(visitor=uuid.uuid4()), "hi").status == "done"


def test_a_new_cookie_does_not_escape_the_days_cap(say):
    ModelSettings.objects.create(day_tokens=30_000)
    say("hi", costing(28_000))
    assert converse(Conversation.objects.create(visitor=uuid.uuid4()), "hi").limit == "day_tokens"


def test_new_cookies_at_one_address_leave_the_days_tokens_to_others(stock, model):
    def limit_reached_from(address):
        shopper = Shopper(REMOTE_ADDR=address)
        shopper.say("hi")
        run_job(RUNS, shopper.conversation.pk)
        return shopper.conversation.runs.get().limit

    ModelSettings.objects.create(address_tokens=30_000)
    model.script(costing(28_000), calls(HELLO))
    addresses = ("2001:db8::1", "2001:db8::2", "192.0.2.1")
    assert list(map(limit_reached_from, addresses)) == ["", "address_tokens", ""]
    assert len(model.requests) == 2


def test_the_cap_holds_across_workers(transactional_db):
    limits = Limits(seconds=1, visitor_tokens=100, address_tokens=100, day_tokens=550)

    def reserve(_number):
        try:
            return bool(budget.reserve(100, Conversation(visitor=uuid.uuid4()), limits))
        except ModelFailure:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as workers:
        assert sum(workers.map(reserve, range(16))) == 5
    assert tokens_today()[0] == 500


def test_a_provider_that_is_down_is_left_alone_and_then_tried_again(say):
    for _ in range(outages.FAILURES_BEFORE_PAUSE):
        say("hi", *[status(503)] * 3)
    paused = say("hi")
    assert (paused.status, paused.model_calls) == ("fell_back", 0)
    assert "paused" in paused.steps.get(kind="fallback").data["reason"]
    Outage.objects.update(paused_until=timezone.now())
    assert say("hi", calls(HELLO)).status == "done"
    assert not Outage.objects.exists()


def test_only_one_shopper_tries_the_provider_after_a_pause(db):
    Outage.objects.create(model="m", slow_failures=outages.FAILURES_BEFORE_PAUSE, paused_until=timezone.now())
    outages.admit("m", 30)
    with pytest.raises(ModelFailure):
        outages.admit("m", 30)
