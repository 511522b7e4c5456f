import os
import threading

import psycopg
import pytest

from search.libpq import Link

pytestmark = pytest.mark.skipif("TEST_POSTGRES_URL" not in os.environ, reason="TEST_POSTGRES_URL is not set")
LISTED = "SELECT unnest($1::int[])"


@pytest.fixture
def connection():
    with psycopg.connect(os.environ["TEST_POSTGRES_URL"], autocommit=True) as opened:
        yield opened


def test_numbers_stay_numbers_and_text_stays_text(connection):
    values = (-1, 70_000, 2**40, "50% $1 %s 'é' {}")
    assert Link(connection).rows("SELECT %s, %s, %s, %s::text", values) == [values]


def test_other_threads_run_while_it_waits_for_a_statement_that_was_sent(connection):
    link = Link(connection)
    with psycopg.connect(os.environ["TEST_POSTGRES_URL"], autocommit=True) as other:
        other.execute("SELECT pg_advisory_lock(%s)", [os.getpid()])
        connection.execute("SET lock_timeout = '10s'")
        link.send("SELECT %s FROM pg_advisory_lock(%s)", ["waited", os.getpid()])
        threading.Timer(0.05, other.execute, ["SELECT pg_advisory_unlock_all()"]).start()
        assert link.receive() == [("waited",)]


def test_a_nul_is_refused_and_does_not_cut_the_text_short(connection):
    with pytest.raises(psycopg.DataError, match="NUL"):
        Link(connection).rows("SELECT %s::text", ["A\0B"])


def test_a_failed_statement_raises_what_a_cursor_would_and_the_next_one_runs(connection):
    link = Link(connection)
    with pytest.raises(psycopg.errors.DivisionByZero):
        link.rows("SELECT 1 / %s", [0])
    for _attempt in range(2):
        with pytest.raises(psycopg.errors.UndefinedTable):
            link.rows_by_id(f"{LISTED} FROM nowhere", [1])
    assert link.rows_by_id(LISTED, [7]) == [(7,)]


def test_a_statement_is_prepared_once_and_outlives_a_rollback(connection):
    link = Link(connection)
    with connection.transaction(force_rollback=True):
        assert link.rows_by_id(LISTED, [1, 70_000]) == [(1,), (70_000,)]
    assert link.rows_by_id(LISTED, [2]) == [(2,)]
    assert link.rows("SELECT statement FROM pg_prepared_statements", []) == [(LISTED,)]


def test_a_prepared_statement_recovers_from_a_change_of_column_type(connection):
    link, statement = Link(connection), "SELECT trim FROM cars WHERE id = ANY($1)"
    connection.execute("CREATE TEMPORARY TABLE cars AS SELECT 1 AS id, 'EX'::varchar(5) AS trim")
    link.rows_by_id(statement, [1])
    connection.execute("ALTER TABLE cars ALTER trim TYPE varchar(9)")
    with pytest.raises(psycopg.NotSupportedError):
        link.rows_by_id(statement, [1])
    assert link.rows_by_id(statement, [1]) == [("EX",)]


def test_a_lost_connection_is_an_operational_error_each_time(connection):
    link = Link(connection)
    link.rows_by_id(LISTED, [1])
    with psycopg.connect(os.environ["TEST_POSTGRES_URL"]) as other:
        other.execute("SELECT pg_terminate_backend(%s, 5000)", [connection.info.backend_pid])
    for _attempt in range(2):
        with pytest.raises(psycopg.OperationalError):
            link.rows("SELECT 1", [])
        with pytest.raises(psycopg.OperationalError):
            link.rows_by_id(LISTED, [1])
    assert connection.closed
