import base64
import hashlib
import hmac
import json
import threading
from datetime import datetime

import pytest

from assistant.enquiries import jobs, sending
from assistant.enquiries.jobs import acknowledge, resend
from assistant.models.enquiries import Delivery, Destination
from tests.assistant.enquiries.making import add_destination, enquire, statuses, work, work_later
from tests.assistant.enquiries.receivers import closed_port
from tests.factories import add_vehicle

pytestmark = pytest.mark.django_db


def keys(receiver):
    return [headers["Idempotency-Key"] for *_request, headers in receiver.requests]


def test_each_destination_gets_it_once_and_only_after_it_is_stored(smtp, receiver):
    add_destination("email", "sales@example.com")
    add_destination("adf", "crm@example.com")
    add_destination("webhook", receiver.hook)
    add_destination("email", "off@example.com", is_active=False)
    enquire(add_vehicle())
    assert statuses() == ["pending"] * 3
    assert not smtp.envelopes
    work()
    work_later()
    assert statuses() == ["delivered"] * 3
    assert [one.rcpt_tos for one in smtp.envelopes] == [["sales@example.com"], ["crm@example.com"]]
    assert len(receiver.requests) == 1
    readable, adf = smtp.messages
    assert readable["Reply-To"] == "shopper@example.org"
    assert adf.get_content().startswith("<?xml")


def test_a_webhook_is_signed_with_its_destinations_secret(receiver):
    secret = add_destination("webhook", receiver.hook).secret
    enquiry = enquire()
    work()
    [(_method, _path, body, headers)] = receiver.requests
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.{body.decode()}".encode()
    digest = hmac.new(base64.b64decode(secret[len("whsec_") :]), signed, hashlib.sha256).digest()
    assert headers["webhook-signature"] == "v1," + base64.b64encode(digest).decode()
    assert json.loads(body)["data"]["reference"] == enquiry.reference


def test_a_failing_webhook_backs_off_under_one_key_and_then_stops(receiver):
    add_destination("webhook", receiver.hook)
    receiver.pages["/hook"] = (500, {}, b"")
    enquire()
    work()
    work()
    assert len(receiver.requests) == 1
    waits = []
    while (delivery := Delivery.objects.get()).next_try_at:
        waits.append(delivery.next_try_at - datetime.fromisoformat(delivery.attempts[-1]["at"]))
        work_later()
    assert waits == list(jobs.BACKOFF) == sorted(waits)
    assert keys(receiver) == [str(delivery.key)] * (len(waits) + 1)
    assert len({body for _method, _path, body, _headers in receiver.requests}) == 1
    assert delivery.status == "failed"


@pytest.mark.parametrize(
    ("code", "status", "retried"),
    [(302, "failed", True), (401, "failed", True), (410, "failed", False), (504, "unknown", True)],
)
def test_what_a_webhooks_answer_means(receiver, code, status, retried):
    add_destination("webhook", receiver.hook)
    receiver.pages["/hook"] = (code, {"Location": "/hook"}, b"")
    enquire()
    work()
    delivery = Delivery.objects.get()
    assert (delivery.status, bool(delivery.next_try_at), len(receiver.requests)) == (status, retried, 1)


def test_a_webhook_that_accepts_and_then_hangs_is_retried_under_the_same_key(receiver, monkeypatch):
    add_destination("webhook", receiver.hook)
    enquire()
    release = threading.Event()
    receiver.pages["/hook"] = lambda _handler: release.wait(30)
    with monkeypatch.context() as patch:
        patch.setattr(sending, "WEBHOOK_SECONDS", 1)
        work()
    release.set()
    assert statuses() == ["unknown"]
    receiver.pages["/hook"] = (503, {}, b"")
    work_later()
    assert statuses() == ["unknown"]
    receiver.pages["/hook"] = (200, {}, b"")
    work_later()
    assert statuses() == ["delivered"]
    assert keys(receiver) == [str(Delivery.objects.get().key)] * 3


def test_a_webhook_goes_to_no_private_address_by_default(receiver, settings):
    settings.FORECOURT_PRIVATE_ADDRESSES = False
    add_destination("webhook", receiver.hook)
    enquire()
    work()
    delivery = Delivery.objects.get()
    assert (delivery.status, delivery.next_try_at, receiver.requests) == ("failed", None, [])
    assert "private" in delivery.attempts[0]["detail"]


def mail_options(settings):
    return settings.MAILERS["default"]["OPTIONS"]


