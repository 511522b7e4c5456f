"""The form in which a reviewer says what a turn should have led to, one rule a row."""

from collections.abc import Iterator
from typing import Any

import pydantic
from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search import wording
from search.constraints import MAX_VALUES, PARTS, Constraints
from search.fields import FIELDS, SORTS
from search.names import StockNames
from search.text import fold

RULES = {
    "min": gettext_lazy("at least"),
    "max": gettext_lazy("at most"),
    "any": gettext_lazy("is one of"),
    "none": gettext_lazy("is none of"),
    "all": gettext_lazy("has all of"),
    "cities": gettext_lazy("is in"),
    "radius": gettext_lazy("within a distance of"),
}
FIGURES = ("min", "max", "radius")
# A city's name may hold a comma.
SEPARATOR = ";"
SPARE_ROWS = 3
MOST_ROWS = 120


class RuleForm(forms.Form):
    strength = forms.ChoiceField(choices=[("must", gettext_lazy("Must")), ("prefer", gettext_lazy("Prefer"))])
    rule = forms.ChoiceField(required=False)
    value = forms.CharField(required=False, max_length=MAX_VALUES * 100)

    def __init__(self, *args: Any, names: StockNames, **options: Any) -> None:
        super().__init__(*args, **options)
        self.names = names
        rules = [
            (f"{name}.{part}", f"{wording.field_label(name, names.market)} {RULES[part]}")
            for name, field in FIELDS.items()
            for part in PARTS[field.kind]
        ]
        self.fields["rule"] = forms.ChoiceField(required=False, choices=[("", "—"), *rules])
        for name, label in (("strength", _("Strength")), ("rule", _("Rule")), ("value", _("Value"))):
            self.fields[name].widget.attrs["aria-label"] = label

    def clean(self) -> dict[str, Any]:
        row = self.cleaned_data
        if not row.get("value"):
            return {}
        if not row.get("rule"):
            raise forms.ValidationError(_("Choose the rule that this value belongs to."))
        name, part = row["rule"].split(".")
        if part in FIGURES:
            held = forms.IntegerField().clean(row["value"].replace(",", "").replace(" ", ""))
        else:
            held = tuple(self._value(name, one.strip()) for one in row["value"].split(SEPARATOR) if fold(one))
        return row | {"name": name, "part": part, "held": held}

    def _value(self, name: str, typed: str) -> str:
        names = self.names
        if name == "location":
            return names.town(typed).label
        if name in ("make_model", "trim"):
            return (names.spelling_of(typed) if name == "make_model" else None) or typed
        if value := names.value_named(name, typed):
            return value
        choices = {"typed": typed, "values": f"{SEPARATOR} ".join(names.values_of(name).values())}
        raise forms.ValidationError(_("“%(typed)s” is not one of: %(values)s.") % choices)


Rules = forms.formset_factory(RuleForm, extra=SPARE_ROWS, max_num=MOST_ROWS, absolute_max=MOST_ROWS, validate_max=True)


class CorrectionForm(forms.Form):
    sort = forms.ChoiceField(label=gettext_lazy("Order"), choices=[(name, one.label) for name, one in SORTS.items()])
    asks = forms.BooleanField(label=gettext_lazy("The reply should ask what was meant"), required=False)
    not_applied = forms.BooleanField(
        label=gettext_lazy("The reply should name a wish that it could not apply"), required=False
    )

    def __init__(self, data: Any, start: Constraints, names: StockNames, **duties: bool) -> None:
        super().__init__(data, initial={"sort": start.sort, **duties})
        initial = None if data else list(_rows(start, names))
        self.rules = Rules(data, initial=initial, form_kwargs={"names": names})

    def clean(self) -> dict[str, Any]:
        if not self.rules.is_valid():
            raise forms.ValidationError(_("Put right the rules marked below."))
        state: dict[str, Any] = {"must": {}, "prefer": {}, "sort": self.cleaned_data.get("sort", "best")}
        for row in filter(None, self.rules.cleaned_data):
            parts = state[row["strength"]].setdefault(row["name"], {})
            if row["part"] in FIGURES and row["part"] in parts:
                raise forms.ValidationError(_("Two rows set the same figure. Empty one of them."))
            parts[row["part"]] = parts[row["part"]] + row["held"] if row["part"] in parts else row["held"]
        try:
            return self.cleaned_data | {"state": Constraints.model_validate(state).wishes()}
        except pydantic.ValidationError as error:
            raise forms.ValidationError([one["msg"].removeprefix("Value error, ") for one in error.errors()]) from error


def _rows(constraints: Constraints, names: StockNames) -> Iterator[dict[str, str]]:
    for strength, name, condition in constraints.conditions():
        for part, held in condition.parts().items():
            words = [str(held)] if part in FIGURES else [wording.value_label(name, one, names) for one in held]
            yield {"strength": strength, "rule": f"{name}.{part}", "value": f"{SEPARATOR} ".join(words)}
