"""200 shoppers, staff edits, an import and a slow model at once, and then the same with things being restarted.

python -m tests.benchmarks.load      SQLite and, where Debian's servers are installed, PostgreSQL and Redis

Every shopper keeps adding 1k to a budget, so a lost or doubled turn shows in the final figure.
"""

import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx2

from tests.installations import Visitor, free_port, installation, median_and_p95, process
from tests.scripted_model import ScriptedModel, calls, tool

SHOPPERS, SECONDS, PAUSE, MODEL_SECONDS = 200, 45, (3, 9), 5
FOR_THE_MODEL = "with zorbly flanges"
STAFF = """
import random, time
from search.stock.editing import edit_vehicles, reprice
while True:
    leading = list(Vehicle.objects.filter(status="available", body="suv", price__lte=30000).order_by("-score")[:20])
    first, second = (Vehicle.objects.filter(pk=vehicle.pk) for vehicle in random.sample(leading, 2))
    reprice(first, lambda price: price * 2, "load")
    edit_vehicles(second, lambda values: {"status": "sold"}, "load")
    time.sleep(0.5)
"""


class Shopper:
    def __init__(self, number, urls, tally):
        self.draw, self.tally, self.waits = random.Random(number), tally, []
        self.visitor, self.sent, self.budget = Visitor(urls[number % len(urls)]), 0, 20_000

    def shop(self, until):
        time.sleep(self.draw.uniform(0, PAUSE[1]))
        self.send("SUV under 20k")
        while time.monotonic() + PAUSE[1] < until:
            time.sleep(self.draw.uniform(*PAUSE))
            for_the_model = self.draw.random() < 0.05
            self.budget += 0 if for_the_model else 1000
            self.send(FOR_THE_MODEL if for_the_model else "add 1k")
        while self.visitor.answered < self.sent and time.monotonic() < until + 90:
            time.sleep(1)
            self.attempt(self.visitor.poll)
        page = self.visitor.client.get(self.visitor.path).text
        whole = page.count('class="exchange"') == self.sent and f"Up to ${self.budget:,}<" in page
        self.tally["messages"] += self.sent
        self.tally["shoppers with a lost or doubled turn"] += not whole

    def send(self, text):
        """Like a shopper who presses "Try again" until it works."""
        nonce, start, first_in_line = uuid.uuid4().hex, time.perf_counter(), self.visitor.answered == self.sent
        for _ in range(60):
            if self.attempt(self.visitor.say, text, nonce):
                break
            time.sleep(1)
        self.sent += 1
        if first_in_line and text != FOR_THE_MODEL:
            self.waits.append((time.perf_counter() - start) * 1000)

    def attempt(self, request, *arguments):
        try:
            page = request(*arguments).raise_for_status().text
        except httpx2.HTTPError:
            self.tally["failed requests"] += 1
            return False
        if cap := re.search(r">Up to \$([\d,]+)</a>", page):
            prices = re.findall(r'class="price"><b>\$([\d,]+)', page)
            self.tally["cards"] += len(prices)
            self.tally["cards over budget"] += sum(
                int(p.replace(",", "")) > int(cap[1].replace(",", "")) for p in prices
            )
        return True


def rush(label, urls, meanwhile):
    tallies = [Counter({"failed requests": 0}) for _ in range(SHOPPERS)]
    shoppers = [Shopper(number, urls, tally) for number, tally in enumerate(tallies)]
    with ThreadPoolExecutor(SHOPPERS) as pool:
        shopping = [pool.submit(shopper.shop, time.monotonic() + SECONDS) for shopper in shoppers]
        meanwhile()
        for one in shopping:
            one.result()
    median, p95 = median_and_p95([wait for shopper in shoppers for wait in shopper.waits])
    totals = {name: sum(tally[name] for tally in tallies) for name in sorted(set().union(*tallies))}
    print(f"{label}: {totals}; turns with no model: median {median:.0f} ms, p95 {p95:.0f} ms", flush=True)


def staff_at_work(made):
    feed = Path(made.folder, "feed.csv")
    rows = (f"N{n},Ford,Escape,{2015 + n % 10},{12_000 + n},{90_000 - n},Austin,TX" for n in range(10_000))
    feed.write_text("\n".join(["stock_id,make,model,year,price,mileage,city,region", *rows]))
    with process(sys.executable, "manage.py", "shell", "-v0", "-c", STAFF, env=made.env) as staff:
        start = time.monotonic()
        made.forecourt("import_stock", feed)
        time.sleep(max(0, start + SECONDS - 10 - time.monotonic()))
        assert staff.poll() is None, "The staff's edits failed."


def embedded(model):
    with installation(vehicles=4000, **model) as made, ExitStack() as stack:
        server = stack.enter_context(made.serving(port := free_port()))
        rush("SQLite, one process", [server.url], lambda: staff_at_work(made))

        def crash():
            time.sleep(15)
            server.kill()
            server.wait()
            stack.enter_context(made.serving(port))

        rush("SQLite, server killed in mid-run", [server.url], crash)


def scaled_out(model):
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        postgres, redis = free_port(), free_port()

        def services(verb):
            subprocess.run(
                [".ci/services", verb, folder, str(postgres), str(redis)], check=True, stdout=subprocess.DEVNULL
            )

        def celery(*arguments):
            command = [sys.executable, "-m", "celery", "-A", "assistant.site", *arguments]
            return stack.enter_context(process(*command, env=made.env, stderr=subprocess.DEVNULL))

        def restart_everything():
            time.sleep(12)
            services("stop")
            workers[0].kill()
            time.sleep(3)
            services("start")
            celery(*worker)

        services("start")
        stack.callback(services, "stop")
        addresses = {"DATABASE_URL": f"postgres://postgres@127.0.0.1:{postgres}/postgres"}
        addresses["CELERY_BROKER_URL"] = f"redis://127.0.0.1:{redis}/0"
        made = stack.enter_context(installation("postgresql", 4000, **addresses, **model))
        worker = ("worker", "--pool", "threads", "--concurrency", "16")
        workers = [celery(*worker), celery(*worker)]
        celery("beat")
        urls = [stack.enter_context(made.serving()).url for _ in range(2)]
        rush("PostgreSQL and Redis, two of each", urls, lambda: staff_at_work(made))
        rush("PostgreSQL, Redis and a worker restarted in mid-run", urls, restart_everything)


def main(parts):
    slow_answer = calls(tool("note_unapplied", quotes=["zorbly flanges"]))
    with ScriptedModel(lambda _request: slow_answer, delay=MODEL_SECONDS) as server:
        model = {"OPENAI_MODEL": "scripted", "OPENAI_BASE_URL": server.url, "FORECOURT_LOG_LEVEL": "CRITICAL"}
        if "embedded" in parts:
            embedded(model)
        if "scaled" in parts and shutil.which("redis-server") and Path("/usr/lib/postgresql").is_dir():
            scaled_out(model)
        print(f"The model was called {len(server.requests)} times.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["embedded", "scaled"])
