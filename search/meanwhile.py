"""Reading on the spare connection, so that queries which need nothing from each other can use two cores."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

from django.db import OperationalError

from search.spare import spare
from search.sql import Found, Sql


@dataclass
class Pending[Result]:
    """A read that may have begun elsewhere. If not, it is done here once its result is asked for."""

    here: Callable[[], Result]
    elsewhere: Callable[[], Result] | None

    @cached_property
    def result(self) -> Result:
        if self.elsewhere:
            # The spare connection may have been lost or refused while this one works.
            with suppress(OperationalError):
                return self.elsewhere()
        return self.here()


def meanwhile[Result](read: Callable[[], Result]) -> Pending[Result]:
    return Pending(read, spare().calling(read))


@contextmanager
def rows_meanwhile(statement: Sql) -> Iterator[Pending[Found]]:
    with spare().running(statement) as receive:
        yield Pending(statement.rows, receive)


def each[Item, Result](read: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results in order. This thread and the spare one take the next item as they come free."""
    waiting = iter(list(enumerate(items)))
    found: dict[int, Result] = {}

    def drain() -> dict[int, Result]:
        for place, item in waiting:
            found[place] = read(item)
        return found

    if len(items) > 1:
        theirs = meanwhile(drain)
        drain()
        found = theirs.result
    # What is left is a lone item, or the one on which the spare connection failed.
    return [found[place] if place in found else read(item) for place, item in enumerate(items)]
