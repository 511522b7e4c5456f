import uuid
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from assistant.enquiries.notices import destination_notices, inbox_notices
from assistant.models import Conversation
from assistant.models.enquiries import Delivery, Enquiry
from assistant.models.shortlist import change_shortlist
from search.constraints import Constraints
from search.models import Vehicle
from tests.assistant.enquiries.making import add_destination, enquire, statuses, work
from tests.factories import add_vehicle

pytestmark = pytest.mark.django_db

INBOX = "/admin/assistant/enquiry/"


def staff(*permissions, name="sales"):
    client = Client()
    client.user = User.objects.create_user(name, is_staff=True)
    client.user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    client.force_login(client.user)
    return client


@pytest.fixture
def sales():
    return staff("view_enquiry", "change_enquiry")


def page_of(enquiry):
    return f"{INBOX}{enquiry.pk}/change/"


def settle(client, delivery, **data):
    return client.post(reverse("admin:assistant_delivery_settle", args=[delivery.pk, 1]), data)


def notices():
    return [one.text for one in (*inbox_notices(), *destination_notices())]


def test_the_page_keeps_the_search_and_shortlist_after_the_conversation_and_stock_are_gone(sales):
    conversation = Conversation.objects.create(visitor=uuid.uuid4())
    change_shortlist(conversation.visitor, {add_vehicle(model="Accord").pk: 20_000}, keep=True)
    enquiry = enquire(add_vehicle(), conversation=conversation, constraints=Constraints(must={"price": {"max": 25000}}))
    conversation.delete()
    Vehicle.objects.all().delete()
    page = sales.get(page_of(enquiry)).text
    for expected in ("Test Shopper", "Honda Civic", "Honda Accord", "up to $25,000", "(withdrawn)"):
        assert expected in page


def test_the_page_links_to_the_vehicle_and_for_reviewers_to_the_conversation(sales, admin_client):
    enquiry = enquire(add_vehicle(stock_id="A/1"))
    trace = reverse("admin:review_trace", args=[enquiry.conversation_id])
    assert reverse("vehicle", args=["A/1"]) in sales.get(page_of(enquiry)).text
    assert [trace in client.get(page_of(enquiry)).text for client in (sales, admin_client)] == [False, True]


def test_typed_text_stays_text(sales):
    enquiry = enquire(name="<b>name</b>", message="<b>message</b>")
    for address in (INBOX, page_of(enquiry)):
        page = sales.get(address).text
        assert "&lt;b&gt;name" in page
        assert "<b>name" not in page
        assert "<b>message" not in page


def test_the_inbox_has_its_own_permission(smtp):
    add_destination()
    enquiry = enquire()
    smtp.on["RCPT"] = "550 No"
    work()
    stock, reader = staff("view_vehicle", "view_conversation", name="stock"), staff("view_enquiry", name="reader")
    assert [stock.get(INBOX).status_code, stock.get(page_of(enquiry)).status_code] == [403, 403]
    assert Enquiry.objects.get().read_at is None
    assert "Send again" not in reader.get(page_of(enquiry)).text
    assert settle(reader, enquiry.deliveries.get()).status_code == 403
    assert reader.post(page_of(enquiry), {"status": "won"}).status_code == 403


def test_sales_see_neither_a_webhooks_path_nor_the_settings(sales):
    destination = add_destination("webhook", "https://user:password@crm.example/hooks/private-part")
    page = sales.get(page_of(enquire())).text
    assert "Webhook: crm.example" in page
    assert "private-part" not in page
    assert "user:password" not in page
    assert sales.get("/admin/assistant/destination/").status_code == 403
    assert sales.post(f"/admin/assistant/destination/{destination.pk}/test/").status_code == 403
    assert sales.get("/admin/assistant/embeddingsite/").status_code == 403


def test_two_people_working_from_the_same_page_lose_nothing(sales):
    enquiry, colleague = enquire(), staff("change_enquiry", name="colleague")
    as_drawn = {"status": "new", "initial-status": "new", "owner": "", "initial-owner": ""}
    sales.post(page_of(enquiry), as_drawn | {"status": "contacted", "note": "Left a message."})
    colleague.post(page_of(enquiry), as_drawn | {"owner": colleague.user.pk, "note": "Mine now."})
    enquiry.refresh_from_db()
    assert (enquiry.status, enquiry.owner) == ("contacted", colleague.user)
    notes = list(enquiry.notes.values_list("author", "text"))
    assert notes == [("sales", "Left a message."), ("colleague", "Mine now.")]


def test_only_someone_who_can_read_it_can_own_it(sales):
    enquiry = enquire()
    response = sales.post(page_of(enquiry), {"status": "new", "owner": staff(name="stock").user.pk})
    assert list(response.context["adminform"].form.errors) == ["owner"]


def test_filters_search_and_actions(sales):
    first, second = enquire(add_vehicle(stock_id="ZX81")), enquire(name="Other Shopper")

    def listed(**query):
        return list(sales.get(INBOX, query).context["cl"].result_list)

    assert listed() == listed(show="unread") == [second, first]
    assert listed(q="zx81") == listed(q=first.reference.lower()) == [first]
    sales.post(INBOX, {"action": "take", "_selected_action": first.pk})
    sales.post(INBOX, {"action": "mark_spam", "_selected_action": second.pk})
    assert listed(show="mine") == listed(show="unread") == [first]
    assert listed(show="unowned") == listed(status__exact="spam") == [second]


def test_an_enquiry_is_unread_until_it_is_opened(sales):
    enquiry = enquire()
    sales.get(INBOX)
    assert "1 enquiry is unread." in notices()
    sales.get(page_of(enquiry))
    assert "1 enquiry is unread." not in notices()


def test_a_failure_is_flagged_until_it_is_resent(sales, smtp):
    add_destination()
    enquiry = enquire()
    smtp.on["RCPT"] = "550 No such user"
    work()
    assert "1 delivery of an enquiry failed." in notices()
    assert list(sales.get(INBOX, {"show": "undelivered"}).context["cl"].result_list) == [enquiry]
    assert "550 No such user" in sales.get(page_of(enquiry)).text
    smtp.on.clear()
    settle(sales, enquiry.deliveries.get())
    work()
    assert (statuses(), notices()) == (["delivered"], [])


def test_an_unknown_outcome_is_flagged_until_someone_deals_with_it(sales, smtp):
    add_destination()
    delivery = enquire().deliveries.get()
    Delivery.objects.update(status="sending")
    work()
    assert "1 delivery of an enquiry may not have arrived." in notices()
    settle(sales, delivery, acknowledge="")
    assert (statuses(), notices()) == (["unknown"], ["1 enquiry is unread."])


def test_a_delivery_that_no_worker_takes_is_flagged(smtp):
    add_destination()
    enquire()
    assert not any("no worker" in text for text in notices())
    Delivery.objects.update(next_try_at=timezone.now() - timedelta(minutes=11))
    assert any("no worker" in text for text in notices())


def test_nobody_is_notified_until_a_destination_can_be_sent_to(sales, settings):
    settings.MAILERS = {}
    assert "Nobody is being notified" in notices()[0]
    assert "Nobody is being notified" in sales.get(INBOX).text
    add_destination()
    assert "no mail server" in notices()[0]
    add_destination("webhook", "https://crm.example/hook")
    assert notices() == []
