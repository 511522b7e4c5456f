"""The retention period and erasing a person. Each shows what it would delete before it does."""

from django import forms
from django.contrib import messages
from django.contrib.admin.models import CHANGE, DELETION, LogEntry
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from assistant.models import Conversation
from assistant.models.review import Retention, retention_days
from assistant.review import privacy
from assistant.review.pages import PRIVACY, render_page, report_errors, signed_in

ERASED = gettext_lazy(
    "Erased. Conversations: %(conversations)d. Enquiries: %(enquiries)d. Shortlisted vehicles: %(shortlist)d."
)
MOST_PREVIEWED = 50


class RetentionForm(forms.ModelForm[Retention]):
    class Meta:
        model = Retention
        fields = ["days"]


class PersonForm(forms.Form):
    contact = forms.CharField(label=gettext_lazy("E-mail address or phone number"), max_length=254)

    def clean_contact(self) -> str:
        contact: str = self.cleaned_data["contact"]
        if not privacy.is_contact(contact):
            raise forms.ValidationError(_("Give a whole e-mail address or a whole phone number."))
        return contact


@require_safe
def privacy_page(request: HttpRequest) -> HttpResponse:
    return render_page(request, "privacy", _("Privacy"), "privacy", days=retention_days())


@require_POST
@permission_required(PRIVACY, raise_exception=True)
def set_retention(request: HttpRequest) -> HttpResponse:
    form = RetentionForm(request.POST, instance=Retention.objects.first())
    if not form.is_valid():
        report_errors(request, form)
        return redirect("admin:review_privacy")
    days = form.cleaned_data["days"]
    if days < retention_days() and "confirmed" not in request.POST and (due := privacy.older_than(days).count()):
        return render_page(request, "privacy", _("Privacy"), "privacy", days=days, due=due)
    form.save()
    return _done(request, CHANGE, _("Conversations are now kept for %d days.") % days)


@require_POST
@permission_required(PRIVACY, raise_exception=True)
def erase_contact(request: HttpRequest) -> HttpResponse:
    """A POST even to look, so that the address stays out of URLs and access logs."""
    form = PersonForm(request.POST)
    if not form.is_valid():
        report_errors(request, form)
        return redirect("admin:review_privacy")
    return _erase(request, privacy.person_with(form.cleaned_data["contact"]), form.cleaned_data["contact"])


@require_POST
@permission_required(PRIVACY, raise_exception=True)
def erase_visitor(request: HttpRequest, pk: int) -> HttpResponse:
    return _erase(request, privacy.person_in(get_object_or_404(Conversation, pk=pk)))


def _erase(request: HttpRequest, person: privacy.Person, contact: str = "") -> HttpResponse:
    counts = person.counts()
    if "confirmed" in request.POST:
        person.erase()
        return _done(request, DELETION, ERASED % counts)
    return render_page(
        request,
        "erase",
        _("Erase a person"),
        "privacy",
        counts=counts,
        contact=contact,
        conversations=person.conversations.order_by("-updated_at")[:MOST_PREVIEWED],
        enquiries=person.enquiries.order_by("-created_at")[:MOST_PREVIEWED],
    )


def _done(request: HttpRequest, action: int, words: str) -> HttpResponse:
    # The admin's log says who did it and when, and nothing of whom it was done to.
    LogEntry.objects.create(user=signed_in(request), action_flag=action, object_repr=words[:200])
    messages.success(request, words)
    return redirect("admin:review_privacy")
