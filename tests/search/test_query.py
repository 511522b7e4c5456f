import random
from collections import Counter
from contextlib import contextmanager

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, IntegrityError, connection, transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from search import ranking, relaxations, results
from search.change_request import wanted_part
from search.constraints import Constraints
from search.explain import split_preferences
from search.fields import SORTS
from search.installation import current_market, stock_names
from search.meanwhile import Pending
from search.models import Status, Vehicle
from search.models.indexes import FACETED
from search.recheck import objection, read_live
from search.results import find
from search.sql import Sql, recording
from search.stock.editing import edit_vehicles, fill_model
from tests.factories import add_vehicle
from tests.search import strategies

pytestmark = pytest.mark.django_db


def found(**state):
    return [live.vehicle.stock_id for live in find(Constraints(**state), stock_names(), 50).matches]


def ids_of(page):
    assert not page.turned_away
    return [live.vehicle.pk for live in page.matches]


def expected_place(live, constraints, names):
    sort = SORTS[constraints.sort]
    value = live.value(sort.field) if sort.field else 0
    if constraints.sort == "distance":
        value = live.distance_from(constraints.cities, names)
    points = sum(wish.weight for wish in split_preferences(live, constraints, names)[0])
    figure = round(value or 0)
    return value is None, -figure if sort.descending else figure, -points, -live.vehicle.score, live.vehicle.pk


@pytest.mark.parametrize(
    "seed",
    # Only outside a transaction is the ranking done while the matches are still being counted.
    [0, 1, 2, *(pytest.param(seed, marks=pytest.mark.django_db(transaction=True)) for seed in (3, 4))],
)
def test_the_query_and_the_recheck_agree_on_matches_and_their_order(seed, monkeypatch):
    strategies.add_random_stock(random.Random(seed), 150)
    names, stock = stock_names(), read_live(Vehicle.objects.values_list("id", flat=True)).values()
    sizes = []
    # Or the spare connection would be opened anew for every search.
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 600)
    monkeypatch.setattr(results, "LEADERS", 1)
    monkeypatch.setattr(ranking, "TOP_SCORES", 60)

    @settings(max_examples=150)
    @given(strategies.constraints(), st.integers(1, 5), st.integers(0, 8))
    def agree(constraints, size, seen):
        must = constraints.must
        matches = [live for live in stock if not objection(live, must, names)]
        matches.sort(key=lambda live: expected_place(live, constraints, names))
        ids = [live.vehicle.pk for live in matches]
        # Few matches and plenty are ranked in different ways.
        for plenty in (1, 1000):
            monkeypatch.setattr(ranking, "PLENTY", plenty)
            whole = find(constraints, names, 150)
            assert ids_of(whole) == ids
            assert ids_of(find(constraints, names, size, skip=ids[:seen])) == ids[seen : seen + size]
            counted = find(constraints, names, size, faceted=False)
            assert (ids_of(counted), counted.total, whole.total) == (ids[:size], len(ids), len(ids))
        assert whole.lowest_price == min((live.vehicle.price for live in matches), default=None)
        for name in FACETED:
            assert whole.facets[name] == Counter(live.value(name) for live in matches)
        possible = {live.vehicle.pk for live in stock if not objection(live, must, names, lenient=True)}
        assert set(ids_of(find(constraints, names, 150, unconfirmed=True))) == possible - set(ids)
        sizes.append(len(matches))

    agree()
    assert sum(size > 0 for size in sizes) > len(sizes) / 3


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("counted_first", [True, False])
def test_a_vehicle_that_arrives_between_the_count_and_the_ranking_is_both_counted_and_shown(counted_first, monkeypatch):
    @contextmanager
    def count_and_arrival(statement):
        # The ranking runs after the yield, and before the rows are asked for.
        monkeypatch.undo()
        if counted_first:
            rows = statement.rows()
            add_vehicle(price=9000)
            yield Pending(statement.rows, lambda: rows)
        else:
            yield Pending(statement.rows, lambda: add_vehicle(price=9000) and statement.rows())

    monkeypatch.setattr(results, "rows_meanwhile", count_and_arrival)
    page = find(Constraints(), stock_names(), 12)
    assert (page.total, len(page.matches), page.lowest_price) == (1, 1, 9000)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("plenty", "tries_the_top_scores"), [(3, True), (4, False)])
