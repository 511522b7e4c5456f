import re

import pytest
from django.conf import settings
from django.test import Client

from assistant.chat.visitor import HEADER
from assistant.models.enquiries import EmbeddingSite, Enquiry
from tests.assistant.enquiries.shopper import Shopper, form_on

pytestmark = pytest.mark.django_db

SITE = "https://www.dealer.example"


def ancestors(response):
    return re.search(r"frame-ancestors ([^;]*)", response["Content-Security-Policy"])[1]


def test_only_listed_sites_may_frame_and_only_the_frames_page(admin_client):
    assert ancestors(admin_client.get("/embed/")) == "'none'"
    EmbeddingSite.objects.create(origin=SITE)
    frame = admin_client.get("/embed/")
    assert (ancestors(frame), frame.has_header("X-Frame-Options")) == (SITE, False)
    for address in ("/", "/admin/", "/admin/login/", "/admin/assistant/enquiry/", "/nowhere"):
        page = admin_client.get(address)
        assert (ancestors(page), page["X-Frame-Options"]) == ("'none'", "DENY")


def test_no_two_visitors_can_be_given_the_same_frame(client):
    first, second = client.get("/embed/"), client.get("/embed/")
    assert "no-store" in first["Cache-Control"]
    assert len({re.search(r'data-token="([^"]+)"', page.text)[1] for page in (first, second)}) == 2


def test_the_admin_shows_what_to_paste(admin_client):
    page = admin_client.get("/admin/assistant/embeddingsite/").text
    assert 'script src="http://testserver/widget.js"' in page
    assert 'iframe src="http://testserver/embed/"' in page


def test_a_frame_needs_no_cookie_and_is_given_none():
    shopper = Shopper(framed=True)
    shopper.send(shopper.draft(), {"Origin": "http://testserver"})
    assert Enquiry.objects.count() == 1
    assert not shopper.client.cookies


def test_a_frame_is_still_checked_for_its_origin_and_csrf_token():
    EmbeddingSite.objects.create(origin=SITE)
    shopper = Shopper(framed=True)
    page, theirs = shopper.draft(), form_on(Shopper(framed=True).draft())[1]["csrfmiddlewaretoken"]
    assert shopper.send(page, {"Origin": SITE}).status_code == 403
    assert shopper.send(page, csrfmiddlewaretoken="").status_code == 403
    assert shopper.send(page, csrfmiddlewaretoken=theirs).status_code == 403
    assert not Enquiry.objects.exists()


def test_a_frames_csrf_token_is_no_good_in_the_admin(admin_user):
    shopper = Shopper(framed=True)
    token = form_on(shopper.draft())[1]["csrfmiddlewaretoken"]
    shopper.client.force_login(admin_user)
    data = {"origin": SITE, "csrfmiddlewaretoken": token}
    assert shopper.client.post("/admin/assistant/embeddingsite/add/", data).status_code == 403
    assert settings.CSRF_COOKIE_NAME not in shopper.client.cookies


def test_a_token_counts_only_where_it_belongs():
    shopper = Shopper()
    assert shopper.client.get(shopper.address).status_code == 200
    assert shopper.client.get(shopper.address, headers={HEADER: "stale"}).status_code == 401
    assert Client().get(shopper.address, {HEADER: shopper.token}).status_code == 404
