"""The one way out to an address that staff typed: public hosts only, within a total time and a size.

The check is made on each connection, which then goes to the very address that was checked. So neither a redirect nor
a name that changes its answer gets round it.
"""

import ipaddress
import socket
import ssl
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import httpcore2
import httpx2
from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

MAX_REDIRECTS = 5
CONNECT_SECONDS = 10
# These IPv6 addresses end in the IPv4 address that they lead to.
IPV4_CARRIERS = tuple(map(ipaddress.IPv6Network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))


class OutboundError(Exception):
    """Its text is fit to show to staff. It never holds the address's path or password."""


class NotSent(OutboundError):
    """No connection was made, so the other side has nothing and a retry is safe."""


class Refused(NotSent):
    """The address is malformed or not allowed. A retry won't help."""


class OutcomeUnknown(OutboundError):
    """The request may have arrived, but no whole answer came back within the limits."""


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def send(
    method: str,
    address: str,
    *,
    content: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    seconds: float = 15,
    max_bytes: int = 1_000_000,
) -> Answer:
    """The answer, whatever its status. Only a GET follows redirects, so a body goes to no other address."""
    backend = _GuardedBackend(time.monotonic() + seconds)
    try:
        with httpx2.Client(transport=_Transport(backend), timeout=seconds, trust_env=False) as client:
            request = client.build_request(method, checked_address(address), content=content, headers=headers)
            for _hop in range(MAX_REDIRECTS + 1):
                with closing(client.send(request, stream=True)) as response:
                    if method != "GET" or response.next_request is None:
                        return Answer(response.status_code, _body(response, max_bytes))
                    request = response.next_request
                    checked_address(str(request.url))
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        raise NotSent(_("Could not connect: %s.") % error) from error
    except httpx2.TimeoutException as error:
        raise OutcomeUnknown(_("No whole answer came within %g seconds.") % seconds) from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise OutcomeUnknown(_("The answer was cut short or unreadable (%s).") % type(error).__name__) from error
    raise OutcomeUnknown(_("The address redirects more than %d times.") % MAX_REDIRECTS)


def checked_address(address: str) -> httpx2.URL:
    """Raise Refused unless this is a well-formed web address. It looks nothing up, so a form can call it."""
    try:
        url = httpx2.URL(address)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65536:
            return url
    except httpx2.InvalidURL, UnicodeError:
        pass
    raise Refused(_("The address must be a whole http:// or https:// address."))


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if any(ip in network for network in IPV4_CARRIERS):
            return is_public(str(ipaddress.IPv4Address(ip.packed[-4:])))
        if ip.sixtofour or ip.is_site_local or ip.is_reserved:
            return False
    return ip.is_global and not ip.is_multicast


def resolve(host: str, port: int) -> list[str]:
    return list(dict.fromkeys(str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)))


def _body(response: httpx2.Response, max_bytes: int) -> bytes:
    too_large = OutcomeUnknown(_("The answer is larger than the limit of %s.") % filesizeformat(max_bytes))
    if int(response.headers.get("Content-Length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > max_bytes:
            raise too_large
    return bytes(body)


def _left(deadline: float, late: type[Exception]) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise late("timed out")
    return seconds


@dataclass
class _TimedStream(httpcore2.NetworkStream):
    """httpx2 times each read by itself, so a server that drips bytes could otherwise hold a worker for ever."""

    stream: httpcore2.NetworkStream
    deadline: float

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self.stream.read(max_bytes, _left(self.deadline, httpcore2.ReadTimeout))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self.stream.write(buffer, _left(self.deadline, httpcore2.WriteTimeout))

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        secured = self.stream.start_tls(ssl_context, server_hostname, _left(self.deadline, httpcore2.ConnectTimeout))
        return _TimedStream(secured, self.deadline)

    def close(self) -> None:
        self.stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self.stream.get_extra_info(info)


@dataclass
class _GuardedBackend(httpcore2.SyncBackend):
    deadline: float

    def connect_tcp(self, host: str, port: int, *_options: Any, **_named: Any) -> httpcore2.NetworkStream:
        addresses = self._addresses(host, port)
        if not settings.FORECOURT_PRIVATE_ADDRESSES and not all(map(is_public, addresses)):
            raise Refused(
                _("%s is a private or local address. The operator can allow these with FORECOURT_PRIVATE_ADDRESSES.")
                % host
            )
        failure: Exception = httpcore2.ConnectError(host)
        for address in addresses:
            seconds = min(CONNECT_SECONDS, _left(self.deadline, httpcore2.ConnectTimeout))
            try:
                return _TimedStream(super().connect_tcp(address, port, seconds), self.deadline)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout) as error:
                failure = error
        raise failure

    def _addresses(self, host: str, port: int) -> list[str]:
        # The system's resolver takes no time limit, so it runs on a thread that we can stop waiting for.
        lookup = ThreadPoolExecutor(1)
        try:
            return lookup.submit(resolve, host, port).result(_left(self.deadline, httpcore2.ConnectTimeout))
        except (OSError, UnicodeError) as error:
            raise NotSent(_("The name %s could not be looked up.") % host) from error
        finally:
            lookup.shutdown(wait=False)


class _Transport(httpx2.HTTPTransport):
    def __init__(self, backend: httpcore2.NetworkBackend) -> None:
        # HTTPTransport takes no network backend, and its pool is all the state that it has.
        self._pool = httpcore2.ConnectionPool(ssl_context=httpx2.create_ssl_context(), network_backend=backend)
