"""Ownership of a row, taken with a conditional UPDATE and lost when it expires."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from search.models import Leased

FREE = {"lease_token": None, "lease_until": None, "lease_attempts": 0}


class LeaseLost(Exception):
    """Another worker owns the row now. Stop, and write nothing."""


def unleased(rows: QuerySet[Any]) -> QuerySet[Any]:
    return rows.filter(Q(lease_until=None) | Q(lease_until__lte=timezone.now()))


@dataclass(frozen=True)
class Lease:
    model: type[Leased]
    pk: Any
    token: uuid.UUID
    length: timedelta

    @property
    def row(self) -> QuerySet[Any]:
        """The row, for as long as it is ours."""
        return self.model._default_manager.filter(pk=self.pk, lease_token=self.token)

    @contextmanager
    def held(self, **values: Any) -> Iterator[None]:
        """A transaction that renews the lease and sets `values` on the row, or raises LeaseLost."""
        with transaction.atomic():
            self._write(lease_until=timezone.now() + self.length, **values)
            yield

    @contextmanager
    def ending(self, **values: Any) -> Iterator[None]:
        """Like `held`, for the work's last transaction. It lets go of the row, which saves a commit."""
        with transaction.atomic():
            self._write(**FREE, **values)
            yield

    def renew(self) -> None:
        """Keep the row during a long wait, or raise LeaseLost."""
        self._write(lease_until=timezone.now() + self.length)

    def _write(self, **values: Any) -> None:
        if not self.row.update(**values):
            raise LeaseLost

    def put_back(self) -> None:
        """Let go as if the row had never been claimed."""
        self.row.update(lease_token=None, lease_until=None, lease_attempts=F("lease_attempts") - 1)

    def release(self) -> None:
        revoke(self.row)

    def retry_after(self, delay: timedelta) -> None:
        """Let go, keeping the count of attempts. The sweep brings the row back."""
        self.row.update(lease_token=None, lease_until=timezone.now() + delay)


def revoke(rows: QuerySet[Any]) -> None:
    """Take the rows from whoever holds them. The holder finds out at its next write or renewal."""
    rows.update(**FREE)


def claim(rows: QuerySet[Any], pk: Any, length: timedelta) -> Lease | None:
    token = uuid.uuid4()
    claimed = unleased(rows.filter(pk=pk)).update(
        lease_token=token, lease_until=timezone.now() + length, lease_attempts=F("lease_attempts") + 1
    )
    return Lease(rows.model, pk, token, length) if claimed else None
