from assistant.models import agent, enquiries, review, throttle
from assistant.models.business import Answer, Business
from assistant.models.conversation import Channel, Conversation
from assistant.models.run import Run, Step
from assistant.models.shortlist import ShortlistEntry

__all__ = [
    "Answer",
    "Business",
    "Channel",
    "Conversation",
    "Run",
    "ShortlistEntry",
    "Step",
    "agent",
    "enquiries",
    "review",
    "throttle",
]
