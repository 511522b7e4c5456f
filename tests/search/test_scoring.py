import pytest
from django.db import connection

from search.installation import install
from search.models import Vehicle
from search.scoring import refresh_scores
from search.sql import Sql
from tests.factories import add_vehicle

pytestmark = pytest.mark.django_db


def test_a_base_trim_is_not_mistaken_for_a_bargain():
    for trim, price in [("LX", 18_000)] * 3 + [("Touring", 26_000)] * 4:
        add_vehicle(trim=trim, price=price)
    refresh_scores()
    assert dict(Vehicle.objects.values_list("trim", "typical_price")) == {
        "LX": pytest.approx(18_000, abs=20),
        "Touring": 26_000,
    }
    assert add_vehicle(trim="lx", price=15_000).typical_price == pytest.approx(18_000, abs=20)


def test_a_good_price_leads_and_a_suspicious_one_does_not():
    for price in (20_000, 20_000, 20_000, 24_000, 17_000, 4_000, 20_000):
        add_vehicle(price=price)
    refresh_scores()
    prices = list(Vehicle.objects.order_by("-score").values_list("price", flat=True))
    assert (prices[0], set(prices[-2:])) == (17_000, {4_000, 24_000})


def test_a_refresh_readies_the_table_for_searches(transactional_db):
    install()
    add_vehicle()
    refresh_scores()
    tidied = {
        "postgresql": "SELECT last_vacuum IS NOT NULL FROM pg_stat_user_tables WHERE relname = 'search_vehicle'",
        "sqlite": "SELECT COUNT(*) FROM sqlite_stat1 WHERE idx = 'vehicle_by_score'",
    }
    assert Sql(tidied[connection.vendor]).rows() == [(1,)]
