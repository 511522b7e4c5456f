import re

import pytest
from django.contrib.auth.models import Group, Permission
from django.test import Client
from django.urls import reverse

from assistant.models import Conversation, Run, Step
from assistant.models.review import Correction, Retention, Review
from assistant.review.admin import ADDRESSES
from search.models import Synonym
from tests.assistant.review.making import add_staff, chat, url

FOR_ADMINS = {"review_retention", "review_erase", "review_erase_visitor"}
POSTED = FOR_ADMINS | {"review_verdict", "review_rerun", "review_synonym", "review_case_drop"}
FORM = {"verdict": "good", "phrase": "ute", "meaning": "pickup", "days": 5, "contact": "a@example.org", "confirmed": ""}


def stored():
    return [model.objects.count() for model in (Conversation, Correction, Retention, Review, Synonym)]


@pytest.mark.parametrize(("route", "name"), [(route, name) for route, _view, name in ADDRESSES])
def test_each_address_is_open_only_to_its_permission(client, route, name):
    run = chat("an SUV").runs.get()
    Correction.objects.create(run=run, state={})
    known = {"pk": run.conversation_id, "sequence": 1, "run_id": run.pk, "table": "days"}
    address = reverse(f"admin:{name}", kwargs={key: known[key] for key in re.findall(r":(\w+)>", route)})
    before = stored()

    def responses():
        return client.get(address), client.post(address, FORM)

    assert all(response.url.startswith(reverse("admin:login")) for response in responses())
    stock_staff = add_staff("stock", "manage_privacy")
    stock_staff.user_permissions.add(*Permission.objects.filter(content_type__app_label="search"))
    client.force_login(stock_staff)
    assert [response.status_code for response in responses()] == [403, 403]
    assert stored() == before

    reviewer = add_staff("reviewer")
    reviewer.groups.add(Group.objects.get(name="Reviewers"))
    client.force_login(reviewer)
    response = client.post(address, FORM, follow=True) if name in POSTED else client.get(address, follow=True)
    assert response.status_code == (403 if name in FOR_ADMINS else 200)
    assert response.wsgi_request.path != reverse("admin:login")
    if name in POSTED:
        assert client.get(address).status_code == 405
        forged = Client(enforce_csrf_checks=True)
        forged.force_login(reviewer)
        assert forged.post(address, FORM).status_code == 403


def test_not_even_a_superuser_can_edit_a_trace(admin_client):
    conversation = chat("an SUV")
    run, step = Run.objects.get(), Step.objects.first()
    for model, pk in (("conversation", conversation.pk), ("run", run.pk), ("step", step.pk)):
        for action in (f"{pk}/change", f"{pk}/delete", "add"):
            assert admin_client.post(f"/admin/assistant/{model}/{action}/", {"post": "yes"}).status_code == 404
    assert admin_client.post(url("trace", conversation)).status_code == 405


def test_the_front_page_tells_only_reviewers_of_the_queue(client):
    chat("an SUV under 5k")
    for user, told in (
        (add_staff("reviewer", "review_conversations"), True),
        (add_staff("stock", "view_vehicle"), False),
    ):
        client.force_login(user)
        assert ("1 conversation is waiting for review" in client.get("/admin/").text) is told


@pytest.mark.parametrize("args", [("trace", 10**30), ("json", 0), ("run", 0), ("correct", 0, 1), ("csv", "nothing")])
def test_what_does_not_exist_is_not_found(reviewer, args):
    assert reviewer.get(url(*args)).status_code == 404
