"""The enquiry form at the foot of the transcript, and the request that confirms it."""

from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from assistant.chat.pages import fragment, page, wants_fragment
from assistant.chat.refusals import refusal_of
from assistant.chat.visitor import address_of, own_conversation
from assistant.enquiries.configuration import own_origin
from assistant.enquiries.confirm import TooMany, VehicleChanged, confirm_enquiry, dismiss_draft
from assistant.enquiries.forms import EnquiryForm
from assistant.enquiries.particulars import Offered, Particulars, change_since, gather, particulars_of
from assistant.models import Conversation
from assistant.models.enquiries import DismissedDraft, Enquiry
from assistant.tools.state import ChatState, EnquiryDraft


@dataclass(frozen=True)
class OpenForm:
    conversation: Conversation
    key: str
    shown: Particulars
    form: EnquiryForm
    warning: str = ""
    vehicle_changed: bool = False

    @property
    def sealed(self) -> str:
        """The particulars come back with the form, signed, so that what is sent is exactly what was on screen."""
        return _signer(self.conversation, self.key).sign_object(self.shown.as_json(), compress=True)


def _signer(conversation: Conversation, key: str) -> signing.Signer:
    return signing.Signer(salt=f"forecourt.enquiry:{conversation.public_id}:{key}")


def enquiry_context(request: HttpRequest, conversation: Conversation, state: ChatState) -> dict[str, Any]:
    """What templates/enquiries/panel.html needs."""
    if (draft := state.enquiry) is None:
        return {}
    if sent := conversation.enquiries.filter(key=draft.key).first():
        return _sent(sent, earlier=sent.created_at < conversation.updated_at)
    if DismissedDraft.objects.filter(key=draft.key).exists():
        return {}
    return {"enquiry_open": _opened(conversation, draft, state)}


def _sent(enquiry: Enquiry, *, earlier: bool = False) -> dict[str, Any]:
    return {"enquiry_sent": enquiry, "enquiry_sent_to": particulars_of(enquiry).business, "enquiry_earlier": earlier}


def _opened(conversation: Conversation, draft: EnquiryDraft, state: ChatState) -> OpenForm:
    then = Offered(**draft.vehicle.model_dump(include={"id", "stock_id", "title", "price"})) if draft.vehicle else None
    shown = gather(then, state.constraints, conversation.visitor)
    known = conversation.enquiries.values("name", "phone", "email").last()
    form = EnquiryForm(initial={"kind": draft.kind, **(known or {})})
    warning = change_since(then, shown.vehicle) if then and shown.vehicle else ""
    return OpenForm(conversation, draft.key, shown, form, warning, vehicle_changed=bool(warning))


@require_http_methods(["GET", "POST"])
def answer_form(request: HttpRequest, public_id: UUID, key: str) -> HttpResponse:
    conversation = own_conversation(request, public_id)
    if request.method == "GET":
        return redirect("conversation", public_id=public_id)
    if sent := conversation.enquiries.filter(key=key).first():
        return _settled(request, conversation, key, _sent(sent))
    try:
        shown = Particulars.model_validate(_signer(conversation, key).unsign_object(request.POST.get("shown", "")))
    except signing.BadSignature:
        problem = _("This form is out of date, and nothing was sent. Please reload the page.")
        return refusal_of(problem)
    if "dismiss" in request.POST:
        dismiss_draft(conversation, key)
        return _settled(request, conversation, key, {})
    return _confirm(request, conversation, key, shown)


def _confirm(request: HttpRequest, conversation: Conversation, key: str, shown: Particulars) -> HttpResponse:
    form = EnquiryForm(request.POST)
    again, status = OpenForm(conversation, key, shown, form), HTTPStatus.OK
    try:
        if form.is_valid():
            enquiry = confirm_enquiry(
                conversation, key, shown, form.cleaned_data, address=address_of(request), site=own_origin(request)
            )
            return _settled(request, conversation, key, _sent(enquiry))
    except VehicleChanged as change:
        now = gather(shown.vehicle, shown.constraints, conversation.visitor)
        again = replace(again, shown=now, warning=f"{change} {_('Nothing has been sent yet.')}", vehicle_changed=True)
    except TooMany as refusal:
        again, status = replace(again, warning=str(refusal)), HTTPStatus.TOO_MANY_REQUESTS
    return _draw(request, conversation, {"enquiry_open": again}, status)


def _settled(request: HttpRequest, conversation: Conversation, key: str, panel: dict[str, Any]) -> HttpResponse:
    draft = ChatState.model_validate(conversation.state).enquiry
    # The conversation's page shows only its latest draft, so a form left open in another tab gets its own receipt.
    if wants_fragment(request) or (panel and (draft is None or draft.key != key)):
        return _draw(request, conversation, panel)
    return redirect("conversation", public_id=conversation.public_id)


def _draw(request: HttpRequest, conversation: Conversation, panel: dict[str, Any], status: int = 200) -> HttpResponse:
    context = {"conversation": conversation, "enquiry_answered": True, **panel}
    if wants_fragment(request):
        # Always a 200, since htmx would not show the panel under an error status.
        return fragment(request, "enquiries/panel.html", context)
    return page(request, "enquiries/page.html", context, status)


urlpatterns: list[URLPattern] = [path("enquiry/<uuid:public_id>/<slug:key>/", answer_form, name="enquiry")]
