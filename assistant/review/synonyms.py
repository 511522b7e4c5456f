"""Teaches the reader a phrase in one step."""

from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant.redaction import redact
from search import wording
from search.fields import FIELDS
from search.installation import names_changed
from search.models import Synonym
from search.names import StockNames
from search.text import fold, padded_words

LONGEST_PHRASE = 100

Meaning = tuple[str, str]


def meanings(names: StockNames) -> dict[str, Meaning]:
    """What a phrase can stand for, as (field, value), under labels such as "Body: Pickup"."""
    values = {name: list(names.values_of(name)) for name in FIELDS} | {
        "make_model": sorted({name for one in names.models for name in (one.make, f"{one.make} {one.model}")}),
        "location": sorted({place.label for place in names.places if place.in_stock}),
    }
    return {_label(name, value, names): (name, value) for name, held in values.items() for value in held}


def _label(name: str, value: str, names: StockNames) -> str:
    return f"{wording.field_label(name, names.market)}: {wording.value_label(name, value, names)}"


class SynonymForm(forms.Form):
    phrase = forms.CharField(label=gettext_lazy("Phrase"), max_length=LONGEST_PHRASE)
    meaning = forms.CharField(label=gettext_lazy("Meaning"), max_length=200)

    def __init__(self, data: Any, names: StockNames) -> None:
        super().__init__(data)
        self.names = names

    def clean_phrase(self) -> str:
        phrase = " ".join(self.cleaned_data["phrase"].lower().split())
        if not any(map(str.isalpha, phrase)):
            raise forms.ValidationError(_("A phrase needs a word in it."))
        if redact(phrase) != phrase:
            raise forms.ValidationError(_("A phrase can't hold contact details."))
        for known, field, value in self.names.synonyms:
            if padded_words(known) == padded_words(phrase):
                taken = {"phrase": known, "meaning": _label(field, value, self.names)}
                raise forms.ValidationError(_("“%(phrase)s” already means %(meaning)s.") % taken)
        return phrase

    def clean_meaning(self) -> Meaning:
        typed = self.cleaned_data["meaning"]
        keys = {name: self.names.value_named(name, typed) for name in FIELDS}
        found = {
            label: (name, value)
            for label, (name, value) in meanings(self.names).items()
            if value == keys[name] or fold(typed) in (fold(label), fold(value))
        }
        if len(found) > 1:
            raise forms.ValidationError(_("Which do you mean: %s?") % wording.joined(list(found), _("or")))
        if found:
            return next(iter(found.values()))
        if model := self.names.spelling_of(typed):
            return "make_model", model
        raise forms.ValidationError(_("“%s” is no value, tag, need, make, model or city in the list.") % typed)

    @transaction.atomic
    def save(self) -> str:
        """Returns the meaning's label."""
        field, value = self.cleaned_data["meaning"]
        synonym, _new = Synonym.objects.get_or_create(
            phrase=self.cleaned_data["phrase"], defaults={"field": field, "value": value}
        )
        names_changed()
        return _label(synonym.field, synonym.value, self.names)
