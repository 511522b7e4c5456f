"""Gets one response from a model: paid for in advance, retried with backoff, and inside the deadline."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from django.db import transaction

from assistant.llm import budget, outages
from assistant.llm.contract import KEEP_ALIVE_SECONDS, Model, ModelFailure, Request
from assistant.llm.limits import Limits
from assistant.llm.responses import usage_of
from assistant.models import Conversation

BACKOFF_SECONDS = 0.4
# A try with less time than this would only be paid for.
SHORTEST_TRY = 0.1


@dataclass
class Exchange:
    """One request and all its tries. It has either a body or a failure."""

    body: dict[str, Any] = field(default_factory=dict)
    failure: ModelFailure | None = None
    errors: list[str] = field(default_factory=list)
    tries: int = 0
    # What it counted against the caps, which for a try that timed out is all that was reserved.
    charged: int = 0


@dataclass
class Asker:
    """One run's access to a model."""

    model: Model
    limits: Limits
    conversation: Conversation
    # On the monotonic clock.
    deadline: float
    tokens_left: int
    # Commits together with the reservation.
    before_try: Callable[[], None]
    # Called during every wait. It raises once the answer is no longer wanted.
    keep_alive: Callable[[], None]

    def ask(self, request: Request) -> Exchange:
        exchange = Exchange()
        try:
            outages.admit(self.model.name, self.limits.seconds)
            exchange.body = self._with_retries(request, exchange)
            outages.note_success(self.model.name)
        except ModelFailure as failure:
            exchange.failure = failure
            if failure.reason in exchange.errors:
                outages.note_failure(self.model.name, failure)
        return exchange

    def _with_retries(self, request: Request, exchange: Exchange) -> dict[str, Any]:
        if self._seconds_left() < SHORTEST_TRY:
            raise ModelFailure("The time for this message ran out.", limit="seconds")
        while True:
            try:
                return self._try(request, exchange)
            except ModelFailure as failure:
                if not failure.temporary:
                    raise
                pause = max(failure.retry_after, BACKOFF_SECONDS * 2**exchange.tries * random.uniform(0.25, 0.5))
                if self._seconds_left() - pause < SHORTEST_TRY:
                    raise replace(failure, limit="seconds") from failure
                if exchange.tries == self.limits.tries:
                    raise replace(failure, limit="tries") from failure
                self._wait(pause)

    def _try(self, request: Request, exchange: Exchange) -> dict[str, Any]:
        used = budget.most_tokens(request)
        if used > self.tokens_left:
            raise ModelFailure("The tokens for this message are spent.", limit="run_tokens")
        with transaction.atomic():
            reservation = budget.reserve(used, self.conversation, self.limits)
            self.before_try()
        exchange.tries += 1
        try:
            body = self.model.respond(request, min(self._seconds_left(), self.limits.seconds_a_try), self.keep_alive)
            if usage := usage_of(body):
                used = usage.input + usage.output
            return body
        except ModelFailure as failure:
            exchange.errors.append(failure.reason)
            used = used if failure.billed else 0
            raise
        finally:
            reservation.settle(used)
            exchange.charged += used
            self.tokens_left -= used

    def _seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def _wait(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            time.sleep(min(left, KEEP_ALIVE_SECONDS))
            self.keep_alive()
