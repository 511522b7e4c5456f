"""What went wrong in a turn, in sentences that need no knowledge of the code."""

from typing import Any

from django.utils.translation import gettext as _

from search import wording
from search.fields import FIELDS
from search.names import StockNames


def problems(record: dict[str, Any], names: StockNames) -> list[str]:
    steps = record["steps"]
    found = [sentence for step in steps if (sentence := _step_problem(step, steps, names))]
    if record["limit"]:
        found.append(_("The turn reached its limit on %s.") % record["limit"].replace("_", " "))
    if quotes := record["reply"].get("not_applied"):
        found.append(_("Not applied to the search: %s.") % wording.joined([f"“{quote}”" for quote in quotes]))
    return found


def _step_problem(step: dict[str, Any], steps: list[dict[str, Any]], names: StockNames) -> str:
    data = step["data"]
    match step["kind"], step["category"]:
        case "error", _:
            return _("The turn failed, and the search stayed as it was: %s") % str(data.get("error"))
        case "fallback", _:
            return _("The built-in reader answered in place of the model: %s") % str(data.get("reason"))
        case "recheck", _:
            dropped = {"stock_id": data["stock_id"], "reason": objection(data["reason"], names)}
            return _("%(stock_id)s was later taken off this list: %(reason)s.") % dropped
        case "tool", "ok" if step["name"] == "ask_shopper":
            return _("The message was too unclear to act on, so the shopper was asked what they meant.")
        case "tool", "ok":
            return _nothing_found(_search_in(step), names)
        case "tool", _:
            return _rejection(step, steps)
    return ""


def _rejection(step: dict[str, Any], steps: list[dict[str, Any]]) -> str:
    if step["category"] == "temporary_failure":
        words = _(
            "A call to %(tool)s failed (%(error)s). The server's log has the details, under this turn's correlation id."
        )
    elif any((one["name"], one["category"]) == (step["name"], "ok") for one in steps[steps.index(step) :]):
        words = _("A call to %(tool)s was rejected, and then corrected. The objection: %(error)s")
    else:
        words = _("A call to %(tool)s was rejected. The objection: %(error)s")
    return words % {"tool": step["name"], "error": step["data"].get("cause") or step["data"]["error"]}


def _nothing_found(search: dict[str, Any], names: StockNames) -> str:
    if search.get("total") != 0 or search.get("action") not in ("changed", "undone"):
        return ""
    fields = [wording.field_words(name, names.market) for name in FIELDS if name in search.get("obstacles", ())]
    if not fields:
        return _("Nothing in stock met every must-have.")
    last = _("and") if search.get("obstacles_combine") else _("or")
    return _("Nothing in stock met every must-have. Easing %s would find some.") % wording.joined(fields, last)


def _search_in(step: dict[str, Any]) -> dict[str, Any]:
    output = (step["kind"] == "tool" and step["data"].get("output")) or {}
    return output.get("search") or output


def turned_away(steps: list[dict[str, Any]]) -> list[tuple[str, str]]:
    return [pair for step in steps for pair in _search_in(step).get("turned_away", {}).items()]


def objection(reason: str, names: StockNames) -> str:
    return _("its %s no longer fits") % wording.field_words(reason, names.market) if reason in FIELDS else reason
