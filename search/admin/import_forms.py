from pathlib import PurePath
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search.admin.common import for_admin
from search.admin.fields import TownField
from search.installation import current_market
from search.models import Source, StockImport
from search.stock import limits
from search.stock.editing import lot
from search.stock.headings import MANY
from search.stock.mapping import TARGETS, Columns, chosen_columns, unread_headings
from search.stock.options import Options
from search.stock.problems import Unusable
from search.stock.receiving import cleaner_for, reading_of, sample_of

# Shown even when no column was found for them, since shoppers search by them.
ALWAYS_SHOWN = ("make", "model", "year", "price", "mileage", "body", "fuel", "transmission")
EXAMPLES = 3


class UploadForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File"),
        help_text=gettext_lazy(
            "CSV, TSV, Excel, or a Google or Meta vehicle feed. Nothing changes until you have seen a preview."
        ),
    )
    source = forms.ModelChoiceField(
        Source.objects.all(),
        label=gettext_lazy("Source"),
        required=False,
        empty_label=gettext_lazy("A new source"),
        help_text=gettext_lazy("Choose the same source each time for the same stock. It remembers your columns."),
    )
    name = forms.CharField(
        label=gettext_lazy("Name for a new source"),
        required=False,
        max_length=100,
        help_text=gettext_lazy("The file's name will do."),
    )

    def clean_file(self) -> Any:
        try:
            limits.check_size(self.cleaned_data["file"].size)
        except Unusable as error:
            raise ValidationError(str(error)) from error
        return self.cleaned_data["file"]

    def source_name(self) -> str:
        data = self.cleaned_data
        return str(data["name"] or (data["source"].name if data["source"] else PurePath(data["file"].name).stem[:100]))


class MappingForm(forms.Form):
    price_unit = forms.ChoiceField(
        label=gettext_lazy("A bare price counts"),
        required=False,
        choices=[
            ("", gettext_lazy("As the file says")),
            ("one", gettext_lazy("Whole units: 17500")),
            ("thousand", gettext_lazy("Thousands: 17.5 is 17,500")),
            ("lakh", gettext_lazy("Lakh: 1.75 is 1,75,000")),
            ("million", gettext_lazy("Millions")),
            ("crore", gettext_lazy("Crore")),
        ],
    )
    our_currency = forms.BooleanField(required=False)
    replace = forms.BooleanField(
        label=gettext_lazy("This is all of the source's stock: withdraw its vehicles that the file leaves out"),
        required=False,
    )
    lot = TownField(
        label=gettext_lazy("Where is your lot?"),
        required=False,
        max_length=160,
        help_text=gettext_lazy(
            "Some of these vehicles have no location. Give your town once, and they will take it from now on."
        ),
    )

    def __init__(self, stock_import: StockImport, data: Any) -> None:
        self.stock_import, self.sample = stock_import, sample_of(stock_import)
        saved = Options(**stock_import.options)
        # A remembered column that this file lacks is chosen afresh.
        present = {name: found for name, found in saved.columns.items() if set(found) <= set(self.sample.header)}
        self.options = saved.model_copy(update={"columns": present})
        self.columns = self._columns(self.options)
        initial = {
            "price_unit": saved.price_unit,
            "our_currency": bool(saved.currency),
            "replace": stock_import.replace,
        }
        super().__init__(data, initial=initial)
        self.fields["our_currency"].label = (
            _("The prices are in %s, whatever sign they carry") % current_market().currency
        )
        if lot() or self._all_located():
            del self.fields["lot"]
        for name, text in TARGETS.items():
            self._add_fields(name, text)

    def doubt(self) -> str:
        """What would stop the import with the choices that the form starts with."""
        try:
            cleaner_for(self.stock_import, self.options)
        except Unusable as error:
            return for_admin(error)
        return ""

    def examples(self) -> dict[str, str]:
        distinct = {heading: list(dict.fromkeys(self.sample.values(heading))) for heading in self.sample.header}
        return {
            heading: " · ".join(Truncator(cell).chars(32) for cell in cells[:EXAMPLES])
            for heading, cells in distinct.items()
        }

    def rows(self) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """The fields that matter to this file, and the rest."""
        wanted = {
            *ALWAYS_SHOWN,
            *self.columns,
            *self.options.fixed,
            *(name for name in TARGETS if self.data.get(f"column_{name}") or self.data.get(f"fixed_{name}")),
        }
        if "title" in self.columns:
            wanted -= {"make", "model"} - self.columns.keys()
        rows = {name: {"column": self[f"column_{name}"], "fixed": self[f"fixed_{name}"]} for name in TARGETS}
        return [rows[name] for name in rows if name in wanted], [rows[name] for name in rows if name not in wanted]

    def unused(self) -> list[str]:
        return unread_headings(self.sample.header, self.columns)

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        picked = {
            name: data[f"column_{name}"] if name in MANY else [data[f"column_{name}"]] * bool(data[f"column_{name}"])
            for name in TARGETS
        }
        options = Options(
            fixed={name: data[f"fixed_{name}"] for name in TARGETS if data[f"fixed_{name}"]},
            price_unit=data["price_unit"],
            currency=current_market().currency if data["our_currency"] else "",
        )
        # Only the departures from the importer's own choice are kept, so that a feed can gain or lose a column.
        while True:
            found = self._columns(options)
            departures = {name: picked[name] for name in TARGETS if picked[name] != found.get(name, [])}
            if not departures:
                break
            options = options.model_copy(update={"columns": options.columns | departures})
        try:
            cleaner_for(self.stock_import, options)
        except Unusable as error:
            raise ValidationError(for_admin(error)) from error
        self.options = options

    def _columns(self, options: Options) -> Columns:
        return chosen_columns(self.sample, reading_of(self.stock_import, options))

    def _all_located(self) -> bool:
        places = [self.columns[name][0] for name in ("city", "address", "postcode", "latitude") if name in self.columns]
        positions = list(map(self.sample.header.index, places))
        return "city" in self.options.fixed or all(any(row[at] for at in positions) for row in self.sample.rows)

    def _add_fields(self, name: str, text: str) -> None:
        choices, chosen = [(heading, heading) for heading in self.sample.header], self.columns.get(name, [])
        self.fields[f"column_{name}"] = (
            forms.MultipleChoiceField(
                label=text,
                choices=[(heading, heading) for heading in dict.fromkeys([*chosen, *self.sample.header])],
                required=False,
                initial=chosen,
                widget=forms.SelectMultiple({"size": 3}),
            )
            if name in MANY
            else forms.ChoiceField(
                label=text, choices=[("", "–"), *choices], required=False, initial=chosen[0] if chosen else ""
            )
        )
        self.fields[f"fixed_{name}"] = forms.CharField(
            required=False,
            max_length=2000,
            initial=self.options.fixed.get(name, ""),
            disabled=name in ("stock_id", "vin"),
            widget=forms.TextInput({"aria-label": _("Fixed value for %s") % text}),
        )
