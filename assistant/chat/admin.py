"""What the business says about itself: its look, its finance terms and its own answers."""

from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from assistant.models import Answer, Business
from assistant.single_row import SingleRowAdmin

LARGEST_LOGO = 2 * 1024 * 1024


class BusinessForm(forms.ModelForm[Business]):
    class Meta:
        widgets = {"colour": forms.ColorInput, "greeting": forms.Textarea(attrs={"rows": 3})}

    def clean_logo(self) -> Any:
        logo = self.cleaned_data["logo"]
        if logo and "logo" in self.changed_data and logo.size > LARGEST_LOGO:
            raise forms.ValidationError(_("A logo can be 2 MB at most."))
        return logo


@admin.register(Business)
class BusinessAdmin(SingleRowAdmin[Business]):
    form = BusinessForm
    fieldsets = (
        (None, {"fields": ("name", "logo", "colour", "greeting")}),
        (
            _("Finance terms"),
            {
                "description": _(
                    "With these, a monthly budget becomes a price cap, shown to the shopper as an estimate."
                ),
                "fields": ("finance_rate", "finance_months", "finance_deposit"),
            },
        ),
    )


@admin.register(Answer)
class AnswerAdmin(admin.ModelAdmin[Answer]):
    list_display = ("name", "text")
    fields = ("name", "slug", "phrases", "text")
    prepopulated_fields = {"slug": ("name",)}
