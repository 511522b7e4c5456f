from typing import Any

from django.core.management.base import BaseCommand, CommandError

from assistant.llm.status import missing_setting, model_is_set, model_status
from assistant.models import Channel, Conversation, Run, Step
from assistant.models.agent import Outage
from assistant.tools.state import ChatState
from assistant.turns.agent import configured_model
from assistant.turns.running import converse

MESSAGE = "I need a diesel from 2020 or newer"
EXPECTED = {"must": {"fuel": {"any": ["diesel"]}, "year": {"min": 2020}}}


class Command(BaseCommand):
    help = "Send the model one known message, and say what is wrong, if anything."

    def handle(self, *_args: Any, **_options: Any) -> None:
        if not model_is_set():
            raise CommandError(missing_setting() or "No model is set. Set OPENAI_MODEL and OPENAI_API_KEY.")
        self.stdout.write(model_status())
        model = configured_model()
        # A pause would answer in the provider's place.
        Outage.objects.filter(model=model.name).delete()
        run = converse(Conversation.objects.create(channel=Channel.REPLAY), MESSAGE, model=model)
        steps = list(run.steps.all())
        if run.status != Run.Status.DONE:
            raise CommandError(_what_went_wrong(steps))
        search = ChatState.model_validate(run.after).constraints.wishes()
        if search != EXPECTED:
            raise CommandError(f"The model calls tools, but it read {MESSAGE!r} as {search} instead of {EXPECTED}.")
        seconds = sum(step.milliseconds for step in steps if step.kind == Step.Kind.MODEL) / 1000
        tokens = run.input_tokens + run.output_tokens
        self.stdout.write(f"It works. Requests: {run.model_calls}. Seconds: {seconds:.1f}. Tokens: {tokens}.")


def _what_went_wrong(steps: list[Step]) -> str:
    lines = [step.data.get("reason") or step.data["error"] for step in steps if step.key in ("fallback", "failure")]
    tried = [step for step in steps if step.kind == Step.Kind.TOOL and step.data["caller"] == "model"]
    lines += [f"Its call to {step.name} was rejected: {step.data['error']}" for step in tried if step.category != "ok"]
    if not tried and any(step.kind == Step.Kind.MODEL and step.category == "refused" for step in steps):
        lines.append("The server answers. Choose a model that can call tools, and turn tool calling on in the server.")
    return "\n".join(lines)
