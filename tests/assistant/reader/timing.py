"""The reader's CPU time on the dev conversations, with a small stock's names and with a very large one's.

.venv/bin/pytest -s tests/assistant/reader/timing.py
"""

import statistics
import time
from dataclasses import replace

from assistant.reader import Context, read, warm
from search.catalogue import catalogue
from search.names import StockModel, StockPlace
from search.places import place_names
from tests.assistant.reader.chat import TODAY, Chat
from tests.assistant.reader.test_dialogues import FILES, scripts_in, stock_for

TOWNS = 500


def enlarged(names):
    """Only names reach the reader, so every model of the catalogue in 500 towns stands for any number of vehicles."""
    towns = list(dict.fromkeys(places[0] for places in place_names(names.market).values()))[:TOWNS]
    models = catalogue(names.market).models
    return replace(
        names,
        models=tuple(StockModel(0, one.make, one.name, trims=frozenset({"LX", "Limited"})) for one in models),
        places=tuple(StockPlace(0, one.name, one.region, None, one.label) for one in towns),
    )


def milliseconds(chat, text):
    context, start = Context(chat.names, TODAY, chat.state, chat.shown), time.process_time()
    read(text, context)
    taken = (time.process_time() - start) * 1000
    chat.say(text)
    return taken


def test_time_grows_with_neither_the_stock_nor_the_square_of_the_length():
    taken = {"small": [], "large": []}
    for path in (path for path in FILES if path.stem.startswith("dev")):
        scripts = scripts_in(path)
        small = stock_for(scripts)
        for size, names in (("small", small), ("large", enlarged(small))):
            warm(names)
            for script in scripts:
                chat = Chat(names)
                taken[size] += [milliseconds(chat, turn.say) for turn in script.turns]
    for size, times in taken.items():
        median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"\n{size} stock: median {median:.1f} ms, p95 {p95:.1f} ms")
    prose = " ".join(turn.say + "." for script in scripts for turn in script.turns)
    short, long = (min(milliseconds(Chat(small), prose[:length]) for _ in range(5)) for length in (500, 2000))
    print(f"500 characters: {short:.0f} ms, 2,000 characters: {long:.0f} ms")
    assert statistics.median(taken["large"]) < 2 * statistics.median(taken["small"])
    assert long < 8 * short
