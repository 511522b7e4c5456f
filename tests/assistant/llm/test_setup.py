"""What start-up, the admin and `check_model` say."""

import io
import os
import socket
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from assistant.llm.admin import model_notices
from assistant.llm.status import check_model_settings, model_is_active, model_status
from assistant.models.agent import ModelSettings
from tests.scripted_model import calls, change, raw, says, searching, status

DIESEL = change("fuel", "diesel", values=["diesel"])


@pytest.mark.parametrize(
    ("values", "active", "words"),
    [
        ({}, False, "No model is active"),
        ({"OPENAI_API_KEY": "k"}, False, "set OPENAI_MODEL=gpt"),
        ({"OPENAI_MODEL": "m"}, False, "set OPENAI_API_KEY"),
        ({"OPENAI_MODEL": "m", "OPENAI_API_KEY": "k"}, True, "m at api.openai.com"),
        ({"OPENAI_MODEL": "m", "OPENAI_BASE_URL": "http://me:secret@127.0.0.1:8080/v1"}, True, "at 127.0.0.1:8080 "),
        ({"OPENAI_MODEL": "m", "OPENAI_API_KEY": "k", "FORECOURT_ROUTING": "reader"}, False, "FORECOURT_ROUTING=auto"),
    ],
)
def test_the_status_says_what_is_active_or_what_to_set(settings, values, active, words):
    for name, value in values.items():
        setattr(settings, name, value)
    assert model_is_active() is active
    assert words in model_status()


def test_a_misspelt_routing_is_an_error(settings):
    assert check_model_settings() == []
    settings.FORECOURT_ROUTING = "modle"
    assert "auto, model, reader" in check_model_settings()[0].msg


def test_the_site_starts_without_loading_the_sdks():
    loaded = "{'openai', 'mcp', 'celery'} & sys.modules.keys()"
    code = f"import sys, assistant.site.wsgi, assistant.site.urls; print({loaded})"
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "set()\n"


def test_an_admin_sees_a_failure_until_a_request_works(say):
    say("diesel", status(401))
    assert [one.level for one in model_notices() if "OPENAI_API_KEY" in one.text] == ["error"]
    say("diesel", calls(searching(DIESEL)))
    assert [one.level for one in model_notices()] == ["info"]


def test_an_admin_sets_the_switch_the_caps_and_both_prices(admin_client, stock):
    page = admin_client.get(reverse("admin:assistant_modelsettings_changelist"), follow=True)
    assert "No model is active" in page.text
    form = {"advice": "on", "seconds": 60, "input_price": "0.25"}
    form |= {"visitor_tokens": 10, "address_tokens": 15, "day_tokens": 20}
    assert "Give both" in admin_client.post(page.request["PATH_INFO"], form).text
    admin_client.post(page.request["PATH_INFO"], form | {"output_price": "2"})
    saved = ModelSettings.current()
    assert (saved.advice, saved.day_tokens, saved.cost(1_000_000, 0, 0)) == (True, 20, 0.25)


def test_check_model_passes_a_model_that_reads_the_message(model, stock):
    model.script(calls(searching(DIESEL, change("year", "2020 or newer", min=2020))))
    call_command("check_model", stdout=(out := io.StringIO()))
    assert "It works" in out.getvalue()


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (status(401), "Check OPENAI_API_KEY"),
        (status(404), "Check OPENAI_MODEL"),
        (raw("<html>", content_type="text/html"), "ends in /v1"),
        (says("Diesels are great"), "can call tools"),
        (calls(searching(DIESEL)), "instead of"),
    ],
)
def test_check_model_says_what_is_wrong(model, stock, step, words):
    model.script(step)
    with pytest.raises(CommandError, match=words):
        call_command("check_model", stdout=io.StringIO())


def test_check_model_says_when_nothing_listens(model, stock, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.OPENAI_BASE_URL = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        with pytest.raises(CommandError, match="could not be reached"):
            call_command("check_model", stdout=io.StringIO())


def test_check_model_needs_a_model():
    with pytest.raises(CommandError, match="OPENAI_MODEL"):
        call_command("check_model")
