"""Hands a typed message to the built-in reader, and keeps what it made of it."""

import time
from dataclasses import asdict

from assistant.models import Step
from assistant.reader import read
from assistant.reader.contract import Reading
from assistant.tools.contract import Caller
from assistant.tools.inputs import ToolCall
from assistant.turns.turn import Turn

READING = "reading"


def reading_of(turn: Turn, routing: str) -> Reading:
    """The reader's reading. It is stored with the choice of who acts, so that a resumed run keeps to both."""
    if stored := turn.steps.get(READING):
        return Reading(calls=tuple(map(ToolCall.model_validate, stored.data["calls"])), doubt=stored.data["doubt"])
    context = turn.as_seen
    started = time.perf_counter()
    reading = read(turn.run.text, context)
    elapsed = (time.perf_counter() - started) * 1000
    data = asdict(reading) | {"calls": [call.as_json() for call in reading.calls]}
    step = Step(key=READING, kind=Step.Kind.READING, name="reader", milliseconds=elapsed, data=data)
    read_by, reason = _route(reading, routing)
    turn.record(step, read_by=read_by, routing_reason=reason)
    return reading


def _route(reading: Reading, routing: str) -> tuple[Caller, str]:
    if routing == "model":
        return "model", f"Every message goes to the model. {reading.doubt}".strip()
    if not reading.doubt:
        return "reader", "The reader placed the whole message."
    return ("model" if routing == "auto" else "reader"), reading.doubt
