from functools import partial
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern, reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search.admin import bulk, upkeep
from search.admin.common import CHANGE_STOCK, IMPORT_STOCK, StockAdmin, require, who
from search.admin.vehicle_form import VehicleForm
from search.fields import CHOICES, RANGES
from search.installation import current_market
from search.models import Nameplate, Status, Vehicle
from search.stock import editing, gaps
from search.stock.reporting import label, listed, shown
from search.stock.saving import PLACE
from search.wording import field_label, figure

VIEW_STOCK = ("search.view_vehicle",)
FORM_ONLY = ("seen", "uploads", "release")


class Missing(admin.SimpleListFilter):
    title = gettext_lazy("what is missing")
    parameter_name = "missing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [
            ("any", _("Anything essential")),
            *((name, label(name)) for name in gaps.COUNTED),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Vehicle]) -> QuerySet[Vehicle]:
        if (name := self.value()) not in dict(self.lookup_choices):
            return queryset
        return queryset.filter(gaps.lacking(*gaps.ESSENTIAL) if name == "any" else gaps.lacking(str(name)))


class Make(admin.SimpleListFilter):
    title = gettext_lazy("make")
    parameter_name = "of_make"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        stocked = Nameplate.objects.filter(pk__in=model_admin.get_queryset(request).values("nameplate"))
        return [(make, make) for make in stocked.order_by("make").values_list("make", flat=True).distinct()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Vehicle]) -> QuerySet[Vehicle]:
        if self.value() in dict(self.lookup_choices):
            return queryset.filter(nameplate__make=self.value())
        return queryset.none() if self.value() else queryset


