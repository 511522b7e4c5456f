import pytest
from django.db import connections
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from search.installation import current_market, install
from search.meanwhile import meanwhile
from search.models import Installation, Need, Tag

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    yield
    # PostgreSQL drops no database that the spare connection is still open on.
    _ = meanwhile(connections.close_all).result


@pytest.fixture(autouse=True)
def forget_market():
    current_market.cache_clear()


@pytest.fixture
def use_market(db, settings):
    """Turns the empty test database into a new one for another market."""

    def switch(code):
        settings.FORECOURT_MARKET = code
        for model in (Installation, Need, Tag):
            model.objects.all().delete()
        current_market.cache_clear()
        install()
        return current_market()

    return switch


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"It would be skipped: {report.longrepr}"
    return report
