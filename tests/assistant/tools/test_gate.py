from dataclasses import replace

import pytest
from django.db import OperationalError

from assistant.models import Conversation
from assistant.tools.contract import Outcome, ToolContext
from assistant.tools.gate import MOST_ATTEMPTS, run_tool
from assistant.tools.inputs import ToolCall
from assistant.tools.outputs import Remark, SearchResult
from assistant.tools.registry import TOOLS
from assistant.turns.running import converse
from search.constraints import Constraints
from search.installation import stock_names

pytestmark = pytest.mark.django_db


def change(**one):
    return ToolCall(name="change_search", arguments={"changes": [one]})


BUDGET = change(op="set", field="price", max=20_000)


def context(caller="reader"):
    return ToolContext(caller=caller, names=stock_names())


def with_body(run, **terms):
    return {"change_search": replace(TOOLS["change_search"], run=run, **terms)}


@pytest.mark.parametrize(
    ("call", "category", "cause"),
    [
        (ToolCall(name="delete_stock"), "not_found", "no such tool"),
        (ToolCall(name="undo_search", arguments={"conversation": 7}), "invalid_input", "conversation: Extra"),
        (ToolCall(name="undo_search", arguments="{"), "invalid_input", "dictionary"),
        (change(op="set", field="price", max=True), "invalid_input", "valid integer"),
        (change(op="set", field="price", max="9000"), "invalid_input", "valid integer"),
        (change(op="set", field="price", max=0), "invalid_input", "between 1 and"),
        (change(op="set", field="price", max=10**30), "invalid_input", "between 1 and"),
        (change(op="set", field="year", min=2024, max=2020), "invalid_input", "min above its max"),
        (change(op="set", field="fuel", values=["steam"]), "invalid_input", "no value 'steam'"),
        (change(op="set", field="tags", values=["made_up"]), "invalid_input", "tags has only"),
        (change(op="set", field="cost", max=5), "invalid_input", "field"),
        (change(op="set", field="price"), "invalid_input", "use remove"),
        (ToolCall(name="summarise_stock", arguments={"values": ["diesel"]}), "invalid_input", "need a field"),
    ],
)
def test_a_bad_call_is_rejected_recorded_and_changes_nothing(call, category, cause):
    conversation = Conversation.objects.create()
    before = converse(conversation, "budget", [BUDGET]).after
    run = converse(conversation, "bad", [call])
    step = run.steps.get()
    assert (step.name, step.category, step.data["proposed"]) == (call.name, category, call.arguments)
    assert cause in step.data["error"]
    assert (run.after["constraints"], run.after["listing"]) == (before["constraints"], before["listing"])


def test_a_caller_is_refused_a_tool_that_is_not_theirs():
    result = run_tool(ToolCall(name="draft_enquiry", arguments={"kind": "callback"}), context("mcp"))
    assert (result.category, result.authorized, result.attempts, result.state.enquiry) == ("refused", False, 0, None)


@pytest.mark.parametrize(
    ("output", "constraints"),
    [
        (Remark(topic="thanks"), Constraints(sort="price_asc")),
        (SearchResult(action="changed", total=1).but(total=-1), Constraints(sort="price_asc")),
        (SearchResult(action="changed", total=1), Constraints().but(sort="sideways")),
    ],
)
def test_a_result_that_breaks_its_contract_is_rolled_back(output, constraints):
    tools = with_body(lambda _arguments, context: Outcome(output, context.state.but(constraints=constraints)))
    result = run_tool(BUDGET, context(), tools)
    assert (result.category, result.output, result.state.constraints) == ("temporary_failure", None, Constraints())


@pytest.mark.parametrize(
    ("retry_safe", "failures", "category", "attempts"),
    [(True, 2, "ok", 3), (True, 9, "temporary_failure", MOST_ATTEMPTS), (False, 1, "temporary_failure", 1)],
)
def test_only_a_retry_safe_tool_is_retried_and_all_under_one_id(retry_safe, failures, category, attempts, caplog):
    calls = []

    def flaky(arguments, context):
        calls.append(arguments)
        if len(calls) <= failures:
            raise OperationalError("database is locked at /secret/path")
        return TOOLS["change_search"].run(arguments, context)

    result = run_tool(BUDGET, context(), with_body(flaky, retry_safe=retry_safe))
    assert (result.category, result.attempts, len(calls)) == (category, attempts, attempts)
    assert "secret" not in result.error
    failed = [record for record in caplog.records if record.name == "assistant.tools.gate"]
    assert [str(result.correlation_id) in record.message for record in failed] == [True] * min(failures, attempts)
