import asyncio
import os
import sys
from dataclasses import replace
from urllib.parse import urlsplit

import mcp
import pytest
from django.db import connection

from assistant.mcp.answers import OFFERED
from assistant.mcp.server import build_server
from assistant.models import Conversation, Run, Step
from assistant.tools.contract import ToolContext
from assistant.tools.gate import run_tool
from assistant.tools.inputs import ToolCall
from assistant.tools.registry import TOOLS
from assistant.turns.running import converse
from search.installation import current_market, install, stock_names
from search.stock.sample import sample_vehicles
from search.stock.saving import add_vehicles
from tests.factories import add_vehicle
from tests.scripted_model import ScriptedModel, calls, change, searching


@pytest.fixture(autouse=True)
def _installed(transactional_db):
    install()


def ask(name, arguments, server=None):
    async def session(target):
        async with mcp.Client(target) as client:
            return await client.call_tool(name, arguments)

    return asyncio.run(session(server or build_server(stock_names())))


def found(arguments, server=None):
    result = ask("search_vehicles", arguments, server)
    assert not result.is_error, result.content
    return [vehicle["stock_id"] for vehicle in result.structured_content["vehicles"]]


def over_stdio(tmp_path):
    name = connection.settings_dict["NAME"]
    url = f"sqlite:///{name}"
    if connection.vendor == "postgresql":
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    environment = {"DATABASE_URL": url, "FORECOURT_DATA_DIR": str(tmp_path)}
    return mcp.StdioServerParameters(command=sys.executable, args=["manage.py", "mcp"], env=environment)


def test_a_direct_call_a_message_a_model_and_mcp_find_the_same_vehicles(settings, tmp_path):
    add_vehicles(sample_vehicles(current_market(), 400))
    text = "SUV under 30k, no Jeep, ideally hybrid"
    changes = [
        change("body", "SUV", values=["suv"]),
        change("price", "under 30k", max=30_000),
        change("make_model", "no Jeep", "exclude", values=["Jeep"]),
        change("fuel", "ideally hybrid", values=["hybrid"], strength="prefer"),
    ]

    def listed(read_by):
        run = converse(Conversation.objects.create(), text)
        assert run.read_by == read_by
        return [item["stock_id"] for item in run.after["listing"]["items"]]

    call = ToolCall(name="change_search", arguments={"changes": changes})
    direct = list(run_tool(call, ToolContext("click", stock_names())).output.shown)
    assert len(direct) == 12
    assert listed("reader") == direct
    with ScriptedModel() as model:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL, settings.FORECOURT_ROUTING = "scripted", model.url, "model"
        model.script(calls(searching(*changes)))
        assert listed("model") == direct
    must = {"body": {"any": ["suv"]}, "price": {"max": 30_000}, "make_model": {"none": ["Jeep"]}}
    assert found({"must": must, "prefer": {"fuel": {"any": ["hybrid"]}}}, over_stdio(tmp_path)) == direct


def offered_tools():
    async def listed(server):
        async with mcp.Client(server) as client:
            return (await client.list_tools()).tools

    return asyncio.run(listed(build_server(stock_names())))


def test_only_four_read_only_tools_are_offered():
    tools = offered_tools()
    assert [tool.name for tool in tools] == ["search_vehicles", "vehicle_details", "compare_vehicles", "stock_summary"]
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)


def test_a_tool_is_hinted_idempotent_only_if_all_that_it_calls_is_safe_to_retry(monkeypatch):
    fullest = {
        "search_vehicles": {"page": 2},
        "vehicle_details": {"stock_id": "A"},
        "compare_vehicles": {"stock_ids": ["A", "B"]},
        "stock_summary": {},
    }
    for name, offered in OFFERED.items():
        assert {call.name for call in offered.input(**fullest[name]).calls()} == set(offered.tools)
    monkeypatch.setitem(TOOLS, "change_search", replace(TOOLS["change_search"], retry_safe=False))
    assert [tool.annotations.idempotent_hint for tool in offered_tools()] == [False, True, True, False]


