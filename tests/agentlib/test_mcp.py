import shutil
from pathlib import Path

import psutil
import pytest

from agentlib import by_effect, describe, execute
from agentlib.mcp import ServerError, connect
from tests.support import ask, require


@pytest.fixture
def server(tmp_path):
    """Gives the command for a mode, and afterwards sees that the process is gone."""
    yield lambda mode="sound": [
        Path(__file__).with_name("awkward_server.py"),
        tmp_path / "pid",
        mode,
    ]
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text("utf-8")))


def test_every_page_and_kind_of_result_becomes_an_ordinary_tool(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    with connect(server()) as tools:
        assert len(tools) == 6 and "$ref" not in str(describe(tools))
        assert execute(ask("echo.n", n=1), tools).text == '{"n": 1}'
        assert execute(ask("echo.n", n="1"), tools).status == "invalid"
        assert execute(ask("fail"), tools).text == "Error: out of paper"
        assert execute(ask("picture"), tools).text == "[image, which is not text: image/png]"
        assert execute(ask("env"), tools).text == "no key"
    assert "is closed" in execute(ask("env"), tools).text


@pytest.mark.parametrize("name", ["LANG", "LC_ALL", "LOCPATH"])
def test_a_server_gets_the_locale_and_the_place_where_it_is_kept(name, tmp_path, monkeypatch):
    monkeypatch.setenv(name, "C.UTF-8")
    program = tmp_path / "tell.py"
    program.write_text(f"import os; raise SystemExit(os.getenv({name!r}, 'unset'))", "utf-8")
    with pytest.raises(ServerError, match=r"C\.UTF-8$"), connect(program):
        pass


def test_a_servers_hint_is_no_permission(server):
    with connect(server(), effects={"env": "read"}) as tools:
        statuses = [
            execute(ask(n), tools, by_effect(read="allow")).status for n in ("echo.n", "env")
        ]
    assert statuses == ["denied", "ok"]


@pytest.mark.parametrize(("name", "status"), [("hang", "timeout"), ("die", "failed")])
def test_a_server_that_hangs_or_dies_gives_an_observation(name, status, server):
    with connect(server(), timeout=1) as tools:
        assert [execute(ask(each), tools).status for each in (name, "env")] == [status, status]


@pytest.mark.parametrize(
    ("mode", "words"),
    [("crash", "no settings"), ("silent", "did not start"), ("endless", "no end")],
)
def test_a_server_that_never_starts_gives_a_clear_error(mode, words, server):
    with pytest.raises(ServerError, match=words), connect(server(mode), timeout=0.5):
        pass


def test_a_command_that_does_not_exist_is_named():
    with pytest.raises(ServerError, match="no-such-program"), connect("no-such-program --flag"):
        pass


def test_your_own_exception_comes_out_as_it_is(server):
    with pytest.raises(KeyError), connect(server()):
        raise KeyError


def test_a_server_that_we_did_not_write():
    require(command := shutil.which("mcp-server-time"), "needs mcp-server-time on the PATH")
    request = ask("convert_time", source_timezone="UTC", time="12:00", target_timezone="Asia/Tokyo")
    with connect([command, "--local-timezone", "UTC"]) as tools:
        assert "T21:00" in execute(request, tools).text
        assert execute(ask("get_current_time", timezone="Nowhere"), tools).status == "failed"
