import asyncio
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from assistant.mcp.server import build_server, serve_stdio
from search.installation import stock_names


class Command(BaseCommand):
    help = "Serve the search tools over MCP, on standard input and output."

    def handle(self, *_args: Any, **_options: Any) -> None:
        try:
            names = stock_names()
        except DatabaseError as error:
            # A client starts this in a folder of its own choosing, where the default data folder is empty.
            hint = "Set FORECOURT_DATA_DIR or DATABASE_URL as for the site."
            raise CommandError(f"Can't read the stock: {error}. {hint}") from error
        asyncio.run(serve_stdio(build_server(names)))
