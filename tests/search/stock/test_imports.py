import csv
import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from search.installation import current_market, stock_names
from search.jobs.work import run_job
from search.models import Batch, Source, Stage, StockImport, Tag, Vehicle, VehicleChange
from search.stock import batches, editing, imports
from search.stock.options import Options
from search.stock.sample import sample_vehicles
from search.stock.saving import Arrivals, add_vehicles
from tests.factories import add_vehicle
from tests.search.stock.importing import civics, exported, stock

NO_IDS = "Make,Model,Year,Price,Miles\nKia,Rio,2015,{},50000\nKia,Soul,2026,20000,10\nKia,Soul,2026,20000,10\n"
VINS = "Stock,VIN,Make,Model,Year,Price\n{},{},Honda,{},2019,15000\n"
VIN, OTHER_VIN = "1HGCM82633A004352", "2HGFC2F59KH501234"


def edit(stock_id, **values):
    editing.edit_vehicles(Vehicle.objects.filter(stock_id=stock_id), lambda old: values, "pat")


def previewed(content, name="Main", **settings):
    source = Source.objects.get_or_create(name=name)[0]
    stock_import = imports.start_import(source, "stock.csv", content.encode(), "pat")
    imports.request_plan(stock_import, Options(), **settings)
    return worked(stock_import)


def worked(stock_import):
    run_job(imports.IMPORT_JOB, stock_import.pk)
    stock_import.refresh_from_db()
    return stock_import


@pytest.mark.parametrize("content", [civics(1, 2, 3), NO_IDS.format(7000)], ids=["ids", "no ids"])
def test_the_same_file_twice_changes_nothing(load, content):
    load(content)
    before = list(Vehicle.objects.values())
    assert "Unchanged: 3\n" in load(content, "--replace")
    assert list(Vehicle.objects.values()) == before


def test_a_new_price_is_a_change_even_without_ids(load):
    load(NO_IDS.format(7000))
    load(NO_IDS.format(6500))
    assert stock("price") == [6500, 20_000, 20_000]
    change = VehicleChange.objects.get()
    assert change.changes == {"price": [7000, 6500]}
    assert "stock.csv" in change.who


def test_a_repeated_id_is_refused(load):
    assert "row 3, Stock 'A1': This repeats row 2." in load(civics(1, 1))
    assert stock("stock_id") == ["A1"]


def test_a_vin_outranks_the_stock_id(load):
    load(VINS.format("A1", VIN, "Civic"))
    load(VINS.format("B7", VIN, "Civic"), "--source", "Other")
    assert stock("stock_id") == ["A1"]


def test_a_reused_stock_id_is_another_vehicle(load):
    load(VINS.format("A1", VIN, "Civic"))
    for _ in range(2):
        load(VINS.format("A1", OTHER_VIN, "Civic"), "--replace", "--confirm")
    assert stock("vin", "status") == [(VIN, "withdrawn"), (OTHER_VIN, "available")]


def test_sources_can_share_ids_and_withdraw_only_their_own(load):
    theirs = civics(1, 2, 3).replace("Civic", "Accord")
    load(civics(1, 2, 3), "--source", "North")
    load(theirs, "--source", "South")
    assert "Unchanged: 3" in load(theirs, "--source", "South", "--replace")
    load(civics(1, 2), "--source", "North", "--replace")
    assert list(Vehicle.objects.exclude(status="available").values_list("stock_id", "model")) == [("A3", "Civic")]
    load(civics(1, 2, 3), "--source", "North", "--replace")
    assert stock("status") == ["available"] * 6


def test_a_refused_row_does_not_withdraw_its_vehicle(load):
    load(civics(1, 2, 3))
    load(civics(1, 2) + "A3,Honda,Civic,2019,call,30003\n", "--replace")
    assert stock("status", "price") == [("available", 15_000)] * 3


@pytest.mark.parametrize("smaller", [civics(1, 2), civics(), ""], ids=["smaller", "header only", "empty"])
def test_a_much_smaller_file_is_held_until_confirmed(load, smaller):
    load(civics(*range(10)))
    with pytest.raises(CommandError, match=r"of this source's 10 vehicles.*--confirm"):
        load(smaller, "--replace")
    assert stock("status") == ["available"] * 10
    load(smaller, "--replace", "--confirm")
    assert stock("status").count("available") == smaller.count("Civic")


