import asyncio
from typing import Any

from django.core.management.base import BaseCommand

from assistant.mcp.server import build_server, serve_stdio
from search.installation import stock_names


class Command(BaseCommand):
    help = "Serve the search tools over MCP, on standard input and output."

    def handle(self, *_args: Any, **_options: Any) -> None:
        asyncio.run(serve_stdio(build_server(stock_names())))
