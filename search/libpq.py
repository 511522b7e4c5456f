"""Reading from PostgreSQL through psycopg's libpq layer, since its cursors and Django's would add a fifth to a search.

It is for SELECT alone: it joins a transaction that has begun, and begins none.
"""

import uuid
from collections.abc import Sequence
from typing import Any

from psycopg import Connection, OperationalError, errors, generators, pq
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq.abc import PGresult

from search.sql import Found


class Link:
    def __init__(self, connection: Connection[Any]) -> None:
        self.server, self.adapter, self.wait = connection.pgconn, Transformer(connection), connection.wait
        self.prepared: dict[str, bytes] = {}

    def rows(self, text: str, params: Sequence[Any]) -> Found:
        return self._loaded(self.server.exec_params(*self._bound(text, params)))

    def send(self, text: str, params: Sequence[Any]) -> None:
        self.server.send_query_params(*self._bound(text, params))

    def receive(self) -> Found:
        # `get_result` would wait too, but would hold every other thread up meanwhile.
        return self._loaded(self.wait(generators.execute(self.server))[0])

    def rows_by_id(self, text: str, ids: Sequence[int]) -> Found:
        """Run a statement that is planned once for each connection. `$1` is the array of ids."""
        # It is kept only once it has run: after a migration changes a column's type, it must be prepared anew.
        if not (name := self.prepared.pop(text, None)):
            name = uuid.uuid4().hex.encode()
            _checked(self.server.prepare(name, text.encode()))
        rows = self._loaded(self.server.exec_prepared(name, [b"{%b}" % b",".join(b"%d" % pk for pk in ids)]))
        self.prepared[text] = name
        return rows

    def _bound(self, text: str, params: Sequence[Any]) -> tuple[bytes, Any, Any]:
        numbered = text % tuple(f"${place + 1}" for place in range(len(params)))
        return numbered.encode(), self.adapter.dump_sequence(params, [PyFormat.TEXT] * len(params)), self.adapter.types

    def _loaded(self, result: PGresult) -> Found:
        self.adapter.set_pgresult(_checked(result))
        return self.adapter.load_rows(0, result.ntuples, tuple)


def _checked(result: PGresult) -> PGresult:
    if result.status != pq.ExecStatus.FATAL_ERROR:
        return result
    # An error with no code is libpq's own, for a connection that it has lost.
    known = result.error_field(pq.DiagnosticField.SQLSTATE)
    raise errors.error_from_result(result) if known else OperationalError(result.get_error_message())
