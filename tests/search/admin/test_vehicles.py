import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from search.installation import stock_names
from search.models import Tag, Vehicle
from search.stock.editing import set_lot
from tests.factories import add_vehicle
from tests.search.admin.pages import as_posted, opened
from tests.search.stock.importing import civics, run_import, stock

LIST = "/admin/search/vehicle/"


def picture(colour):
    content, exif = io.BytesIO(), Image.Exif()
    exif[0x010F] = "A phone"
    Image.new("RGB", (2000, 1000), colour).save(content, "JPEG", exif=exif)
    return SimpleUploadedFile("car.jpg", content.getvalue())


def act(client, action, **data):
    return client.post(LIST, {"action": action, "_selected_action": stock("id"), **data})


def test_a_new_vehicle_takes_the_lot_and_is_known_to_the_chat(staff):
    set_lot(("Omaha", "NE"), "pat")
    stock_names()
    staff.post(f"{LIST}add/", opened(staff, f"{LIST}add/", make="vw", model="thing", price=9000, features=["sunroof"]))
    assert stock("make", "model", "features", "city", "added_by") == [
        ("Volkswagen", "Thing", ("sunroof",), "Omaha", "pat")
    ]
    assert stock_names().models_named("volkswagen thing")


def test_saving_locks_and_records_only_what_changed(staff):
    vehicle = add_vehicle(["ulez"], features=["sunroof"], description="a\nb", derived=["fuel", "body"])
    page = f"{LIST}{vehicle.pk}/change/"
    staff.post(page, opened(staff, page, fuel="diesel", description="a\r\nb"))
    assert stock("fuel", "locked", "derived") == [("diesel", ["fuel"], ["body"])]
    assert [(change.who, change.changes) for change in vehicle.history.all()] == [
        ("pat", {"fuel": ["petrol", "diesel"]})
    ]
    assert "<td>Fuel</td><td>Petrol</td><td>Diesel</td>" in staff.get(f"{LIST}{vehicle.pk}/history/").text
    staff.post(page, opened(staff, page, release=["fuel"]))
    assert stock("fuel", "locked") == [("diesel", [])]


def test_a_new_city_does_not_keep_the_old_coordinates(staff):
    page = f"{LIST}{add_vehicle(latitude=30.27, longitude=-97.74).pk}/change/"
    staff.post(page, opened(staff, page, city="Dallas"))
    assert stock("location__label", "latitude") == [("Dallas, TX", None)]


def test_the_second_editor_is_warned_and_overwrites_nothing(staff, signed_in):
    page, other = f"{LIST}{add_vehicle().pk}/change/", signed_in("sam", "Stock staff")
    stale = opened(other, page, colour="red")
    staff.post(page, opened(staff, page, price=19_000, tags=[Tag.objects.get(slug="ulez").pk]))
    warned = other.post(page, stale)
    assert "pat: Price: 20,000 → 19,000" in warned.text
    assert stock("price", "colour") == [(19_000, None)]
    other.post(page, as_posted(warned.context["adminform"].form))
    assert stock("price", "colour", "tags__slug") == [(19_000, "red", "ulez")]


def test_a_quick_edit_from_a_stale_list_is_refused(staff):
    quick = f"{LIST}{add_vehicle().pk}/quick/"
    assert staff.post(quick, {"seen": 1, "price": 18_000}).json()["seen"] == 2
    stale = staff.post(quick, {"seen": 1, "price": 17_000})
    assert (stale.status_code, stale.json()["price"]) == (409, 18_000)
    assert staff.post(quick, {"seen": 2, "price": 0}).status_code == 400
    assert stock("price") == [18_000]


def test_photos_are_redrawn_and_served_inert(staff, client):
    page = f"{LIST}{add_vehicle(photos=['https://p.test/a.jpg']).pk}/change/"
    staff.post(page, opened(staff, page, uploads=[picture("red"), picture("blue")]))
    [photos] = stock("photos")
    served = client.get(photos[1], headers={"Accept-Encoding": "gzip"})
    image = Image.open(io.BytesIO(served.getvalue()))
    assert (len(photos), image.size, dict(image.getexif())) == (3, (1600, 800), {})
    assert (served["Content-Type"], served["X-Content-Type-Options"]) == ("image/jpeg", "nosniff")
    assert "Content-Encoding" not in served
    assert client.get(f"/photos/{'0' * 32}.jpg").status_code == 404


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"uploads": SimpleUploadedFile("car.jpg", b"<svg onload='go()'/>")}, "not a JPEG"),
        ({"photos": "javascript:go()"}, "not a whole http"),
        ({"latitude": 30}, "Give both"),
        ({"latitude": 300, "longitude": 1}, "Latitude runs"),
        ({"price": 0}, "greater than or equal to 1"),
    ],
)
def test_a_wrong_value_is_explained(staff, changes, error):
    page = f"{LIST}{add_vehicle().pk}/change/"
    assert error in staff.post(page, opened(staff, page, **changes)).text
    assert stock("version") == [1]


