"""Runs an MCP request as one turn of a scratch conversation, so that it passes the gate and leaves a trace."""

from dataclasses import dataclass
from typing import Any

from assistant.mcp import requests
from assistant.models import Channel, Conversation, Step
from assistant.replies.reply import Reply
from assistant.tools.contract import ToolError
from assistant.tools.gate import validated
from assistant.tools.outputs import Description, SearchResult, Summary
from assistant.tools.registry import TOOLS
from assistant.tools.state import ChatState, Facts
from assistant.turns.running import converse
from assistant.turns.steps import record_rejected
from search.constraints import Constraints, Frozen


class Matches(Frozen):
    total: int
    # The search as it was run, with names spelled the stock's way.
    constraints: Constraints
    vehicles: tuple[Facts, ...]
    # Changes that would find more, with their exact counts.
    offers: dict[str, int]


class Vehicles(Frozen):
    vehicles: tuple[Facts, ...]
    picked: tuple[str, ...] = ()


@dataclass(frozen=True)
class Offered:
    input: type[requests.Request]
    output: type[Frozen]
    # The ordinary tools that it may stand for.
    tools: tuple[str, ...]

    @property
    def retry_safe(self) -> bool:
        return all(TOOLS[name].retry_safe for name in self.tools)


OFFERED = {
    "search_vehicles": Offered(
        requests.SearchVehicles, Matches, ("change_search", "more_results", "describe_vehicles")
    ),
    "vehicle_details": Offered(requests.VehicleDetails, Vehicles, ("describe_vehicles",)),
    "compare_vehicles": Offered(requests.CompareVehicles, Vehicles, ("describe_vehicles",)),
    "stock_summary": Offered(requests.StockSummary, Summary, ("change_search", "summarise_stock")),
}


def answer(name: str, arguments: dict[str, Any]) -> Frozen:
    """The tool's result, or ToolError."""
    try:
        request = _validated(name, arguments)
    except ToolError as error:
        record_rejected(name, arguments, error)
        raise
    run = converse(Conversation.objects.create(channel=Channel.MCP), name, request.calls())
    steps = list(run.steps.filter(kind=Step.Kind.TOOL))
    if run.status != run.Status.DONE:
        raise ToolError("temporary_failure", Reply.model_validate(run.reply).text)
    if isinstance(request, requests.Filtered):
        state = ChatState.model_validate(run.after)
        _check_search(SearchResult.model_validate(_output(steps[0])), request.wanted(), state)
        if isinstance(request, requests.StockSummary):
            return Summary.model_validate(_output(steps[-1]))
        return _matches(steps, state)
    described = Description.model_validate(_output(steps[0]))
    return Vehicles(
        vehicles=tuple(_public(one, described.fields) for one in described.vehicles), picked=described.picked
    )


def _validated(name: str, arguments: dict[str, Any]) -> requests.Request:
    if name not in OFFERED:
        raise ToolError("not_found", f"There is no such tool. There are {', '.join(OFFERED)}.")
    return validated(OFFERED[name].input, arguments)


def _output(step: Step) -> Any:
    if step.category != "ok":
        raise ToolError(step.category, step.data["error"])  # type: ignore[arg-type]
    return step.data["output"]


def _check_search(result: SearchResult, wanted: Constraints, state: ChatState) -> None:
    """In a chat a newer wish displaces an older one, and the shopper is told. Typed constraints all hold, or fail."""
    emptied = [name for name, one in wanted.must.items() if one.any and not state.constraints.get("must", name).any]
    if fields := ", ".join(dict.fromkeys((*(one.field for one in result.dropped), *result.unapplied, *emptied))):
        raise ToolError("invalid_input", f"This can't hold together with the other constraints: {fields}.")
    if state.question and state.question.kind == "clarify":
        options = "; ".join(option.label for option in state.question.options)
        raise ToolError("invalid_input", f"{state.question.text} {options}")


def _matches(steps: list[Step], state: ChatState) -> Matches:
    page = SearchResult.model_validate(_output(steps[-2]))
    listed = Description.model_validate(_output(steps[-1])).vehicles if page.shown else ()
    options = state.question.options if state.question else ()
    return Matches(
        total=page.total,
        constraints=state.constraints,
        vehicles=tuple(vehicle for vehicle in listed if not vehicle.gone),
        offers={option.label: option.count for option in options if option.count is not None},
    )


def _public(vehicle: Facts, fields: tuple[str, ...]) -> Facts:
    """A vehicle that is not for sale gives its status, and no price or other fact."""
    values = {name: value for name, value in vehicle.values.items() if name in fields or not fields}
    return vehicle.but(values={} if vehicle.gone else values)
