"""A run's steps as a waterfall, each with the details that an engineer needs."""

import json
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant.models import Step

LINE = 64
DEEPEST = 12
CATEGORIES = {
    "ok": gettext_lazy("OK"),
    "invalid_input": gettext_lazy("Invalid input"),
    "not_found": gettext_lazy("Not found"),
    "refused": gettext_lazy("Refused"),
    "temporary_failure": gettext_lazy("Temporary failure"),
}
FACTS = {
    "caller": gettext_lazy("Caller"),
    "version": gettext_lazy("Tool version"),
    "model": gettext_lazy("Model asked for"),
    "resolved_model": gettext_lazy("Model that answered"),
    "prompt_hash": gettext_lazy("Prompt hash"),
    "tools_hash": gettext_lazy("Tools hash"),
    "input_tokens": gettext_lazy("Input tokens"),
    "output_tokens": gettext_lazy("Output tokens"),
    "doubt": gettext_lazy("Doubt"),
    "reason": gettext_lazy("Reason"),
    "stock_id": gettext_lazy("Stock id"),
    "failure": gettext_lazy("Failure"),
    "error": gettext_lazy("Error"),
}
PAYLOADS = {
    "errors": gettext_lazy("Errors"),
    "calls": gettext_lazy("Proposed calls"),
    "proposed": gettext_lazy("Proposed arguments"),
    "validated": gettext_lazy("Validated arguments"),
    "input": gettext_lazy("Input"),
    "output": gettext_lazy("Output"),
}


def timeline(record: dict[str, Any]) -> list[dict[str, Any]]:
    """A step is stored as it ends. A later recheck lies outside the run, and gets no bar."""
    start = datetime.fromisoformat(record["created_at"])
    steps = record["steps"]
    ends = [(datetime.fromisoformat(step["created_at"]) - start).total_seconds() * 1000 for step in steps]
    whole = max([1, *(end for end, step in zip(ends, steps, strict=True) if step["kind"] != Step.Kind.RECHECK)])
    return [
        step
        | {
            "kind_label": Step.Kind(step["kind"]).label,
            "category_label": CATEGORIES.get(step["category"], step["category"]),
            "bar": step["kind"] != Step.Kind.RECHECK,
            "left": f"{min(99, max(0, end - step['milliseconds']) / whole * 100):.1f}",
            "width": f"{min(100, step['milliseconds'] / whole * 100):.1f}",
            "facts": _facts(step),
            "payloads": _payloads(step["data"]),
            "statements": [(one["sql"], repr(one["params"])) for one in step["data"].get("statements", ())],
        }
        for step, end in zip(steps, ends, strict=True)
    ]


def _facts(step: dict[str, Any]) -> list[tuple[Any, Any]]:
    data = step["data"]
    facts: list[tuple[Any, Any]] = [(FACTS[name], data[name]) for name in FACTS if data.get(name) not in (None, "")]
    if step["kind"] == Step.Kind.TOOL:
        outcomes = {True: _("Allowed"), False: _("Denied"), None: _("Not reached")}
        facts.append((_("Authorization"), outcomes[data.get("authorized")]))
    if step["kind"] == Step.Kind.MODEL:
        facts.append((_("Cost"), _("Unknown") if data.get("cost") is None else f"{float(data['cost']):.6f}"))
    return [
        *facts,
        (_("Attempts"), step["attempts"]),
        (_("Step id"), f"{step['id']} ({step['key']})"),
        (_("Correlation id"), step["correlation_id"]),
    ]


def _payloads(data: dict[str, Any]) -> list[tuple[Any, str]]:
    return [
        (label, data[name] if isinstance(data[name], str) else readable(data[name]))
        for name, label in PAYLOADS.items()
        if data.get(name) not in (None, [])
    ]


def readable(value: Any, depth: int = 0) -> str:
    """JSON with short parts on one line. A model's messages hold JSON within strings, which is opened up too."""
    if isinstance(value, str) and value.startswith('{"'):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    flat = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or len(flat) + 2 * depth <= LINE or depth == DEEPEST:
        return flat
    if isinstance(value, dict):
        lines = [f"{json.dumps(name, ensure_ascii=False)}: {readable(one, depth + 1)}" for name, one in value.items()]
    else:
        lines = [readable(one, depth + 1) for one in value]
    indent = "\n" + "  " * depth
    return f"{flat[0]}{indent}  {f',{indent}  '.join(lines)}{indent}{flat[-1]}"
