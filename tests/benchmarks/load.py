"""200 shoppers at once: alone, with staff edits and an import, with a slow model, and with things being restarted.

python -m tests.benchmarks.load [embedded] [scaled] [WORD]      a word picks the runs whose names have it

`embedded` is one process on SQLite. `scaled` starts Debian's PostgreSQL and Redis, two web processes and two workers.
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
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import httpx2

from tests.installations import Visitor, eventually, free_port, installation, median_and_p95, process
from tests.scripted_model import ScriptedModel, calls, tool

SHOPPERS, SECONDS, PAUSE, MODEL_SECONDS = 200, 40, (3, 9), 5
PATIENCE_SECONDS = 120
FOR_THE_MODEL = "with zorbly flanges"
WRONG = ("server errors", "cut off", "refused connections", "shoppers with a lost or doubled turn", "cards over budget")
SERVER_ERRORS, CUT_OFF, REFUSED, LOST_OR_DOUBLED, OVER_BUDGET = WRONG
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


@dataclass
class Rush:
    name: str
    meanwhile: Callable[[], None] = lambda: None
    model_share: float = 0.05
    # What the fault itself is bound to cause. Anything else that goes wrong fails the benchmark.
    excused: tuple[str, ...] = ()


class Shopper:
    def __init__(self, number, url, model_share):
        self.draw, self.model_share = random.Random(number), model_share
        self.tally, self.waits = Counter(), defaultdict(list)
        # As if behind a proxy. Shoppers at one address would all wait for its row in the rate tallies.
        self.visitor = Visitor(url, **{"X-Forwarded-For": f"198.51.100.{number}"})
        self.sent, self.budget = 0, 20_000

    def shop(self, until):
        time.sleep(self.draw.uniform(0, PAUSE[1]))
        self.exchange("no model", "SUV under 20k")
        while time.monotonic() + (pause := self.draw.uniform(*PAUSE)) < until:
            time.sleep(pause)
            if self.draw.random() < self.model_share:
                # Half of them send the next message without waiting.
                self.exchange("model", FOR_THE_MODEL, *["add 1k"] * self.draw.randint(0, 1))
            else:
                self.exchange("no model", "add 1k")

    def check(self):
        page = self.visitor.client.get(self.visitor.path).text
        whole = page.count('class="exchange"') == self.sent and f"Up to ${self.budget:,}<" in page
        self.tally.update({"messages": self.sent, LOST_OR_DOUBLED: int(not whole)})

    def exchange(self, kind, *texts):
        """Send, pressing "Try again" until it works, and wait for the answer."""
        start = time.monotonic()
        for text in texts:
            nonce = uuid.uuid4().hex
            while not self.attempt(self.visitor.say, text, nonce) and time.monotonic() < start + PATIENCE_SECONDS:
                time.sleep(1)
            self.sent += 1
            self.budget += 1000 if text == "add 1k" else 0
        while self.visitor.answered < self.sent and time.monotonic() < start + PATIENCE_SECONDS:
            time.sleep(self.visitor.poll_seconds)
            self.attempt(self.visitor.poll)
        self.waits[kind].append((time.monotonic() - start) * 1000)

    def attempt(self, request, *arguments):
        try:
            page = request(*arguments).raise_for_status().text
        except httpx2.HTTPError as error:
            kinds = {httpx2.HTTPStatusError: SERVER_ERRORS, httpx2.ConnectError: REFUSED}
            self.tally[kinds.get(type(error), CUT_OFF)] += 1
            return False
        if cap := re.search(r">Up to \$([\d,]+)</a>", page):
            prices = [int(price.replace(",", "")) for price in re.findall(r'class="price"><b>\$([\d,]+)', page)]
            over = sum(price > int(cap[1].replace(",", "")) for price in prices)
            self.tally.update({"cards": len(prices), OVER_BUDGET: over})
        return True


def run(rush, urls):
    """Prints the figures, and returns whether nothing went wrong."""
    shoppers = [Shopper(number, urls[number % len(urls)], rush.model_share) for number in range(SHOPPERS)]
    start = time.monotonic()
    with ThreadPoolExecutor(SHOPPERS) as pool:
        shopping = [pool.submit(shopper.shop, start + SECONDS) for shopper in shoppers]
        rush.meanwhile()
        for one in shopping:
            one.result()
    seconds = time.monotonic() - start
    for shopper in shoppers:
        shopper.check()
        shopper.visitor.client.close()
    totals = sum((shopper.tally for shopper in shoppers), Counter())
    print(f"  {rush.name}: {totals['messages']:,} messages in {seconds:.0f} s, {totals['cards']:,} cards")
    for kind in ("no model", "model"):
        if waits := [wait for shopper in shoppers for wait in shopper.waits[kind]]:
            median, p95 = median_and_p95(waits)
            print(f"    wait with {kind}: median {median:,.0f} ms, p95 {p95:,.0f} ms, of {len(waits):,}")
    print(f"    {', '.join(f'{totals[name]} {name}' for name in WRONG)}", flush=True)
    return not any(totals[name] for name in WRONG if name not in rush.excused)


def staff_at_work(made):
    feed = Path(made.folder, "feed.csv")
    rows = (f"N{n},Ford,Escape,{2015 + n % 10},{12_000 + n},{90_000 - n},Austin,TX" for n in range(10_000))
    feed.write_text("\n".join(["stock_id,make,model,year,price,mileage,city,region", *rows]))
    with process(sys.executable, "manage.py", "shell", "-v0", "-c", STAFF, env=made.env) as staff:
        start = time.monotonic()
        made.forecourt("import_stock", feed)
        time.sleep(max(0, start + SECONDS - time.monotonic()))
        assert staff.poll() is None, "The staff's edits failed."


def without_faults(made):
    return [
        Rush("no model", model_share=0),
        Rush("a slow model's pool overfull", model_share=0.25),
        Rush("staff edits and an import", lambda: staff_at_work(made)),
    ]


def warmed(server):
    """So that the first run does not pay for what each process loads once."""
    visitor = Visitor(server.url)
    visitor.say(FOR_THE_MODEL)
    eventually(lambda: visitor.poll() and visitor.answered)
    return server


def embedded(settings, stack):
    made = stack.enter_context(installation(vehicles=4000, **settings))
    servers = [warmed(stack.enter_context(made.serving()))]

    def restart(gracefully):
        time.sleep(15)
        server = servers.pop()
        server.terminate() if gracefully else server.kill()
        assert server.wait(60) == 0 or not gracefully
        servers.append(stack.enter_context(made.serving(server.port)))

    return [servers[0].url], [
        *without_faults(made),
        Rush("the server stopped and started", lambda: restart(gracefully=True), excused=(REFUSED,)),
        Rush("the server killed and started", lambda: restart(gracefully=False), excused=(REFUSED, CUT_OFF)),
    ]


def scaled(settings, stack):
    folder, postgres, redis = stack.enter_context(tempfile.TemporaryDirectory()), free_port(), free_port()

    def services(verb):
        subprocess.run([".ci/services", verb, folder, str(postgres), str(redis)], check=True, stdout=subprocess.DEVNULL)

    def stop_one_of_each():
        time.sleep(15)
        server, worker = servers.pop(0), workers.pop(0)
        server.terminate()
        worker.terminate()
        assert server.wait(60) == 0
        servers.append(stack.enter_context(made.serving(server.port)))
        assert worker.wait(60) == 0
        workers.append(stack.enter_context(made.worker()))

    def restart_everything():
        time.sleep(15)
        services("stop")
        workers.pop(0).kill()
        time.sleep(3)
        services("start")
        workers.append(stack.enter_context(made.worker()))
        time.sleep(15)
        assert workers[0].poll() is None, "The other worker did not outlive its broker."

    services("start")
    stack.callback(services, "stop")
    addresses = {"DATABASE_URL": f"postgres://postgres@127.0.0.1:{postgres}/postgres"}
    addresses["CELERY_BROKER_URL"] = f"redis://127.0.0.1:{redis}/0"
    made = stack.enter_context(installation("postgresql", 4000, **addresses, **settings))
    workers = [stack.enter_context(made.worker()) for _ in range(2)]
    stack.enter_context(made.celery("beat"))
    servers = [warmed(stack.enter_context(made.serving())) for _ in range(2)]
    return [server.url for server in servers], [
        *without_faults(made),
        Rush("a server and a worker stopped and started", stop_one_of_each, excused=(REFUSED,)),
        Rush("PostgreSQL and Redis restarted, and a worker killed", restart_everything, excused=(SERVER_ERRORS,)),
    ]


def main(words):
    set_ups = [one for one in (embedded, scaled) if one.__name__ in words] or [embedded, scaled]
    words = set(words) - {"embedded", "scaled"}
    slow_answer, sound = calls(tool("note_unapplied", quotes=["zorbly flanges"])), True
    with ScriptedModel(lambda _request: slow_answer, delay=MODEL_SECONDS) as server:
        settings = {"OPENAI_MODEL": "scripted", "OPENAI_BASE_URL": server.url}
        settings |= {"FORECOURT_LOG_LEVEL": "CRITICAL", "FORECOURT_PROXY": "127.0.0.1"}
        for set_up in set_ups:
            if set_up is scaled and not (shutil.which("redis-server") and Path("/usr/lib/postgresql").is_dir()):
                print("scaled: skipped, since Debian's PostgreSQL and Redis are not installed")
                continue
            print(f"{set_up.__name__}:", flush=True)
            with ExitStack() as stack:
                urls, rushes = set_up(settings, stack)
                for rush in rushes:
                    if not words or any(word in rush.name for word in words):
                        sound &= run(rush, urls)
        print(f"The model was called {len(server.requests)} times.")
    return sound


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
