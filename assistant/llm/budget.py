"""Tokens are reserved before each try, so that the caps hold across workers, crashes and timeouts."""

import json
from dataclasses import dataclass
from datetime import date

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from assistant.llm.contract import ModelFailure, Request
from assistant.llm.limits import Limits
from assistant.models import Conversation
from assistant.models.agent import EVERYONE, TokenUse

# English and JSON run at about four, so this errs towards reserving too much.
BYTES_A_TOKEN = 3


def most_tokens(request: Request) -> int:
    sent = json.dumps([request.instructions, request.tools, request.input])
    return len(sent) // BYTES_A_TOKEN + request.max_output_tokens


@dataclass(frozen=True)
class Reservation:
    day: date
    spenders: tuple[str, ...]
    tokens: int

    def settle(self, used: int) -> None:
        with transaction.atomic():
            # One at a time and in the order of reserving, so that two workers can't deadlock.
            for spender in self.spenders:
                TokenUse.objects.filter(day=self.day, spender=spender).update(tokens=F("tokens") + used - self.tokens)


def reserve(tokens: int, conversation: Conversation, limits: Limits) -> Reservation:
    """A visitor draws on their address's cap and the day's as well as their own, so a new cookie buys little."""
    day = timezone.localdate()
    caps = {EVERYONE: ("day_tokens", "Today's tokens are spent.")}
    if conversation.address_digest:
        caps[conversation.address_digest] = ("address_tokens", "This network address's tokens for today are spent.")
    if conversation.visitor:
        caps[str(conversation.visitor)] = ("visitor_tokens", "This visitor's tokens for today are spent.")
    with transaction.atomic():
        TokenUse.objects.bulk_create([TokenUse(day=day, spender=spender) for spender in caps], ignore_conflicts=True)
        for spender, (limit, reason) in caps.items():
            with_room = TokenUse.objects.filter(day=day, spender=spender, tokens__lte=getattr(limits, limit) - tokens)
            if not with_room.update(tokens=F("tokens") + tokens):
                raise ModelFailure(reason, limit=limit)
    return Reservation(day, tuple(caps), tokens)
