"""Runs written conversations through the same turn code as the browser."""

import json
import time
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ValidationError

from assistant.models import Channel, Conversation
from assistant.replies.reply import Reply
from assistant.tools.inputs import ToolCall
from assistant.tools.state import ChatState
from assistant.turns.accept import Refused
from assistant.turns.running import converse
from assistant.turns.showing import show
from search.installation import stock_names


class _Said(BaseModel):
    say: str
    # A click, as an exported case holds it. `say` is then its label.
    calls: list[ToolCall] = []


class _Script(BaseModel):
    id: str | int
    turns: list[_Said]


def read_scripts(text: str, *shapes: type[BaseModel]) -> list[dict[str, Any]]:
    """The conversations of a JSON Lines file. Raises ValueError, naming the line, if one lacks a shape's fields."""
    scripts = []
    shapes = (_Script, *shapes)
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                for shape in shapes:
                    shape.model_validate_json(line)
            except ValidationError as error:
                problem = error.errors()[0]
                raise ValueError(f"line {number}: {'.'.join(map(str, problem['loc']))} {problem['msg']}") from error
            scripts.append(json.loads(line))
    return scripts


def replay(script: dict[str, Any], channel: Channel = Channel.REPLAY) -> Iterator[dict[str, Any]]:
    conversation = Conversation.objects.create(channel=channel)
    state = ChatState()
    for number, turn in enumerate(script["turns"], 1):
        started, model_calls = time.perf_counter(), 0
        try:
            run = converse(conversation, turn["say"], _Said.model_validate(turn).calls)
            state, reply, model_calls = (
                ChatState.model_validate(run.after),
                Reply.model_validate(run.reply),
                run.model_calls,
            )
        except Refused as refusal:
            reply = Reply(paragraphs=(str(refusal),), not_applied=(turn["say"],))
        listing = state.listing
        shown = [one.listed.stock_id for one in show(listing, stock_names()) if not one.gone]
        matches = listing is not None and not listing.unconfirmed
        yield {
            "id": script["id"],
            "turn": number,
            "state": state.constraints.wishes(),
            "total": listing.total if listing and matches else 0,
            "shown": shown if matches else [],
            "about": list(reply.about),
            "not_applied": list(reply.not_applied),
            "asked": reply.asked,
            "reply": reply.text,
            "model_calls": model_calls,
            "ms": round((time.perf_counter() - started) * 1000, 1),
        }
