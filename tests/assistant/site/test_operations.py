"""The commands that an operator runs, as real processes."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx2
import pytest

from tests.installations import Installation, Visitor, free_port, installation, process, wait_for

needs_postgres = pytest.mark.skipif("TEST_POSTGRES_URL" not in os.environ, reason="TEST_POSTGRES_URL is not set")
AWKWARD_ROWS = r"""
User.objects.create_user("staff", first_name="a\tb\n\\N").groups.set(Group.objects.all())
Business.objects.create(finance_rate="7.25", finance_months=60)
done = StockImport.objects.create(source=Source.objects.create(name="Feed"), stage="done")
Batch.objects.create(stock_import=done, kind="kept", packed=bytes(range(256)))
"""


def every_row(made):
    """Less the times of the periodic jobs, which go on running."""
    rows = json.loads(made.forecourt("dumpdata", "--all", "--exclude", "search.PeriodicRun"))
    return {(row["model"], row["pk"]): row["fields"] for row in rows}


def failure(made, *arguments, **env):
    done = subprocess.run([sys.executable, "manage.py", *arguments], env=made.env | env, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """Taken while serving, from a shop in India with a conversation and an upload."""
    archive = tmp_path_factory.mktemp("backup") / "shop.zip"
    with installation(vehicles=60, FORECOURT_MARKET="in") as shop, shop.serving() as server:
        Path(shop.folder, "uploads/logo").mkdir(parents=True)
        Path(shop.folder, "uploads/logo/mark.png").write_bytes(b"picture")
        visitor = Visitor(server.url)
        visitor.say("under 9 lakh")
        shop.shell(AWKWARD_ROWS)
        shop.forecourt("backup", archive)
        visitor.say("under 2 lakh")
        assert "holds data" in failure(shop, "restore", archive)
        assert "holds figures for 'in'" in failure(shop, "serve", FORECOURT_MARKET="us")
        shop.forecourt("restore", archive, "--replace")
        assert "₹2 lakh" not in visitor.client.get(visitor.path).raise_for_status().text
        stock = shop.forecourt("export_stock")
    with installation() as copy:
        copy.forecourt("restore", archive)
        return archive, visitor, stock, every_row(copy)


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=needs_postgres)])
def test_a_backup_restores_whole_and_the_conversation_goes_on(backup, database):
    archive, visitor, stock, rows = backup
    with installation(database) as moved:
        moved.forecourt("restore", archive)
        assert moved.forecourt("export_stock") == stock
        assert every_row(moved) == rows
        assert Path(moved.folder, "uploads/logo/mark.png").read_bytes() == b"picture"
        with moved.serving() as server:
            visitor.client.base_url = server.url
            assert "Up to ₹10 lakh" in visitor.say("add 1 lakh").text
            assert Visitor(server.url).say("hello").is_success


def test_the_demo_makes_samples_and_an_admin_whose_password_is_shown_once():
    def demo(made):
        port = free_port()
        command = [sys.executable, "manage.py", "demo", "--port", str(port)]
        with process(*command, env=made.env, stdout=subprocess.PIPE, text=True) as server:
            wait_for(f"http://127.0.0.1:{port}/healthz", server)
            assert "Sample stock" in httpx2.get(f"http://127.0.0.1:{port}/", trust_env=False).text
        with server.stdout:
            assert server.returncode == 0
            return re.findall(r"password (\S+)", server.stdout.read())

    with installation() as made:
        (password,) = demo(made)
        assert demo(made) == []
        check = f"print(User.objects.get().check_password({password!r}), Conversation.objects.exists())"
        assert made.forecourt("shell", "-v0", "-c", check).split() == ["True", "True"]


def test_the_production_set_up_passes_the_deployment_checks_and_limits_by_its_proxys_word():
    with installation(FORECOURT_URL="https://cars.example.com", FORECOURT_ADDRESS_MESSAGES_A_DAY="1") as made:
        made.forecourt("check", "--deploy", "--fail-level", "WARNING")
        with made.serving() as one, made.serving() as other:
            assert httpx2.get(one.url, trust_env=False).status_code == 301

            def status(server, forwarded_for):
                proxied = {"Host": "cars.example.com", "X-Forwarded-Proto": "https", "X-Forwarded-For": forwarded_for}
                visitor = Visitor(server.url, Origin="https://cars.example.com", **proxied)
                # The cookies are marked secure, so this plain client would hold them back.
                visitor.client.headers["Cookie"] = "; ".join(f"{c.name}={c.value}" for c in visitor.client.cookies.jar)
                return visitor.say("hello").status_code

            # What stands before the proxy's own entry is whatever the visitor chose to send.
            assert [status(one, "198.51.100.1, 192.0.2.1"), status(other, "198.51.100.2, 192.0.2.1")] == [200, 429]
            assert status(other, "192.0.2.2") == 200
            assert [status(one, "2001:db8::1"), status(other, "2001:db8::2")] == [200, 429]
            assert status(one, "2001:db8:0:1::1") == 200


@pytest.mark.parametrize("command", ["export_stock", "mcp"])
def test_a_command_in_the_wrong_folder_says_what_to_set(command, tmp_path):
    assert "FORECOURT_DATA_DIR" in failure(Installation(str(tmp_path), {}), command)


def test_the_version_is_forecourts_own(tmp_path):
    version = tomllib.loads(Path("pyproject.toml").read_text())["project"]["version"]
    assert Installation(str(tmp_path), {}).forecourt("--version") == f"Forecourt {version}\n"
