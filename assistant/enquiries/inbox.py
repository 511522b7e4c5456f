"""The salespeople's inbox. Reading it takes view_enquiry, and everything else on it change_enquiry."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Permission, User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from assistant.enquiries.jobs import NEEDS_ATTENTION, acknowledge, resend
from assistant.enquiries.notices import why_nobody_is_notified
from assistant.enquiries.particulars import particulars_of, request_rows
from assistant.models.enquiries import Delivery, Enquiry

ADMIN_STYLES = {"all": ["enquiries/admin.css"]}


def salespeople() -> QuerySet[User]:
    may_read = Permission.objects.filter(codename__in=("view_enquiry", "change_enquiry"))
    allowed = Q(is_superuser=True) | Q(user_permissions__in=may_read) | Q(groups__permissions__in=may_read)
    return User.objects.filter(allowed, is_staff=True, is_active=True)


class FollowUpForm(forms.ModelForm[Enquiry]):
    note = forms.CharField(label=_("Add a note"), max_length=5000, required=False, widget=forms.Textarea({"rows": 3}))

    class Meta:
        model = Enquiry
        fields = ["status", "owner"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        owners = User.objects.filter(Q(pk__in=salespeople()) | Q(pk=self.instance.owner_id)).order_by("username")
        self.fields["owner"] = forms.ModelChoiceField(owners, label=_("Owner"), required=False, empty_label=_("Nobody"))
        # "Changed" then means changed from what this page showed, and a colleague's edit meanwhile is kept.
        for name in self.fields.keys() - {"note"}:
            self.fields[name].show_hidden_initial = True


class ShowFilter(admin.SimpleListFilter):
    title = _("attention")
    parameter_name = "show"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [
            ("unread", _("Unread")),
            ("mine", _("Mine")),
            ("unowned", _("With no owner")),
            ("undelivered", _("With a delivery problem")),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Enquiry]) -> QuerySet[Enquiry]:
        wanted = {
            "unread": Q(read_at=None),
            "mine": Q(owner=request.user.pk),
            "unowned": Q(owner=None),
            "undelivered": Q(pk__in=Delivery.objects.filter(NEEDS_ATTENTION).values("enquiry")),
        }
        return queryset.filter(wanted.get(self.value() or "", Q()))


@admin.register(Enquiry)
class EnquiryAdmin(admin.ModelAdmin[Enquiry]):
    form = FollowUpForm
    change_form_template = "admin/enquiries/enquiry.html"
    change_list_template = "admin/enquiries/inbox.html"
    list_display = ["shopper", "asked", "created_at", "status", "owner", "delivery"]
    list_filter = [ShowFilter, "status", "kind"]
    list_select_related = ["owner"]
    search_fields = ["reference", "name", "email", "phone", "message", "particulars__vehicle__stock_id"]
    ordering = ["-created_at"]
    actions = ["take", "mark_read", "mark_unread", "mark_spam"]

    class Media:
        css = ADMIN_STYLES

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Enquiry]:
        return super().get_queryset(request).prefetch_related("deliveries")

    def get_fields(self, request: HttpRequest, obj: Enquiry | None = None) -> Any:
        return ["status", "owner", "note"] if self.has_change_permission(request) else ["status", "owner"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.settle_delivery))
        return [path("delivery/<int:pk>/<int:seen>/", view, name="assistant_delivery_settle"), *super().get_urls()]

    @admin.display(description=_("Shopper"), ordering="name")
    def shopper(self, enquiry: Enquiry) -> str:
        unread = "" if enquiry.read_at else format_html('<span class="enquiry-badge unread">{}</span>', _("Unread"))
        return format_html("{} {} <small>{}</small>", enquiry.name, unread, enquiry.reference)

    @admin.display(description=_("Request"), ordering="kind")
    def asked(self, enquiry: Enquiry) -> str:
        vehicle = particulars_of(enquiry).vehicle
        return format_html("{} <small>{}</small>", enquiry.get_kind_display(), vehicle.title if vehicle else "")

    @admin.display(description=_("Delivery"))
    def delivery(self, enquiry: Enquiry) -> str:
        states = {one.status: one.get_status_display() for one in enquiry.deliveries.all()}
        return format_html_join(" ", '<span class="enquiry-badge {}">{}</span>', states.items()) or str(_("Inbox only"))

    @admin.action(description=_("Make me the owner"), permissions=["change"])
    def take(self, request: HttpRequest, enquiries: QuerySet[Enquiry]) -> None:
        self._change_all(request, enquiries, _("Took ownership."), owner=request.user)

    @admin.action(description=_("Mark as read"), permissions=["change"])
    def mark_read(self, request: HttpRequest, enquiries: QuerySet[Enquiry]) -> None:
        self._change_all(request, enquiries, _("Marked as read."), read_at=timezone.now())

    @admin.action(description=_("Mark as unread"), permissions=["change"])
    def mark_unread(self, request: HttpRequest, enquiries: QuerySet[Enquiry]) -> None:
        self._change_all(request, enquiries, _("Marked as unread."), read_at=None)

    @admin.action(description=_("Mark as spam"), permissions=["change"])
    def mark_spam(self, request: HttpRequest, enquiries: QuerySet[Enquiry]) -> None:
        self._change_all(request, enquiries, _("Marked as spam."), status=Enquiry.Status.SPAM, read_at=timezone.now())

    def _change_all(self, request: HttpRequest, enquiries: QuerySet[Enquiry], done: Any, **values: Any) -> None:
        for enquiry in enquiries:
            self.log_change(request, enquiry, str(done))
        enquiries.update(**values)
        self.message_user(request, done, messages.SUCCESS)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Enquiries"), "unnotified": why_nobody_is_notified()})

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        enquiry: Enquiry = context["original"]
        Enquiry.objects.filter(pk=enquiry.pk, read_at=None).update(read_at=timezone.now())
        context |= {
            "title": f"{enquiry.get_kind_display()}: {enquiry.name}",
            "rows": request_rows(enquiry),
            "vehicle_now": _vehicle_now(enquiry),
            "deliveries": [(one, list(map(_dated, one.attempts))) for one in enquiry.deliveries.all()],
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Enquiry, form: FollowUpForm, change: bool) -> None:
        obj.save(update_fields=[name for name in form.changed_data if name != "note"])
        if (text := form.cleaned_data["note"]) and isinstance(author := request.user, User):
            obj.notes.create(author=author.get_full_name() or author.username, text=text)

    def settle_delivery(self, request: HttpRequest, pk: int, seen: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        delivery = get_object_or_404(Delivery, pk=pk)
        if "acknowledge" in request.POST:
            done, text = acknowledge(delivery), _("Marked as dealt with: %s")
        else:
            done, text = resend(delivery, min(seen, len(delivery.attempts))), _("Sending again: %s")
        if done:
            self.log_change(request, delivery.enquiry, text % delivery)
            self.message_user(request, text % delivery, messages.SUCCESS)
        else:
            self.message_user(request, _("It has been tried since that page was drawn."), messages.WARNING)
        return redirect("admin:assistant_enquiry_change", delivery.enquiry_id)


def _vehicle_now(enquiry: Enquiry) -> str:
    """The vehicle as it is today, if the shopper saw another price or status."""
    if (then := particulars_of(enquiry).vehicle) is None:
        return ""
    now = then.as_now()
    if (now.price, now.status) == (then.price, then.status):
        return ""
    return str(now)


def _dated(attempt: dict[str, str]) -> dict[str, Any]:
    return {**attempt, "at": datetime.fromisoformat(attempt["at"])}
