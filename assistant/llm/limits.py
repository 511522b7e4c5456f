from dataclasses import dataclass
from typing import Self

from assistant.models.agent import ModelSettings


@dataclass(frozen=True)
class Limits:
    """Everything that bounds a model's run. A run that reaches one stores the field's name in `Run.limit`."""

    seconds: float
    visitor_tokens: int
    address_tokens: int
    day_tokens: int
    rounds: int = 4
    calls_a_round: int = 8
    # How often one call may be made, with the same arguments, in a run.
    identical_calls: int = 2
    tries: int = 3
    # For one response, reasoning included.
    output_tokens: int = 4000
    run_tokens: int = 60_000

    @classmethod
    def of(cls, chosen: ModelSettings) -> Self:
        return cls(chosen.seconds, chosen.visitor_tokens, chosen.address_tokens, chosen.day_tokens)

    @property
    def seconds_a_try(self) -> float:
        """One stalled request leaves time for another."""
        return self.seconds * 2 / 3
