"""The stock over MCP. The SDK's low-level server is used because its decorators drop unknown arguments in silence."""

import asyncio
import json
from importlib.metadata import version
from typing import Any

from django.db import close_old_connections
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from assistant.mcp.answers import OFFERED, answer
from assistant.tools.contract import ToolError
from search.names import StockNames


def build_server(names: StockNames) -> Server[Any]:
    market = names.market
    instructions = (
        f"One business's vehicles. Prices are in {market.currency}, distances in {market.distance_unit}, weights in "
        f"{market.weight_unit} and economy in {market.economy_unit}. A fact that is left out is unknown. "
        f"Tags: {', '.join(names.tags)}. Needs: {', '.join(names.needs)}."
    )
    return Server(
        "forecourt",
        version=version("forecourt"),
        instructions=instructions,
        on_list_tools=_list_tools,
        on_call_tool=_call_tool,
    )


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def _list_tools(_context: Any, _params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    tools = [
        types.Tool(
            name=name,
            description=offered.input.__doc__,
            input_schema=offered.input.model_json_schema(),
            output_schema=offered.output.model_json_schema(),
            annotations=types.ToolAnnotations(
                read_only_hint=True, idempotent_hint=offered.retry_safe, open_world_hint=False
            ),
        )
        for name, offered in OFFERED.items()
    ]
    return types.ListToolsResult(tools=tools)


async def _call_tool(_context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
    return await asyncio.to_thread(_result, params.name, params.arguments or {})


def _result(name: str, arguments: dict[str, Any]) -> types.CallToolResult:
    # As around a web request: the thread keeps its connection for as long as that is sound.
    close_old_connections()
    try:
        data = answer(name, arguments).as_json()
    except ToolError as error:
        return types.CallToolResult(
            content=[types.TextContent(text=f"{error.category}: {error.message}")], is_error=True
        )
    finally:
        close_old_connections()
    text = json.dumps(data, ensure_ascii=False)
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=data)
