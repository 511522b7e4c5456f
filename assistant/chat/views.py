"""The conversation: its page, its messages and its history."""

import uuid
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from assistant.chat.actions import Action, changing
from assistant.chat.chips import chips
from assistant.chat.filters import FilterForm
from assistant.chat.pages import conversations_of, fragment, latest_or_new, note_opened, page, wants_fragment
from assistant.chat.refusals import refusal_of
from assistant.chat.screen import progress, screen
from assistant.chat.sending import send, whole_number
from assistant.chat.visitor import own_conversation
from assistant.models import Conversation, Run
from assistant.models.review import record_feedback, retention_days
from assistant.tools.state import ChatState
from assistant.turns.accept import Refused, storable
from assistant.turns.running import stop
from search.constraints import Constraints, Strength
from search.fields import FIELDS
from search.installation import stock_names

PANEL_FIELDS = tuple(name for name in FIELDS if name not in ("trim", "needs"))
MOST_IN_HISTORY = 100


def _chat_page(request: HttpRequest, conversation: Conversation, status: int = 200, **more: Any) -> HttpResponse:
    context = {**screen(request, conversation), "retention_days": retention_days(), **more}
    return page(request, "chat/conversation.html", context, status)


def _update(request: HttpRequest, conversation: Conversation) -> HttpResponse:
    """The parts of the page that changed or, without JavaScript, the way back to all of it."""
    address = reverse("conversation", args=[conversation.public_id])
    if not wants_fragment(request):
        return redirect(f"{address}#tail")
    after = whole_number(request.POST.get("after") or request.GET.get("after")) or 0
    if after > conversation.answered:
        # The page shows a conversation that has been deleted since.
        return HttpResponseClientRedirect(address)
    response = fragment(request, "chat/update.html", screen(request, conversation, after))
    response["HX-Replace-Url"] = address
    # Lets the page ignore a slow response that a later one has overtaken.
    response["Forecourt-Progress"] = conversation.accepted + conversation.answered
    return response


def _own_or_unstarted(request: HttpRequest, public_id: uuid.UUID) -> Conversation:
    started = Conversation.objects.filter(public_id=public_id).exists()
    return own_conversation(request, public_id) if started else Conversation(public_id=public_id)


def _sent(request: HttpRequest, public_id: uuid.UUID, message: str | Action) -> HttpResponse:
    try:
        return _update(request, send(request, public_id, message))
    except Refused as refusal:
        if wants_fragment(request):
            return refusal_of(str(refusal), refusal.status)
        draft = storable(request.POST.get("text", ""))
        own = _own_or_unstarted(request, public_id)
        return _chat_page(request, own, refusal.status, problem=str(refusal), draft=draft)


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _chat_page(request, latest_or_new(request))


@require_safe
def new(request: HttpRequest) -> HttpResponse:
    return _chat_page(request, Conversation())


@require_safe
def conversation(request: HttpRequest, public_id: uuid.UUID) -> HttpResponse:
    own = own_conversation(request, public_id)
    if own != latest_or_new(request):
        note_opened(own)
    return _chat_page(request, own)


@require_safe
def updates(request: HttpRequest, public_id: uuid.UUID) -> HttpResponse:
    own = own_conversation(request, public_id)
    if own.answered < own.accepted and own.answered == whole_number(request.GET.get("after")):
        return fragment(
            request, "chat/progress.html", {"conversation": own, "progress": progress(own), "replacing": True}
        )
    return _update(request, own)


@require_POST
def say(request: HttpRequest, public_id: uuid.UUID) -> HttpResponse:
    if "do" not in request.POST:
        return _sent(request, public_id, request.POST.get("text", ""))
    try:
        clicked = Action.from_button(request.POST["do"])
    except ValueError:
        return refusal_of(_("That button was not understood. Reload the page."))
    return _sent(request, public_id, clicked)


@require_http_methods(["GET", "POST"])
def filters(request: HttpRequest, public_id: uuid.UUID) -> HttpResponse:
    """The whole filter panel or, with `chip`, the editor of one chip."""
    own, names = _own_or_unstarted(request, public_id), stock_names()
    constraints = ChatState.model_validate(own.state).constraints
    chip = None
    strength: Strength = "must"
    shown: tuple[str, ...] = PANEL_FIELDS
    if "chip" in request.GET:
        chip = next((one for one in chips(constraints, Constraints(), names) if one.key == request.GET["chip"]), None)
        if chip is None:
            raise Http404
        strength, shown = chip.strength, () if chip.piece.none else (chip.field,)
    form = FilterForm(request.POST or None, constraints, strength, shown, names)
    if form.is_valid():
        try:
            changes = form.changes()
            if not changes:
                return _update(request, own) if own.pk else redirect("new")
            return _sent(request, public_id, changing(_("Change the filters"), *changes))
        except ValueError:
            form.add_error(None, _("One of those choices can't be used. Reload the page, and try again."))
    context = {"conversation": own, "form": form, "chip": chip}
    if not wants_fragment(request):
        return page(request, "chat/filters_page.html", context)
    response = fragment(request, "chat/filters.html", context)
    response["HX-Retarget"], response["HX-Reswap"] = "#sheet", "innerHTML"
    return response


@require_POST
def stop_turn(request: HttpRequest, public_id: uuid.UUID, sequence: int) -> HttpResponse:
    own = own_conversation(request, public_id)
    stop(get_object_or_404(Run, conversation=own, sequence=sequence))
    own.refresh_from_db()
    return _update(request, own)


@require_POST
def feedback(request: HttpRequest, public_id: uuid.UUID, sequence: int) -> HttpResponse:
    own = own_conversation(request, public_id)
    run = get_object_or_404(Run, conversation=own, sequence=sequence, finished_at__isnull=False)
    thumb = 1 if request.POST.get("thumb") == "up" else -1
    thumb = 0 if run.feedback == thumb else thumb
    record_feedback(run, thumb)
    if not wants_fragment(request):
        return redirect("conversation", public_id)
    exchange = {"sequence": sequence, "feedback": thumb}
    return fragment(request, "chat/thumbs.html", {"conversation": own, "exchange": exchange})


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    past = conversations_of(request).defer("state")[:MOST_IN_HISTORY]
    return page(request, "chat/history.html", {"conversations": past, "retention_days": retention_days()})


@require_POST
def delete(request: HttpRequest, public_id: uuid.UUID) -> HttpResponse:
    own_conversation(request, public_id).delete()
    return redirect("history")
