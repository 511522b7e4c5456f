import pytest

from assistant.site.mailers import mailers_at
from tests.assistant.enquiries.receivers import mail_server
from tests.search.stock.web import serving


@pytest.fixture
def smtp(settings):
    with mail_server() as server:
        settings.MAILERS = mailers_at(f"smtp://127.0.0.1:{server.port}")
        yield server


@pytest.fixture
def receiver(settings):
    settings.FORECOURT_PRIVATE_ADDRESSES = True
    with serving() as server:
        server.pages["/hook"] = (204, {}, b"")
        server.hook = f"{server.address}/hook"
        yield server
