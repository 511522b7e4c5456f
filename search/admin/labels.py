"""Tags, needs and synonyms. The chat knows of each change with its next message."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search.admin.common import CountsVehicles, StockAdmin
from search.constraints import Constraints
from search.fields import CHOICES, FIELDS, RANGES
from search.installation import current_market, names_changed, stock_names
from search.models import Need, Synonym, Tag
from search.wording import describe, label_with_unit

# The form's field for each part of a preference.
PARTS = {
    **{f"want_{name}": (name, "any") for name in (*CHOICES, "make_model")},
    **{f"want_{name}": (name, "all") for name in ("features", "tags")},
    **{f"{bound}_{name}": (name, bound) for name in RANGES for bound in ("min", "max")},
}


class NamesAdmin(StockAdmin):
    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        names_changed()

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        super().delete_model(request, obj)
        names_changed()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        super().delete_queryset(request, queryset)
        names_changed()


class PhrasedAdmin(NamesAdmin):
    search_fields = ["name", "phrases"]
    field_name = ""

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """Conversations and exports hold the key, so it never changes."""
        return ["slug"] if obj else []

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["name"]}

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        slugs = {label.slug for label in objs}
        users = [
            *Synonym.objects.filter(field=self.field_name, value__in=slugs),
            *(
                need
                for need in Need.objects.all()
                if slugs.intersection(need.preferences.get(self.field_name, {}).get("all", ()))
            ),
        ]
        return (
            deleted,
            counts,
            permissions,
            [*protected, *(f"{capfirst(user._meta.verbose_name)}: {user}" for user in users)],
        )

    @admin.display(description=gettext_lazy("Also said as"))
    def said_as(self, label: Tag | Need) -> str:
        return ", ".join(label.phrase_list()[1:])


@admin.register(Tag)
class TagAdmin(PhrasedAdmin, CountsVehicles):
    field_name = vehicle_filter = "tags"
    fields = ["name", "slug", "phrases"]
    list_display = ["name", "said_as", "on_sale"]


def _part_field(name: str) -> forms.Field:
    field = FIELDS[name]
    if name in RANGES:
        return forms.IntegerField(min_value=field.low, max_value=field.high, required=False)
    if name == "make_model":
        return forms.CharField(
            label=gettext_lazy("Makes or models"), required=False, help_text=gettext_lazy("Separated by commas.")
        )
    return forms.MultipleChoiceField(
        label=field.label, choices=field.values.items(), required=False, widget=forms.CheckboxSelectMultiple
    )


class NeedForm(forms.ModelForm[Need]):
    """Edits the preferences as ordinary fields, and keeps any part of them that it has no field for."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["want_tags"].choices = Tag.objects.values_list("slug", "name")  # type: ignore[attr-defined]
        for key, (name, part) in PARTS.items():
            value = self.instance.preferences.get(name, {}).get(part)
            self.initial[key] = ", ".join(value or ()) if name == "make_model" else value
            if name in RANGES:
                self.fields[key].label = (
                    _("%s from") % label_with_unit(name, current_market()) if part == "min" else _("up to")
                )

    def clean_want_make_model(self) -> list[str]:
        typed = [text.strip() for text in self.cleaned_data["want_make_model"].split(",") if text.strip()]
        return [_spelled(text) for text in typed]

    def clean(self) -> None:
        super().clean()
        preferences = {name: dict(parts) for name, parts in self.instance.preferences.items()}
        for key, (name, part) in PARTS.items():
            preferences.setdefault(name, {}).pop(part, None)
            if (value := self.cleaned_data.get(key)) not in (None, []):
                preferences[name][part] = value
        self.instance.preferences = {name: parts for name, parts in preferences.items() if parts}


NeedForm.declared_fields.update({key: _part_field(name) for key, (name, _part) in PARTS.items()})


@admin.register(Need)
class NeedAdmin(PhrasedAdmin):
    field_name = "needs"
    form = NeedForm
    list_display = ["name", "prefers", "said_as"]

    def get_fieldsets(self, request: HttpRequest, obj: Need | None = None) -> Any:
        about = ["name", "slug", "phrases", "caveat"]
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": [*about, "prefers"]})]
        hint = _("Vehicles that meet more of these come first. A need never hides a vehicle.")
        return [
            (None, {"fields": about}),
            (_("Prefer"), {"description": hint, "fields": [key for key in PARTS if key.startswith("want_")]}),
            (_("Prefer these figures"), {"fields": [(f"min_{name}", f"max_{name}") for name in RANGES]}),
        ]

    @admin.display(description=gettext_lazy("Prefers"))
    def prefers(self, need: Need) -> str:
        bundle = Constraints(prefer=need.preferences).prefer
        return "; ".join(describe(name, condition, stock_names()) for name, condition in bundle.items())


class SynonymForm(forms.ModelForm[Synonym]):
    class Meta:
        help_texts = {
            "phrase": gettext_lazy("What shoppers say, such as “people mover”."),
            "value": gettext_lazy("What it means: a value such as Minivan, a make or model, a city, a tag or a need."),
        }

    def clean(self) -> None:
        super().clean()
        name, value, names = self.cleaned_data.get("field"), self.cleaned_data.get("value"), stock_names()
        if not name or not value:
            return
        if name == "make_model":
            value = _spelled(value)
        elif name == "location":
            if len(towns := names.towns(value)) != 1:
                raise ValidationError(
                    {"value": _("Name one town that we know, with its region if others share the name.")}
                )
            value = towns[0].label
        else:
            value = names.value_named(name, value) or value
        self.cleaned_data["value"] = value


@admin.register(Synonym)
class SynonymAdmin(NamesAdmin):
    form = SynonymForm
    fields = ["phrase", "field", "value"]
    list_display = ["phrase", "field", "value"]
    list_filter = ["field"]
    search_fields = ["phrase", "value"]
    ordering = ["phrase"]


def _spelled(text: str) -> str:
    if not (name := stock_names().spelling_of(text)):
        raise ValidationError(_("Neither the stock nor the catalogue has “%s”. Write the make, then the model.") % text)
    return name
