"""What an enquiry says besides the shopper's own words. The form shows this value, and the very same one is sent."""

import uuid

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from assistant.models import Business, ShortlistEntry
from assistant.models.enquiries import Enquiry
from search.constraints import Constraints, Frozen, Strength
from search.installation import current_market, stock_names
from search.models import Status, Vehicle
from search.wording import describe, money


class Offered(Frozen):
    """A vehicle as it was when the shopper was shown it."""

    id: int
    stock_id: str
    title: str
    price: int
    status: str = Status.AVAILABLE.value
    year: int | None = None
    make: str = ""
    model: str = ""
    trim: str = ""
    vin: str = ""
    body: str | None = None
    condition: str | None = None
    mileage: int | None = None

    @classmethod
    def of(cls, vehicle: Vehicle) -> Offered:
        copied = {name: getattr(vehicle, name) for name in cls.model_fields if name != "title"}
        return cls(title=str(vehicle), **copied)

    def as_now(self) -> Offered:
        vehicle = Vehicle.objects.filter(pk=self.id).first()
        return Offered.of(vehicle) if vehicle else self.but(status=Status.WITHDRAWN.value)

    def __str__(self) -> str:
        name = f"{self.title} {self.trim}".strip()
        words = [name, money(self.price, current_market()), _("stock id %s") % self.stock_id]
        gone = "" if self.status == Status.AVAILABLE else f" ({Status(self.status).label.lower()})"
        return ", ".join(words) + gone


class Particulars(Frozen):
    business: str = ""
    vehicle: Offered | None = None
    constraints: Constraints = Constraints()
    # The constraints in words, since a tag or a need may later be renamed.
    must_haves: tuple[str, ...] = ()
    preferences: tuple[str, ...] = ()
    shortlist: tuple[Offered, ...] = ()

    def rows(self) -> list[tuple[str, list[str]]]:
        """Labels with their lines, for the form, the inbox and the e-mails alike."""
        rows = [
            (_("Vehicle"), [str(self.vehicle)] if self.vehicle else []),
            (_("Looking for"), ["; ".join(self.must_haves)]),
            (_("Would prefer"), ["; ".join(self.preferences)]),
            (_("Shortlist"), list(map(str, self.shortlist))),
        ]
        return [(label, lines) for label, lines in rows if any(lines)]


def gather(vehicle: Offered | None, constraints: Constraints, visitor: uuid.UUID | None) -> Particulars:
    names = stock_names()

    def in_words(strength: Strength) -> tuple[str, ...]:
        return tuple(describe(name, one, names) for held, name, one in constraints.conditions() if held == strength)

    saved = ShortlistEntry.objects.filter(visitor=visitor).select_related("vehicle") if visitor else ()
    return Particulars(
        business=Business.current().name,
        vehicle=vehicle.as_now() if vehicle else None,
        # The origins quote the shopper's messages, which the form does not show.
        constraints=constraints.but(origins={}),
        must_haves=in_words("must"),
        preferences=in_words("prefer"),
        shortlist=tuple(Offered.of(entry.vehicle) for entry in saved),
    )


def particulars_of(enquiry: Enquiry) -> Particulars:
    return Particulars.model_validate(enquiry.particulars)


def change_since(then: Offered, now: Offered) -> str:
    """What the shopper has to be told before an enquiry about this vehicle is sent. Empty if nothing."""
    if now.status not in (Status.AVAILABLE, then.status):
        said: dict[str, str] = {
            Status.SOLD: _("The %s has been sold."),
            Status.RESERVED: _("The %s has been reserved for someone else."),
        }
        gone = said.get(now.status, _("The %s is no longer for sale.")) % now.title
        return f"{gone} {_('You can still send this, and ask about something similar.')}"
    if now.price != then.price:
        market = current_market()
        words = {"vehicle": now.title, "then": money(then.price, market), "now": money(now.price, market)}
        return _("The price of the %(vehicle)s has changed from %(then)s to %(now)s.") % words
    return ""


def preferred_when(enquiry: Enquiry) -> str:
    day = date_format(enquiry.preferred_day, "l j F Y") if enquiry.preferred_day else ""
    return ", ".join(filter(None, (day, enquiry.get_preferred_time_display().lower())))


def contact_rows(enquiry: Enquiry) -> list[tuple[str, list[str]]]:
    rows = [
        (_("Name"), enquiry.name),
        (_("Phone"), enquiry.phone),
        (_("E-mail"), enquiry.email),
    ]
    return [(label, [value]) for label, value in rows if value]


def request_rows(enquiry: Enquiry) -> list[tuple[str, list[str]]]:
    when = preferred_when(enquiry)
    return [
        (_("Request"), [enquiry.get_kind_display()]),
        *([(_("Preferred time"), [when])] if when else []),
        *particulars_of(enquiry).rows(),
    ]
