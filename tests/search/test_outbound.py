import gzip
import socket
import time

import pytest

from search import outbound
from search.outbound import NotSent, OutcomeUnknown, Refused, is_public, send
from tests.search.stock.web import serving


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(outbound, "resolve", lambda host, port: ["127.0.0.1"])
    with serving() as running:
        running.pages["/"] = (200, {}, b"hello")
        yield running


@pytest.fixture
def allowed(settings):
    settings.FORECOURT_PRIVATE_ADDRESSES = True


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "192.168.0.9", "100.64.0.1", "::1", "fe80::1", "::ffff:10.1.2.3", "64:ff9b::a01:203"],
)
def test_private_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "feed.test"])
def test_loopback_is_refused_before_any_connection(server, host):
    with pytest.raises(Refused, match="FORECOURT_PRIVATE_ADDRESSES"):
        send("GET", f"http://{host}:{server.server_port}/")
    assert server.requests == []


def test_a_redirect_is_checked_like_the_first_address(server, monkeypatch):
    verdicts = iter([True, False])
    monkeypatch.setattr(outbound, "is_public", lambda address: next(verdicts))
    server.pages["/moved"] = (302, {"Location": f"http://inside.test:{server.server_port}/"}, b"")
    with pytest.raises(Refused, match=r"inside\.test"):
        send("GET", f"http://feed.test:{server.server_port}/moved")
    assert [request[1] for request in server.requests] == ["/moved"]


def test_the_connection_goes_to_the_checked_address_under_the_given_name(server, allowed):
    answer = send("POST", f"http://me:secret@feed.test:{server.server_port}/", content=b"lead")
    assert (answer.ok, answer.body) == (True, b"hello")
    [(_, _, body, headers)] = server.requests
    assert (body, headers["Host"]) == (b"lead", f"feed.test:{server.server_port}")
    assert headers["Authorization"] == "Basic bWU6c2VjcmV0"


def test_only_a_get_follows_redirects(server, allowed):
    server.pages["/moved"] = (307, {"Location": "/"}, b"")
    server.pages["/loop"] = (302, {"Location": "/loop"}, b"")
    assert send("GET", f"{server.address}/moved").body == b"hello"
    assert send("POST", f"{server.address}/moved", content=b"lead").status == 307
    with pytest.raises(OutcomeUnknown, match="redirects more"):
        send("GET", f"{server.address}/loop")


@pytest.mark.parametrize("address", ["feed.test/x", "ftp://feed.test/x", "http://", "http://feed.test:99999/"])
def test_malformed_addresses_are_refused(server, address):
    with pytest.raises(Refused, match="whole http"):
        send("GET", address)


def test_never_connected_differs_from_sent_with_no_answer(server, allowed):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(NotSent):
            send("POST", f"http://127.0.0.1:{deaf.getsockname()[1]}/", content=b"lead")
    server.pages["/hang-up"] = lambda handler: None
    with pytest.raises(OutcomeUnknown):
        send("POST", f"{server.address}/hang-up", content=b"lead")


def test_the_time_limit_is_a_total(server, allowed):
    def drip(handler):
        for byte in b"HTTP/1.0 200 OK\r\nSlow: " + b"a" * 100 + b"\r\n\r\n":
            handler.wfile.write(bytes([byte]))
            time.sleep(0.05)

    server.pages["/drip"] = drip
    with pytest.raises(OutcomeUnknown, match="within 1 seconds"):
        send("GET", f"{server.address}/drip", seconds=1)


def test_the_size_limit_counts_unpacked_bytes(server, allowed):
    server.pages["/packed"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 50_000))
    with pytest.raises(OutcomeUnknown, match="larger than"):
        send("GET", f"{server.address}/packed", max_bytes=10_000)
