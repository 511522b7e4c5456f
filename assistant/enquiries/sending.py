"""One attempt to hand an enquiry over, and an honest word on how it ended. Nothing here writes to the database."""

import base64
import hmac
import smtplib
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parseaddr
from http import HTTPStatus

from django.conf import settings
from django.core import mail
from django.core.mail.backends import smtp
from django.utils.translation import gettext as _

from assistant.enquiries import formats
from assistant.enquiries.forms import one_line
from assistant.enquiries.particulars import Offered, Particulars
from assistant.models import Business
from assistant.models.enquiries import SECRET_PREFIX, Delivery, Destination, Enquiry
from search import outbound
from search.models import Status as VehicleStatus
from search.models import Vehicle

Status = Delivery.Status
WEBHOOK_SECONDS = 15


@dataclass(frozen=True)
class Ending:
    status: Delivery.Status
    detail: str = ""
    # Another attempt may do better, and can't make a duplicate that the receiver has no way to spot.
    retry: bool = False


def attempt(delivery: Delivery, about_to_send: Callable[[], None] = lambda: None) -> Ending:
    """`about_to_send` is called at the last moment at which the other side certainly has nothing."""
    destination = delivery.destination
    if destination is None:
        return Ending(Status.FAILED, _("Its destination was deleted."))
    return (_mail if destination.is_mail else _post)(delivery, destination, about_to_send)


def send_test(destination: Destination, site: str) -> Ending:
    vehicle = Vehicle.objects.filter(status=VehicleStatus.AVAILABLE).first()
    example = Enquiry(
        reference="TEST",
        kind=Enquiry.Kind.QUESTION,
        name=_("Test Enquiry"),
        phone="202-555-0100",
        email="test@example.com",
        message=_("This is a test from the admin pages. Nobody is waiting for a reply."),
        particulars=Particulars(
            business=Business.current().name, vehicle=Offered.of(vehicle) if vehicle else None
        ).as_json(),
        site=site,
    )
    return attempt(Delivery(enquiry=example, destination=destination))


def _letter(delivery: Delivery, destination: Destination) -> mail.EmailMessage:
    enquiry = delivery.enquiry
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    headers = {"Message-ID": f"<{delivery.key}@{domain}>"}
    if destination.kind == Destination.Kind.ADF:
        body, reply_to = formats.as_adf(enquiry, resend=delivery.may_have_arrived), []
    else:
        body, reply_to = formats.as_text(enquiry), [enquiry.email] if enquiry.email else []
        # Or an out-of-office reply would go to the address that the visitor typed.
        headers |= {"Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "All"}
    return mail.EmailMessage(
        formats.subject(enquiry), body, to=[destination.address], reply_to=reply_to, headers=headers
    )


def _mail(delivery: Delivery, destination: Destination, about_to_send: Callable[[], None]) -> Ending:
    if not settings.MAILERS:
        return Ending(Status.FAILED, _("No mail server is set up. The operator sets one with EMAIL_URL."))
    letter, server = _letter(delivery, destination), mail.mailers.default
    connected = False
    try:
        server.open()
        # smtplib would put off its greeting until the message, and a stall there would look like a lost answer.
        if isinstance(server, smtp.EmailBackend) and server.connection:
            server.connection.ehlo_or_helo_if_needed()
        connected = True
        about_to_send()
        server.send_messages([letter])
    except OSError as error:
        if connected:
            return _mail_failure(error)
        return Ending(Status.FAILED, _("Could not connect to the mail server: %s") % _brief(error), retry=True)
    finally:
        # A rude goodbye changes nothing about a message that the server has already taken.
        with suppress(OSError):
            server.close()
    return Ending(Status.DELIVERED, _("The mail server accepted it."))


def _mail_failure(error: OSError) -> Ending:
    code, words = 0, b""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        [(code, words)] = error.recipients.values()
    elif isinstance(error, smtplib.SMTPResponseException) and isinstance(error.smtp_error, bytes):
        code, words = error.smtp_code, error.smtp_error
    if code < 400:
        return Ending(Status.UNKNOWN, _("The mail server never said whether it took the message: %s") % _brief(error))
    answer = _brief(f"{code} {words.decode(errors='replace')}")
    return Ending(Status.FAILED, _("The mail server refused it: %s") % answer, retry=code < 500)


def _brief(said: object) -> str:
    return one_line(str(said))[:300]


def _signed_headers(key: str, body: bytes, secret: str) -> dict[str, str]:
    """As the Standard Webhooks specification has them, so a receiver can use one of its libraries."""
    now = str(int(time.time()))
    signing_key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    signature = base64.b64encode(hmac.digest(signing_key, f"{key}.{now}.".encode() + body, "sha256")).decode()
    return {
        "Content-Type": "application/json",
        "Idempotency-Key": key,
        "Webhook-Id": key,
        "Webhook-Timestamp": now,
        "Webhook-Signature": f"v1,{signature}",
    }


def _post(delivery: Delivery, destination: Destination, about_to_send: Callable[[], None]) -> Ending:
    body = formats.as_json(delivery.enquiry)
    headers = _signed_headers(str(delivery.key), body, destination.secret)
    about_to_send()
    try:
        answer = outbound.send("POST", destination.address, content=body, headers=headers, seconds=WEBHOOK_SECONDS)
    except outbound.NotSent as error:
        return Ending(Status.FAILED, _brief(error), retry=not isinstance(error, outbound.Refused))
    except outbound.OutcomeUnknown as error:
        return Ending(Status.UNKNOWN, _brief(error), retry=True)
    detail = _("The receiver answered with status %d.") % answer.status
    if answer.ok:
        return Ending(Status.DELIVERED, detail)
    # A gateway that lost touch with the receiver knows no more than we do.
    unsure = answer.status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
    return Ending(Status.UNKNOWN if unsure else Status.FAILED, detail, retry=answer.status != HTTPStatus.GONE)
