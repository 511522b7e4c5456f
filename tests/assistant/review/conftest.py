import pytest

from tests.assistant.review.making import add_staff, add_stock


@pytest.fixture(autouse=True)
def stock(db):
    add_stock()


@pytest.fixture
def reviewer(client):
    client.force_login(add_staff("reviewer", "review_conversations"))
    return client
