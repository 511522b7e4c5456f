import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission

from search.models import Need, Source, StockImport, Synonym, Tag
from tests.factories import add_vehicle
from tests.search.stock.importing import civics, run_import, stock

VIEWING = [f"view_{name}" for name in ("vehicle", "stockimport", "source", "tag", "need", "synonym")]
WRITING = ("/add/", "/change/", "/delete/", "/quick/", "/lot/", "/remove-sample/", "/missing/")


@pytest.fixture
def addresses(db, tmp_path):
    """Every address of the stock's admin, so that a new page can't go unguarded."""
    run_import(tmp_path, civics(1))
    add_vehicle(is_sample=True)
    Synonym.objects.create(phrase="ute", field="body", value="pickup")
    found = []
    for model, model_admin in admin.site._registry.items():
        if model._meta.app_label == "search":
            pk = str(model.objects.first().pk)
            for route in (str(url.pattern) for url in model_admin.urls if url.name):
                route = route.replace("<path:object_id>", pk).replace("<int:pk>", pk).replace("<str:outcome>", "add")
                found.append(f"/admin/search/{model._meta.model_name}/{route}")
    assert len(found) > 30
    return found


def test_reviewers_and_strangers_reach_no_stock_page(addresses, signed_in, client):
    reviewer = signed_in("sam", "Reviewers")
    for address in addresses:
        assert (address, reviewer.get(address).status_code, reviewer.post(address).status_code) == (address, 403, 403)
        assert client.get(address).url.startswith("/admin/login/")
    assert "sample stock" not in reviewer.get("/admin/").text


def test_stock_staff_reach_them_all_and_nothing_else(addresses, staff):
    refused = [address for address in addresses if staff.get(address).status_code not in (200, 405)]
    assert [address.split("/")[3::2] for address in refused] in (
        [["stockimport", "delete"], ["vehicle", "delete"]],
        [["vehicle", "delete"], ["stockimport", "delete"]],
    )
    assert set(Permission.objects.filter(group__user__username="pat").values_list("content_type__app_label")) == {
        ("search",)
    }


def test_the_right_to_view_changes_nothing(addresses, signed_in):
    viewer = signed_in("sam", permissions=VIEWING)
    for address in addresses:
        if address.endswith(WRITING):
            assert (address, viewer.post(address, {"post": "yes", "step": "cancel"}).status_code) == (address, 403)
        if address.endswith("/change/") or not address.endswith(WRITING):
            assert (address, viewer.get(address).status_code) == (address, 200)
    viewer.post("/admin/search/vehicle/", {"action": "mark_sold", "_selected_action": stock("id")})
    assert stock("status") == ["available"] * 2
    assert all(model.objects.exists() for model in (Need, Source, StockImport, Synonym, Tag))
