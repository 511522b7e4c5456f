"""Everything that the chat page draws, in a fixed number of queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.chat.actions import Action, action, changing
from assistant.chat.cards import card
from assistant.chat.chips import chips
from assistant.chat.enquiry import enquiry_context
from assistant.chat.examples import examples
from assistant.chat.pages import shortlist_of
from assistant.chat.sharing import share_url
from assistant.models import Business, Conversation, Run, Step
from assistant.replies.reply import Reply
from assistant.tools.drawing import Drawn, listed
from assistant.tools.inputs import PAGE_SIZE, MoreResults, ResetSearch, UndoSearch
from assistant.tools.state import ChatState, Listing, Option
from assistant.turns.showing import show
from search import wording
from search.changes import Change
from search.constraints import Constraints
from search.fields import SORTS
from search.installation import stock_names
from search.names import StockNames
from search.results import find

SHORTEST_POLL, LONGEST_POLL = timedelta(seconds=0.4), timedelta(seconds=3)


@dataclass(frozen=True)
class Progress:
    text: str
    poll_milliseconds: int


@dataclass(frozen=True)
class Exchange:
    sequence: int
    text: str
    clicked: bool
    feedback: int
    reply: Reply

    @property
    def link(self) -> tuple[str, str] | None:
        if self.reply.opens == "compare":
            return reverse("compare", query={"v": self.reply.about}), _("See them side by side")
        return (reverse("shortlist"), _("Open your shortlist")) if self.reply.opens == "shortlist" else None


def screen(request: HttpRequest, conversation: Conversation, after: int = 0) -> dict[str, Any]:
    """`after` is the last answered message that the page already has."""
    names, saved = stock_names(), shortlist_of(request)
    state = ChatState.model_validate(conversation.state)
    context = {
        "conversation": conversation,
        "state": state,
        "saved": saved,
        "is_reviewer": request.user.has_perm("assistant.review_conversations"),
        **_transcript(conversation, after, names),
        **_controls(state),
    }
    context["chips"] = chips(state.constraints, context.pop("before", state.constraints), names)
    if state.listing and (state.listing.items or state.constraints.must):
        context |= _list(state.listing, names, saved)
    else:
        context |= unnumbered(Constraints(), names, saved)
        context["examples"] = examples(context["matches"], names)
    if state.enquiry:
        context |= {"business": Business.current(), **enquiry_context(request, conversation, state)}
    return context


def _transcript(conversation: Conversation, after: int, names: StockNames) -> dict[str, Any]:
    if not conversation.pk:
        return {"exchanges": [], "waiting": []}
    # The latest answered run is always read, since its options are drawn again.
    since = min(after, conversation.answered - 1)
    runs = Run.objects.filter(conversation=conversation, sequence__gt=since).order_by("sequence")
    rows = list(runs.values_list("sequence", "text", "calls", "feedback", "reply", "before"))
    exchanges = [
        Exchange(sequence, text, bool(calls), feedback, Reply.model_validate(reply))
        for sequence, text, calls, feedback, reply, _before in rows
    ]
    answered = [exchange for exchange in exchanges if exchange.sequence <= conversation.answered]
    waiting = exchanges[len(answered) :]
    found: dict[str, Any] = {"exchanges": [one for one in answered if one.sequence > after], "waiting": waiting}
    if answered:
        *_columns, before = rows[len(answered) - 1]
        found["before"] = Constraints.model_validate(before.get("constraints", {}))
        found["options"] = _buttons(answered[-1].reply.options, names)
    return found | ({"progress": progress(conversation)} if waiting else {})


def _buttons(options: Sequence[Option], names: StockNames) -> list[tuple[Action, str]]:
    return [
        (
            Action.labelled(option.label, option.calls),
            wording.number(option.count, names.market) if option.count else "",
        )
        for option in options
    ]


def progress(conversation: Conversation) -> Progress:
    steps = Step.objects.filter(run__conversation=conversation, run__sequence=conversation.answered + 1)
    searched = steps.values_list("kind", flat=True).last() in (Step.Kind.MODEL, Step.Kind.TOOL)
    # The longer the wait, the less often the page asks, or a slow model's crowd would keep the server busy.
    pause = min(max((timezone.now() - conversation.updated_at) / 5, SHORTEST_POLL), LONGEST_POLL)
    text = _("Searching the stock…") if searched else _("Reading your message…")
    return Progress(text, pause // timedelta(milliseconds=1))


def _sorting(label: str, name: str) -> Action:
    return changing(label, Change(op="set", field="sort", values=[name]))


@cache
def _sort_menu(current: str, *, by_distance: bool) -> str:
    sorts = [
        (_sorting(str(sort.label), name), name == current)
        for name, sort in SORTS.items()
        if name != "distance" or by_distance
    ]
    return render_to_string("chat/sorts.html", {"sorts": sorts, "label": SORTS[current].label})


def _controls(state: ChatState) -> dict[str, Any]:
    constraints = state.constraints
    searching = bool(constraints.wishes())
    return {
        "sort_menu": _sort_menu(constraints.sort, by_distance=bool(constraints.cities)),
        "undo": action(_("Undo"), UndoSearch()) if state.undo_run else None,
        "reset": action(_("Start over"), ResetSearch()) if searching else None,
        "share_url": share_url(constraints) if searching else "",
    }


def _list(listing: Listing, names: StockNames, saved: dict[int, int]) -> dict[str, Any]:
    drawn = show(listing, names)
    total = listing.total - sum(bool(one.gone) for one in drawn)
    turned = listing.earlier or listing.unconfirmed
    left = listing.total - len(listing.earlier) - len(listing.items)
    return {
        "listing": listing,
        "cards": [card(one, listing.constraints, names, saved, unconfirmed=listing.unconfirmed) for one in drawn],
        "total": total,
        "total_text": wording.number(total, names.market),
        "offers": _buttons(listing.offers, names),
        "back": _sorting(_("Back to the first matches"), listing.constraints.sort) if turned else None,
        "more": action(_("Show more"), MoreResults()) if left > 0 else None,
    }


def unnumbered(constraints: Constraints, names: StockNames, saved: dict[int, int]) -> dict[str, Any]:
    """Matches outside any conversation's list, found and rechecked just now."""
    found = find(constraints, names, PAGE_SIZE, faceted=False)
    drawn = [Drawn(None, listed(live, constraints, names), live, "") for live in found.matches]
    return {
        "cards": [card(one, constraints, names, saved) for one in drawn],
        "total": found.total,
        "total_text": wording.number(found.total, names.market),
        "matches": found.matches,
    }
