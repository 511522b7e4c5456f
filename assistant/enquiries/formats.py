"""An enquiry as a readable text, as ADF 1.0 for a dealer's CRM, and as JSON."""

import json
from email.utils import parseaddr
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.enquiries.forms import one_line, printable
from assistant.enquiries.particulars import Offered, contact_rows, particulars_of, request_rows
from assistant.models.enquiries import Enquiry
from search.installation import current_market

ADF_PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n<?adf version="1.0"?>\n'


def inbox_address(enquiry: Enquiry) -> str:
    if enquiry.pk is None:
        return enquiry.site + reverse("admin:assistant_enquiry_changelist")
    return enquiry.site + reverse("admin:assistant_enquiry_change", args=[enquiry.pk])


def subject(enquiry: Enquiry) -> str:
    """It holds nothing that the shopper typed."""
    vehicle = particulars_of(enquiry).vehicle
    about = f": {vehicle.title}" if vehicle else ""
    return one_line(f"{enquiry.get_kind_display()}{about} [{enquiry.reference}]")


def as_text(enquiry: Enquiry) -> str:
    heading = _("Enquiry %s came in through the chat.") % enquiry.reference
    footer = _("Open it in the inbox: %s") % inbox_address(enquiry)
    return "\n\n".join((heading, _listed(contact_rows(enquiry)), _request(enquiry), footer)) + "\n"


def _listed(rows: list[tuple[str, list[str]]]) -> str:
    return "\n".join(f"{label}: " + "\n  ".join(map(one_line, lines)) for label, lines in rows)


def _request(enquiry: Enquiry) -> str:
    # Quoted, so that no line of the message can pass for one of ours.
    quoted = "\n".join(f"> {line}" for line in enquiry.message.splitlines())
    return _listed(request_rows(enquiry)) + (f"\n\n{_('Message')}:\n{quoted}" if quoted else "")


def as_adf(enquiry: Enquiry, *, resend: bool = False) -> str:
    particulars = particulars_of(enquiry)
    root = Element("adf")
    prospect = SubElement(root, "prospect", status="resend" if resend else "new")
    _add(prospect, "id", enquiry.reference, sequence="1", source="Forecourt")
    _add(prospect, "requestdate", timezone.localtime(enquiry.created_at).isoformat(timespec="seconds"))
    _add_vehicle(prospect, particulars.vehicle, "test-drive" if enquiry.kind == Enquiry.Kind.TEST_DRIVE else "buy")
    _add_customer(prospect, enquiry)
    vendor = SubElement(prospect, "vendor")
    _add(vendor, "vendorname", particulars.business)
    contact = SubElement(vendor, "contact")
    _add(contact, "name", particulars.business, part="full", type="business")
    _add(contact, "email", parseaddr(settings.DEFAULT_FROM_EMAIL)[1])
    provider = SubElement(prospect, "provider")
    _add(provider, "name", "Forecourt", part="full", type="business")
    _add(provider, "url", enquiry.site)
    ElementTree.indent(root)
    # Character references keep it ASCII, so it survives a CRM that ignores the e-mail's charset.
    document: bytes = ElementTree.tostring(root, "us-ascii", short_empty_elements=False)
    return f"{ADF_PROLOGUE}{document.decode()}\n"


def _add(parent: Element, tag: str, value: object, **attributes: str) -> None:
    if value not in (None, ""):
        SubElement(parent, tag, attributes).text = printable(str(value))


def _add_vehicle(prospect: Element, vehicle: Offered | None, interest: str) -> None:
    # ADF takes a missing status for "new", and requires year, make and model even where there is no vehicle.
    status = "new" if vehicle and vehicle.condition == "new" else "used"
    element = SubElement(prospect, "vehicle", interest=interest, status=status)
    for name in ("year", "make", "model"):
        SubElement(element, name).text = printable(str(getattr(vehicle, name, None) or ""))
    if vehicle:
        market = current_market()
        _add(element, "vin", vehicle.vin)
        _add(element, "stock", vehicle.stock_id)
        _add(element, "trim", vehicle.trim)
        _add(element, "bodystyle", vehicle.body)
        _add(element, "odometer", vehicle.mileage, units=market.distance_unit)
        _add(element, "price", vehicle.price, type="asking", currency=market.currency)


def _add_customer(prospect: Element, enquiry: Enquiry) -> None:
    customer = SubElement(prospect, "customer")
    contact = SubElement(customer, "contact")
    first, _space, last = enquiry.name.rpartition(" ")
    # Some CRMs reject a lead without a first and a last name.
    _add(contact, "name", first, part="first")
    _add(contact, "name", last, part="last" if first else "full")
    _add(contact, "email", enquiry.email)
    wants_call = enquiry.kind == Enquiry.Kind.CALLBACK
    time = (wants_call and enquiry.preferred_time) or "nopreference"
    _add(contact, "phone", enquiry.phone, type="voice", time=time, preferredcontact=str(int(wants_call)))
    _add(customer, "comments", _request(enquiry))


def as_json(enquiry: Enquiry) -> bytes:
    particulars, market = particulars_of(enquiry), current_market()
    data = {
        "reference": enquiry.reference,
        "kind": enquiry.kind,
        "business": particulars.business,
        "customer": {"name": enquiry.name, "phone": enquiry.phone or None, "email": enquiry.email or None},
        "message": enquiry.message,
        "preferred_day": enquiry.preferred_day.isoformat() if enquiry.preferred_day else None,
        "preferred_time": enquiry.preferred_time or None,
        "vehicle": _public(particulars.vehicle) if particulars.vehicle else None,
        "shortlist": list(map(_public, particulars.shortlist)),
        "search": {
            "must_haves": particulars.must_haves,
            "preferences": particulars.preferences,
            "constraints": particulars.constraints.wishes(),
        },
        "currency": market.currency,
        "distance_unit": market.distance_unit,
        "inbox_url": inbox_address(enquiry),
    }
    event = "enquiry.test" if enquiry.pk is None else "enquiry.created"
    return json.dumps({"type": event, "timestamp": enquiry.created_at.isoformat(), "data": data}).encode()


def _public(vehicle: Offered) -> dict[str, Any]:
    return vehicle.model_dump(mode="json", exclude={"id"})
