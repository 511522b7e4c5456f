import secrets
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search.fields import RANGES
from search.installation import current_market
from search.models import Nameplate, Tag, Vehicle, VehicleChange
from search.stock.cells import MAX_PHOTOS, PHOTO
from search.stock.editing import changes_since
from search.stock.naming import Namer
from search.stock.photos import redrawn, store_photo
from search.stock.reporting import described, label
from search.stock.saving import FACTS, PLACE, Values, in_order, stored_values
from search.wording import label_with_unit


class PhotoList(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 4, "data-photos": ""})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        addresses = list(dict.fromkeys(super().clean(value).split()))
        if wrong := [address for address in addresses if not PHOTO.fullmatch(address)]:
            raise ValidationError(_("“%s” is not a whole http:// or https:// address.") % wrong[0])
        return addresses


class ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class Uploads(forms.Field):
    widget = ManyFiles(attrs={"accept": "image/jpeg,image/png,image/webp,image/avif,image/gif"})

    def clean(self, value: Any) -> list[bytes]:
        jpegs = []
        for file in value or ():
            try:
                jpegs.append(redrawn(file))
            except ValueError as error:
                raise ValidationError(f"{file.name}: {error}") from error
        return jpegs


class VehicleForm(forms.ModelForm[Vehicle]):
    seen = forms.IntegerField(widget=forms.HiddenInput, required=False)
    photos = PhotoList(label=gettext_lazy("Photos"), required=False, help_text=gettext_lazy("The first is the cover."))
    uploads = Uploads(label=gettext_lazy("Add photos"), required=False)
    release = forms.MultipleChoiceField(
        label=gettext_lazy("Let imports set"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=gettext_lazy(
            "Staff set these, so imports leave them alone. Tick any that should follow the feed again."
        ),
    )

    class Meta:
        model = Vehicle
        fields = FACTS
        widgets = {"tags": forms.CheckboxSelectMultiple, "description": forms.Textarea(attrs={"rows": 6})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        vehicle = self.instance
        self.initial["seen"] = vehicle.version
        self.fields["release"].choices = [(name, label(name)) for name in vehicle.locked if name not in PLACE[1:]]  # type: ignore[attr-defined]
        for name, field in self.fields.items():
            if name in RANGES:
                field.label = label_with_unit(name, current_market())
            if name in vehicle.derived:
                field.help_text = _("Derived: no file or person stated this.")
        if "tags" in self.fields:
            # The admin's pop-up for a new tag can only fill a select box.
            self.fields["tags"].widget.can_add_related = False
        if "stock_id" in self.fields:
            self.fields["stock_id"].required = False
            self.fields["stock_id"].help_text = _("Leave it empty to have one made.")
        self.missed: list[VehicleChange] = []
        if self.is_bound and vehicle.pk:
            self._catch_up()

    def clean_stock_id(self) -> str:
        return self.cleaned_data["stock_id"] or f"M{secrets.token_hex(4).upper()}"

    def clean_description(self) -> str:
        return str(self.cleaned_data["description"]).replace("\r\n", "\n")

    def clean_vin(self) -> str:
        vin = "".join(self.cleaned_data["vin"].split()).upper()
        others = Vehicle.objects.filter(vin=vin).exclude(pk=self.instance.pk)
        if vin and "vin" in self.changed_data and (other := others.first()):
            raise ValidationError(_("Vehicle %s already has this VIN.") % other.stock_id)
        return vin

    def clean(self) -> dict[str, Any]:
        # Without it, Django checks neither uniqueness nor the model's constraints.
        super().clean()
        data = self.cleaned_data
        if self.missed:
            lines = [f"{change.who}: {described(change.changes)}" for change in self.missed]
            advice = _("The form now shows their changes together with yours. Check it, and save again.")
            if self.files:
                advice += " " + _("Choose your photos again too.")
            raise ValidationError(
                [_("Nothing was saved, as this vehicle changed while you were editing it."), *lines, advice]
            )
        if (data.get("latitude") is None) != (data.get("longitude") is None):
            self.add_error("longitude", _("Give both the latitude and the longitude, or neither."))
        if len(data.get("photos", ())) + len(data.get("uploads", ())) > MAX_PHOTOS:
            self.add_error("uploads", _("A vehicle may have up to %d photos.") % MAX_PHOTOS)
        if data.get("make") and data.get("model") and {"make", "model"}.intersection(self.changed_data):
            # Another spelling of the same name would split one model in two.
            stocked = Nameplate.objects.filter(vehicle__in=Vehicle.objects.exclude(pk=self.instance.pk)).distinct()
            name = Namer(current_market(), stocked.values_list("make", "model")).whole(data["make"], data["model"])
            data.update(make=name.make, model=name.model)
        return data

    def values(self) -> Values:
        """What to store. This keeps the uploaded photos, so call it only to save."""
        data = self.cleaned_data
        return {name: data[name] for name in FACTS if name in data} | {
            "features": in_order(data["features"]),
            "tags": sorted(tag.slug for tag in data["tags"]),
            "photos": list(dict.fromkeys([*data["photos"], *map(store_photo, data["uploads"])])),
        }

    def _catch_up(self) -> None:
        """Bring others' changes into the fields that this person left alone, so that saving again undoes none."""
        seen = str(self.data.get("seen", ""))
        self.missed = changes_since(self.instance, int(seen) if seen.isdecimal() else 0)
        if not self.missed:
            return
        now = stored_values(Vehicle.objects.filter(pk=self.instance.pk))[self.instance.pk]
        then = {name: old for change in reversed(self.missed) for name, (old, _new) in change.changes.items()}
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        for name in then.keys() & self.fields.keys():
            typed = [word for value in data.getlist(name) for word in value.split()]
            shown = [word for value in _posted(name, then[name]) for word in value.split()]
            if typed == shown or (name in ("features", "tags") and set(typed) == set(shown)):
                data.setlist(name, _posted(name, now[name]))
        data["seen"] = self.instance.version
        self.data = data


def _posted(name: str, value: Any) -> list[str]:
    """A stored value as a browser would send it."""
    if name == "tags":
        return [str(pk) for pk in Tag.objects.filter(slug__in=value).values_list("pk", flat=True)]
    if name == "features":
        return list(value)
    return ["\n".join(value) if name == "photos" else "" if value is None else str(value)]
