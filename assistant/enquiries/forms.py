"""What a shopper types into an enquiry."""

import re
import unicodedata
from datetime import date, timedelta
from email.errors import HeaderParseError
from email.headerregistry import Address
from typing import Any

from django import forms
from django.core.validators import validate_email
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.models.enquiries import Enquiry

PHONE = re.compile(r"(?P<number>[\d\s().+/-]+?)(,?\s*(x|ext\.?|#)\s*\d{1,6})?", re.IGNORECASE)
# The longest number that the international plan allows has 15 digits, and people dial 00 or 011 before it.
PHONE_DIGITS = range(6, 19)
# Controls, the overrides that reverse the text after them, and what XML can't hold.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
FURTHEST_DAY = timedelta(days=366)


def printable(text: str) -> str:
    return UNPRINTABLE.sub("", "\n".join(text.splitlines()))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def validate_mailbox(address: str) -> None:
    """An address that reads the same in a mail header: no quoting, and nothing that a mail program would decode."""
    validate_email(address)
    mailbox, _at, domain = address.rpartition("@")
    try:
        Address(addr_spec=f"{mailbox}@{domain.encode('idna').decode()}")
        plain = mailbox.isascii() and '"' not in address and "=?" not in address
    except ValueError, HeaderParseError:
        plain = False
    if not plain:
        raise forms.ValidationError(validate_email.message)


class TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        # Before the length is checked, since a browser counts a line break once and sends two characters.
        return printable(super().to_python(value) or "").strip()


class LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


class EnquiryForm(forms.Form):
    kind = forms.ChoiceField(label=_("What would you like?"), choices=Enquiry.Kind.choices, widget=forms.RadioSelect)
    name = LineField(
        label=_("Your name"),
        max_length=100,
        widget=forms.TextInput({"autocomplete": "name"}),
        error_messages={"required": _("Please give your name.")},
    )
    phone = LineField(label=_("Phone"), max_length=40, required=False, widget=forms.TelInput({"autocomplete": "tel"}))
    email = LineField(
        label=_("E-mail"),
        max_length=254,
        required=False,
        validators=[validate_mailbox],
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    preferred_day = forms.DateField(
        label=_("Preferred day"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    preferred_time = forms.ChoiceField(
        label=_("Preferred time"), choices=[("", _("Any time")), *Enquiry.Time.choices], required=False
    )
    message = TextField(label=_("Message"), max_length=2000, required=False, widget=forms.Textarea({"rows": 2}))
    # The honeypot. People never see it, and its name gives a browser nothing to fill in.
    topic = forms.CharField(label=_("Leave this empty"), required=False)

    def clean_phone(self) -> str:
        phone = re.sub("[\u2010-\u2015]", "-", unicodedata.normalize("NFKC", self.cleaned_data["phone"]))
        # A number copied from a contacts app comes wrapped in invisible direction marks.
        phone = "".join(str(unicodedata.decimal(one, one)) for one in phone if unicodedata.category(one) != "Cf")
        match = PHONE.fullmatch(phone)
        if phone and not (match and len(phone) <= 40 and sum(map(str.isdigit, match["number"])) in PHONE_DIGITS):
            raise forms.ValidationError(_("That doesn't look like a phone number. Please check it."))
        return phone

    def clean_preferred_day(self) -> date | None:
        day: date | None = self.cleaned_data["preferred_day"]
        # It may still be yesterday where the shopper is.
        earliest = timezone.localdate() - timedelta(days=1)
        if day and self._has_time and not earliest <= day <= earliest + FURTHEST_DAY:
            raise forms.ValidationError(_("Choose a day in the coming year."))
        return day

    def clean(self) -> None:
        answers = self.cleaned_data
        if answers.get("phone") == "" == answers.get("email"):
            self.add_error("email", _("Give a phone number or an e-mail address, so that we can reply."))
        if not self._has_time:
            answers |= {"preferred_day": None, "preferred_time": ""}
        if answers.pop("topic", ""):
            # Said openly: if a browser filled it in, one more click sends the enquiry, and no lead is lost.
            raise forms.ValidationError(_("That didn't go through. Please check the details and send it again."))

    def add_error(self, field: str | None, error: Any) -> None:
        """The first field that needs another look gets the focus."""
        if field and not self.errors:
            self.fields[field].widget.attrs["autofocus"] = True
        super().add_error(field, error)

    @property
    def _has_time(self) -> bool:
        """The form hides the day and time from a question, and what is hidden is not sent."""
        return self.cleaned_data.get("kind") != Enquiry.Kind.QUESTION