def test_staff_edits_stand_until_they_say(load):
    load(civics(1, 2, 3))
    edit("A1", price=14_000)
    edit("A2", status="sold")
    edit("A3", status="reserved")
    newer = (
        civics(1, 2, price=16_000)
        .replace("Miles\n", "Miles,Status\n")
        .replace("1\n", "1,\n")
        .replace("2\n", "2,live\n")
    )
    assert "Staff edits kept: 3" in load(newer, "--replace")
    assert stock("price", "status") == [(14_000, "available"), (16_000, "sold"), (15_000, "reserved")]
    load(newer, "--replace", "--overwrite-edits")
    assert stock("price", "status", "locked") == [
        (16_000, "available", []),
        (16_000, "available", []),
        (15_000, "withdrawn", []),
    ]


def test_undoing_sold_hands_the_vehicle_back_to_its_feed(load):
    load(civics(1, 2, 3))
    edit("A3", status="sold")
    edit("A3", status="available")
    load(civics(1, 2), "--replace")
    assert stock("status")[2] == "withdrawn"


def test_a_file_of_prices_changes_only_prices(load):
    load("Stock,Make,Model,Price,Fuel,City\nA1,Nissan,Leaf,9000,Hybrid,Waco\n", "--lot", "Omaha")
    assert "No vehicle has this id" in load("Stock,Price\nA1,8000\nA9,8000\n")
    load("Stock,Make,Model,Price\nA1,Nissan,Leaf,8000\n")
    assert stock("price", "fuel", "city", "region") == [(8000, "hybrid", "Waco", "")]


def test_a_named_source_remembers_its_options(load):
    content = "Stock,Make,Model,Tag\nA{},Kia,Rio,7.5\n"
    load(content.format(1), "--source", "North", "--map", "price=Tag", "--price-unit", "thousand", "--set", "fuel=lpg")
    load(content.format(2), "--source", "North")
    assert stock("price", "fuel") == [(7500, "lpg")] * 2


def test_a_dry_run_leaves_no_trace(load):
    assert "Added: 2" in load(civics(1, 2), "--dry-run", "--lot", "Omaha")
    assert not any(model.objects.exists() for model in (Vehicle, Source, StockImport, Batch))
    assert editing.lot() == {}


def test_the_first_real_import_retires_the_sample(load):
    add_vehicles(sample_vehicles(current_market(), 30), is_sample=True)
    assert "Unchanged: 30" in load(exported())
    load(civics(1))
    assert list(editing.kept_vehicles().values_list("stock_id", flat=True)) == ["A1"]
    assert Vehicle.objects.count() == 31


def test_the_command_removes_only_the_sample(db):
    add_vehicles(sample_vehicles(current_market(), 5), is_sample=True)
    own = add_vehicle()
    call_command("remove_sample_stock", stdout=io.StringIO())
    assert list(editing.listed_vehicles()) == [own]


@pytest.mark.parametrize("market", ["us", "uk", "in", "eu"])
def test_an_export_round_trips_into_an_empty_database(load, use_market, market):
    add_vehicles(sample_vehicles(use_market(market), 150))
    Tag.objects.create(slug="staff_pick", name="Staff pick")
    add_vehicle(
        ["staff_pick"],
        stock_id="007",
        make="=Cmd",
        model="none",
        trim="'+1",
        price=500_000,
        mileage=0,
        status="sold",
        description='-a, "b"\n<c>',
        photos=["https://p.test/a,b.jpg", f"/photos/{'0' * 32}.jpg"],
        derived=["fuel"],
        latitude=30.25,
        longitude=-97.75,
    )
    before = exported()
    assert list(csv.DictReader(io.StringIO(before)))[-1]["make"] == "'=Cmd"
    assert "Unchanged: 151\n" in load(before)
    Vehicle.objects.all().delete()
    Tag.objects.filter(slug="staff_pick").delete()
    load(before)
    assert exported() == before


