"""A network address's messages for the day, which bound what it can store. Each takes the address's digest."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from pydantic_core import to_json

from assistant.models import Run, Step
from assistant.models.throttle import add, allow

DAY = timedelta(days=1)
# An address may start one conversation for this many of its messages. A script that drops its cookies stops there,
# and leaves the rest to those at the same address who are already talking.
MESSAGES_A_START = 10
# An ordinary turn stores less. One whose search is stuffed with long values can store forty times as much.
BYTES_A_MESSAGE = 12_000


def allow_message(address: str) -> bool:
    return allow(f"messages:{address}", settings.FORECOURT_ADDRESS_MESSAGES_A_DAY, DAY)


def allow_start(address: str) -> bool:
    return allow(f"starts:{address}", max(1, settings.FORECOURT_ADDRESS_MESSAGES_A_DAY // MESSAGES_A_START), DAY)


def charge_for_size(address: str, run: Run, steps: Iterable[Step]) -> None:
    """Count a large turn as several messages."""
    stored = to_json([run.text, run.calls, run.before, run.after, run.reply, *(step.data for step in steps)])
    if extra := len(stored) // BYTES_A_MESSAGE:
        add(f"messages:{address}", extra, DAY)