def test_a_stock_id_that_is_taken_is_explained(staff):
    page, taken = f"{LIST}add/", add_vehicle().stock_id
    assert (
        "already exists"
        in staff.post(page, opened(staff, page, stock_id=taken, make="Kia", model="Rio", price=9000)).text
    )
    assert stock("stock_id") == [taken]


def test_bulk_actions(staff):
    add_vehicle(price=10_000)
    add_vehicle(["ulez"], price=20_000)
    tags = dict(Tag.objects.values_list("slug", "pk"))
    assert "2 vehicles" in act(staff, "reprice").text
    assert "None was changed" in act(staff, "reprice", apply=1, how="less", amount=10_000).text
    act(staff, "reprice", apply=1, how="less_percent", amount=5)
    act(staff, "tag", apply=1, add=[tags["tipper"]], remove=[tags["ulez"]])
    assert "less than or equal to 100" in act(staff, "set_facts", apply=1, seats=500).text
    act(staff, "set_facts", apply=1, seats=7)
    act(staff, "mark_sold")
    assert stock("price", "tags__slug", "seats", "status") == [
        (9500, "tipper", 7, "sold"),
        (19_000, "tipper", 7, "sold"),
    ]
    act(staff, "release")
    assert stock("locked") == [[], []]
    assert act(staff, "export").getvalue().count(b"Civic") == 2


def test_search_and_filters(staff):
    add_vehicle(make="<b>Kia", fuel=None)
    add_vehicle(year=2015, transmission="manual")
    for query, year in {"q=2015+civic": 2015, "missing=fuel": 2021, "missing=any": 2021, "of_make=Honda": 2015}.items():
        page = staff.get(f"{LIST}?{query}")
        assert [vehicle.year for vehicle in page.context["cl"].result_list] == [year]
        assert "<b>Kia" not in page.text
    assert not staff.get(f"{LIST}?of_make=%00").context["cl"].result_list


def test_missing_facts_are_named_in_the_markets_words(staff, use_market):
    use_market("uk")
    add_vehicle(transmission=None)
    page = staff.get(f"{LIST}missing/").text
    assert ("Gearbox" in page, "Transmission" in page) == (True, False)


def test_a_model_is_filled_at_once_and_later_arrivals_too(staff, tmp_path):
    run_import(tmp_path, civics(1))
    plate = add_vehicle(fuel="hybrid").nameplate_id
    assert "2 vehicles lack a fact" in staff.get("/admin/").text
    assert "Honda Civic" in staff.get(f"{LIST}missing/").text
    staff.post(f"{LIST}missing/", {"model": plate, f"{plate}-fuel": "petrol", "remember": "on"})
    run_import(tmp_path, civics(1, 2))
    assert stock("fuel") == ["petrol", "hybrid", "petrol"]


def test_the_lot_must_be_one_town_and_moves_only_its_own(staff):
    add_vehicle(city="", region="")
    add_vehicle(city="Portland", region="ME")
    assert "could be several towns" in staff.post(f"{LIST}lot/", {"town": "Portland"}).text
    staff.post(f"{LIST}lot/", {"town": "Portland, Maine"})
    staff.post(f"{LIST}lot/", {"town": "Waco"})
    assert stock("location__label") == ["Waco, TX", "Portland, ME"]


def test_the_sample_can_be_removed_and_no_vehicle_deleted(staff):
    add_vehicle(is_sample=True)
    own = add_vehicle()
    assert "sample stock" in staff.get("/admin/").text
    staff.post(f"{LIST}remove-sample/")
    assert list(staff.get(LIST).context["cl"].result_list) == [own]
    assert staff.post(f"{LIST}{own.pk}/delete/", {"post": "yes"}).status_code == 403
    assert Vehicle.objects.count() == 2


@pytest.mark.parametrize("page", ["tag", "source"])
def test_a_count_of_vehicles_on_sale_links_to_them(staff, tmp_path, page):
    run_import(tmp_path, "Stock,Make,Model,Price,Tags,Status\nA1,Kia,Rio,9000,ULEZ,live\nA2,Kia,Rio,9000,ULEZ,sold\n")
    add_vehicle()
    address = re.search(r'<a href="([^"]+)">1</a>', staff.get(f"/admin/search/{page}/").text)[1]
    assert [vehicle.stock_id for vehicle in staff.get(address).context["cl"].result_list] == ["A2", "A1"]
