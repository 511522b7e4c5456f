"""Pieces of SQL that carry their own parameters, so that a value never becomes part of a statement's text."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db import connection


class Sql(NamedTuple):
    text: str
    params: tuple[Any, ...] = ()

    def rows(self) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(self.text, self.params)
            return list(cursor.fetchall())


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
    if len(listed) == 1 and connection.vendor == "sqlite":
        # It reads a list of one as "=", and then no longer sees that the later columns of an index are in order.
        listed *= 2
    return Sql(f"{column} IN ({', '.join(['%s'] * len(listed))})", listed) if listed else NEVER


def untrue(test: Sql) -> Sql:
    """Unlike NOT, this is true where the test meets a null."""
    return sql("({}) IS NOT TRUE", test)


def _params(pieces: list[Sql]) -> tuple[Any, ...]:
    return tuple(value for piece in pieces for value in piece.params)
