import pytest

from search.installation import stock_names
from search.models import Need, Synonym, Tag
from tests.search.admin.pages import opened

ADMIN = "/admin/search"


def test_every_starting_need_survives_its_form(staff):
    for need in Need.objects.all():
        page = f"{ADMIN}/need/{need.pk}/change/"
        assert staff.post(page, opened(staff, page)).status_code == 302
        assert Need.objects.get(pk=need.pk).preferences == need.preferences


def test_a_new_need_is_known_at_once(staff):
    stock_names()
    need = {
        "name": "Horse box",
        "slug": "horses",
        "want_body": ["pickup"],
        "min_towing": 7000,
        "want_make_model": "chevy",
    }
    staff.post(f"{ADMIN}/need/add/", need)
    wanted = {name: condition.as_json() for name, condition in stock_names().needs["horses"].preferences.items()}
    assert wanted == {"body": {"any": ["pickup"]}, "towing": {"min": 7000}, "make_model": {"any": ["Chevrolet"]}}


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({}, "one preference or more"),
        ({"min_seats": 7, "max_seats": 2}, "min above its max"),
        ({"want_make_model": "Zzz"}, "Zzz"),
    ],
)
def test_a_need_that_means_nothing_is_refused(staff, fields, error):
    assert error in staff.post(f"{ADMIN}/need/add/", {"name": "Odd", "slug": "odd", **fields}).text
    assert not Need.objects.filter(slug="odd").exists()


@pytest.mark.parametrize(
    ("model", "fields"),
    [
        (Tag, {"name": "Odd", "slug": "odd"}),
        (Need, {"name": "Odd", "slug": "odd", "min_seats": 7}),
        (Synonym, {"phrase": "unleaded", "field": "fuel", "value": "petrol"}),
    ],
)
def test_a_second_one_of_the_same_name_is_explained(staff, model, fields):
    page = f"{ADMIN}/{model._meta.model_name}/add/"
    assert staff.post(page, fields).status_code == 302
    assert "already exists" in staff.post(page, fields).text


def test_a_synonym_takes_a_label_and_protects_its_tag(staff):
    staff.post(f"{ADMIN}/tag/add/", {"name": "Staff pick", "slug": "pick"})
    staff.post(f"{ADMIN}/synonym/add/", {"phrase": "favourite", "field": "tags", "value": "Staff Pick"})
    assert stock_names().synonyms == (("favourite", "tags", "pick"),)
    delete = f"{ADMIN}/tag/{Tag.objects.get(slug='pick').pk}/delete/"
    assert "Synonym: favourite" in staff.post(delete, {"post": "yes"}).text
    staff.post(f"{ADMIN}/synonym/{Synonym.objects.get().pk}/delete/", {"post": "yes"})
    staff.post(delete, {"post": "yes"})
    assert (stock_names().synonyms, "pick" in stock_names().tags) == ((), False)


@pytest.mark.parametrize("typed", ["petrol", "Petrol", "GAS"])
def test_a_synonym_takes_the_markets_own_word_too(staff, typed):
    staff.post(f"{ADMIN}/synonym/add/", {"phrase": "unleaded", "field": "fuel", "value": typed})
    assert stock_names().synonyms == (("unleaded", "fuel", "petrol"),)
