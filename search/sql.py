"""Pieces of SQL that carry their own parameters, so that a value never becomes part of a statement's text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, cast

from django.db import DEFAULT_DB_ALIAS, connection, connections

lazy from search.libpq import Link

type Found = list[tuple[Any, ...]]

ON_SQLITE = connection.vendor == "sqlite"
_recorded: ContextVar[list[dict[str, Any]]] = ContextVar("recorded")


class Sql(NamedTuple):
    text: str
    params: tuple[Any, ...] = ()

    def rows(self) -> Found:
        _record(self.text, self.params)
        database = connections[DEFAULT_DB_ALIAS]
        if ON_SQLITE:
            with database.cursor() as cursor:
                cursor.execute(self.text, self.params)
                return list(cursor.fetchall())
        with database.wrap_database_errors:
            return _link(database).rows(self.text, self.params)

    def send(self, database: Any) -> Callable[[], Found]:
        """Have PostgreSQL begin on it. The function that this gives waits for the rows."""
        _record(self.text, self.params)
        with database.wrap_database_errors:
            link = _link(database)
            link.send(self.text, self.params)
        return cast(Callable[[], Found], database.wrap_database_errors(link.receive))


ALWAYS, NEVER = Sql("1 = 1"), Sql("1 = 0")


def sql(template: str, *parts: Sql | int | str) -> Sql:
    """Fill each `{}` with a piece of SQL, or with a parameter for anything else."""
    pieces = [part if isinstance(part, Sql) else Sql("%s", (part,)) for part in parts]
    return Sql(template.format(*(piece.text for piece in pieces)), _params(pieces))


def joined(separator: str, pieces: Iterable[Sql]) -> Sql:
    listed = list(pieces)
    return Sql(separator.join(piece.text for piece in listed), _params(listed))


def all_of(tests: Iterable[Sql]) -> Sql:
    return joined(" AND ", list(tests) or [ALWAYS])


def any_of(tests: Iterable[Sql]) -> Sql:
    return sql("({})", joined(" OR ", list(tests) or [NEVER]))


def among(column: str, values: Iterable[int]) -> Sql:
    listed = tuple(sorted(values))
    if len(listed) == 1 and ON_SQLITE:
        # It reads a list of one as "=", and then no longer sees that the later columns of an index are in order.
        listed *= 2
    return Sql(f"{column} IN ({', '.join(['%s'] * len(listed))})", listed) if listed else NEVER


def untrue(test: Sql) -> Sql:
    """Unlike NOT, this is true where the test meets a null."""
    return sql("({}) IS NOT TRUE", test)


def rows_by_id(select: str, column: str, ids: Sequence[int]) -> Found:
    """For a fixed statement, which PostgreSQL would take longer to plan than to run."""
    if ON_SQLITE:
        return sql(f"{select} WHERE {{}}", among(column, ids)).rows()
    database, text = connections[DEFAULT_DB_ALIAS], f"{select} WHERE {column} = ANY($1)"
    _record(text, ids)
    with database.wrap_database_errors:
        return _link(database).rows_by_id(text, ids)


@contextmanager
def recording() -> Iterator[list[dict[str, Any]]]:
    """The statements that are run meanwhile, with their parameters."""
    statements: list[dict[str, Any]] = []
    token = _recorded.set(statements)
    try:
        yield statements
    finally:
        _recorded.reset(token)


def _record(text: str, params: Sequence[Any]) -> None:
    _recorded.get([]).append({"sql": text, "params": list(params)})


def _link(database: Any) -> Link:
    database.close_if_health_check_failed()
    database.ensure_connection()
    return cast("Link", database.libpq)


def _params(pieces: list[Sql]) -> tuple[Any, ...]:
    return tuple(*piece.params for piece in pieces)
