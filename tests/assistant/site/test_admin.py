from io import BytesIO

import pytest
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse_lazy
from PIL import Image

from assistant.logs import JsonFormatter
from search.jobs.periodic import tick

pytestmark = pytest.mark.django_db

PAGES = {
    "Stock staff": "/admin/search/vehicle/",
    "Reviewers": reverse_lazy("admin:review_list"),
    "Sales": "/admin/assistant/enquiry/",
}


@pytest.mark.parametrize("group", PAGES)
def test_each_ready_made_group_reaches_its_own_pages_alone(client, group):
    user = User.objects.create(username="staff", is_staff=True)
    user.groups.add(Group.objects.get(name=group))
    client.force_login(user)
    assert client.get("/admin/").status_code == 200
    assert [name for name, page in PAGES.items() if client.get(page).status_code == 200] == [group]
    assert client.get("/admin/assistant/business/").status_code == 403


@pytest.mark.parametrize(
    ("guessing", "logged", "other"),
    [("192.0.2.100", "192.0.2.100", "192.0.2.2"), ("2001:db8:0:1::{}", "2001:db8:0:1::", "2001:db8:0:2::1")],
)
def test_guessing_passwords_locks_out_that_address_alone(client, caplog, guessing, logged, other):
    User.objects.create_superuser("owner", password="right horse battery")

    def sign_in(password, address, name="owner"):
        return client.post("/admin/login/", {"username": name, "password": password}, REMOTE_ADDR=address)

    for number in range(settings.AXES_FAILURE_LIMIT + 5):
        sign_in("wrong", guessing.format(number), f"guess{number}")
    assert AccessAttempt.objects.count() == settings.AXES_FAILURE_LIMIT
    assert logged in JsonFormatter().format(caplog.records[0])
    assert sign_in("right horse battery", guessing.format(99)).status_code == 429
    assert sign_in("right horse battery", other).status_code == 302


def test_the_front_page_says_whether_background_work_is_running(admin_client):
    assert "Background work has not run" in admin_client.get("/admin/").text
    tick()
    assert "Background work is running" in admin_client.get("/admin/").text


def test_the_business_sets_its_look_and_a_logo_must_be_a_picture(admin_client):
    def save(name, content):
        fields = {"name": "Hill & Dale", "colour": "#aa0000", "greeting": "Welcome in", "finance_deposit": 10}
        return admin_client.post(address, fields | {"logo": SimpleUploadedFile(name, content)})

    address = admin_client.get("/admin/assistant/business/").url
    Image.new("RGB", (8, 8)).save(picture := BytesIO(), "PNG")
    assert save("logo.png", b"<script>").status_code == save("logo.html", picture.getvalue()).status_code == 200
    assert save("logo.png", picture.getvalue()).status_code == 302
    page = admin_client.get("/").text
    assert all(part in page for part in ("Hill &amp; Dale", "Welcome in", "/brand/aa0000.css", "/brand/logo"))
    logo = admin_client.get("/brand/logo")
    assert (logo["Content-Type"], b"".join(logo)) == ("image/png", picture.getvalue())