def test_the_ranking_finds_out_for_itself_whether_there_are_plenty(plenty, tries_the_top_scores, monkeypatch):
    for _vehicle in range(3):
        add_vehicle()
    monkeypatch.setattr(ranking, "PLENTY", plenty)
    page = find(Constraints(prefer={"fuel": {"any": ["diesel"]}}), stock_names(), 12)
    assert any("score >= " in statement["sql"] for statement in page.statements) == tries_the_top_scores


def test_a_live_row_holds_what_the_orm_reads():
    strategies.add_random_stock(random.Random(0), 30)
    stock = read_live(Vehicle.objects.values_list("id", flat=True))
    assert any(len(live.tags) > 1 for live in stock.values())
    for row in Vehicle.objects.values():
        live = stock[row["id"]]
        assert live.vehicle == Vehicle(id=row["id"])
        assert repr({name: getattr(live.vehicle, name) for name in row}) == repr(row)
        assert list(live.tags) == sorted(live.vehicle.tags.values_list("slug", flat=True))


@pytest.mark.django_db(transaction=True)
def test_live_rows_are_read_on_a_new_connection_too():
    vehicle = add_vehicle()
    for _connection in range(2):
        assert list(read_live([vehicle.pk])) == [vehicle.pk]
        connection.close()


def test_a_failed_statement_raises_djangos_own_error():
    with pytest.raises(DatabaseError, match="nowhere"), transaction.atomic():
        Sql("SELECT 1 FROM nowhere").rows()


@pytest.mark.parametrize(
    ("must", "index"),
    [
        ({"fuel": {"any": ["diesel"]}}, "vehicle_by_body"),
        ({"body": {"any": ["suv"]}, "price": {"min": 9000, "max": 20_000}}, "vehicle_by_body"),
        ({"make_model": {"any": ["Honda"]}, "fuel": {"any": ["diesel"]}}, "vehicle_by_model"),
        ({"make_model": {"any": ["Ford"]}, "location": {"cities": ["Dallas, TX"]}}, "vehicle_by_place"),
    ],
)
def test_counting_reads_an_index_and_not_the_wide_rows(must, index):
    strategies.add_random_stock(random.Random(0), 150)
    counting = find(Constraints(must=must), stock_names(), 12).statements[0]
    if connection.vendor == "sqlite":
        [(*_place, only_step)] = Sql(f"EXPLAIN QUERY PLAN {counting['sql']}", tuple(counting["params"])).rows()
        assert f"COVERING INDEX {index}" in only_step
    else:
        # Its choice follows the size of the stock, so here it is only shown to have an index that serves.
        connection.cursor().execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off")
        assert "Index Only Scan" in str(Sql(f"EXPLAIN {counting['sql']}", tuple(counting["params"])).rows())
        assert Sql("SHOW random_page_cost").rows() == [("1.1",)]


def test_paging_neither_repeats_nor_skips_when_the_stock_moves_between_pages():
    vehicles = [add_vehicle(price=10_000 + number % 3) for number in range(11)]
    cheapest, names, seen = Constraints(sort="price_asc"), stock_names(), []
    while page := find(cheapest, names, 4, skip=seen).matches:
        seen += [live.vehicle.pk for live in page]
        Vehicle.objects.filter(pk=page[0].vehicle.pk).update(status="sold")
        Vehicle.objects.filter(pk=page[1].vehicle.pk).update(price=99_000)
    assert sorted(seen) == [vehicle.pk for vehicle in vehicles]


def test_paging_by_distance_goes_on_to_the_next_town():
    near = [add_vehicle().pk for _ in range(results.LEADERS)]
    far = add_vehicle(city="Dallas", region="TX")
    nearest = Constraints(prefer={"location": {"cities": ["Austin, TX"]}}, sort="distance")
    assert ids_of(find(nearest, stock_names(), 12, skip=near[2:])) == [*near[:2], far.pk]


def test_an_unknown_fails_a_wish_and_passes_an_exclusion():
    add_vehicle(stock_id="blank", fuel=None, payload=None)
    assert found(must={"fuel": {"any": ["diesel"]}}) == found(must={"payload": {"max": 9000}}) == []
    assert found(must={"fuel": {"none": ["diesel"]}, "features": {"none": ["sunroof"]}}) == ["blank"]


def test_a_broad_value_covers_the_narrow_one_but_not_the_reverse():
    add_vehicle(stock_id="plug", fuel="plugin_hybrid")
    add_vehicle(stock_id="plain", fuel="hybrid")
    assert found(must={"fuel": {"any": ["hybrid"]}}) == ["plug", "plain"]
    assert found(must={"fuel": {"any": ["plugin_hybrid"]}}) == ["plug"]
    assert found(must={"fuel": {"none": ["hybrid"]}}) == []


