"""What traces, reports and logs must never show: contact details and keys."""

import re
from collections.abc import Iterable
from typing import Any

from django.conf import settings

from assistant.masking import mask_contacts

HIDDEN = "[hidden]"
# An API key, a bearer token, and the password in an address.
CREDENTIAL = re.compile(r"\bsk-[\w*-]{16,}|(?<=\bBearer )[\w.~+/=-]{16,}|(?<=://)[^\s/:@]{0,100}:[^\s/@]{1,200}(?=@)")
# Local model servers take a stand-in such as "none", which is a word and no secret.
SHORTEST_SECRET = 8
# Ours, and full of digits that could pass for a phone number.
IDENTIFIERS = frozenset({"correlation_id", "prompt_hash", "tools_hash", "stock_id", "model", "resolved_model"})


def without_keys(text: str) -> str:
    for secret in (settings.OPENAI_API_KEY, settings.SECRET_KEY, settings.EMAIL_HOST_PASSWORD):
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return CREDENTIAL.sub(HIDDEN, text)


def redact(text: str) -> str:
    return mask_contacts(without_keys(text))


def private_pieces(message: str, quotes: Iterable[str]) -> list[str]:
    """The quotes that cut into a contact detail. Half an address no longer looks like one, so no pattern finds it."""
    shown = redact(message)
    return [quote for quote in quotes if quote in message and redact(quote) not in shown]


def redact_all(value: Any, pieces: Iterable[str] = ()) -> Any:
    """A JSON value with each of its texts redacted, and these pieces hidden as well."""
    choices = "|".join(map(re.escape, sorted(pieces, key=len, reverse=True)))
    piece = re.compile(rf"(?<!\w)(?:{choices})(?!\w)") if choices else None

    def walk(one: Any, key: str = "") -> Any:
        if isinstance(one, dict):
            return {redact(name): walk(held, name) for name, held in one.items()}
        if isinstance(one, list | tuple):
            return [walk(held, key) for held in one]
        if not isinstance(one, str):
            return one
        if key in IDENTIFIERS:
            return without_keys(one)
        return piece.sub(HIDDEN, redact(one)) if piece else redact(one)

    return walk(value)
