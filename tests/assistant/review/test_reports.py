import csv
import math
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from assistant.models.review import TurnNote
from assistant.review import charts
from assistant.review.reports import PERCENTILES, percentiles
from assistant.turns.running import converse
from search.models import Vehicle
from tests.assistant.enquiries.making import enquire
from tests.assistant.review.making import change, chat, chat_with_model, url, words
from tests.factories import add_vehicle


def table(client, name, **period):
    return list(csv.reader(client.get(url("csv", name), period).getvalue().decode("utf-8-sig").splitlines()))[1:]


def test_the_figures_add_up(reviewer):
    chat("hello")
    chat("an SUV under 5k")
    chat("a pickup with massage seats", "a Ford")
    chat("an SUV", "does the first one have a sunroof?")
    enquire(conversation=chat_with_model("an SUV", change("body", "SUV", values=["suv"])))
    chat("a van", channel="replay")
    TurnNote.objects.update(milliseconds=20)
    TurnNote.objects.filter(used_model=True).update(milliseconds=1500, tokens=700)

    page = words(reviewer.get(url("dashboard")))
    for expected in (
        "Conversations57 turns",
        "20.0% of 5 searches",
        "14.3% of 7 typed",
        "Without a model85.7%",
        "700 in this",
    ):
        assert expected in page
    assert [row[1] for row in table(reviewer, "funnel")] == ["5", "4", "3", "2", "1"]
    assert table(reviewer, "days")[-1] == [str(timezone.localdate()), "5", "7", "7", "5", "1", "1", "6", "700"]
    assert table(reviewer, "latency")[:2] == [
        ["All turns", "7", "20", "1500", "1500", "1500"],
        ["Without a model", "6", "20", "20", "20", "20"],
    ]
    assert table(reviewer, "phrases") == [["massage seats", "1"]]


def test_a_period_holds_its_first_and_last_day(reviewer):
    today = timezone.localdate()
    for age in range(4):
        chat("an SUV").notes.update(day=today - timedelta(days=age))
    rows = table(reviewer, "days", since=today - timedelta(days=2), until=today - timedelta(days=1))
    assert [row[1] for row in rows] == ["1", "1"]


def test_unmet_demand_counts_each_conversation_once(reviewer):
    chat("electric SUV under 18k in Austin", "2020 or newer")
    chat("electric SUV under 18k in Austin")
    chat("electric SUV under 20k in Austin")
    chat("a convertible")
    chat("a pickup")
    assert [row[:4] for row in table(reviewer, "demand")] == [
        ["Electric SUV", "Up to $20,000", "Austin, TX", "3"],
        ["Convertible", "No budget given", "Anywhere", "1"],
    ]
    add_vehicle(body="convertible")
    assert [row["matches"] for row in reviewer.get(url("dashboard")).context["wants"]] == [0, 1]


def test_samples_count_only_while_the_sample_stock_is_loaded(reviewer):
    chat("an SUV", channel="sample")
    assert table(reviewer, "funnel")[0] == ["Started", "0"]
    Vehicle.objects.update(is_sample=True)
    assert table(reviewer, "funnel")[0] == ["Started", "1"]
    assert "Includes sample conversations" in words(reviewer.get(url("dashboard")))


def test_a_formula_stays_text_in_a_spreadsheet(reviewer):
    converse(chat(), "Odd", [change("make_model", "odd", values=["=SUM(A1)"])])
    TurnNote.objects.update(phrases="@cmd")
    assert table(reviewer, "demand")[0][0] == "'=SUM(A1)"
    assert table(reviewer, "phrases") == [["'@cmd", "1"]]


@pytest.mark.parametrize("period", [{"since": "2001-01-01"}, {"since": "2199-01-01"}, {"until": "0001-01-01"}])
def test_a_bad_period_is_refused(reviewer, period):
    assert "errornote" in reviewer.get(url("dashboard"), period).text
    assert reviewer.get(url("csv", "days"), period).status_code == 400


@given(st.lists(st.integers(0, 50), min_size=1))
def test_percentiles_are_by_nearest_rank(times):
    assert percentiles(Counter(times)) == [sorted(times)[math.ceil(len(times) * one / 100) - 1] for one in PERCENTILES]


@given(st.lists(st.integers(1, 10**8), min_size=1, max_size=40))
def test_columns_fit_their_frame_and_keep_their_proportions(values):
    series = {timezone.localdate() + timedelta(days): value for days, value in enumerate(values)}
    drawn = charts.columns(series, str)["columns"]
    assert min(column["y"] for column in drawn) >= charts.TOP - 1e-6
    scale = drawn[0]["height"] / values[0]
    assert [column["height"] for column in drawn] == pytest.approx([value * scale for value in values], rel=1e-4)
