"""Whole turns and pages over HTTP with no model, on a small and a large stock, side by side.

python -m tests.benchmarks.turns
"""

import compileall
import html
import random
import re
import statistics
import time
from collections import defaultdict
from pathlib import Path

from tests.installations import HTMX, Visitor, databases, installation, median_and_p95

SMALL, LARGE = 4_000, 100_000
CONVERSATIONS = 40
CITIES = ["Austin", "Dallas", "Houston", "Denver", "Seattle", "Chicago"]


def conversation(draw):
    body, city = draw.choice(["SUV", "sedan", "pickup", "hatchback", "van"]), draw.choice(CITIES)
    middle = [
        f"within {draw.choice([30, 60, 200])} miles of {city}",
        f"ideally {draw.choice(['a hybrid', 'white', 'heated seats', 'AWD'])}",
        f"{draw.randint(2016, 2024)} or newer",
        draw.choice(["cheapest first", "lowest mileage", "something reliable", "good for a family"]),
        draw.choice(["Toyota or Honda", "no Fords", "a Ford"]),
        draw.choice(["show more", "what's the mileage on the first one?", "how many are automatic?"]),
    ]
    dead_end = draw.choice(["under 3k", "hydrogen", "purple, 9 seats", "under 5k with under 10k miles"])
    return [f"{body} under {draw.randint(15, 45)}k", *draw.sample(middle, 4), dead_end, "undo"]


def timed(action, *arguments):
    start = time.perf_counter()
    response = action(*arguments).raise_for_status()
    return (time.perf_counter() - start) * 1000, response


def turns(servers):
    waits = defaultdict(list)
    for seed in range(CONVERSATIONS + 3):
        for size, server in servers.items():
            visitor = Visitor(server.url)
            taken = [timed(visitor.say, message)[0] for message in conversation(random.Random(seed))]
            waits[size] += taken if seed >= 3 else []
    (small, small_p95), (large, large_p95) = (median_and_p95(waits[size]) for size in servers)
    return f"median {small:.0f} and {large:.0f} ms ({large / small:.2f}x), p95 {small_p95:.0f} and {large_p95:.0f} ms"


def long_conversation(server):
    """The same message as turn 1 and as turn 100."""
    first, hundredth = [], []
    for _ in range(8):
        visitor = Visitor(server.url)
        for number in range(99):
            visitor.say("start over" if number == 98 else f"under {20 + number}k")
        first.append(timed(Visitor(server.url).say, "SUV under 30k")[0])
        hundredth.append(timed(visitor.say, "SUV under 30k")[0])
    return statistics.median(hundredth) / statistics.median(first)


def pages(server):
    visitor = Visitor(server.url)
    update = visitor.say("SUV under 30k").text
    ids = re.findall(r'data-stock-id="([^"]+)"', update)
    for stock_id in ids[:4]:
        fields = {"keep": stock_id, "csrfmiddlewaretoken": visitor.token}
        visitor.client.post("/shortlist/save/", data=fields, headers=HTMX).raise_for_status()
    addresses = {
        "first screen": "/new/",
        "conversation": visitor.path,
        "filter panel": f"{visitor.path}filters/",
        "vehicle": f"/vehicles/{ids[0]}/",
        "compare": f"/compare/?v={ids[0]}&v={ids[1]}",
        "shortlist": "/shortlist/",
        "history": "/history/",
        "shared search": html.unescape(re.search(r'class="button small share[^"]*" href="([^"]+)"', update)[1]),
    }
    return {
        name: statistics.median(timed(visitor.client.get, address)[0] for _ in range(9))
        for name, address in addresses.items()
    }


def megabytes(server):
    """Resident memory, less the pages of files, which are shared with the system's cache. Linux only."""
    return int(re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) // 1024


def main():
    for package in ("assistant", "search"):
        # As installing does.
        compileall.compile_dir(package, quiet=1)
    for database in databases():
        with installation(database, SMALL) as small, installation(database, LARGE) as large, small.serving() as first:
            # Or it would still be loading its vocabulary while the other starts.
            Visitor(first.url).say("hello")
            start = time.perf_counter()
            with large.serving() as second:
                visitor, to_page = Visitor(second.url), time.perf_counter() - start
                visitor.say("SUV under 30k").raise_for_status()
                to_answer = time.perf_counter() - start
                print(f"{database}: start to first page {to_page:.1f} s, and to first answer {to_answer:.1f} s")
                print(f"  turns at {SMALL:,} and {LARGE:,} vehicles: {turns({SMALL: first, LARGE: second})}")
                print(f"  turn 100 against turn 1: {long_conversation(first):.2f}x")
                for (name, few), many in zip(pages(first).items(), pages(second).values(), strict=True):
                    print(f"  {name}: {few:.0f} and {many:.0f} ms")
                print(f"  memory of the web process: {megabytes(second)} MB", flush=True)


if __name__ == "__main__":
    main()
