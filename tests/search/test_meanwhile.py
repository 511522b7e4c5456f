import threading

import pytest
from django.db import DatabaseError, OperationalError, connection, connections, transaction

from search.meanwhile import each, meanwhile
from search.models import Vehicle
from search.sql import Sql, recording
from tests.factories import add_vehicle
from tests.installations import installation

pytestmark = pytest.mark.django_db(transaction=True)
COUNT = Sql("SELECT COUNT(*) FROM search_vehicle")
AFTER_EXIT_BEGINS = """
import threading
from search.meanwhile import meanwhile

def finish():
    threading.main_thread().join()
    print(meanwhile(lambda: "answered").result())

threading.Thread(target=finish).start()
"""


def runs_elsewhere():
    return meanwhile(threading.get_ident).result() != threading.get_ident()


def spare_connection():
    COUNT.rows()
    return connection.connection


@pytest.fixture
def lasting_connection(monkeypatch):
    meanwhile(connections.close_all).result()
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 600)


def test_it_sees_what_was_just_committed_and_is_recorded(lasting_connection):
    for count in (1, 2):
        add_vehicle()
        with recording() as statements:
            assert meanwhile(COUNT.rows).result() == [(count,)]
        assert statements == [{"sql": COUNT.text, "params": []}]


def test_inside_a_transaction_it_sees_that_transactions_writes():
    with transaction.atomic():
        add_vehicle()
        assert meanwhile(Vehicle.objects.count).result() == 1


def test_nothing_waits_behind_a_slow_read():
    finished = threading.Event()
    slow = meanwhile(lambda: finished.wait(10))
    assert not runs_elsewhere()
    finished.set()
    assert slow.result()
    assert runs_elsewhere()


def test_a_failure_reaches_the_caller_and_frees_the_thread():
    with pytest.raises(DatabaseError, match="nowhere"):
        meanwhile(Sql("SELECT 1 FROM nowhere").rows).result()
    assert runs_elsewhere()


def test_its_connection_is_kept_until_it_is_too_old(lasting_connection):
    first = meanwhile(spare_connection).result()
    assert meanwhile(spare_connection).result() is first
    meanwhile(lambda: setattr(connection, "close_at", 1)).result()
    assert meanwhile(spare_connection).result() is not first


def test_a_connection_that_was_lost_while_idle_is_replaced(lasting_connection):
    lost = meanwhile(spare_connection).result()

    def read():
        # SQLite has no server to lose.
        if connection.vendor == "sqlite" and connection.connection is lost:
            raise OperationalError
        return COUNT.rows()

    if connection.vendor == "postgresql":
        Sql("SELECT pg_terminate_backend(%s, 5000)", (lost.info.backend_pid,)).rows()
    assert meanwhile(read).result() == [(0,)]


def test_each_shares_the_items_between_two_threads_and_keeps_their_order():
    both_at_work = threading.Barrier(2, timeout=10)

    def read(number):
        both_at_work.wait()
        return number * 2

    assert each(read, range(6)) == [0, 2, 4, 6, 8, 10]
    assert (each(str, []), each(str, [1])) == ([], ["1"])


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


def test_a_thread_can_still_search_once_the_process_has_begun_to_exit():
    with installation() as made:
        assert made.shell(AFTER_EXIT_BEGINS).split()[-1] == "answered"