def test_mail_that_is_accepted_with_no_answer_waits_for_a_person(smtp, settings):
    add_destination("adf")
    enquire()
    smtp.on["DATA"], mail_options(settings)["timeout"] = "hang", 1
    work()
    smtp.on.clear()
    work_later()
    assert (statuses(), len(smtp.messages)) == (["unknown"], 1)
    assert resend(Delivery.objects.get(), attempts_seen=1)
    work()
    first, second = smtp.messages
    assert statuses() == ["delivered"]
    assert first["Message-ID"] == second["Message-ID"]
    assert 'status="new"' in first.get_content()
    assert 'status="resend"' in second.get_content()


@pytest.mark.parametrize("command", ["RCPT", "DATA"])
@pytest.mark.parametrize(("answer", "ends"), [("451 Try later", "delivered"), ("550 No such user", "failed")])
def test_refused_mail_is_retried_only_where_the_server_asks_for_that(smtp, command, answer, ends):
    add_destination()
    enquire()
    smtp.on[command] = answer
    work()
    assert statuses() == ["failed"]
    assert answer in Delivery.objects.get().attempts[0]["detail"]
    smtp.on.clear()
    work_later()
    assert (statuses(), len(smtp.messages)) == ([ends], int(ends == "delivered"))


def test_mail_waits_for_a_server_that_is_down(smtp, settings):
    add_destination()
    enquire()
    with closed_port() as mail_options(settings)["port"]:
        work()
    assert statuses() == ["failed"]
    mail_options(settings)["port"] = smtp.port
    work_later()
    assert (statuses(), len(smtp.messages)) == (["delivered"], 1)


def test_mail_waits_for_a_server_that_greets_and_then_stalls(smtp, settings):
    add_destination()
    enquire()
    smtp.on["EHLO"], mail_options(settings)["timeout"] = "hang", 1
    work()
    assert statuses() == ["failed"]
    smtp.on.clear()
    work_later()
    assert (statuses(), len(smtp.messages)) == (["delivered"], 1)


def test_mail_keeps_accents_and_long_lines(smtp):
    add_destination("email", "sales@bücher.example")
    enquire(name="Zoë Müller", email="o'neil+cars@bücher.example", message="é" * 1500)
    work()
    [letter] = smtp.messages
    assert (letter["To"], letter["Reply-To"]) == ("sales@xn--bcher-kva.example", "o'neil+cars@xn--bcher-kva.example")
    assert "Zoë Müller" in letter.get_content()
    assert "é" * 1500 in letter.get_content()


def test_a_rude_goodbye_does_not_undo_a_delivery(smtp):
    add_destination()
    enquire()
    smtp.on["QUIT"] = "554 Go away"
    work()
    assert statuses() == ["delivered"]


def test_with_no_mail_server_the_enquiry_is_kept_and_the_failure_says_why(settings):
    settings.MAILERS = {}
    add_destination()
    delivery = enquire().deliveries.get()
    work()
    delivery.refresh_from_db()
    assert (delivery.status, delivery.next_try_at) == ("failed", None)
    assert "EMAIL_URL" in delivery.attempts[0]["detail"]


@pytest.mark.parametrize("change", [lambda rows: rows.delete(), lambda rows: rows.update(is_active=False)])
def test_nothing_goes_to_a_destination_that_was_taken_away(smtp, change):
    add_destination()
    enquire()
    change(Destination.objects.all())
    work()
    assert (statuses(), smtp.messages) == (["failed"], [])
    assert "sales@example.com" in str(Delivery.objects.get())


def test_a_second_click_on_resend_sends_nothing_more(smtp):
    add_destination()
    delivery = enquire().deliveries.get()
    smtp.on["RCPT"] = "550 No"
    work()
    assert resend(delivery, attempts_seen=1)
    work()
    assert not resend(delivery, attempts_seen=1)
    smtp.on.clear()
    assert resend(delivery, attempts_seen=2)
    work()
    assert not resend(delivery, attempts_seen=3)
    work_later()
    assert len(smtp.messages) == 1


def test_a_delivery_that_was_dealt_with_is_not_retried(receiver):
    add_destination("webhook", receiver.hook)
    receiver.pages["/hook"] = (500, {}, b"")
    delivery = enquire().deliveries.get()
    work()
    assert acknowledge(delivery)
    work_later()
    assert len(receiver.requests) == 1


def test_a_fault_of_our_own_ends_as_a_visible_failure(smtp, monkeypatch):
    add_destination()
    enquire()
    monkeypatch.setattr(sending.formats, "as_text", lambda _enquiry: 1 / 0)
    for _attempt in range(jobs.DELIVERIES.attempts + 1):
        work_later()
    delivery = Delivery.objects.get()
    assert (delivery.status, delivery.next_try_at) == ("failed", None)
