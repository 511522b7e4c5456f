"""A call through the gate as a step of the trace, and back again."""

import math
from typing import Any

from django.db import transaction
from django.utils import timezone

from assistant.llm.tools import ALL_TOOLS
from assistant.models import Channel, Conversation, Run, Step
from assistant.models.review import note_finished_run
from assistant.replies.reply import Reply
from assistant.tools.contract import Caller, ToolError
from assistant.tools.gate import GateResult
from assistant.tools.state import ChatState
from assistant.turns.accept import storable

TOOL_STEP_DETAILS = ("version", "proposed", "validated", "authorized", "error", "cause", "statements")


def tool_step(key: str, caller: Caller, result: GateResult) -> Step:
    details = {name: getattr(result, name) for name in TOOL_STEP_DETAILS}
    return Step(
        key=key,
        kind=Step.Kind.TOOL,
        name=storable(result.name)[:100],
        category=result.category,
        correlation_id=result.correlation_id,
        attempts=result.attempts,
        milliseconds=result.milliseconds,
        data={"caller": caller, "output": result.output.as_json() if result.output else None, **details},
    )


def stored_result(step: Step, draft: ChatState) -> GateResult:
    result = GateResult(step.name, draft, **{name: step.data[name] for name in TOOL_STEP_DETAILS})
    result.category = step.category  # type: ignore[assignment]
    if step.data["output"] is not None:
        result.output = ALL_TOOLS[step.name].output.model_validate(step.data["output"])
    return result


def storable_json(value: Any) -> Any:
    """A step holds rejected input too, which may have what JSON columns can't: a NUL, or a number such as NaN."""
    if isinstance(value, dict):
        return {storable(str(key)): storable_json(one) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [storable_json(one) for one in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return storable(value) if isinstance(value, str) else value


@transaction.atomic
def record_rejected(name: str, arguments: Any, error: ToolError) -> None:
    """The trace of an MCP request that was too malformed to become tool calls."""
    text = storable(name)[:100]
    conversation = Conversation.objects.create(channel=Channel.MCP, title=text, accepted=1, answered=1)
    run = conversation.runs.create(
        sequence=1,
        text=text,
        read_by="mcp",
        status=Run.Status.FAILED,
        reply=storable_json(Reply(paragraphs=(error.message,)).as_json()),
        finished_at=timezone.now(),
    )
    step = tool_step("mcp:0", "mcp", GateResult(text, ChatState(), arguments, error.category, error=error.message))
    step.run, step.data = run, storable_json(step.data)
    step.save()
    note_finished_run(run)
