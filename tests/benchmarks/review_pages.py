"""Times the review pages with 1,000 turns stored, and then with 100,000.

    python -m tests.benchmarks.review_pages      # TEST_DATABASE=postgresql as for the tests

The first 1,000 turns are really run. The rest are copies of their rows, spread over 30 days so that the dashboard
covers them all, with the budgets, phrases and times varied so that the reports' groups multiply as well.
Each figure is the best of several requests through Django's test client, which leaves out other load on the machine.
"""

import os
import time
import uuid
from datetime import timedelta
from random import Random

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.db import connection, connections, transaction  # noqa: E402
from django.db.models import F, Max, TextField, Value  # noqa: E402
from django.db.models.functions import Cast, Concat, Replace  # noqa: E402
from django.test import Client  # noqa: E402
from django.urls import reverse  # noqa: E402

from assistant.models import Conversation, Run, Step  # noqa: E402
from assistant.models.review import Review, TurnNote, record_feedback  # noqa: E402
from assistant.turns.running import converse  # noqa: E402
from search.installation import current_market  # noqa: E402
from search.meanwhile import meanwhile  # noqa: E402
from search.stock.sample import sample_vehicles  # noqa: E402
from search.stock.saving import add_vehicles  # noqa: E402

CONVERSATIONS, COPIES, DAYS = 250, 99, 30
KINDS = ("SUV", "pickup", "electric SUV", "hybrid sedan", "Toyota", "Honda Civic", "van", "convertible", "BMW")
CITIES = ("Dallas", "Austin", "Chicago", "Atlanta", "Houston", "Los Angeles", "Phoenix")
SECOND = ("automatic", "ideally white", "2018 or newer", "with massage seats", "no Jeep", "AWD")
THIRD = ("cheaper", "add 3k", "forget the budget", "low mileage")
LAST = ("does the first one have a sunroof?", "compare the first two", "show more", "thanks")
UNIQUE = ("public_id", "correlation_id")
REPEATS = 15


def run_conversations():
    random = Random(1)
    add_vehicles(sample_vehicles(current_market()))
    for _ in range(CONVERSATIONS):
        conversation = Conversation.objects.create(visitor=uuid.uuid4())
        opening = f"{random.choice(KINDS)} under ${random.randrange(12, 60)},000 near {random.choice(CITIES)}"
        runs = [converse(conversation, text) for text in (opening, *map(random.choice, (SECOND, THIRD, LAST)))]
        if random.random() < 0.05:
            record_feedback(runs[0], -1)


def copy_rows():
    spans = {model: model.objects.aggregate(last=Max("pk"))["last"] for model in (Conversation, Run, Step)}
    fresh_uuid = "gen_random_uuid()" if connection.vendor == "postgresql" else "lower(hex(randomblob(16)))"
    for copy in range(1, COPIES + 1):
        with transaction.atomic(), connection.cursor() as cursor:
            for model in (Conversation, Run, Step, TurnNote, Review):
                table, key = model._meta.db_table, model._meta.pk
                columns = {}
                for field in model._meta.concrete_fields:
                    span = spans.get(field.related_model or (model if field.primary_key else None))
                    same = f'"{field.column}"'
                    columns[same] = fresh_uuid if field.name in UNIQUE else f"{same} + {span * copy}" if span else same
                cursor.execute(
                    f"INSERT INTO {table} ({', '.join(columns)}) SELECT {', '.join(columns.values())} FROM {table} "
                    f"WHERE {key.column} <= {spans[key.related_model or model]}"
                )
            vary(copy, after=spans[Conversation] * copy)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def vary(copy, after):
    age = timedelta(days=copy % DAYS)
    Conversation.objects.filter(pk__gt=after).update(created_at=F("created_at") - age, updated_at=F("updated_at") - age)
    notes = TurnNote.objects.filter(conversation__gt=after)
    notes.update(day=notes.first().day - age, milliseconds=F("milliseconds") + F("run") % 211)
    notes.update(unmet=Replace("unmet", Value("000}"), Value(f"{copy:03}}}"), output_field=TextField()))
    numbered = Concat("phrases", Value(" "), Cast(F("run") % 997, TextField()), output_field=TextField())
    notes.exclude(phrases="").update(phrases=numbered)


def time_pages(client, pages):
    best = dict.fromkeys(pages, float("inf"))
    for _ in range(REPEATS):
        for name, address in pages.items():
            started = time.perf_counter()
            assert client.get(address).status_code == 200
            best[name] = min(best[name], (time.perf_counter() - started) * 1000)
    return best


def measure():
    run_conversations()
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("admin"))
    listing = reverse("admin:review_list")
    pages = {
        "list": listing,
        "queue": f"{listing}?queue=1",
        "list, no results": f"{listing}?only=no_results",
        "list, a flag that none has": f"{listing}?only=failed",
        "list, unreviewed": f"{listing}?only=unreviewed",
        "search, a common word": f"{listing}?q=automatic",
        "search, a word that none has": f"{listing}?q=zeppelin",
        "search, a correlation id": f"{listing}?q={Run.objects.first().correlation_id}",
        "trace of 4 turns": reverse("admin:review_trace", args=[Review.objects.first().pk]),
        "dashboard": reverse("admin:review_dashboard"),
    }
    few, small = Run.objects.count(), time_pages(client, pages)
    copy_rows()
    many, large = Run.objects.count(), time_pages(client, pages)
    print(f"| {connection.vendor} | {few:,} turns | {many:,} turns | ratio |\n| --- | --- | --- | --- |")
    for name in pages:
        print(f"| {name} | {small[name]:.0f} ms | {large[name]:.0f} ms | {large[name] / small[name]:.1f} |")


if __name__ == "__main__":
    original = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, serialize=False)
    try:
        measure()
    finally:
        _ = meanwhile(connections.close_all).result
        connection.creation.destroy_test_db(original, verbosity=0)