def test_a_city_means_that_city_until_it_has_a_radius():
    for city, region in [("Dallas", "TX"), ("Round Rock", "TX"), ("Austin", "MN"), ("Austin", "TX")]:
        add_vehicle(stock_id=f"{city} {region}", city=city, region=region)
    assert found(must={"location": {"cities": ["Austin, TX"]}}) == ["Austin TX"]
    near = {"location": {"cities": ["Austin, TX"], "radius": 50}}
    assert found(must=near, sort="distance") == ["Austin TX", "Round Rock TX"]


def test_the_recheck_turns_away_what_the_query_got_wrong_and_the_next_match_fills_in():
    stale, second, third = (add_vehicle(price=price) for price in (1000, 2000, 3000))
    Vehicle.objects.filter(pk=stale.pk).update(make="Kia")
    page = find(Constraints(must={"make_model": {"any": ["Honda"]}}, sort="price_asc"), stock_names(), 2)
    assert [live.vehicle for live in page.matches] == [second, third]
    assert (page.total, page.turned_away) == (2, {stale.pk: "make_model"})


def test_a_shoppers_text_reaches_sql_only_as_a_parameter():
    add_vehicle()
    page = find(Constraints(must={"trim": {"none": ["x'; DROP TABLE search_vehicle"]}}), stock_names(), 5)
    assert page.total == 1
    assert not any("drop" in statement["sql"].lower() for statement in page.statements)
    assert any("drop table" in str(statement["params"]) for statement in page.statements)


@pytest.mark.parametrize("name", ["trim", "make_model", "tags", "location"])
def test_no_free_text_changes_a_statement_of_a_search_or_its_offers(name):
    def statements(text):
        wish = {name: {wanted_part(name): [text]}}
        preferred, required = find(Constraints(prefer=wish), names, 5), find(Constraints(must=wish), names, 5)
        with recording() as offering:
            relaxations.offers(Constraints(must=wish), required.total, names)
        return [statement["sql"] for statement in (*preferred.statements, *required.statements, *offering)]

    add_vehicle()
    names = stock_names()
    assert statements("zq') OR 1=1; -- {} {0} %s %(a)s \\") == statements("zq") != []


@pytest.mark.parametrize("wrong", [{"price": 0}, {"year": 1800}, {"mileage": -1}, {"make": ""}, {"latitude": 91}])
def test_the_database_refuses_an_impossible_vehicle(wrong):
    add_vehicle(latitude=30, longitude=-97)
    with pytest.raises(IntegrityError), transaction.atomic():
        Vehicle.objects.update(**wrong)


def test_a_market_setting_that_disagrees_with_the_data_is_an_error(settings):
    settings.FORECOURT_MARKET = "uk"
    with pytest.raises(ImproperlyConfigured, match="holds figures for 'us'"):
        current_market()


def test_a_field_is_no_longer_mostly_unlisted_once_staff_fill_it():
    nameplate, seven_seats = add_vehicle().nameplate, Constraints(must={"seats": {"min": 7}})
    assert relaxations.mostly_unlisted(seven_seats, stock_names()) == ["seats"]
    fill_model(nameplate, {"seats": 5}, "staff", remember=False)
    assert relaxations.mostly_unlisted(seven_seats, stock_names()) == []


@pytest.mark.parametrize(
    ("name", "wish", "known", "blank"),
    [("fuel", {"any": ["petrol"]}, "petrol", None), ("features", {"all": ["sunroof"]}, ["sunroof"], [])],
)
def test_any_edit_that_fills_or_blanks_a_field_changes_whether_it_is_mostly_unlisted(name, wish, known, blank):
    add_vehicle(**{name: blank})
    for value, unlisted in ((blank, [name]), (known, []), (blank, [name])):
        edit_vehicles(Vehicle.objects.all(), lambda _old, value=value: {name: value}, "staff")
        assert relaxations.mostly_unlisted(Constraints(must={name: wish}), stock_names()) == unlisted


@pytest.mark.parametrize("status", [status for status in Status if status != Status.AVAILABLE])
def test_each_status_that_the_search_indexes_leave_out_has_an_index(status):
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL enable_seqscan = off")
    assert "vehicle_unavailable" in Vehicle.objects.filter(status=status).values("id").explain()
