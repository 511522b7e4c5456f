import json
import logging
from io import StringIO

import pytest

from assistant.logs import JsonFormatter, correlated
from tests.assistant.review.making import chat


@pytest.fixture
def lines():
    handler = logging.StreamHandler(StringIO())
    handler.setFormatter(JsonFormatter())
    logging.getLogger().addHandler(handler)
    yield lambda: [json.loads(line) for line in handler.stream.getvalue().splitlines()]
    logging.getLogger().removeHandler(handler)


def test_a_failed_run_logs_its_correlation_id_and_no_contact_details(lines, monkeypatch):
    monkeypatch.setattr("assistant.turns.reading.read", lambda text, _context: int(text))
    run = chat("mail ann@example.org").runs.get()
    [line] = lines()
    assert (line["level"], line["correlation_id"]) == ("ERROR", str(run.correlation_id))
    assert line["exception"].endswith("'mail [email]'")


def test_the_id_ends_with_its_block_and_a_message_stays_one_line(lines):
    with correlated("abc"):
        logging.getLogger("test").warning("one\n%s", "two")
    logging.getLogger("test").warning("after")
    assert [(line["message"], line.get("correlation_id")) for line in lines()] == [("one\ntwo", "abc"), ("after", None)]


@pytest.mark.parametrize(
    ("logged", "shown"),
    [
        ("key configured-key-1 refused", "key [hidden] refused"),
        ("Incorrect key: sk-proj-abc***************wxyz.", "Incorrect key: [hidden]."),
        ("Authorization: Bearer abcdefghijklmnopqrstuvwxyz", "Authorization: Bearer [hidden]"),
        ("redis://:hunter2@localhost:6379/0", "redis://[hidden]@localhost:6379/0"),
        ("call 512-555-0142 about $25,000", "call [phone] about $25,000"),
    ],
)
def test_keys_and_contact_details_are_masked(lines, settings, logged, shown):
    settings.OPENAI_API_KEY = "configured-key-1"
    logging.getLogger("test").warning("%s", logged)
    assert lines()[0]["message"] == shown
