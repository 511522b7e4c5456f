"""The words that staff teach the search. Call `search.installation.names_changed()` after writing any of them."""

import pydantic
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from search.constraints import Constraints
from search.fields import FIELDS, Kind


class Phrased(models.Model):
    slug = models.SlugField(_("Key"), unique=True, max_length=60)
    name = models.CharField(_("Name"), max_length=60)
    phrases = models.TextField(_("Phrases"), blank=True, help_text=_("What shoppers say for it, one phrase a line."))

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def phrase_list(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(line.strip() for line in (self.name, *self.phrases.splitlines()) if line.strip()))


class Tag(Phrased):
    """A label that staff put on vehicles, and that shoppers can filter by."""


class Need(Phrased):
    """A named bundle of preferences, such as "first car". It only ranks."""

    preferences = models.JSONField(_("Preferences"), default=dict)
    caveat = models.CharField(
        _("Caveat"), max_length=200, blank=True, help_text=_("Said whenever a shopper asks for this need.")
    )

    def clean(self) -> None:
        try:
            bundle = Constraints(prefer=self.preferences).prefer
        except pydantic.ValidationError as error:
            raise ValidationError([problem["msg"] for problem in error.errors()]) from error
        if not bundle or "needs" in bundle:
            raise ValidationError(_("A need holds one preference or more, and no other need."))


class Synonym(models.Model):
    """Another way to say a value, a make or model, a city, a tag or a need."""

    phrase = models.CharField(_("Phrase"), max_length=100, unique=True)
    field = models.CharField(
        _("Field"),
        max_length=30,
        choices=[(name, field.label) for name, field in FIELDS.items() if field.kind is not Kind.RANGE],
    )
    value = models.CharField(_("Value"), max_length=100)

    def __str__(self) -> str:
        return self.phrase

    def clean(self) -> None:
        if self.field in ("tags", "needs"):
            known = list((Tag if self.field == "tags" else Need).objects.values_list("slug", flat=True))
        elif self.field in FIELDS and FIELDS[self.field].values:
            known = list(FIELDS[self.field].values)
        else:
            return
        if self.value not in known:
            raise ValidationError(_("Choose one of these values: %s.") % ", ".join(known))
