"""What can be done to many vehicles at once."""

from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search.admin.common import StockAdmin, who
from search.admin.fields import FactsForm
from search.fields import CHOICES
from search.models import Status, Tag, Vehicle
from search.spreadsheet import csv_download
from search.stock import editing
from search.stock.export import stock_rows

Vehicles = QuerySet[Vehicle]
SETTABLE = (*CHOICES, "seats", "doors", "city", "region")


class RepriceForm(forms.Form):
    how = forms.ChoiceField(
        label=gettext_lazy("Change"),
        choices=[
            ("less_percent", gettext_lazy("Lower by a percentage")),
            ("less", gettext_lazy("Lower by an amount")),
            ("more_percent", gettext_lazy("Raise by a percentage")),
            ("more", gettext_lazy("Raise by an amount")),
            ("set", gettext_lazy("Set to")),
        ],
    )
    amount = forms.DecimalField(
        label=gettext_lazy("Percentage or amount"), min_value=Decimal("0.01"), max_digits=12, decimal_places=2
    )

    def new_price(self, price: int) -> float:
        how, amount = self.cleaned_data["how"], float(self.cleaned_data["amount"])
        step = price * amount / 100 if how.endswith("percent") else amount
        return amount if how == "set" else price - step if how.startswith("less") else price + step


class TagForm(forms.Form):
    add = forms.ModelMultipleChoiceField(
        Tag.objects.all(), label=gettext_lazy("Add"), required=False, widget=forms.CheckboxSelectMultiple
    )
    remove = forms.ModelMultipleChoiceField(
        Tag.objects.all(), label=gettext_lazy("Remove"), required=False, widget=forms.CheckboxSelectMultiple
    )


def _marking(status: Status, description: Any) -> Any:
    def mark(model_admin: StockAdmin, request: HttpRequest, vehicles: Vehicles) -> None:
        model_admin.report_changed(
            request, editing.edit_vehicles(vehicles, lambda _old: {"status": status.value}, who(request))
        )

    mark.__name__ = f"mark_{status.value}"
    return admin.action(description=description, permissions=["change"])(mark)


def _answer(request: HttpRequest) -> Any:
    return request.POST if "apply" in request.POST else None


def _ask(
    model_admin: StockAdmin, request: HttpRequest, vehicles: Vehicles, form: forms.Form, title: str
) -> HttpResponseBase:
    carried = [
        (name, value)
        for name in ("action", "select_across", ACTION_CHECKBOX_NAME)
        for value in request.POST.getlist(name)
    ]
    return model_admin.page(
        request, "vehicle/bulk", title, form=form, carried=carried, count=vehicles.count(), some=vehicles[:8]
    )


@admin.action(description=gettext_lazy("Reprice…"), permissions=["change"])
def reprice(model_admin: StockAdmin, request: HttpRequest, vehicles: Vehicles) -> HttpResponseBase | None:
    form = RepriceForm(_answer(request))
    if form.is_valid():
        try:
            model_admin.report_changed(request, editing.reprice(vehicles, form.new_price, who(request)))
            return None
        except editing.PriceOutOfRange:
            form.add_error(
                "amount", _("That would leave a vehicle with no price, or an impossible one. None was changed.")
            )
    return _ask(model_admin, request, vehicles, form, _("Reprice"))


@admin.action(description=gettext_lazy("Add or remove tags…"), permissions=["change"])
def tag(model_admin: StockAdmin, request: HttpRequest, vehicles: Vehicles) -> HttpResponseBase | None:
    form = TagForm(_answer(request))
    if not form.is_valid():
        return _ask(model_admin, request, vehicles, form, _("Add or remove tags"))
    add, remove = ({one.slug for one in form.cleaned_data[name]} for name in ("add", "remove"))
    count = editing.edit_vehicles(vehicles, lambda old: {"tags": sorted(add.union(old["tags"]) - remove)}, who(request))
    model_admin.report_changed(request, count)
    return None


@admin.action(description=gettext_lazy("Set body, fuel, city or other facts…"), permissions=["change"])
def set_facts(model_admin: StockAdmin, request: HttpRequest, vehicles: Vehicles) -> HttpResponseBase | None:
    form = FactsForm(_answer(request), SETTABLE)
    if not form.is_valid():
        return _ask(model_admin, request, vehicles, form, _("Set facts (an empty one stays as it is)"))
    values = form.given()
    if "city" in values:
        values.setdefault("region", "")
    model_admin.report_changed(request, editing.edit_vehicles(vehicles, lambda _old: values, who(request)))
    return None


@admin.action(description=gettext_lazy("Let imports overwrite staff edits"), permissions=["change"])
def release(model_admin: StockAdmin, request: HttpRequest, vehicles: Vehicles) -> None:
    editing.unlock(vehicles)
    model_admin.message_user(request, _("The next import may set every field of these vehicles, their status too."))


@admin.action(description=gettext_lazy("Export as CSV"), permissions=["view"])
def export(model_admin: StockAdmin, request: HttpRequest, vehicles: Vehicles) -> HttpResponseBase:
    return csv_download("stock.csv", stock_rows(vehicles))


ACTIONS = [
    _marking(Status.SOLD, gettext_lazy("Mark as sold")),
    _marking(Status.RESERVED, gettext_lazy("Mark as reserved")),
    _marking(Status.AVAILABLE, gettext_lazy("Mark as available")),
    _marking(Status.WITHDRAWN, gettext_lazy("Withdraw")),
    reprice,
    tag,
    set_facts,
    release,
    export,
]
