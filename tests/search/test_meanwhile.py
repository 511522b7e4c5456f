import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import DatabaseError, OperationalError, connection, connections, transaction

from search.constraints import Constraints
from search.installation import stock_names
from search.meanwhile import each, meanwhile, rows_meanwhile
from search.models import Vehicle
from search.results import find
from search.sql import Sql, recording
from tests.factories import add_vehicle
from tests.installations import installation

pytestmark = pytest.mark.django_db(transaction=True)
COUNT = Sql("SELECT COUNT(*) FROM search_vehicle")
FORKING_AND_EXITING = """
import os, signal, threading
from search.meanwhile import meanwhile

def say(word):
    signal.alarm(30)
    print(meanwhile(lambda: word).result, flush=True)

say("parent")
if not os.fork():
    say("child")
    os._exit(0)
os.wait()
threading.Thread(target=lambda: (threading.main_thread().join(), say("exiting"))).start()
"""


def runs_elsewhere(read=list):
    return meanwhile(lambda: (read(), threading.get_ident())).result[1] != threading.get_ident()


def spare_connection():
    COUNT.rows()
    return connection.connection


@pytest.fixture
def lasting_connection(monkeypatch):
    _ = meanwhile(connections.close_all).result
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 600)


def test_it_sees_what_was_just_committed_and_is_recorded(lasting_connection):
    for count in (1, 2):
        add_vehicle()
        with recording() as statements:
            assert meanwhile(COUNT.rows).result == [(count,)]
        assert statements == [{"sql": COUNT.text, "params": []}]


def test_inside_a_transaction_it_sees_that_transactions_writes():
    with transaction.atomic():
        add_vehicle()
        assert meanwhile(Vehicle.objects.count).result == 1


def test_nothing_waits_behind_a_slow_read():
    finished = threading.Event()
    slow = meanwhile(lambda: finished.wait(10))
    assert not runs_elsewhere()
    finished.set()
    assert slow.result
    assert runs_elsewhere()


def test_one_threads_read_holds_up_no_other():
    both_at_work = threading.Barrier(3, timeout=10)
    with ThreadPoolExecutor(3) as threads:
        assert sorted(threads.map(lambda _: meanwhile(both_at_work.wait).result, range(3))) == [0, 1, 2]


def test_a_failure_reaches_the_caller_and_frees_the_thread():
    with pytest.raises(DatabaseError, match="nowhere"):
        _ = meanwhile(Sql("SELECT 1 FROM nowhere").rows).result
    assert runs_elsewhere()


def test_its_connection_is_kept_until_it_is_too_old(lasting_connection):
    first = meanwhile(spare_connection).result
    assert meanwhile(spare_connection).result is first
    _ = meanwhile(lambda: setattr(connection, "close_at", 1)).result
    assert meanwhile(spare_connection).result is not first


@pytest.mark.parametrize("whole_search", [False, True])
def test_a_connection_that_was_lost_while_idle_is_replaced(lasting_connection, whole_search):
    lost = meanwhile(spare_connection).result

    def read():
        # SQLite has no server to lose.
        if connection.vendor == "sqlite" and connection.connection is lost:
            raise OperationalError
        return COUNT.rows()

    if connection.vendor == "postgresql":
        Sql("SELECT pg_terminate_backend(%s, 5000)", (lost.info.backend_pid,)).rows()
    if whole_search:
        assert find(Constraints(), stock_names(), 12).total == 0
        assert counted_elsewhere() == [(0,)]
    assert meanwhile(read).result == [(0,)]
    assert meanwhile(spare_connection).result not in (lost, connection.connection)


def counted_elsewhere():
    with rows_meanwhile(COUNT) as reading:
        return reading.elsewhere and reading.elsewhere()


def test_one_statement_at_a_time_runs_elsewhere_and_none_within_a_transaction(lasting_connection):
    add_vehicle()
    finished = threading.Event()
    slow = meanwhile(lambda: finished.wait(10))
    assert counted_elsewhere() is None
    finished.set()
    assert slow.result
    with transaction.atomic():
        assert counted_elsewhere() is None
    assert counted_elsewhere() == counted_elsewhere() == [(1,)]


def test_rows_that_nobody_asked_for_never_answer_the_next_statement(lasting_connection):
    with pytest.raises(ZeroDivisionError), rows_meanwhile(Sql("SELECT 7")):
        _ = 1 / 0
    for _again in range(2):
        with rows_meanwhile(COUNT) as reading:
            assert reading.result == [(0,)]


def test_a_statement_that_fails_elsewhere_raises_djangos_own_error(lasting_connection):
    with pytest.raises(DatabaseError, match="nowhere"), rows_meanwhile(Sql("SELECT 1 FROM nowhere")) as reading:
        _ = reading.result
    assert counted_elsewhere() == [(0,)]


def test_a_search_needs_no_second_connection_where_the_database_gives_none(lasting_connection, monkeypatch):
    vehicle = add_vehicle(price=9000)
    # The connection that is open goes on working.
    monkeypatch.setitem(connection.settings_dict, "NAME", "/nowhere/to/connect")
    for sort in ("best", "distance"):
        page = find(Constraints(sort=sort), stock_names(), 12)
        assert (page.total, page.lowest_price, page.matches[0].vehicle) == (1, 9000, vehicle)
    assert each(Sql.rows, [COUNT] * 3) == [[(1,)]] * 3
    assert not runs_elsewhere(COUNT.rows)


def test_each_shares_the_items_between_two_threads_and_keeps_their_order():
    both_at_work = threading.Barrier(2, timeout=10)

    def read(number):
        both_at_work.wait()
        return number * 2

    assert each(read, range(6)) == [0, 2, 4, 6, 8, 10]
    assert (each(str, []), each(str, [1])) == ([], ["1"])


def test_each_waits_for_the_spare_threads_item_and_reads_none_twice():
    here, begun, reads = threading.get_ident(), threading.Event(), []

    def read(number):
        reads.append(number)
        if threading.get_ident() != here:
            begun.set()
            time.sleep(0.05)
        assert begun.wait(10)
        return number

    assert each(read, range(3)) == sorted(reads) == [0, 1, 2]


def test_each_can_be_used_within_each():
    assert each(lambda word: each(str.upper, word), ["ab", "cd", "e"]) == [["A", "B"], ["C", "D"], ["E"]]


def test_each_loses_no_item_when_the_spare_connection_is_lost():
    here, lost = threading.get_ident(), threading.Event()

    def read(number):
        if threading.get_ident() != here and not lost.is_set():
            lost.set()
            raise OperationalError
        assert lost.wait(10)
        return number

    assert each(read, range(4)) == [0, 1, 2, 3]


def test_it_works_in_a_forked_process_and_in_one_that_has_begun_to_exit():
    with installation() as made:
        assert made.shell(FORKING_AND_EXITING).split()[-3:] == ["parent", "child", "exiting"]
