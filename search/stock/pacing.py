import time

from django.db import connection

# A waiting SQLite writer looks again every 25 ms or sooner for its first tenth of a second.
PAUSE_SECONDS = 0.025


def give_way() -> None:
    """Call between the transactions of a long job. SQLite has no queue for its one write lock, so chat needs a gap."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(PAUSE_SECONDS)
