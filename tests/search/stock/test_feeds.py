from datetime import timedelta

import pytest
from django.utils import timezone

from search import outbound
from search.jobs.work import run_job
from search.models import Source, Stage, StockImport
from search.notices import notices_for
from search.stock.feeds import pull_due_feeds
from search.stock.imports import IMPORT_JOB
from tests.search.stock.importing import civics, stock
from tests.search.stock.web import serving


@pytest.fixture
def server(db, settings, monkeypatch):
    settings.FORECOURT_PRIVATE_ADDRESSES = True
    monkeypatch.setattr(outbound, "resolve", lambda host, port: ["127.0.0.1"])
    with serving() as running:
        Source.objects.create(name="DMS", address=f"http://feed.test:{running.server_port}/?key=secret")
        yield running


def pull(server, content, status=200, due=True):
    server.pages["/?key=secret"] = (status, {}, content.encode())
    if due:
        Source.objects.update(pulled_at=timezone.now() - timedelta(hours=7))
    pull_due_feeds()
    for pk in IMPORT_JOB.due().values_list("pk", flat=True):
        run_job(IMPORT_JOB, pk)


def told():
    return " ".join(notice.text for notice in notices_for(lambda name: name.startswith("search.")))


def test_a_feed_is_pulled_when_it_is_due(server):
    pull(server, civics(1, 2, 3))
    pull(server, civics(1, 2), due=False)
    assert len(server.requests) == 1
    pull(server, civics(1, 2))
    assert stock("status") == ["available", "available", "withdrawn"]
    assert "DMS" not in told()


def test_a_private_address_is_refused_by_default(server, settings):
    settings.FORECOURT_PRIVATE_ADDRESSES = False
    pull(server, civics(1))
    assert server.requests == []
    assert "feed.test is a private or local address" in told()
    assert "secret" not in told()


@pytest.mark.parametrize(
    ("content", "status", "notice"),
    [
        ("", 503, "status 503"),
        ("<html>Sign in</html>", 200, "web page"),
        ("Stock,Make,Model\nA1,Honda,Civic\n", 200, "No column holds the asking price. Choose it."),
        ("<listings/>", 200, "held for you to confirm"),
    ],
)
def test_a_bad_pull_changes_nothing_and_shows_until_a_good_one(server, content, status, notice):
    pull(server, civics(1, 2))
    pull(server, content, status)
    assert notice in told()
    assert stock("status") == ["available"] * 2
    pull(server, civics(1, 2))
    assert "DMS" not in told()
    assert not StockImport.objects.filter(stage__in=[Stage.HELD, Stage.MAPPING]).exists()


def test_a_stale_feed_shows(server):
    Source.objects.update(imported_at=timezone.now() - timedelta(hours=14))
    assert "DMS has not been imported for 14" in told()
