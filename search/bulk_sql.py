"""Writes many rows at once. The ORM compiles SQL for every value, which would be most of an import's time."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models

Fields = Sequence[models.Field[Any, Any]]


def insert(fields: Fields, rows: Iterable[Sequence[Any]]) -> None:
    """Each row holds these fields' values, as the database takes them."""
    target = f"{fields[0].model._meta.db_table} ({', '.join(_quoted(fields))})"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", list(rows))
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def update(fields: Fields, rows: Sequence[Sequence[Any]]) -> None:
    """As for `insert`, with each row's id after its values."""
    statement = f"UPDATE {fields[0].model._meta.db_table} SET {'=%s, '.join(_quoted(fields))}=%s WHERE id=%s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)


def _quoted(fields: Fields) -> list[str]:
    return [f'"{field.column}"' for field in fields]
