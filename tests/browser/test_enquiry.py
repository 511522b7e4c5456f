import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from assistant.models.enquiries import Enquiry
from search.models import Vehicle
from tests.browser.chat import one_turn, say
from tests.browser.conftest import WIDTHS
from tests.factories import add_vehicle


def open_form(page):
    add_vehicle()
    page.goto("/")
    say(page, "a honda under 25k")
    say(page, "I'd like to test drive the first one")
    return page.locator("form.enquiry")


def fill_in(form):
    form.get_by_label("Your name").fill("Test Shopper")
    form.get_by_label("Phone").fill("512 555 0100")


def test_a_half_typed_form_survives_a_turn_and_a_double_click_sends_it_once(page):
    form = open_form(page)
    fill_in(form)
    form.get_by_label("Preferred time").select_option("evening")
    form.get_by_label("Call back").check()
    say(page, "under 22k")
    expect(form).to_contain_text("up to $22,000")
    form.get_by_role("button", name="Send enquiry").dblclick()
    expect(page.locator(".enquiry.sent")).to_be_focused()
    enquiry = Enquiry.objects.get()
    assert (enquiry.name, enquiry.kind, enquiry.preferred_time) == ("Test Shopper", "callback", "evening")
    page.reload()
    expect(page.locator("#enquiry")).to_contain_text(enquiry.reference)


def test_a_cards_button_opens_the_form_and_not_now_closes_it(page):
    add_vehicle()
    page.goto("/")
    say(page, "a honda")
    with one_turn(page):
        page.locator("#results").get_by_role("button", name="Ask").click()
    form = page.locator("form.enquiry")
    expect(form).to_contain_text("2021 Honda Civic")
    expect(form.get_by_label("Preferred day")).to_be_hidden()
    form.get_by_role("button", name="Not now").click()
    expect(form).to_have_count(0)
    say(page, "under 22k")
    expect(form).to_have_count(0)
    assert not Enquiry.objects.exists()


@pytest.mark.parametrize(
    "page_options",
    [{"viewport": WIDTHS["phone"], "color_scheme": "dark"}, {"viewport": WIDTHS["desktop"]}],
    ids=["phone-dark", "desktop"],
)
def test_a_new_price_comes_into_view_and_the_form_is_accessible(page):
    form = open_form(page)
    form.get_by_label("Your name").fill("Test Shopper")
    form.get_by_role("button", name="Send enquiry").click()
    expect(form.get_by_label("E-mail")).to_be_focused()
    fill_in(form)
    Vehicle.objects.update(price=21_000)
    form.get_by_role("button", name="Send enquiry").click()
    expect(form.get_by_role("alert")).to_contain_text("from $20,000 to $21,000")
    expect(form.get_by_role("alert")).to_be_in_viewport()
    form.get_by_role("button", name="Send enquiry").click()
    expect(form.get_by_label("I still want to send this")).to_be_focused()
    assert not Enquiry.objects.exists()
    assert Axe().run(page, context="#enquiry").response["violations"] == []
    form.get_by_label("I still want to send this").check()
    form.get_by_role("button", name="Send enquiry").click()
    expect(page.locator(".enquiry.sent")).to_be_in_viewport()
    assert Enquiry.objects.get().particulars["vehicle"]["price"] == 21_000


@pytest.mark.parametrize("page_options", [{"java_script_enabled": False}])
def test_it_works_without_javascript(page):
    page.goto("/")
    page.locator("#message").fill("can someone call me?")
    page.locator("#send").click()
    form = page.locator("form.enquiry")
    form.get_by_label("Your name").fill("Test Shopper")
    form.get_by_role("button", name="Send enquiry").click()
    expect(form).to_contain_text("Give a phone number or an e-mail address")
    form.get_by_label("Phone").fill("512 555 0100")
    form.get_by_role("button", name="Send enquiry").click()
    expect(page.locator("#chat .enquiry.sent")).to_contain_text(Enquiry.objects.get(kind="callback").reference)
