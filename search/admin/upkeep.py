"""The pages beside the list of vehicles: missing facts, the lot, the sample stock and quick edits."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotAllowed, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search.admin.common import CHANGE_STOCK, VEHICLES, StockAdmin, require, who
from search.admin.fields import FactsForm, TownField
from search.catalogue import catalogue
from search.fields import FIELDS
from search.installation import current_market
from search.models import Nameplate, Status, Vehicle
from search.stock import deriving, editing, gaps
from search.stock.reporting import described, label, shown

MODELS_A_PAGE = 40


class LotForm(forms.Form):
    town = TownField(
        label=gettext_lazy("Town"),
        max_length=160,
        help_text=gettext_lazy(
            "Every vehicle with no location of its own is here. Add the region if towns share the name."
        ),
    )


class QuickEdit(forms.Form):
    seen = forms.IntegerField()
    price = forms.IntegerField(min_value=FIELDS["price"].low, max_value=FIELDS["price"].high, required=False)
    status = forms.ChoiceField(choices=Status.choices, required=False)

    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("price", "status") if self.cleaned_data[name]}


def quick_edit(model_admin: StockAdmin, request: HttpRequest, pk: int) -> HttpResponseBase:
    """Answers with the vehicle as it now is, whether or not the edit was made."""
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    vehicle, form = get_object_or_404(Vehicle, pk=pk), QuickEdit(request.POST)
    status, message = 200, _("Saved")
    if not form.is_valid() or not form.values():
        status, message = 400, _("Not saved. A price is a whole number, above nothing.")
    else:
        try:
            vehicle = editing.edit_vehicle(pk, form.cleaned_data["seen"], form.values(), who(request))
        except editing.EditedMeanwhile as conflict:
            theirs = " ".join(f"{change.who}: {described(change.changes)}." for change in conflict.changes)
            vehicle, status, message = conflict.vehicle, 409, _("Not saved, as it has just been changed. %s") % theirs
    now = {"seen": vehicle.version, "price": vehicle.price, "status": vehicle.status, "message": message}
    return JsonResponse(now, status=status)


def missing_facts(model_admin: StockAdmin, request: HttpRequest) -> HttpResponseBase:
    page = Paginator(gaps.models_with_gaps(), MODELS_A_PAGE).get_page(request.GET.get("page"))
    if request.method == "POST":
        require(request, CHANGE_STOCK)
        # By the posted ids, since the list may have moved on since it was drawn.
        nameplates = Nameplate.objects.filter(pk__in=[pk for pk in request.POST.getlist("model") if pk.isdecimal()])
        filled = {plate: FactsForm(request.POST, gaps.BY_MODEL, prefix=str(plate.pk)) for plate in nameplates}
        if all(form.is_valid() for form in filled.values()):
            remember = "remember" in request.POST
            given = [(plate, form.given()) for plate, form in filled.items() if form.given()]
            count = sum(editing.fill_model(plate, values, who(request), remember=remember) for plate, values in given)
            model_admin.report_changed(request, count)
            return redirect(request.get_full_path())
    plates = Nameplate.objects.in_bulk([row["nameplate"] for row in page])
    counts = [(name, label(name), count) for name, count in gaps.gap_counts().items()]
    return model_admin.page(
        request,
        "vehicle/gaps",
        _("Vehicles that shoppers can't find"),
        counts=counts,
        headings=list(map(label, gaps.BY_MODEL)),
        rows=[_model_row(plates[row["nameplate"]], row, request.POST or None) for row in page],
        page=page,
    )


def _model_row(plate: Nameplate, counts: dict[str, Any], posted: Any) -> dict[str, Any]:
    form = FactsForm(posted, gaps.BY_MODEL, prefix=str(plate.pk))
    possible = deriving.sold_as(catalogue(current_market()).find_model(plate.make, plate.model))
    cells = []
    for name in gaps.BY_MODEL:
        form.fields[name].widget.attrs["aria-label"] = f"{plate}: {label(name)}"
        sold_as = ", ".join(shown(name, value) for value in sorted(possible.get(name, ())))
        cells.append({"field": form[name], "missing": counts[f"no_{name}"], "sold_as": sold_as})
    return {"plate": plate, "cells": cells}


def lot(model_admin: StockAdmin, request: HttpRequest) -> HttpResponseBase:
    form = LotForm(request.POST or None, initial={"town": ", ".join(filter(None, editing.lot().values()))})
    if form.is_valid():
        model_admin.report_changed(request, editing.set_lot(form.cleaned_data["town"], who(request)))
        return redirect(VEHICLES)
    return model_admin.page(request, "form", _("Where is your lot?"), form=form, button=_("Save"))


def remove_sample(model_admin: StockAdmin, request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST":
        model_admin.message_user(
            request, _("Sample vehicles removed: %s.") % f"{editing.remove_sample_stock(who(request)):,}"
        )
        return redirect(VEHICLES)
    text = (
        _("This takes the %s sample vehicles off sale. Your own are untouched.") % f"{editing.sample_stock().count():,}"
    )
    return model_admin.page(
        request, "form", _("Remove the sample stock"), text=text, button=_("Remove the sample stock")
    )
