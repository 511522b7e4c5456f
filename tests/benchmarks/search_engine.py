"""Our search beside Meilisearch: the top 12, an exact count, three facets, and those rows read.

python -m tests.benchmarks.search_engine [--seed N] [VEHICLES ...]      needs `meilisearch` on PATH
"""

import argparse
import http.client
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import chain, islice

import django

from tests.installations import databases, free_port, installation, median_and_p95, process, wait_for

SEARCHES, ROUNDS = 120, 3
# A larger stock is loaded first and indexed afterwards, which also leaves its indexes tighter than imports would.
MOST_LOADED_AS_USUAL = 100_000
FILTERED = ["body", "fuel", "transmission", "make", "city", "price", "year", "mileage", "seats", "features"]
# The engine answers sooner from smaller documents, so it is also timed with only these.
BRIEF = ["id", "stock_id", "model", "trim", "description", "score", *FILTERED]
MEILI_SORTS = {"best": [], "price_asc": ["price:asc"], "year_desc": ["year:desc"]}


def searches(vehicles, seed):
    """One to four wishes, each taken from a real vehicle, so that common values are asked for most."""
    draw = random.Random(seed)
    for vehicle in draw.choices(vehicles, k=SEARCHES):
        wishes = {
            "body": ({"any": [vehicle.body]}, f"body = {vehicle.body}"),
            "price": ({"max": vehicle.price}, f"price <= {vehicle.price}"),
            "location": ({"cities": [vehicle.location.label]}, f'city = "{vehicle.city}"'),
            "make_model": ({"any": [vehicle.make]}, f'make = "{vehicle.make}"'),
            "year": ({"min": vehicle.year}, f"year >= {vehicle.year}"),
            "mileage": ({"max": vehicle.mileage}, f"mileage <= {vehicle.mileage}"),
            "fuel": (
                {"any": [vehicle.fuel]},
                f"fuel IN [{vehicle.fuel}{', plugin_hybrid' * (vehicle.fuel == 'hybrid')}]",
            ),
            "features": ({"all": ["sunroof"]}, "features = sunroof"),
        }
        chosen = dict.fromkeys(draw.choices(list(wishes), [6, 6, 4, 3, 2, 2, 2, 1], k=draw.randint(2, 5)))
        sort = draw.choices(list(MEILI_SORTS), [4, 1, 1])[0]
        ours = {"must": {name: wishes[name][0] for name in chosen}, "sort": sort}
        yield ours, {"filter": [wishes[name][1] for name in chosen], "sort": [*MEILI_SORTS[sort], "score:desc"]}


def ask(port, method, path, body=None):
    # A new connection each time: a kept-alive one stalls for 40 ms.
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request(method, path, body and json.dumps(body), {"Content-Type": "application/json"})
    answer = json.load(connection.getresponse())
    connection.close()
    return answer


def fill(port, index, documents, count):
    settings = {"filterableAttributes": FILTERED, "sortableAttributes": ["price", "year", "score"]}
    settings |= {"searchableAttributes": ["make"], "pagination": {"maxTotalHits": count}}
    ask(port, "PATCH", f"/indexes/{index}/settings", settings)
    rows = documents.iterator()
    while batch := list(islice(rows, 25_000)):
        task = ask(port, "POST", f"/indexes/{index}/documents?primaryKey=id", batch)["taskUid"]
    while (status := ask(port, "GET", f"/tasks/{task}")["status"]) != "succeeded":
        assert status != "failed"
        time.sleep(0.5)


def load(count, seed):
    django.setup()
    from django.db import connection, transaction

    from search.installation import current_market
    from search.models import Vehicle
    from search.models.indexes import SEARCH_INDEXES
    from search.stock.sample import sample_vehicles
    from search.stock.saving import add_vehicles

    with connection.schema_editor() as editor:
        for index in SEARCH_INDEXES:
            editor.remove_index(Vehicle, index)
    with transaction.atomic():
        add_vehicles(sample_vehicles(current_market(), count, seed=seed))
    with connection.schema_editor() as editor:
        for index in SEARCH_INDEXES:
            editor.add_index(Vehicle, index)
    connection.cursor().execute("ANALYZE" if connection.vendor == "sqlite" else "VACUUM ANALYZE")


def measure(label, port, first_seed):
    django.setup()
    from search.models import Vehicle
    from search.recheck import ATTRIBUTES

    count = Vehicle.objects.count()
    known = Vehicle.objects.exclude(mileage=None).exclude(fuel=None).select_related("location")
    examples = list(known.order_by("id")[:2000])
    for index, columns in (("whole", ATTRIBUTES), ("brief", BRIEF)):
        # Each database holds the same stock, so the first one fills the engine for all.
        if "uid" not in ask(port, "GET", f"/indexes/{index}"):
            fill(port, index, Vehicle.objects.values(*columns), count)
        rounds = [race(port, index, searches(examples, first_seed + number)) for number in range(ROUNDS + 1)]
        # The first round only warms both up.
        (median, p95), (their_median, their_p95) = map(median_and_p95, zip(*chain(*rounds[1:]), strict=True))
        print(
            f"{label}, {count:,}, against documents of {len(columns)} columns: "
            f"median {median:.1f} ms against {their_median:.1f} ({median / their_median:.2f}x), "
            f"p95 {p95:.1f} against {their_p95:.1f} ({p95 / their_p95:.2f}x)"
        )


def race(port, index, pairs):
    """Our milliseconds and theirs, for each search."""
    from search.constraints import Constraints
    from search.installation import stock_names
    from search.models.indexes import FACETED
    from search.results import find

    names, times = stock_names(), []
    for wishes, request in pairs:
        start = time.perf_counter()
        page = find(Constraints(**wishes), names, 12)
        middle = time.perf_counter()
        answer = ask(port, "POST", f"/indexes/{index}/search", request | {"hitsPerPage": 12, "facets": FACETED})
        end = time.perf_counter()
        assert (page.total, len(page.matches)) == (answer["totalHits"], len(answer["hits"])), wishes
        times.append(((middle - start) * 1000, (end - middle) * 1000))
    return times


def compare(size, seed):
    port, stock_seed, usual = free_port(), 11 + seed, size <= MOST_LOADED_AS_USUAL
    meilisearch = ["meilisearch", "--no-analytics", "--log-level", "OFF", "--http-addr", f"127.0.0.1:{port}"]
    with (
        tempfile.TemporaryDirectory() as folder,
        process(*meilisearch, cwd=folder, stderr=subprocess.DEVNULL) as engine,
    ):
        wait_for(f"http://127.0.0.1:{port}/health", engine)
        for database in databases():
            with installation(database, size if usual else 0, seed=stock_seed) as made:
                if not usual:
                    made.python("-c", f"from {__spec__.name} import load; load({size}, {stock_seed})")
                measuring = f"measure({database!r}, {port}, {seed * (ROUNDS + 1)})"
                print(made.python("-c", f"from {__spec__.name} import measure; {measuring}"), end="", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("sizes", metavar="VEHICLES", type=int, nargs="*", default=[100_000])
    parser.add_argument("--seed", type=int, default=0, help="picks another stock and other searches")
    options = parser.parse_args()
    if not shutil.which("meilisearch"):
        sys.exit("meilisearch is not on PATH")
    for size in options.sizes:
        compare(size, options.seed)


if __name__ == "__main__":
    main()
