"""Forgetting: every conversation when its time is up, and one person's at their request."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from assistant.models import Channel, Conversation, Run, ShortlistEntry
from assistant.models.enquiries import Enquiry
from assistant.models.review import retention_days
from search.jobs.periodic import every
from search.stock.pacing import Pacer

BATCH = 100
# A rerun deletes its own conversation, so one this old was left by a crash.
RERUN_LIFE = timedelta(minutes=30)
# The same number is written with a country code or a trunk zero, and its last digits stay the same.
COMPARED_DIGITS = 9
FEWEST_DIGITS = 7


def older_than(days: int) -> QuerySet[Conversation]:
    return Conversation.objects.filter(updated_at__lt=timezone.now() - timedelta(days=days))


@every(timedelta(hours=1))
def purge_conversations() -> None:
    """Delete what is past its time, in short transactions. An enquiry is a business record, and stays."""
    pacer = Pacer()
    abandoned = Conversation.objects.filter(channel=Channel.RERUN, updated_at__lt=timezone.now() - RERUN_LIFE)
    for due in (abandoned, older_than(retention_days())):
        while batch := list(due.values_list("pk", flat=True)[:BATCH]):
            # Asked again under the lock, since a shopper may have come back meanwhile.
            with pacer.turn(), transaction.atomic():
                _locked(due.filter(pk__in=batch)).delete()


def _locked(conversations: QuerySet[Conversation]) -> QuerySet[Conversation]:
    return Conversation.objects.filter(pk__in=list(conversations.select_for_update().values_list("pk", flat=True)))


@dataclass(frozen=True)
class Person:
    """All that is held about someone. A person is a browser, so those who share one are erased together."""

    conversations: QuerySet[Conversation]
    enquiries: QuerySet[Enquiry]
    shortlist: QuerySet[ShortlistEntry]

    def counts(self) -> dict[str, int]:
        return {name: rows.count() for name, rows in vars(self).items()}

    @transaction.atomic
    def erase(self) -> None:
        # Locked first, so that no enquiry is confirmed in between and left behind.
        doomed = _locked(self.conversations)
        self.enquiries.delete()
        self.shortlist.delete()
        doomed.delete()


def person_in(conversation: Conversation) -> Person:
    """The visitor who held this conversation, and whatever else carries the contact details of their enquiries."""
    own = _person([conversation.pk], [])
    contacts = {contact for pair in own.enquiries.values_list("email", "phone") for contact in pair}
    return _reached_by(filter(is_contact, contacts), [conversation.pk])


def person_with(contact: str) -> Person:
    """Whoever gave this e-mail address or phone number, in an enquiry or in a message."""
    return _reached_by([contact], [])


def is_contact(text: str) -> bool:
    if "@" in text:
        return bool(re.fullmatch(r"[^\s@]+@[^\s@]+\.[^\s@]+", text))
    return len(_digits(text)) >= FEWEST_DIGITS


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _pattern(contact: str) -> str:
    if "@" in contact:
        return rf"(?<![\w.+-]){re.escape(contact)}(?![\w-]|\.\w)"
    return r"[ .()/-]{0,3}".join(_digits(contact)[-COMPARED_DIGITS:]) + r"(?!\d)"


def _reached_by(contacts: Iterable[str], conversations: list[int]) -> Person:
    patterns = "|".join(map(_pattern, contacts))
    if not patterns:
        return _person(conversations, [])
    given = re.compile(patterns, re.IGNORECASE)
    senders = Enquiry.objects.values_list("pk", "conversation", "email", "phone").iterator()
    enquiries = {pk: held_in for pk, held_in, *details in senders if any(map(given.search, details))}
    masked = Q(note__words__contains="[email]") | Q(note__words__contains="[phone]") | Q(note=None)
    messages = Run.objects.filter(masked).values_list("conversation", "text").iterator()
    typed_in = [held_in for held_in, text in messages if given.search(text)]
    return _person([*conversations, *typed_in, *filter(None, enquiries.values())], list(enquiries))


def _person(conversations: list[int], enquiries: list[int]) -> Person:
    visitors = set(filter(None, Conversation.objects.filter(pk__in=conversations).values_list("visitor", flat=True)))
    theirs = Conversation.objects.filter(Q(pk__in=conversations) | Q(visitor__in=visitors))
    return Person(
        conversations=theirs,
        enquiries=Enquiry.objects.filter(Q(pk__in=enquiries) | Q(conversation__in=theirs)),
        shortlist=ShortlistEntry.objects.filter(visitor__in=visitors),
    )
