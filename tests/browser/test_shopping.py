"""A shopper's journeys, on a phone and on a desktop."""

import re
import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from search.markets import MARKETS
from search.models import Vehicle
from search.stock.sample import sample_vehicles
from search.stock.saving import add_vehicles
from tests.browser.chat import one_turn, say
from tests.browser.conftest import WIDTHS
from tests.factories import add_vehicle
from tests.scripted_model import ScriptedModel, calls, change, held, searching, stall


@pytest.fixture(params=WIDTHS)
def page_options(request):
    return {"viewport": WIDTHS[request.param], "has_touch": request.param == "phone", "reduced_motion": "reduce"}


@pytest.fixture
def stock(transactional_db):
    for number in range(16):
        make, model, body = [("Honda", "Civic", "sedan"), ("Ford", "Escape", "suv")][number % 2]
        add_vehicle(
            stock_id=f"V{number}", make=make, model=model, body=body, price=10_000 + 1000 * number, colour="red"
        )


def view(page, name):
    if page.locator(".views").is_visible():
        page.locator(f"#view-{name}").check()


def press(page, name, within="#main"):
    with one_turn(page):
        page.locator(within).get_by_role("button", name=name).first.click()


def cards(page):
    return page.locator(".card").evaluate_all("cards => cards.map(card => card.dataset.stockId)")


def expect_chips(page, *labels):
    expect(page.locator(".chip > a")).to_have_text(list(labels))


