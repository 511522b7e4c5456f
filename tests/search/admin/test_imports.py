from django.core.files.uploadedfile import SimpleUploadedFile

from search.jobs.work import run_job
from search.models import Source, Stage, StockImport
from search.stock.imports import IMPORT_JOB
from tests.search.admin.pages import as_posted
from tests.search.stock.importing import civics, stock

IMPORTS = "/admin/search/stockimport/"


def upload(client, content, **data):
    return client.post(f"{IMPORTS}add/", {"file": SimpleUploadedFile("stock.csv", content.encode()), **data})


def send(client, page, data):
    response = client.post(page, data)
    for pk in IMPORT_JOB.due().values_list("pk", flat=True):
        run_job(IMPORT_JOB, pk)
    return client.get(page) if response.status_code == 302 else response


def preview(client, page, **choices):
    return send(client, page, as_posted(client.get(f"{page}?columns").context["form"], **choices))


def apply(client, page, **data):
    plan = client.get(page).context["stock_import"].planned_at.isoformat()
    return send(client, page, {"step": "apply", "plan": plan, **data})


def test_choices_are_checked_and_remembered(staff):
    content = "Ref,Car,Tag,Colour\n{},2019 Honda Civic,15.5,Red\n"
    page = upload(staff, content.format(1)).url
    assert "No column holds the asking price. Choose it." in staff.get(page).text
    assert "too low for a vehicle" in preview(staff, page, column_price="Tag").text
    choices = {
        "column_price": "Tag",
        "price_unit": "thousand",
        "fixed_fuel": "Petrol",
        "column_colour": "",
        "lot": "Waco",
    }
    assert "To add" in preview(staff, page, **choices, replace=None).text
    assert stock("id") == []
    apply(staff, page)
    page = upload(staff, content.format(2), source=Source.objects.get().pk).url
    assert "Where is your lot" not in staff.get(page).text
    preview(staff, page, replace=None)
    apply(staff, page)
    assert stock("price", "fuel", "colour", "city") == [(15_500, "petrol", None, "Waco")] * 2


def test_refusals_are_shown_and_download_as_text(staff):
    page = upload(staff, civics(1) + "A2,Honda,Civic,2019,=<b>,1\n").url
    assert "<td>3</td><td>Price</td><td>=&lt;b&gt;</td>" in preview(staff, page).text
    download = staff.get(page.replace("change/", "plan/refuse.csv")).getvalue().decode()
    assert download.splitlines()[1] == "3,Price,'=<b>,This is not a number.,A2 2019 Honda Civic"


def test_a_held_import_needs_a_tick_and_the_plan_that_was_shown(staff):
    for content in (civics(1, 2, 3), civics(1)):
        page = upload(staff, content).url
        preview(staff, page)
        apply(staff, page)
    assert "held for you to confirm" in staff.get("/admin/").text
    assert "nothing was applied" in apply(staff, page, sure="on", plan="an earlier one").text
    assert stock("status") == ["available"] * 3
    apply(staff, page, sure="on")
    assert stock("status") == ["available", "withdrawn", "withdrawn"]


def test_staff_can_let_a_file_overrule_them(staff):
    page = upload(staff, civics(1)).url
    preview(staff, page)
    apply(staff, page)
    staff.post(f"/admin/search/vehicle/{stock('id')[0]}/quick/", {"seen": 1, "price": 14_000})
    page = upload(staff, civics(1)).url
    assert "Price: 14,000 → 15,000" in preview(staff, page).text
    send(staff, page, {"step": "overwrite"})
    apply(staff, page)
    assert stock("price") == [15_000]


def test_a_cancelled_import_cannot_be_applied(staff):
    page = upload(staff, civics(1)).url
    preview(staff, page)
    send(staff, page, {"step": "cancel"})
    apply(staff, page)
    assert (StockImport.objects.get().stage, stock("id")) == (Stage.CANCELLED, [])


def test_an_unreadable_upload_says_why_and_makes_no_source(staff):
    assert "web page" in upload(staff, "<html></html>").text
    assert not Source.objects.exists()


def test_a_new_feed_is_pulled_for_a_preview(staff):
    feed = {"name": "DMS", "every_hours": 6}
    assert "whole http" in staff.post("/admin/search/source/add/", feed | {"address": "ftp://feed.test/a"}).text
    page = staff.post("/admin/search/source/add/", feed | {"address": "https://feed.test/a"}).url
    assert "Fetching the feed" in staff.get(page).text
    assert not StockImport.objects.get().automatic


def test_deleting_a_source_keeps_its_vehicles(staff):
    page = upload(staff, civics(1)).url
    preview(staff, page)
    apply(staff, page)
    staff.post(f"/admin/search/source/{Source.objects.get().pk}/delete/", {"post": "yes"})
    assert stock("status", "source") == [("available", None)]
