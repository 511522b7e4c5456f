"""The commands and the MCP calls, on a small installation and on one ten times larger.

python -m tests.benchmarks.commands

The larger has ten times the vehicles and ten times the conversations. A command's time includes its start.
"""

import asyncio
import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

import mcp

from tests.benchmarks.turns import conversation
from tests.installations import databases, installation

# Vehicles and conversations.
SIZES = ((4_000, 10), (40_000, 100))
REPEATS = 9


def command(made, *arguments):
    """Seconds, and peak memory in MB. Linux only."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "manage.py", *arguments], env=made.env, stdout=subprocess.DEVNULL) as child:
        _pid, status, usage = os.wait4(child.pid, 0)
    assert status == 0, f"{arguments} failed."
    return time.perf_counter() - start, usage.ru_maxrss // 1024


def commands(made, database, conversations):
    scripts, archive = Path(made.folder, "scripts.jsonl"), Path(made.folder, "backup.zip")
    said = (conversation(random.Random(seed)) for seed in range(conversations))
    lines = ({"id": number, "turns": [{"say": text} for text in texts]} for number, texts in enumerate(said))
    scripts.write_text("\n".join(map(json.dumps, lines)))
    yield "check, which is only the start", command(made, "check")
    yield "replay", command(made, "replay", scripts)
    yield "export_stock", command(made, "export_stock")
    if database == "sqlite":
        yield "backup", command(made, "backup", archive)
        for target in databases():
            with installation(target) as empty:
                yield f"restore into {target}", command(empty, "restore", archive)
    yield "remove_sample_stock", command(made, "remove_sample_stock")


async def mcp_calls(made):
    """The median of each, in ms, over standard input and output."""
    server = mcp.StdioServerParameters(command=sys.executable, args=["manage.py", "mcp"], env=made.env)
    async with mcp.Client(server) as client:

        async def timed(name, arguments):
            start = time.perf_counter()
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result.content
            return (time.perf_counter() - start) * 1000

        must = {"body": {"any": ["suv"]}, "price": {"max": 30_000}}
        found = await client.call_tool("search_vehicles", {"must": must})
        ids = [vehicle["stock_id"] for vehicle in found.structured_content["vehicles"]]
        cases = {
            "search_vehicles": {"must": must},
            "search_vehicles, with preferences": {"must": must, "prefer": {"needs": {"all": ["family"]}}},
            "search_vehicles, page 10": {"must": must, "page": 10},
            "vehicle_details": {"stock_id": ids[0]},
            "compare_vehicles": {"stock_ids": ids[:3]},
            "stock_summary, by make": {"field": "make_model"},
            "stock_summary, of a figure": {"must": must, "field": "mileage"},
        }
        return {
            label: statistics.median([await timed(label.split(",")[0], arguments) for _ in range(REPEATS)])
            for label, arguments in cases.items()
        }


def main():
    (few_vehicles, few_conversations), (many_vehicles, many_conversations) = SIZES
    for database in databases():
        with (
            installation(database, few_vehicles, is_sample=True) as small,
            installation(database, many_vehicles, is_sample=True) as large,
        ):
            print(f"{database}, at {few_vehicles:,} and {many_vehicles:,} vehicles:")
            few_calls, many_calls = asyncio.run(mcp_calls(small)), asyncio.run(mcp_calls(large))
            for (name, few), many in zip(few_calls.items(), many_calls.values(), strict=True):
                print(f"  MCP {name}: {few:.0f} and {many:.0f} ms ({many / few:.1f}x)")
            both = commands(small, database, few_conversations), commands(large, database, many_conversations)
            for (name, (few, few_megabytes)), (_name, (many, many_megabytes)) in zip(*both, strict=True):
                memory = f"{few_megabytes} and {many_megabytes} MB"
                print(f"  {name}: {few:.1f} and {many:.1f} s ({many / few:.1f}x), {memory}", flush=True)


if __name__ == "__main__":
    main()
