import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from playwright.sync_api import expect

from assistant.models.review import Correction, Review
from search.installation import install
from tests.assistant.review.making import add_staff, add_stock, change, chat, chat_with_model, url
from tests.browser.chat import say


@pytest.fixture(autouse=True)
def stock(page):
    install()
    add_stock()


@pytest.fixture
def sign_in(page, client, live_server):
    def as_staff(*permissions):
        client.force_login(add_staff("reviewer", "review_conversations", *permissions))
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])

    return as_staff


def test_from_the_queue_to_a_fix(page, sign_in):
    milder = chat("an SUV under 5k")
    page.goto("/")
    reply = say(page, "I want a soft-roader under 30k")
    expect(reply.get_by_role("link", name="Trace")).to_have_count(0)

    sign_in()
    page.goto("/admin/")
    page.get_by_role("link", name="2 conversations are waiting for review").click()
    expect(page.locator("tbody tr").first).to_contain_text("Not understood")
    page.wait_for_load_state()
    page.keyboard.press("j")
    turn = page.locator("#turn-1")
    expect(turn.locator("mark.rv-unused")).to_have_text("soft-roader")
    expect(turn.locator(".rv-problems")).to_have_text("Not applied to the search: “soft-roader”.")

    turn.get_by_role("button", name="Run again").click()
    expect(page.locator("#comparison")).to_contain_text("It leads to the same constraints")
    page.get_by_role("link", name="Back to the trace").click()
    turn.get_by_label("Meaning").fill("Body: SUV")
    turn.get_by_role("button", name="Add synonym").click()
    expect(page.locator(".messagelist")).to_contain_text("“soft-roader” means Body: SUV")
    expect(page.locator(".messagelist")).to_be_in_viewport()
    turn.get_by_role("button", name="Run again").click()
    expect(page.locator("#comparison ins")).to_have_text("SUV")
    expect(page.locator("#then mark.rv-unused")).to_have_count(1)
    expect(page.locator("#now mark.rv-unused")).to_have_count(0)
    expect(page.locator("#now .rv-shown li")).to_have_text(["2021 Toyota RAV4 $24,000"])

    page.get_by_role("link", name="Back to the trace").click()
    turn.get_by_role("link", name="Correct").click()
    page.get_by_label("Rule").nth(1).select_option(label="Body is one of")
    page.get_by_label("Value").nth(1).fill("SUV")
    page.get_by_role("button", name="Save as a case").click()
    expect(turn).to_contain_text("Saved as a case")
    assert Correction.objects.get().state == {"must": {"price": {"max": 30_000}, "body": {"any": ["suv"]}}}

    page.wait_for_load_state()
    page.keyboard.type("2njk 1 taught")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Conversation {milder.pk}")
    assert Review.objects.values_list("verdict", "note").get(waiting=False) == ("misread", "jk 1 taught")


def test_a_reviewers_chat_links_each_reply_to_its_turn(page, sign_in, monkeypatch):
    monkeypatch.setattr("assistant.review.views.EXPLAINED_TURNS", 1)
    sign_in()
    page.goto("/")
    say(page, "an SUV")
    say(page, "under 30k").get_by_role("link", name="Trace").click()
    expect(page.locator(".rv-turn:target ins")).to_have_text("up to $30,000")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_every_page_is_accessible_and_fits(page, sign_in, scheme, width):
    chat("electric SUV under 5k in Austin", "with massage seats")
    traced = chat_with_model("a big SUV", change("price", "big", max=9000), change("body", "SUV", values=["suv"]))
    Correction.objects.create(run=traced.runs.get(), state={})
    sign_in("manage_privacy")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    for address in (
        *map(url, ("list", "dashboard", "cases", "privacy")),
        url("trace", traced),
        url("correct", traced, 1),
    ):
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        found = Axe().run(page, context="#content")
        assert found.violations_count == 0, f"{address}\n{found.generate_report()}"
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
