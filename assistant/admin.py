"""Django looks here for the app's admin pages. Each part keeps its own."""

from assistant.chat import admin as chat
from assistant.enquiries import admin as enquiries
from assistant.llm import admin as llm
from assistant.review import admin as review

__all__ = ["chat", "enquiries", "llm", "review"]
