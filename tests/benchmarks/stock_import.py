"""Times `forecourt import_stock` on 10,000 and 100,000 rows (new, unchanged and repriced), and the chat meanwhile.

    python -m tests.benchmarks.stock_import      # PostgreSQL too, if TEST_POSTGRES_URL is set

The file is in a dealer's layout, not ours: a title to take apart, units in the cells, VINs, options and photos.
Times cover the whole process. The chat is a real server on the same database, with one shopper who sends a message
four times a second.
"""

import csv
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from search.fields import FIELDS
from search.markets import MARKETS
from search.stock.sample import sample_vehicles
from tests.installations import Visitor, databases, installation, median_and_p95

MESSAGES = ("an SUV under 30k", "cheaper", "only automatics near Austin", "start over")


def write_file(path, count, discount=0):
    rows = (
        {
            "Stock #": f"D{number}",
            "VIN": f"1FTFX1E50LK{number:06}",
            "Vehicle": f"{car['year']} {car['make']} {car['model']} {car['trim']}",
            "Asking Price": f"${car['price'] - discount:,}",
            "Odometer": f"{car['mileage']:,} mi.",
            **{name.title(): car[name] for name in ("body", "fuel", "transmission", "drivetrain", "colour", "seats")},
            "Location": f"{car['city']}, {car['region']}",
            "Options": ",".join(
                name.replace("_", " ").title() for name in FIELDS["features"].values if name in car["features"]
            ),
            "Description": car["description"],
            "Photo Url List": ",".join(f"https://photos.example/{number}/{side}.jpg" for side in range(3)),
        }
        for number, car in enumerate(sample_vehicles(MARKETS["us"], count))
    )
    with path.open("w", newline="", encoding="utf-8") as file:
        first = next(rows)
        writer = csv.DictWriter(file, first)
        writer.writeheader()
        writer.writerow(first)
        writer.writerows(rows)
    return path


def timed_import(site, label, path, expected):
    began = time.monotonic()
    command = [sys.executable, "manage.py", "import_stock", str(path), "--replace"]
    with subprocess.Popen(command, env=site.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as run:
        said = run.stdout.read()
        _pid, status, usage = os.wait4(run.pid, 0)
    assert status == 0, said
    assert f"{expected}\n" in said, said
    seconds, cpu = time.monotonic() - began, usage.ru_utime + usage.ru_stime
    megabytes, load = usage.ru_maxrss / 1024, os.getloadavg()[0]
    print(f"  {label:28} {seconds:6.1f} s {cpu:6.1f} s CPU {megabytes:5.0f} MB  load {load:.1f}", flush=True)
    return seconds, cpu


def ratios(one, other):
    return f"{one[0] / other[0]:.2f} times, and {one[1] / other[1]:.2f} in CPU time"


def chat_until(finished, url):
    milliseconds = []
    while not finished():
        visitor = Visitor(url)
        for number, message in enumerate(MESSAGES, 1):
            began = time.monotonic()
            visitor.say(message).raise_for_status()
            while visitor.answered < number:
                assert time.monotonic() - began < 30, f"no answer to {message!r}"
                time.sleep(0.02)
                visitor.poll().raise_for_status()
            milliseconds.append((time.monotonic() - began) * 1000)
            time.sleep(0.25)
    return milliseconds


def main():
    with TemporaryDirectory() as folder:
        small, large = (write_file(Path(folder, f"{count}.csv"), count) for count in (10_000, 100_000))
        repriced = write_file(Path(folder, "repriced.csv"), 100_000, discount=50)
        for database in databases():
            print(database)
            with installation(database) as site:
                few = timed_import(site, "10,000 new", small, "Added: 10,000")
            with installation(database) as site:
                many = timed_import(site, "100,000 new", large, "Added: 100,000")
                print(f"  100,000 against 10,000: {ratios(many, few)}")
                timed_import(site, "100,000 unchanged", large, "Unchanged: 100,000")
                changed = timed_import(site, "100,000 repriced", repriced, "Changed: 100,000")
                print(f"  repriced against new: {ratios(changed, many)}")
            with installation(database, 4000) as site, site.serving() as server, ThreadPoolExecutor(1) as pool:
                chat_until(iter([False, False, True]).__next__, server.url)
                running = pool.submit(timed_import, site, "100,000 new, while chatting", large, "Added: 100,000")
                turns = chat_until(running.done, server.url)
                running.result()
                median, p95 = median_and_p95(turns)
                print(f"  {len(turns)} turns: median {median:.0f} ms, p95 {p95:.0f} ms, slowest {max(turns):.0f} ms")


if __name__ == "__main__":
    main()
