"""A dealer's page at localhost frames the chat at 127.0.0.1, which a browser takes for another site."""

import json
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from assistant.models import Conversation
from assistant.models.enquiries import EmbeddingSite, Enquiry
from tests.browser.chat import say
from tests.browser.conftest import CHROMIUM, WIDTHS
from tests.factories import add_vehicle
from tests.search.stock.web import serving

BLOCK_THIRD_PARTY_COOKIES = {"profile": {"cookie_controls_mode": 1}}
# The one kind of cookie that a frame on another site may use, until third-party cookies are blocked.
KEEPS_A_COOKIE = (
    "() => { document.cookie = 'probe=1; SameSite=None; Secure'; return document.cookie.includes('probe') }"
)


@pytest.fixture
def dealer(live_server, transactional_db):
    chat = live_server.url.replace("localhost", "127.0.0.1")
    pages = {
        "/widget": f'<script src="{chat}/widget.js" async></script>',
        "/another": f'<script src="{chat}/widget.js"></script>',
        "/inline": f'<iframe src="{chat}/embed/" width="1000" height="700"></iframe>',
        "/admin": f'<iframe src="{chat}/admin/login/"></iframe>',
    }
    policy = f"default-src 'none'; script-src {chat}; style-src {chat}; frame-src {chat}"
    with serving() as server:
        for path, tag in pages.items():
            html = f'<!doctype html><meta name="viewport" content="width=device-width"><h1>Used cars</h1>{tag}'
            server.pages[path] = (200, {"Content-Type": "text/html", "Content-Security-Policy": policy}, html.encode())
        origin = EmbeddingSite.objects.create(origin=f"http://localhost:{server.server_port}").origin
        add_vehicle()
        yield SimpleNamespace(origin=origin, chat=chat)


@pytest.fixture
def page(browser, dealer, tmp_path):
    """In a profile with the browser's own "Block third-party cookies" setting on."""
    (tmp_path / "Default").mkdir()
    (tmp_path / "Default" / "Preferences").write_text(json.dumps(BLOCK_THIRD_PARTY_COOKIES))
    with browser.browser_type.launch_persistent_context(
        tmp_path, executable_path=CHROMIUM, viewport=WIDTHS["desktop"], base_url=dealer.origin
    ) as context:
        faults = []
        context.on("weberror", lambda fault: faults.append(fault.error.message))
        yield context.pages[0]
    assert faults == []


def chat_in(page):
    chat = page.frame_locator("iframe")
    expect(chat.locator("#message")).to_be_visible()
    return chat


def test_the_widget_sends_an_enquiry_with_third_party_cookies_blocked(page, dealer):
    page.goto(f"{dealer.chat}/embed/")
    assert page.evaluate(KEEPS_A_COOKIE)
    page.goto("/widget")
    cookies = []
    page.on("request", lambda request: request.method == "POST" and cookies.append(request.header_value("cookie")))
    page.get_by_role("button", name="Find a vehicle").click()
    chat = chat_in(page)
    assert not page.frames[1].evaluate(KEEPS_A_COOKIE)
    say(chat, "a honda under 25k")
    say(chat, "I'd like to test drive the first one")

    page.goto("/another")
    chat = chat_in(page)
    expect(chat.locator(".exchange")).to_have_count(2)
    chat.get_by_label("Your name").fill("Test Shopper")
    chat.get_by_label("E-mail").fill("shopper@example.org")
    chat.get_by_role("button", name="Send enquiry").click()
    expect(chat.locator(".enquiry.sent")).to_be_visible()
    enquiry = Enquiry.objects.get(kind="test_drive", vehicle__model="Civic", conversation=Conversation.objects.get())
    expect(chat.locator(".enquiry.sent")).to_contain_text(enquiry.reference)
    assert cookies == [None] * 3

    chat.locator("#message").press("Escape")
    expect(page.get_by_role("button", name="Find a vehicle")).to_be_focused()


def test_an_inline_frame_moves_between_pages_without_touching_the_dealers_history(page, dealer):
    page.goto("/inline")
    chat, entries = chat_in(page), page.evaluate("history.length")
    say(chat, "a honda")
    chat.locator("#results .save").click()
    expect(chat.locator("#saved-count")).to_have_text("1")
    chat.get_by_role("link", name="Shortlist").click()
    chat.locator(".sheet-page").get_by_role("link", name="2021 Honda Civic").click()
    expect(chat.get_by_role("heading", level=1)).to_contain_text("2021 Honda Civic")
    chat.get_by_role("link", name="Back to your search").click()
    chat.locator("#results").get_by_role("button", name="Ask").click()
    expect(chat.locator("#chat form.enquiry")).to_contain_text("Shortlist")
    assert (page.evaluate("history.length"), page.frames[1].url) == (entries, f"{dealer.chat}/embed/")


def test_a_token_from_before_the_secret_key_changed_starts_a_new_chat(page, settings):
    page.goto("/inline")
    say(chat_in(page), "a honda")
    settings.SECRET_KEY = "another key"
    page.reload()
    say(chat_in(page), "a sedan")
    assert Conversation.objects.values("visitor").distinct().count() == 2


def test_the_browser_refuses_the_admin_and_an_unlisted_site(page):
    def refuses(path, words):
        with page.expect_console_message(lambda message: words in message.text):
            page.goto(path)

    refuses("/admin", "frame-ancestors 'none'")
    expect(page.frame_locator("iframe").locator("input")).to_have_count(0)
    EmbeddingSite.objects.update(origin="https://www.dealer.example")
    refuses("/inline", "frame-ancestors https://www.dealer.example")
    refuses("/widget", "to the sites that show the chat")
    expect(page.get_by_role("button")).to_have_count(0)
