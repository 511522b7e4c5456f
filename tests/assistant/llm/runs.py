"""Reads a finished run, and what was sent to the model."""

import json

from assistant.replies.reply import Reply
from assistant.tools.state import ChatState


def must(run):
    return ChatState.model_validate(run.after).constraints.wishes().get("must", {})


def reply(run):
    return Reply.model_validate(run.reply)


def trace(run):
    return [(step.kind, step.category) for step in run.steps.exclude(kind="reading")]


def results_sent(request):
    return [json.loads(item["output"]) for item in request["input"] if item["type"] == "function_call_output"]


def opening(request):
    return json.loads(request["input"][0]["content"])
