"""The mean wait a turn over the dev conversations, against the OpenAI Agents SDK's default loop.

    python -m tests.benchmarks.agent_loop [--delay SECONDS] [--every N]

Both sides get the same tools, behind the same gate, and the same scripted server, which answers every request after a
fixed delay. It proposes the calls that the reader would make, and once it has their results it writes a sentence. So
this measures the loops, and says nothing about any model. The SDK keeps its state in memory and its tracing is off,
while Forecourt commits every step. It needs the `bench` extra.

Routing auto takes every conversation. The two loops that always ask the model wait much the same on every turn, so to
save time they take every Nth.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

DIALOGUES = Path(__file__).parent.parent / "dialogues"
LABELS = {"sdk": "Agents SDK, default loop", "auto": "Forecourt, routing auto", "model": "Forecourt, routing model"}
TARGETS = {"auto": 5, "model": 1.8}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--delay", type=float, default=1.0, help="seconds that each model request takes")
    parser.add_argument("--every", type=int, default=8, help="1 gives every side every conversation")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        markets = [start(path, folder, options) for path in sorted(DIALOGUES.glob("dev-*.jsonl"))]
        outputs = [market.communicate()[0] for market in markets]
    if any(market.returncode for market in markets):
        sys.exit("A market's run failed.")
    report([json.loads(line) for output in outputs for line in output.splitlines()], options)


def start(path, folder, options):
    """An installation has one market, so each gets a process and a database of its own."""
    market = path.stem.removeprefix("dev-")
    outside = ("FORECOURT_", "OPENAI_", "DATABASE_URL", "CELERY_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(outside)}
    environment |= {
        "FORECOURT_MARKET": market,
        "FORECOURT_DATA_DIR": f"{folder}/{market}",
        "FORECOURT_LOG_LEVEL": "ERROR",
    }
    environment["DJANGO_SETTINGS_MODULE"] = "assistant.site.settings"
    code = "import django; django.setup(); from tests.benchmarks.agent_loop_sides import main; main()"
    command = [sys.executable, "-c", code, str(path), str(options.delay), str(options.every)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def report(turns, options):
    sides = {side: [turn[side] for turn in turns if side in turn] for side in LABELS}
    waits = {side: fmean(turn["seconds"] for turn in taken) for side, taken in sides.items()}
    print(f"A scripted model that takes {options.delay} s a request")
    print(f"{'':26}{'turns':>6}{'mean wait':>11}{'requests':>10}{'fell back':>11}{'shorter by':>12}{'target':>8}")
    for side, taken in sides.items():
        line = f"{LABELS[side]:26}{len(taken):6}{waits[side] * 1000:8.0f} ms{fmean(t['requests'] for t in taken):10.2f}"
        if target := TARGETS.get(side):
            gain = waits["sdk"] / waits[side]
            line += f"{sum(t['fell_back'] for t in taken):11}{gain:11.2f}x{target:7}x{'  MISSED' * (gain < target)}"
        print(line)
    print(f"With routing auto, {fmean(turn['requests'] > 0 for turn in sides['auto']):.1%} of turns call the model.")
    same = sum(ours["search"] == theirs["search"] for ours, theirs in zip(sides["model"], sides["sdk"], strict=True))
    print(f"Routing model and the SDK end with the same search on {same} of {len(sides['sdk'])} turns.")


if __name__ == "__main__":
    main()
