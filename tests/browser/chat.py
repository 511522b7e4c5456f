from contextlib import contextmanager

from playwright.sync_api import expect


@contextmanager
def one_turn(page):
    """Waits for the answer to whatever the block sends."""
    answered = page.locator(".exchange").count()
    yield
    expect(page.locator(".exchange")).to_have_count(answered + 1)


def say(page, text):
    """Types a message into the chat of a page or a frame, and returns the reply."""
    with one_turn(page):
        page.locator("#message").fill(text)
        page.locator("#message").press("Enter")
    return page.locator(".reply").last
