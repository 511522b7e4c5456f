"""Runs the web server, and stops it gracefully. Waitress's own stop drops the requests that wait for a thread."""

import os
import selectors
import signal
import threading
import time
from functools import partial
from typing import Any

from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from search.jobs.work import winding_down

THREADS = 8
MOST_CONNECTIONS = 1000
LARGEST_REQUEST = 512 * 1024 * 1024
STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
# Whatever is unfinished by then is resumed at the next start.
GRACE_SECONDS = 30
IDLE_SECONDS_WHEN_STOPPING = 1


class WebServer:
    def __init__(self, host: str, port: int) -> None:
        self._sockets: dict[int, Any] = {}
        self._stopping = False
        create_server(
            get_internal_wsgi_application(),
            self._sockets,
            host=host,
            port=port,
            threads=THREADS,
            connection_limit=MOST_CONNECTIONS,
            max_request_body_size=LARGEST_REQUEST,
            **_proxy_options(),
        )

    def run(self) -> None:
        """Serve until a signal, and then finish the requests and the background work that are in hand."""
        for number in STOP_SIGNALS:
            signal.signal(number, self._stop)
        poll = partial(wasyncore.loop, timeout=0.2, use_poll=True, map=self._sockets, count=1)
        while not self._stopping:
            poll()
        deadline = threading.Timer(GRACE_SECONDS, os._exit, [0])
        deadline.daemon = True
        deadline.start()
        with winding_down():
            self._stop_listening()
            while self._wind_down_connections():
                poll()

    def _stop(self, *_signal: object) -> None:
        self._stopping = True
        # A second signal ends the process at once.
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    def _open(self, kind: type) -> list[Any]:
        return [one for one in self._sockets.values() if isinstance(one, kind)]

    def _stop_listening(self) -> None:
        for listener in self._open(BaseWSGIServer):
            # The system has already taken these connections, and would reset them.
            while _has_input(listener) and len(self._sockets) < MOST_CONNECTIONS:
                listener.handle_accept()
            # Its own `close` would also break the pipe by which finished requests wake the loop.
            wasyncore.dispatcher.close(listener)

    def _wind_down_connections(self) -> bool:
        """Have each close after its response, or once it is idle. Returns whether any is still open."""
        connections = self._open(HTTPChannel)
        answering = [requests[-1] for connection in connections if (requests := tuple(connection.requests))]
        for request in answering:
            request.headers["CONNECTION"] = "close"
        # A request that lands between the look and the close is reset, and busy threads would stretch that moment.
        for connection in () if answering else filter(_is_idle, connections):
            connection.handle_close()
        return bool(connections)


def _is_idle(connection: Any) -> bool:
    quiet = time.time() - connection.last_activity > IDLE_SECONDS_WHEN_STOPPING
    return quiet and not (connection.request or connection.total_outbufs_len or _has_input(connection))


def _has_input(dispatcher: Any) -> bool:
    with selectors.DefaultSelector() as watching:
        watching.register(dispatcher.socket, selectors.EVENT_READ)
        return bool(watching.select(0))


def _proxy_options() -> dict[str, Any]:
    if not settings.FORECOURT_PROXY:
        return {}
    return {"trusted_proxy": settings.FORECOURT_PROXY, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