@admin.register(Vehicle)
class VehicleAdmin(StockAdmin):
    form = VehicleForm
    actions = bulk.ACTIONS
    list_display_links = ["vehicle"]
    list_filter = ["status", Missing, "body", "fuel", "condition", Make, "tags", "source"]
    list_per_page = 50
    list_select_related = ["location"]
    ordering = ["-id"]
    search_fields = ["stock_id", "vin", "make", "model", "trim", "city", "=year"]
    search_help_text = gettext_lazy("Stock id, VIN, year, make, model, trim or city")
    save_on_top = True

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("missing/", partial(upkeep.missing_facts, self), "missing", VIEW_STOCK),
            self.route("lot/", partial(upkeep.lot, self), "lot", CHANGE_STOCK),
            self.route("remove-sample/", partial(upkeep.remove_sample, self), "remove_sample", CHANGE_STOCK),
            self.route("export/", self.export, "export", VIEW_STOCK),
            self.route("<int:pk>/quick/", partial(upkeep.quick_edit, self), "quick", CHANGE_STOCK),
            *super().get_urls(),
        ]

    def has_delete_permission(self, request: HttpRequest, obj: Vehicle | None = None) -> bool:
        """A vehicle is sold or withdrawn, never deleted, so that old conversations and enquiries still read."""
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Vehicle]:
        return editing.kept_vehicles()

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Vehicle | None:
        # A save checks the version and writes in one transaction, so the row is held for all of it.
        saving = request.method == "POST" and request.path.endswith("/change/")
        vehicles = Vehicle.objects.select_for_update() if saving else Vehicle.objects.all()
        return vehicles.filter(pk=object_id).first() if object_id.isdecimal() else None

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        tools = {"has_sample": editing.sample_stock().exists(), "may_import": request.user.has_perms(IMPORT_STOCK)}
        return super().changelist_view(request, {"title": _("Vehicles"), **tools})

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        sale = ["price_box", "status_box"] if self.has_change_permission(request) else ["price", "status"]
        return ["thumbnail", "vehicle", *sale, "distance", "facts"]

    @admin.display(description=gettext_lazy("Photo"))
    def thumbnail(self, vehicle: Vehicle) -> str:
        if not vehicle.photos:
            return format_html('<span class="thumbnail">{}</span>', _("No photo"))
        return format_html(
            '<img class="thumbnail" src="{}" alt="" loading="lazy" referrerpolicy="no-referrer">', vehicle.photos[0]
        )

    @admin.display(description=gettext_lazy("Vehicle"), ordering="make")
    def vehicle(self, vehicle: Vehicle) -> str:
        return format_html("{} <small>{}</small>", vehicle, " · ".join(filter(None, (vehicle.trim, vehicle.stock_id))))

    @admin.display(description=gettext_lazy("Price"), ordering="price")
    def price_box(self, vehicle: Vehicle) -> str:
        return format_html(
            '<input type="number" min="1" value="{}" data-quick="price" data-address="{}" data-seen="{}" '
            'aria-label="{}">'
            '<small role="status" data-failed="{}"></small>',
            vehicle.price,
            reverse("admin:search_vehicle_quick", args=[vehicle.pk]),
            vehicle.version,
            _("Price of %s") % vehicle.stock_id,
            _("Not saved. Reload the page and try again."),
        )

    @admin.display(description=gettext_lazy("Status"), ordering="status")
    def status_box(self, vehicle: Vehicle) -> str:
        choices = ((value, " selected" * (value == vehicle.status), text) for value, text in Status.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', choices)
        return format_html(
            '<select data-quick="status" aria-label="{}">{}</select>', _("Status of %s") % vehicle.stock_id, options
        )

    @admin.display(description=gettext_lazy("Mileage"), ordering="mileage")
    def distance(self, vehicle: Vehicle) -> str:
        return "–" if vehicle.mileage is None else figure("mileage", vehicle.mileage, current_market())

    @admin.display(description=gettext_lazy("Details"))
    def facts(self, vehicle: Vehicle) -> str:
        known = [shown(name, value) for name in ("body", "fuel", "transmission") if (value := getattr(vehicle, name))]
        place = vehicle.location
        unknown = [
            name
            for name in gaps.ESSENTIAL
            if getattr(vehicle, name) is None or (name == "location" and place and not place.point)
        ]
        missing = ", ".join(field_label(name, current_market()).lower() for name in unknown)
        note = _("Missing: %s") % missing if missing else ""
        return format_html(
            '{} <small>{}</small><small class="missing">{}</small>', " · ".join(known), place or "", note
        )

    def get_fieldsets(self, request: HttpRequest, obj: Vehicle | None = None) -> Any:
        editable = obj is None or self.has_change_permission(request, obj)
        sections = {
            "": ["stock_id", "status", "price", "seen"],
            _("Vehicle"): ["make", "model", "trim", "year", "mileage", *CHOICES, "vin"],
            _("Photos and description"): ["photos", "uploads", "description"],
            _("Location"): list(PLACE),
            _("Features and tags"): ["features", "tags"],
            _("Figures"): [name for name in RANGES if name not in ("price", "year", "mileage")],
            _("Imports"): ["source", *["release"] * bool(obj.locked)] if obj else [],
        }
        return [
            (
                title or None,
                {"classes": ["grid"], "fields": [name for name in names if editable or name not in FORM_ONLY]},
            )
            for title, names in sections.items()
            if names
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Vehicle | None = None) -> list[str]:
        return ["stock_id", "source"] if obj else []

    def save_model(self, request: HttpRequest, obj: Vehicle, form: Any, change: bool) -> None:
        if not change:
            obj.pk = editing.create_vehicle(form.values(), who(request))
            return
        if released := form.cleaned_data.get("release"):
            editing.unlock(Vehicle.objects.filter(pk=obj.pk), [*released, *PLACE * ("city" in released)])
        editing.edit_vehicle(obj.pk, obj.version, form.values(), who(request))

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """The tags were saved with the rest, and are in its history."""

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        require(request, VIEW_STOCK)
        if not (vehicle := self.get_object(request, object_id)):
            raise Http404
        page = Paginator(vehicle.history.order_by("-version"), 100).get_page(request.GET.get("page"))
        entries = [(change, listed(change.changes)) for change in page]
        return self.page(
            request, "vehicle/history", _("History of %s") % vehicle, vehicle=vehicle, entries=entries, page=page
        )

    def export(self, request: HttpRequest) -> HttpResponseBase:
        return bulk.export(self, request, editing.listed_vehicles())
