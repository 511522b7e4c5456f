"""Reads a response. The SDK validates nothing and servers differ, so no part of one is taken on trust."""

import json
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from assistant.llm.contract import Item
from assistant.tools.inputs import ToolCall

MOST_TOKENS = 10_000_000


@dataclass(frozen=True)
class Usage:
    input: int
    cached: int
    output: int


@dataclass(frozen=True)
class Proposal:
    call_id: str
    call: ToolCall


def usage_of(body: dict[str, Any]) -> Usage | None:
    match body.get("usage"):
        case {"input_tokens": int(read), "output_tokens": int(written), **details} if (
            min(read, written) >= 0 and read + written <= MOST_TOKENS
        ):
            match details:
                case {"input_tokens_details": {"cached_tokens": int(cached)}} if 0 <= cached <= read:
                    return Usage(read, cached, written)
            return Usage(read, 0, written)
    return None


def output_of(body: dict[str, Any]) -> list[Item]:
    output = body.get("output")
    return [item for item in output if isinstance(item, dict)] if isinstance(output, list) else []


def flaw_of(body: dict[str, Any]) -> str:
    """Why none of the response may be acted on. Empty for a whole one."""
    match body:
        case {"status": "incomplete", "incomplete_details": {"reason": str(reason)}}:
            return f"The answer was cut off ({reason[:50]})."
        case {"status": str(status)} if status != "completed":
            return f"The provider reports the answer as {status[:50]}."
    parts = (part for item in output_of(body) if isinstance(content := item.get("content"), list) for part in content)
    refused = any(isinstance(part, dict) and part.get("type") == "refusal" for part in parts)
    return "The model refused to answer." if refused else ""


def read_output(output: list[Item], round_number: int) -> tuple[list[Proposal], list[Item]]:
    """The calls that the items propose, and the items as they can be sent back."""
    # Nothing is stored at the provider, so it can't look up reasoning by id, nor the items that followed from it.
    lost = [
        item
        for item in output
        if item.get("type") == "reasoning" and not (item.get("encrypted_content") or item.get("content"))
    ]
    proposals: list[Proposal] = []
    items = []
    for item in output:
        if item in lost:
            continue
        item = {key: value for key, value in item.items() if not (lost and key == "id")}
        if item.get("type") == "function_call":
            call_id = item.get("call_id")
            if not (call_id and isinstance(call_id, str)) or any(call_id == one.call_id for one in proposals):
                call_id = f"call_{round_number}_{len(proposals)}"
            name, arguments = str(item.get("name")), _decoded(item.get("arguments"))
            proposals.append(Proposal(call_id, ToolCall(name=name, arguments=_without_nulls(arguments))))
            # Some servers fail on their own broken JSON when it comes back.
            sound = json.dumps(arguments if isinstance(arguments, dict) else {}, ensure_ascii=False)
            item |= {"call_id": call_id, "name": name, "arguments": sound}
        items.append(item)
    return proposals, items


def _decoded(arguments: Any) -> Any:
    """Text that is not JSON stays text, for the gate to reject."""
    if not isinstance(arguments, str):
        return {} if arguments is None else arguments
    try:
        return from_json(arguments or "{}", allow_inf_nan=False)
    except ValueError:
        return arguments


def _without_nulls(value: Any) -> Any:
    """A strict schema has no optional property, so null is how a model leaves one as it is."""
    if isinstance(value, dict):
        return {key: _without_nulls(one) for key, one in value.items() if one is not None}
    return [_without_nulls(one) for one in value] if isinstance(value, list) else value
