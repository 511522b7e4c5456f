"""The admins' pages that say where enquiries go and which sites may show the chat."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from assistant.enquiries.forms import validate_mailbox
from assistant.enquiries.inbox import ADMIN_STYLES
from assistant.enquiries.notices import why_nobody_is_notified
from assistant.enquiries.sending import send_test
from assistant.models.enquiries import Delivery, Destination, EmbeddingSite
from search.outbound import Refused, checked_address

# All that a Content-Security-Policy takes as a host, less its wildcards.
HOST = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*")


def own_origin(request: HttpRequest) -> str:
    return settings.FORECOURT_URL or f"{request.scheme}://{request.get_host()}"


class DestinationForm(forms.ModelForm[Destination]):
    class Meta:
        model = Destination
        fields = ["kind", "address", "is_active"]

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        if self.cleaned_data.get("kind", self.instance.kind) != Destination.Kind.WEBHOOK:
            validate_mailbox(address)
            return address
        try:
            checked_address(address)
        except Refused as error:
            raise forms.ValidationError(str(error)) from error
        return address


@admin.register(Destination)
class DestinationAdmin(admin.ModelAdmin[Destination]):
    form = DestinationForm
    change_list_template = "admin/enquiries/destinations.html"
    list_display = ["__str__", "is_active", "last_delivery", "test"]

    class Media:
        css = ADMIN_STYLES

    def get_readonly_fields(self, request: HttpRequest, obj: Destination | None = None) -> list[str]:
        return ["secret"] if obj and not obj.is_mail and self.has_change_permission(request) else []

    def get_list_display(self, request: HttpRequest) -> Any:
        return self.list_display if self.has_change_permission(request) else self.list_display[:-1]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.test_view))
        return [path("<int:pk>/test/", view, name="assistant_destination_test"), *super().get_urls()]

    @admin.display(description=_("Last delivery"))
    def last_delivery(self, destination: Destination) -> str | None:
        if (last := destination.deliveries.last()) is None:
            return None
        return format_html('<span class="enquiry-badge {}">{}</span>', last.status, last.get_status_display())

    @admin.display(description=_("Test"))
    def test(self, destination: Destination) -> str:
        address = reverse("admin:assistant_destination_test", args=[destination.pk])
        return format_html('<button class="button" formaction="{}">{}</button>', address, _("Send a test"))

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        context = {"title": _("Where enquiries are sent"), "unnotified": why_nobody_is_notified()}
        return super().changelist_view(request, context)

    def test_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        destination = get_object_or_404(Destination, pk=pk)
        ending = send_test(destination, own_origin(request))
        level = messages.SUCCESS if ending.status == Delivery.Status.DELIVERED else messages.ERROR
        self.message_user(request, f"{destination}. {ending.status.label}. {ending.detail}", level)
        return redirect("admin:assistant_destination_changelist")


class EmbeddingSiteForm(forms.ModelForm[EmbeddingSite]):
    class Meta:
        model = EmbeddingSite
        fields = ["origin"]

    def clean_origin(self) -> str:
        """The origin of whichever page was pasted, written as a browser writes it."""
        typed: str = self.cleaned_data["origin"]
        try:
            url = checked_address(typed if "://" in typed else f"https://{typed}")
        except Refused as error:
            raise forms.ValidationError(str(error)) from error
        host = url.raw_host.decode().lower()
        if not HOST.fullmatch(host):
            raise forms.ValidationError(_("Give one site, such as https://www.example.com, with no wildcard."))
        return f"{url.scheme}://{host}" + (f":{url.port}" if url.port else "")


@admin.register(EmbeddingSite)
class EmbeddingSiteAdmin(admin.ModelAdmin[EmbeddingSite]):
    form = EmbeddingSiteForm
    change_list_template = "admin/enquiries/sites.html"

    class Media:
        css = ADMIN_STYLES

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(
            request, {"title": _("Put the chat on your site"), "origin": own_origin(request)}
        )