def expect_accessible(page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        options = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
        violations = Axe().run(page, options=options).response["violations"]
        assert [
            (fault["id"], fault["nodes"][0]["html"], fault["nodes"][0]["failureSummary"]) for fault in violations
        ] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_main_job_on_the_sample_stock(page):
    def expect_cards(**wanted):
        rows = Vehicle.objects.filter(body="pickup", **wanted).order_by("-score", "id")
        assert cards(page) == [row.stock_id for row in rows[:12]] != []
        expect(page.locator("#results-heading")).to_have_text(f"{len(rows)} matches")

    add_vehicles(sample_vehicles(MARKETS["us"]), is_sample=True)
    page.goto("/")
    expect(page.get_by_text("Sample stock")).to_be_visible()
    say(page, "diesel pickup under 35k in Austin")
    expect_chips(page, "Pickup", "Up to $35,000", "In Austin, TX", "Diesel")
    expect_cards(fuel="diesel", price__lte=35_000, city="Austin")
    say(page, "needs to carry 1,800 lb")
    expect(page.locator(".chip.new")).to_have_text("At least 1,800 lb payload")
    expect_cards(fuel="diesel", price__lte=35_000, city="Austin", payload__gte=1800)
    say(page, "actually Dallas, and make it 40k")
    dallas = {"price__lte": 40_000, "city": "Dallas", "payload__gte": 1800}
    chips = ["Pickup", "Up to $40,000", "In Dallas, TX", "Diesel", "At least 1,800 lb payload"]
    expect_chips(page, *chips)
    expect_cards(fuel="diesel", **dallas)
    press(page, "Remove Diesel")
    expect_chips(page, *chips[:3], chips[4])
    expect_cards(**dallas)
    second = Vehicle.objects.get(stock_id=cards(page)[1])
    expect(say(page, "what's the mileage on the second one?")).to_contain_text(f"{second}: {second.mileage:,} miles")
    say(page, "undo")
    expect_chips(page, *chips)
    expect_cards(fuel="diesel", **dallas)

    shown = cards(page)
    Vehicle.objects.filter(stock_id=shown[1]).update(status="sold")
    page.reload()
    view(page, "results")
    expect_chips(page, *chips)
    assert cards(page) == shown[:1] + shown[2:]
    expect(page.locator(".cards > li").nth(1)).to_contain_text("has been sold")
    expect_accessible(page)


def test_tapping_alone_reaches_a_search(page, stock):
    page.goto("/")
    expect_accessible(page)
    press(page, re.compile("up to"), "#tail")
    assert cards(page)
    press(page, "Start over")
    view(page, "results")
    page.get_by_role("link", name="Filters").click()
    page.get_by_role("checkbox", name="SUV 8").check()
    page.get_by_label("To", exact=True).first.fill("16000")
    expect_accessible(page)
    press(page, "Show results", "#sheet")
    expect_chips(page, "SUV", "Up to $16,000")
    page.locator("#sort").click()
    press(page, "Highest price")
    assert cards(page) == ["V5", "V3", "V1"]
    page.get_by_role("link", name="SUV", exact=True).click()
    press(page, "Make it a nice-to-have", "#sheet")
    expect(page.locator(".chip.prefer")).to_have_text("SUV")
    expect(page.locator(".card").first).to_contain_text("Misses: SUV")
    press(page, "Undo")
    assert cards(page) == ["V5", "V3", "V1"]


def test_a_dead_end_offers_ways_out(page, stock):
    add_vehicle(stock_id="HAULER", price=21_400, payload=2000)
    page.goto("/")
    say(page, "under 11k with a payload of at least 1800 lb")
    assert cards(page) == []
    press(page, "See those that list no payload 2", "#tail")
    view(page, "results")
    expect(page.locator("#results-heading")).to_have_text("Not confirmed: 2")
    expect(page.locator(".card.unconfirmed").get_by_role("button", name="Ask about it")).to_have_count(2)
    say(page, "under 12k")
    press(page, "Raise the budget to $21,400 1", "#tail")
    assert cards(page) == ["HAULER"]


def test_a_failed_send_keeps_the_text_and_its_retry_is_applied_once(page, stock):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.goto("/")
    say(page, "under 20k")
    page.route("**/say/", lose_the_answer, times=1)
    page.locator("#message").fill("add 3k")
    page.locator("#send").click()
    expect(page.get_by_role("alert")).to_contain_text("not sent")
    expect(page.locator("#message")).to_have_value("add 3k")
    press(page, "Try again")
    expect_chips(page, "Up to $23,000")
    expect(page.locator("#message")).to_be_focused()
    expect(page.locator("#message")).to_be_in_viewport()

    page.locator("#message").fill("x " * 1200)
    page.locator("#send").click()
    expect(page.get_by_role("alert")).to_contain_text("Please shorten it")
    expect(page.locator("#message")).to_have_value("x " * 1200)


def test_quick_messages_appear_at_once_and_are_answered_in_order(page, stock):
    kept = []
    page.goto("/")
    page.route("**/say/", lambda route: kept.append(route), times=1)
    for text in ("under 20k", "add 3k", "add 3k"):
        page.locator("#message").fill(text)
        page.locator("#message").press("Enter")
    expect(page.locator(".said")).to_have_count(3)
    kept[0].continue_()
    expect_chips(page, "Up to $26,000")
    expect(page.locator(".said")).to_have_count(3)


def test_a_slow_model_is_asked_after_less_and_less_often_and_can_be_stopped(page, stock, settings):
    release = threading.Event()
    with ScriptedModel() as model:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL, settings.FORECOURT_ROUTING = "scripted", model.url, "model"
        model.script(held(release, calls(searching(change("price", "under 20k", max=20_000)))), stall)
        page.goto("/")
        with one_turn(page):
            page.locator("#message").fill("under 20k")
            page.locator("#message").press("Enter")
            # A poll that fails neither troubles the shopper nor ends the polling.
            page.route("**/updates/*", lambda route: route.abort(), times=1)
            expect(page.locator("#progress")).to_have_attribute("hx-trigger", re.compile(r"every ([5-9]\d\d|\d{4})ms"))
            expect(page.locator("#problem")).to_be_hidden()
            release.set()
        expect_chips(page, "Up to $20,000")

        model.asked.clear()
        page.locator("#message").fill("add 3k")
        page.locator("#message").press("Enter")
        assert model.asked.wait(15)
        press(page, "Stop")
        expect(page.locator(".reply").last).to_contain_text("Stopped")
        assert model.hung_up.wait(15)


def test_saving_comparing_and_looking_back(page, stock):
    Vehicle.objects.filter(stock_id="V0").update(photos=["/static/missing.jpg"])
    page.goto("/")
    say(page, "cheapest first")
    view(page, "results")
    expect(page.locator(".card .photo")).to_have_count(0)
    page.locator(".card .save").first.click()
    expect(page.locator("#saved-count")).to_have_text("1")
    for position in (0, 1):
        page.locator(".card").nth(position).get_by_role("checkbox").check()
    page.get_by_role("button", name="Compare side by side").click()
    expect(page.locator(".differs th")).to_have_text(["Body (differs)", "Price (differs)"])
    expect_accessible(page)
    page.get_by_role("link", name="2021 Ford Escape").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("2021 Ford Escape")
    expect_accessible(page)

    Vehicle.objects.filter(stock_id="V0").update(status="sold")
    page.go_back()
    expect(page.locator(".comparison")).to_contain_text("has been sold")
    page.get_by_role("link", name="Shortlist").click()
    expect(page.locator(".card")).to_contain_text("has been sold")
    expect_accessible(page)

    page.get_by_role("link", name="New search").click()
    expect(page.locator(".option").first).to_be_visible()
    say(page, "SUV")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".history li")).to_have_count(2)
    expect_accessible(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete SUV").click()
    expect(page.locator(".history li")).to_have_count(1)
    page.get_by_role("link", name="cheapest first").click()
    expect(page.locator(".said")).to_contain_text("cheapest first")


def test_the_chat_works_with_javascript_off(browser, live_server, stock, page_options):
    with browser.new_context(java_script_enabled=False, **page_options) as context:
        page = context.new_page()
        page.goto(live_server.url)
        page.locator("#message").fill("SUV under 15k")
        press(page, "Send")
        press(page, "Remove SUV")
        view(page, "results")
        expect(page.locator(".card")).to_have_count(6)
        page.get_by_role("link", name="Filters").click()
        page.get_by_role("checkbox", name="Sedan").check()
        page.get_by_role("button", name="Show results").click()
        expect_chips(page, "Sedan", "Up to $15,000")


def test_a_vehicles_page_leads_back_to_the_same_place_or_on_to_the_form(page, stock):
    page.goto("/")
    for text in ("hello", "help", "help", "under 40k", "cheapest first"):
        say(page, text)
    view(page, "results")
    page.locator(".card").first.get_by_role("checkbox").check()
    link = page.locator(".card h3 a").nth(9)
    link.click()
    page.get_by_role("link", name="Back to your search").click()
    expect(link).to_be_in_viewport()
    expect(page.locator(".card").first.get_by_role("checkbox")).to_be_checked()
    link.click()
    page.get_by_role("button", name="Book a test drive").click()
    expect(page.get_by_label("Your name")).to_be_in_viewport()
