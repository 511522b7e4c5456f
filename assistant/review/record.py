"""A conversation as masked JSON. Pages and exports both read this, so neither can show what the other hides."""

from typing import Any

from django.db.models import QuerySet

from assistant.models import Conversation, Run, Step
from assistant.models.enquiries import Enquiry
from assistant.models.review import Review
from assistant.redaction import private_words, redact, redact_all

RUN_FACTS = ("id", "sequence", "status", "read_by", "model_calls", "input_tokens", "output_tokens", "limit", "feedback")
RUN_CONTENT = ("text", "calls", "routing_reason", "before", "after", "reply")
STEP_FACTS = ("id", "kind", "category", "attempts", "milliseconds")


def runs_of(conversation: Conversation) -> QuerySet[Run]:
    return conversation.runs.order_by("sequence").select_related("note", "correction")


def private_in(conversation: int) -> frozenset[str]:
    """From all of its messages, since the state and a model's input carry words from one turn to the next."""
    return private_words(Run.objects.filter(conversation=conversation).values_list("text", flat=True))


def run_record(run: Run, private: frozenset[str], *, steps: bool = True) -> dict[str, Any]:
    return {
        **{name: getattr(run, name) for name in RUN_FACTS},
        "correlation_id": str(run.correlation_id),
        "created_at": run.created_at.isoformat(),
        "finished_at": run.finished_at and run.finished_at.isoformat(),
        **redact_all({name: getattr(run, name) for name in RUN_CONTENT}, private),
        "steps": [_step_record(step, private) for step in run.steps.all()] if steps else [],
    }


def _step_record(step: Step, private: frozenset[str]) -> dict[str, Any]:
    return {
        **{name: getattr(step, name) for name in STEP_FACTS},
        "correlation_id": str(step.correlation_id),
        "created_at": step.created_at.isoformat(),
        **redact_all({"key": step.key, "name": step.name, "data": step.data}, private),
    }


def effects_of(conversation: Conversation) -> list[dict[str, Any]]:
    """The conversation's enquiries and how far each has got, without whom they are from."""
    return [
        {
            "reference": enquiry.reference,
            "created_at": enquiry.created_at,
            "deliveries": [
                {"to": redact(one.label), "status": one.status, "label": one.get_status_display()}
                for one in enquiry.deliveries.all()
            ],
        }
        for enquiry in Enquiry.objects.filter(conversation=conversation).order_by("pk").prefetch_related("deliveries")
    ]


def conversation_record(conversation: Conversation) -> dict[str, Any]:
    private = private_in(conversation.pk)
    review = Review.objects.filter(conversation=conversation).exclude(verdict="").first()
    return {
        "id": conversation.pk,
        "channel": conversation.channel,
        "created_at": conversation.created_at,
        "review": review and {"verdict": review.verdict, "note": redact(review.note), "at": review.reviewed_at},
        "enquiries": effects_of(conversation),
        "turns": [run_record(run, private) for run in runs_of(conversation).prefetch_related("steps")],
    }
