"""The only way to run a tool: allowlist, validate, authorize, execute, check the result."""

import logging
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import OperationalError, close_old_connections, connection
from django.utils.translation import gettext as _
from pydantic import ValidationError

from assistant.tools.contract import Category, Outcome, Tool, ToolContext, ToolError
from assistant.tools.inputs import ToolCall
from assistant.tools.registry import TOOLS
from assistant.tools.state import ChatState
from search.constraints import Frozen

logger = logging.getLogger(__name__)


MOST_ATTEMPTS = 3
RETRY_SECONDS = 0.02


@dataclass
class GateResult:
    """What happened to one call. Unless the category is ok, `state` is the state from before it."""

    name: str
    state: ChatState
    proposed: Any = None
    category: Category = "ok"
    version: int | None = None
    validated: dict[str, Any] | None = None
    authorized: bool | None = None
    output: Frozen | None = None
    error: str = ""
    # For the trace alone: the kind of exception behind a failure of ours.
    cause: str = ""
    attempts: int = 0
    milliseconds: float = 0
    correlation_id: uuid.UUID = field(default_factory=uuid.uuid4)
    statements: list[dict[str, Any]] = field(default_factory=list)


def run_tool(call: ToolCall, context: ToolContext, tools: Mapping[str, Tool] = TOOLS) -> GateResult:
    result = GateResult(call.name, context.state, call.arguments)
    started = time.perf_counter()
    try:
        _admit_and_run(call, context, tools, result)
    except ToolError as error:
        result.category, result.error = error.category, error.message
    except Exception as error:
        result.cause = type(error).__name__
        logger.exception("The tool %s failed in step %s", call.name, result.correlation_id)
        result.category, result.error = "temporary_failure", _("Something went wrong on our side.")
    result.milliseconds = (time.perf_counter() - started) * 1000
    return result


def _admit_and_run(call: ToolCall, context: ToolContext, tools: Mapping[str, Tool], result: GateResult) -> None:
    if (tool := tools.get(call.name)) is None:
        raise ToolError("not_found", _("There is no such tool."))
    result.version = tool.version
    arguments = validated(tool.input, call.arguments)
    result.validated = arguments.as_json()
    result.authorized = context.caller in tool.callers
    if not result.authorized:
        raise ToolError("refused", _("That tool is not open to this caller."))
    if context.vet:
        context.vet(arguments, context)
    outcome = _attempted(tool, arguments, context, result)
    # Built again from their data, since a copy of a model skips validation.
    output = tool.output.model_validate(outcome.output.model_dump(warnings="error"))
    state = ChatState.model_validate(outcome.state.model_dump(warnings="error"))
    result.output, result.state, result.statements = output, state, outcome.statements


def validated[Input: Frozen](model: type[Input], arguments: Any) -> Input:
    try:
        return model.model_validate(arguments, strict=True)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, one['loc'])) or 'arguments'}: {one['msg']}" for one in error.errors()[:5])
        raise ToolError("invalid_input", "; ".join(problems)) from error


def _attempted(tool: Tool, arguments: Frozen, context: ToolContext, result: GateResult) -> Outcome:
    while True:
        result.attempts += 1
        try:
            return tool.run(arguments, context)
        except OperationalError as error:
            logger.warning("Attempt %d of step %s failed: %s", result.attempts, result.correlation_id, error)
            if not tool.retry_safe or result.attempts == MOST_ATTEMPTS:
                raise ToolError("temporary_failure", _("The stock could not be read just now.")) from error
            if not connection.in_atomic_block:
                close_old_connections()
            time.sleep(RETRY_SECONDS * result.attempts)
