from pathlib import Path

import pytest
from django.contrib.auth.models import Group, User
from PIL import Image
from playwright.sync_api import expect

from search.models import Vehicle
from search.stock.editing import edit_vehicle
from tests.browser.chat import say
from tests.factories import add_vehicle

DEALER_FILE = """Stock list;March

Ref;Vehicle;Odometer;Sticker;Cost
K1;2019 NISSAN LEAF SV;31.000 mi.;$14.500;$11.000
K2;2018 Jeep Grand Cherokee Limited;51.000 mi.;$21.900;$17.000
K3;2017 Honda Civic;70.000 mi.;$1;$9.000
"""


@pytest.fixture
def staff(page):
    User.objects.create_user("pat", password="a long password", is_staff=True).groups.add(
        Group.objects.get(name="Stock staff")
    )
    page.goto("/admin/")
    page.get_by_label("Username").fill("pat")
    page.get_by_label("Password").fill("a long password")
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("**/admin/")
    return page


def test_from_upload_to_chat(staff):
    page = staff
    page.get_by_role("link", name="Import your stock file").click()
    page.get_by_label("File").set_input_files(
        {"name": "lot.csv", "mimeType": "text/csv", "buffer": DEALER_FILE.encode()}
    )
    page.get_by_role("button", name="Continue").click()
    expect(page.locator(".errornote")).to_contain_text("No column holds the asking price")
    page.get_by_label("Price", exact=True).select_option("Sticker")
    expect(page.get_by_role("cell", name="$14.500")).to_be_visible()
    page.get_by_label("Where is your lot?").fill("Omaha")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#refuse")).to_contain_text("token price")
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("link", name="Try the chat").click()
    say(page, "an SUV in Omaha")
    expect(page.locator("body")).to_contain_text("Grand Cherokee")
    expect(page.locator("body")).to_contain_text("$21,900")
    expect(page.locator("body")).not_to_contain_text("Leaf")


def test_editing_in_the_list(staff):
    page, vehicle = staff, add_vehicle(stock_id="K1")
    page.goto("/admin/search/vehicle/")
    price = page.get_by_label("Price of K1")
    price.fill("18500")
    price.press("Enter")
    expect(page.locator("#result_list [role=status]")).to_have_text("Saved")
    edit_vehicle(vehicle.pk, 2, {"price": 18_000}, "sam")
    page.get_by_label("Status of K1").select_option("sold")
    expect(page.locator("#result_list [role=status]")).to_contain_text("sam: Price: 18,500 → 18,000")
    expect(price).to_have_value("18000")
    page.get_by_label("Status of K1").select_option("sold")
    expect(page.locator("#result_list [role=status]")).to_have_text("Saved")
    assert Vehicle.objects.values_list("price", "status").get() == (18_000, "sold")


def test_uploading_and_ordering_photos(staff, tmp_path):
    page, vehicle = staff, add_vehicle()
    files = [Path(tmp_path, f"{colour}.png") for colour in ("red", "green", "blue")]
    for file in files:
        Image.new("RGB", (90, 60), file.stem).save(file)
    page.goto(f"/admin/search/vehicle/{vehicle.pk}/change/")
    page.get_by_label("Add photos").set_input_files(files)
    page.get_by_role("button", name="Save and continue editing").first.click()
    expect(page.locator(".photos img")).to_have_count(3)
    _red, green, blue = Vehicle.objects.get().photos
    page.get_by_role("button", name="Remove photo").first.click()
    page.get_by_role("button", name="Move later").first.click()
    page.get_by_role("button", name="Save", exact=True).first.click()
    expect(page.locator("img.thumbnail")).to_have_js_property("naturalWidth", 90)
    assert Vehicle.objects.get().photos == [blue, green]
