from dataclasses import dataclass


class Unusable(Exception):
    """The whole file can't be imported as it stands. The text names the cause, and what settles it."""


class BadCell(ValueError):
    """One cell can't be read. The text says why."""


@dataclass(frozen=True)
class Problem:
    row: int
    column: str
    value: str
    reason: str
