"""Form parts that several of the stock's pages use."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from search.fields import RANGES
from search.installation import current_market
from search.models import Vehicle
from search.stock.addresses import town_in
from search.stock.problems import Unusable


class TownField(forms.CharField):
    def clean(self, value: Any) -> tuple[str, str] | None:
        try:
            return town_in(current_market(), text) if (text := super().clean(value)) else None
        except Unusable as error:
            raise ValidationError(str(error)) from error


class FactsForm(forms.Form):
    """Some of a vehicle's fields, with their limits, to set on many vehicles."""

    def __init__(self, data: Any, names: tuple[str, ...], prefix: str | None = None) -> None:
        super().__init__(data, prefix=prefix)
        self.fields = forms.fields_for_model(Vehicle, names)
        for field in Vehicle._meta.concrete_fields:
            if field.name in names and field.name in RANGES:
                self.fields[field.name].validators += field.validators

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
