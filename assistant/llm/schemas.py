"""The tool contracts as strict, flat JSON Schema, in the subset that every server takes."""

from functools import cache
from typing import Any

from assistant.llm.tools import ALL_TOOLS

# Strict mode rejects some other keywords and local servers drop the rest. The gate enforces them all the same.
PORTABLE = ("type", "enum", "description")


@cache
def tool_schemas(*, advice: bool) -> list[dict[str, Any]]:
    schemas = []
    for tool in ALL_TOOLS.values():
        if "model" in tool.callers and (advice or tool.name != "give_advice"):
            contract = tool.input.model_json_schema()
            parameters = _flat(contract, contract.get("$defs", {}))
            description = parameters.pop("description")
            named = {"type": "function", "name": tool.name, "description": description}
            schemas.append(named | {"parameters": parameters, "strict": True})
    return schemas


def _flat(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        return _flat(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    flat = {key: schema[key] for key in PORTABLE if key in schema}
    if "anyOf" in schema:
        (only,) = (choice for choice in schema["anyOf"] if choice.get("type") != "null")
        flat = _flat(only, definitions) | flat
        nullable = {"type": [flat["type"], "null"]}
        return flat | nullable | ({"enum": [*flat["enum"], None]} if "enum" in flat else {})
    if flat["type"] == "array":
        flat["items"] = _flat(schema["items"], definitions)
    if flat["type"] == "object":
        properties = {name: _flat(one, definitions) for name, one in schema["properties"].items()}
        flat |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    return flat
