from typing import Any

from django.http import HttpRequest
from django.urls import URLPattern

from assistant.models import Conversation
from assistant.tools.state import ChatState

urlpatterns: list[URLPattern] = []


def enquiry_context(request: HttpRequest, conversation: Conversation, state: ChatState) -> dict[str, Any]:
    """What templates/enquiries/panel.html needs."""
    return {}
