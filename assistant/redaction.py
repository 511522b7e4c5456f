"""What traces, reports and logs must never show: contact details and keys."""

import re
from collections.abc import Iterable
from typing import Any

from django.conf import settings

from assistant.masking import mask_contacts

HIDDEN = "[hidden]"
# An API key, a bearer token, and the password in an address.
CREDENTIAL = re.compile(r"\bsk-[\w*-]{16,}|(?<=\bBearer )[\w.~+/=-]{16,}|(?<=://)[^\s/:@]{0,100}:[^\s/@]{1,200}(?=@)")
WORD = re.compile(r"[^\W\d_]{3,}|\d{2,}")
# Local model servers take a stand-in such as "none", which is a word and no secret.
SHORTEST_SECRET = 8
# Ours, and full of digits that could pass for a phone number.
IDENTIFIERS = frozenset({"prompt_hash", "tools_hash", "stock_id", "model", "resolved_model"})


def without_keys(text: str) -> str:
    mail_passwords = (mailer["OPTIONS"]["password"] for mailer in settings.MAILERS.values())
    for secret in (settings.OPENAI_API_KEY, settings.SECRET_KEY, *mail_passwords):
        if secret and len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return CREDENTIAL.sub(HIDDEN, text)


def redact(text: str) -> str:
    return mask_contacts(without_keys(text))


def private_words(messages: Iterable[str]) -> frozenset[str]:
    """The words that stand only within contact details. Half an address, quoted back, fits no pattern."""
    typed, shown = set(), set()
    for message in messages:
        typed.update(WORD.findall(message))
        shown.update(WORD.findall(redact(message)))
    return frozenset(typed - shown)


def redact_all(value: Any, private: frozenset[str] = frozenset(), key: str = "") -> Any:
    """A JSON value with each of its texts redacted, and the private words hidden as well."""
    if isinstance(value, dict):
        return {redact(name): redact_all(one, private, name) for name, one in value.items()}
    if isinstance(value, list | tuple):
        return [redact_all(one, private, key) for one in value]
    if not isinstance(value, str):
        return value
    if key in IDENTIFIERS:
        return without_keys(value)
    return WORD.sub(lambda word: HIDDEN if word[0] in private else word[0], redact(value)) if private else redact(value)
