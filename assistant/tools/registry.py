"""The allowlist: every tool, with its contract and who may call it."""

from collections.abc import Callable
from typing import Any

from assistant.tools import outputs, searching, stock_summary, talking, vehicles
from assistant.tools.contract import ANYONE, Outcome, Tool, ToolContext
from assistant.tools.inputs import INPUTS
from search.constraints import Frozen


def _tool(run: Callable[[Any, ToolContext], Outcome], output: type[Frozen], **terms: Any) -> Tool:
    return Tool(run.__name__, INPUTS[run.__name__], output, run, **terms)


TOOLS = {
    tool.name: tool
    for tool in (
        _tool(searching.change_search, outputs.SearchResult, callers=ANYONE),
        _tool(searching.undo_search, outputs.SearchResult),
        _tool(searching.reset_search, outputs.SearchResult),
        _tool(searching.more_results, outputs.SearchResult, callers=ANYONE),
        _tool(searching.show_unconfirmed, outputs.SearchResult),
        _tool(searching.set_monthly_budget, outputs.MonthlyBudget),
        _tool(searching.recommend, outputs.SearchResult),
        _tool(stock_summary.summarise_stock, outputs.Summary, callers=ANYONE),
        _tool(vehicles.describe_vehicles, outputs.Description, callers=ANYONE),
        _tool(vehicles.shortlist, outputs.Shortlisted),
        _tool(vehicles.draft_enquiry, outputs.Drafted),
        _tool(talking.ask_shopper, outputs.Asked),
        _tool(talking.note_unapplied, outputs.Unapplied),
        _tool(talking.small_talk, outputs.Remark),
        _tool(talking.business_answer, outputs.Quoted),
    )
}
