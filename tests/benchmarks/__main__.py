"""Runs the benchmarks named, or all of them, one after another: make bench ARGS="turns load"."""

import subprocess
import sys

ALL = ["agent_loop", "search_engine", "turns", "commands", "stock_import", "review_pages", "load"]

failed = False
for name in sys.argv[1:] or ALL:
    print(f"\n== {name}", flush=True)
    failed |= subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=False).returncode != 0
sys.exit(failed)