def test_pages_follow_on_and_end():
    stock = [add_vehicle(price=10_000 + number).stock_id for number in range(14)]
    assert [found({"sort": "price_asc", "page": page}) for page in (1, 2, 3)] == [stock[:12], stock[12:], []]


def test_no_match_comes_with_offers():
    add_vehicle(price=20_000)
    result = ask("search_vehicles", {"must": {"price": {"max": 19_000}}}).structured_content
    assert (result["total"], result["vehicles"], list(result["offers"].values())) == (0, [], [1])


def test_a_preference_never_softens_a_constraint_and_exclusions_all_hold():
    add_vehicle(stock_id="CIVIC")
    add_vehicle(make="Honda", model="Accord", fuel="hybrid")
    add_vehicle(make="Ford", model="Focus", fuel="plugin_hybrid")
    petrol = {"fuel": {"any": ["petrol"]}}
    assert found({"must": petrol, "prefer": petrol}) == ["CIVIC"]
    assert found({"must": {"make_model": {"any": ["Honda"], "none": ["Honda Accord"]}}}) == ["CIVIC"]
    assert found({"must": {"fuel": {"any": ["petrol", "plugin_hybrid"], "none": ["hybrid"]}}}) == ["CIVIC"]


def test_details_comparison_and_summary():
    add_vehicle(stock_id="A", price=10_000, fuel="diesel")
    add_vehicle(stock_id="B", price=12_000)
    add_vehicle(stock_id="C", price=9000, status="withdrawn")
    assert ask("vehicle_details", {"stock_id": "A"}).structured_content["vehicles"][0]["values"]["fuel"] == "diesel"
    compared = ask("compare_vehicles", {"stock_ids": ["A", "B", "C"], "fields": ["price"], "pick": "lowest"})
    values = [vehicle.get("values") for vehicle in compared.structured_content["vehicles"]]
    assert (values, compared.structured_content["picked"]) == ([{"price": 10_000}, {"price": 12_000}, None], ["A"])
    summary = ask("stock_summary", {"must": {"price": {"min": 9000}}, "field": "fuel"}).structured_content
    assert (summary["total"], summary["counts"]) == (2, {"diesel": 1, "petrol": 1})
    assert set(Run.objects.values_list("conversation__channel", "read_by")) == {("mcp", "mcp")}


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("search_vehicles", {"max_price": 5}, "max_price"),
        ("search_vehicles", {"must": {"prise": {"max": 5}}}, "must.prise"),
        ("search_vehicles", {"must": {"price": {"under": 5}}}, "must.price.under"),
        ("search_vehicles", {"must": {"price": {"max": 0}}}, "between 1"),
        ("search_vehicles", {"must": {"fuel": {"any": ["coal"]}}}, "diesel"),
        ("search_vehicles", {"must": {"location": {"radius": 5}}}, "needs a city"),
        ("search_vehicles", {"must": {"tags": {"all": ["unheard_of"]}}}, "has only"),
        ("search_vehicles", {"must": {"location": {"cities": ["Springfield"]}}}, "Which Springfield"),
        ("search_vehicles", {"must": {"make_model": {"any": ["Honda Civic"]}, "body": {"any": ["van"]}}}, "can't hold"),
        ("search_vehicles", {"must": {"make_model": {"any": ["Honda Civic"], "none": ["Honda"]}}}, "can't hold"),
        ("vehicle_details", {"stock_id": "A", "conversation": 1}, "conversation"),
        ("vehicle_details", {"stock_id": "A\x00"}, "stock_id"),
        ("vehicle_details", {"stock_id": "missing"}, "not_found"),
        ("compare_vehicles", {"stock_ids": ["A", "B"], "pick": "lowest"}, "first field"),
        ("draft_enquiry", {"kind": "callback"}, "no such tool"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause_and_traced(name, arguments, words):
    add_vehicle(stock_id="A")
    result = ask(name, arguments)
    assert result.is_error
    assert words in result.content[0].text
    assert Step.objects.filter(run__conversation__channel="mcp", run__text=name).exists()