def test_new_names_reach_the_chat(load):
    stock_names()
    load("Make,Model,Price,City\nZastava,Yugo,900,Waco\n")
    assert stock_names().models_named("zastava yugo")
    assert [place.label for place in stock_names().places] == ["Waco, TX"]


@pytest.mark.parametrize("overwrite", [False, True])
def test_an_edit_made_after_the_preview_survives(load, overwrite):
    load(civics(1), "--source", "Main")
    stock_import = previewed(civics(1, 2, price=16_000), overwrite_edits=overwrite)
    edit("A1", price=14_000)
    add_vehicle(stock_id="A2", price=5000)
    imports.approve(stock_import)
    assert worked(stock_import).stage == Stage.DONE
    assert stock("price") == [14_000, 5000]


def test_a_preview_that_another_import_overtook_is_made_again(load):
    stock_import = previewed(civics(1, 2))
    load(civics(1), "--source", "Main")
    assert not imports.approve(stock_import)
    assert (worked(stock_import).stage, stock_import.counts) == (Stage.PREVIEW, {"add": 1, "same": 1})


def test_a_stopped_import_does_not_undo_a_later_one(load):
    load(civics(1), "--source", "Main")
    stopped = previewed(civics(1, price=16_000))
    imports.approve(stopped)
    load(civics(1, price=17_000), "--source", "Main")
    assert worked(stopped).stage == Stage.DONE
    assert stock("price") == [17_000]


def test_an_import_that_breaks_resumes_with_withdrawals_last(load, monkeypatch):
    load(civics(1, 2, 3), "--source", "Main")
    monkeypatch.setattr(batches, "SIZE", 2)
    stock_import = previewed(civics(1, 2, 4, 5, 6, 7), replace=True)
    store = Arrivals.store

    def breaking(arrivals, **options):
        store(arrivals, **options)
        if "A6" in stock("stock_id"):
            raise OSError

    monkeypatch.setattr(Arrivals, "store", breaking)
    imports.approve(stock_import)
    while worked(stock_import).stage == Stage.APPLYING:
        StockImport.objects.update(lease_until=None)
    assert (stock_import.stage, stock_import.done) == (Stage.FAILED, 2)
    assert stock("status") == ["available"] * 5
    monkeypatch.setattr(Arrivals, "store", store)
    assert imports.resume(stock_import)
    assert worked(stock_import).stage == Stage.DONE
    assert stock("status") == ["available"] * 2 + ["withdrawn"] + ["available"] * 4


def test_an_abandoned_import_is_cancelled_and_its_rows_go(db):
    stock_import = previewed(civics(1))
    StockImport.objects.update(created_at=timezone.now() - timedelta(days=8))
    imports.tidy_imports()
    assert worked(stock_import).stage == Stage.CANCELLED
    assert not Batch.objects.exists()


def test_changes_in_many_batches_keep_history_and_search_columns_true(load, monkeypatch):
    monkeypatch.setattr(batches, "SIZE", 2)
    load(civics(*range(7)))
    load(civics(*range(7), price=14_000).replace("A6,Honda,Civic", "A6,Honda,Accord"))
    assert stock("price", "version", "nameplate__model") == [(14_000, 2, "Civic")] * 6 + [(14_000, 2, "Accord")]
    assert list(VehicleChange.objects.order_by("vehicle").values_list("vehicle__stock_id", "version", "changes")) == [
        *((f"A{number}", 2, {"price": [15_000, 14_000]}) for number in range(6)),
        ("A6", 2, {"price": [15_000, 14_000], "model": ["Civic", "Accord"], "seats": [None, 5]}),
    ]
    assert timezone.now() - VehicleChange.objects.earliest("at").at < timedelta(minutes=1)


def test_a_dry_run_refuses_a_lot_that_the_real_one_would(load):
    with pytest.raises(CommandError, match="We don't know the town"):
        load(civics(1), "--dry-run", "--lot", "Nowhereville")


def test_a_large_repricing_is_written_with_its_final_typical_prices(load, monkeypatch):
    monkeypatch.setattr(batches, "SIZE", 2)
    load(civics(*range(7)))
    monkeypatch.setattr(imports, "refresh_scores", lambda: None)
    load(civics(*range(7), price=12_000))
    assert stock("typical_price") == [12_000] * 7
