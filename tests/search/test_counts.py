"""Tallies and the ways out of a dead end, against counting the rechecked rows one by one."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings

from search import query, relaxations
from search.fields import CHOICES
from search.installation import stock_names
from search.models import Status, Vehicle
from search.recheck import meets, objection, read_live
from search.tallies import tallies
from tests.search import strategies

pytestmark = pytest.mark.django_db
TALLIED = ("make_model", "location", *CHOICES, "trim", "features", "tags")


@pytest.fixture
def stock():
    strategies.add_random_stock(random.Random(7), 150)
    return read_live(Vehicle.objects.filter(status=Status.AVAILABLE).values_list("id", flat=True)).values()


def test_tallies_count_each_listed_value_of_the_matches(stock):
    names = stock_names()

    @settings(max_examples=100)
    @given(strategies.constraints(most=2))
    def agree(constraints):
        matches = [live for live in stock if not objection(live, constraints.must, names)]
        for name, counts in tallies(query.matching(constraints.must, names), TALLIED, names, by_model=True).items():
            values = [value for live in matches if (value := live.value(name))]
            assert counts == Counter(sum(values, ()) if name in ("features", "tags") else values)
            assert list(counts.values()) == sorted(counts.values(), reverse=True)

    agree()


def test_a_dead_end_names_the_fewest_obstacles_and_counts_what_is_unlisted(stock):
    names, combined = stock_names(), []

    @settings(max_examples=300)
    @given(strategies.constraints(least=2, most=8))
    def agree(constraints):
        must = constraints.must
        failures = Counter(tuple(name for name in must if not meets(live, name, must[name], names)) for live in stock)
        possible = sum(not objection(live, must, names, lenient=True) for live in stock)
        assert relaxations.unlisted(constraints, names)[0] == possible - failures[()]
        if (fewest := min(map(len, failures))) > 1:
            smallest = sorted((one for one in failures if len(one) == fewest), key=lambda one: (-failures[one], one))
            offers = relaxations.offers(constraints, 0, names)
            assert [tuple(change.field for change in offer.changes) for offer in offers] == smallest[:2]
            assert all(offer.count for offer in offers)
            combined.append(fewest)

    agree()
    assert {2, 3} <= set(combined)
