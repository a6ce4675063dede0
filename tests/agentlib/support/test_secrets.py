"""No key that a server was given comes back out, whichever way it went in."""

import json
import logging
import traceback

import pytest
from openai import DefaultHttpxClient, OpenAI

from agentlib import Agent, ModelError, execute
from agentlib.mcp import ServerError, connect
from agentlib.models import ChatModel
from agentlib.support.secrets import Secrets
from tests.agentlib.fake_mcp import HELLO, by_hand
from tests.support import ask

KEY = "MADEUPSECRET1"
ADDRESSES = [
    f"http://anna:{KEY}@HOST/mcp",
    f"http://{KEY}@HOST/mcp",
    f"http://HOST/mcp?k={KEY}",
    f"http://HOST/mcp#{KEY}",
    f"http://HOST/s/{KEY}/mcp",
]


def quoting(answer):
    """`answer` gets the body, and all that the request carried beside it."""

    def carried(request):
        parts = [request.path, request.headers["authorization"], request.headers["x-own"]]
        return " ".join(filter(None, parts))

    return by_hand(lambda body, request: answer(body, carried(request)))


def refusing(status):
    return quoting(lambda body, carried: (status, {"error": {"code": 1, "message": carried}}))


@pytest.fixture
def shown(caplog):
    """All that a notebook would keep of an error, and of the log."""
    caplog.set_level(logging.DEBUG)
    return lambda caught: "".join(traceback.format_exception(caught.value)) + caplog.text


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize(("status", "advice"), [(401, "key"), (403, "key"), (500, "running")])
def test_an_mcp_server_is_named_by_its_host_alone(address, status, advice, shown):
    with (
        refusing(status) as host,
        pytest.raises(ServerError, match=rf"{host} .*HTTP {status}.* Check .*{advice}") as caught,
        connect(address.replace("HOST", host), headers={"X-Own": KEY[::-1]}),
    ):
        pass
    assert "HTTP Request" in shown(caught)
    assert KEY not in shown(caught) and KEY[::-1] not in shown(caught)


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize(("status", "advice"), [(401, "API_KEY"), (403, "API_KEY"), (500, "fault")])
def test_so_is_a_models_server(address, status, advice, shown):
    with refusing(status) as host, pytest.raises(ModelError, match=advice) as caught:
        url, http = address.replace("HOST", host), DefaultHttpxClient(trust_env=False)
        client = OpenAI(base_url=url, api_key="pw12", max_retries=0, http_client=http)
        Agent(ChatModel("m", client, extra_headers={"X-Own": KEY[::-1]}), []).run("Hi.")
    assert "HTTP Request" in shown(caught)
    assert KEY not in shown(caught) and KEY[::-1] not in shown(caught)
    assert "pw12" not in str(caught.value)


@pytest.mark.parametrize(
    "command",
    [
        f"http://anna:{KEY}/x@127.0.0.1/mcp",
        f"ws://127.0.0.1/{KEY}",
        f"TOKEN={KEY} no-such-program",
        f"no-such-program --token {KEY}",
        f"no-such-program '{KEY}",
        ["no-such-program", KEY, 5],
        "",
    ],
)
def test_nor_does_a_mistyped_command_show_its_key(command, shown):
    with pytest.raises(ServerError) as caught, connect(command):
        pass
    assert KEY not in shown(caught)


@pytest.mark.parametrize(
    "words",
    [
        [KEY],
        [f"--own={KEY}"],
        ["--password", "pw12"],
        ["--header", f"Authorization: Bearer {KEY}"],
        ["--config", json.dumps({"own": KEY})],
        ["postgres://anna:pw12@localhost/shop"],
    ],
)
def test_a_programs_last_words_and_stray_output_are_cleaned(words, tmp_path, shown):
    program = tmp_path / "telltale_server.py"
    said = "f'No luck: {sys.argv} ' + os.environ['OWN']"
    program.write_text(f"import os, sys; print({said}, flush=True); sys.exit({said})", "utf-8")
    with (
        pytest.raises(ServerError, match=r"No luck.*telltale_server\.py") as caught,
        connect([program, *words], env={"OWN": KEY[::-1]}),
    ):
        pass
    assert not any(part in shown(caught) for part in (KEY[:8], KEY[::-1][-8:], "pw12"))


def test_observations_and_warnings_are_cleaned_too(caplog):
    def answer(body, carried):
        content = [{"type": "text", "text": carried}]
        schemas = dict.fromkeys(["ok", "fails", "error", "odd", "expired"], {"type": "object"})  # noqa: RUF024
        schemas["faulty"] = {"type": "object", "properties": {"a": {"type": carried}}}
        tools = [{"name": name, "inputSchema": schema} for name, schema in schemas.items()]
        return {
            "initialize": (200, {"result": HELLO}),
            "tools/list": (200, {"result": {"tools": tools}}),
            "ok": (200, {"result": {"content": content}}),
            "fails": (200, {"result": {"content": content, "isError": True}}),
            "odd": (200, {"result": {"content": carried}}),
            "expired": (401, {}),
        }.get(
            body.get("params", {}).get("name", body["method"]),
            (200, {"error": {"code": -32601, "message": carried}}),
        )

    with (
        quoting(answer) as host,
        pytest.warns(UserWarning, match="left out") as warned,
        connect(f"http://{host}/mcp", headers={"Authorization": f"Bearer {KEY}"}) as tools,
    ):
        seen = [execute(ask(each.name), tools) for each in tools]
    assert [each.status for each in seen] == ["ok"] + ["failed"] * 4
    assert seen[0].text == "/mcp [key]" and "refused the key" in seen[-1].text
    said = [(each.text, each.detail, each.raised) for each in seen]
    assert KEY not in f"{said} {warned[0].message} {caplog.text}"


def test_a_result_keeps_the_settings_that_are_no_keys(tmp_path):
    settings = {"--zone": "Europe/Madrid", "PROJECT": "my-project-2024-prod", "USE_AUTH": "true"}
    keys = {
        "DB_PASSWORD": "correct-horse",
        "X-Own": KEY,
        "": "123e4567-e89b-12d3-a456-4266a4174000",
    }
    database = "postgres://anna:pw12@localhost/shop"
    secrets = Secrets([*settings.items(), *keys.items(), ("", tmp_path), ("", database)])
    assert all(secrets.out_of_result(kept) == kept for kept in [*settings.values(), str(tmp_path)])
    assert {*map(secrets.out_of_result, keys.values())} == {"[key]"}
    assert secrets.out_of_result(database) == "postgres://[key]@localhost/shop"
