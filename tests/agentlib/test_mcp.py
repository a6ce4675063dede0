import json
import shutil
import socket
import threading
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.types import CallToolResult, TextContent
from starlette.responses import Response

from agentlib import Agent, by_effect, describe, execute
from agentlib.mcp import ServerError, connect
from agentlib.models import PracticeModel
from tests.agentlib.fake_mcp import HELLO, UNKNOWN, by_hand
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


def test_a_server_that_hangs_gives_an_observation(server):
    with connect(server(), timeout=1) as tools:
        assert [execute(ask(each), tools).status for each in ("hang", "env")] == ["timeout"] * 2


def test_a_server_that_died_is_started_again_for_the_next_call_and_not_after_the_block(server):
    with connect(server()) as tools:
        died, after, _ = (execute(ask(each), tools) for each in ("die", "env", "die"))
    assert "may have run" in died.text and after.status == "ok"
    assert "is closed" in execute(ask("env"), tools).text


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


def listed(tmp_path, entries):
    (tmp_path / "tools.json").write_text(json.dumps(entries), "utf-8")
    return tmp_path / "tools.json"


def test_a_faulty_tool_is_left_out_and_costs_no_other(server, tmp_path):
    faulty = {
        "untyped": {"properties": {}},
        "missing": None,
        "str": {"type": "object", "properties": {"a": {"type": "str"}}},
        "required": {"type": "object", "required": "a"},
        "dangling": {"type": "object", "properties": {"a": {"$ref": "#/$defs/A"}}},
    }
    entries = [{"name": name, "inputSchema": schema} for name, schema in faulty.items()]
    odd = {"outputSchema": {"type": "array"}, "annotations": 5, "description": None}
    entries += [5, {"name": "fine", "inputSchema": {"type": "object", "required": None}, **odd}]
    with (
        pytest.warns(UserWarning, match="left out") as said,
        connect(server(listed(tmp_path, entries)), effects={"str": "read"}) as tools,
    ):
        assert [each.name for each in tools] == ["fine"]
        assert execute(ask("fine"), tools).text == "{}"
    for warning, words in zip(said, [*faulty, "no name"], strict=True):
        assert words in str(warning.message)


INTEGER = {"type": "integer"}
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
# Each takes {"a": 1}, and refuses {"a": "x"}.
VALID = [
    {"properties": {"a": INTEGER, "b": True, "c": False, "$ref": INTEGER, "self": INTEGER}},
    {"properties": {"a": {"type": ["integer", "null"]}}},
    {"properties": {"a": {"$ref": "#/properties/b"}, "b": INTEGER}},
    {"properties": {"a": {"$ref": "#/definitions/a~1b"}}, "definitions": {"a/b": INTEGER}}
    | DRAFT_7,
    {"properties": {"a": {"$ref": "#N"}}, "$defs": {"N": {"$anchor": "N", **INTEGER}}},
    {"properties": {"a": {"$ref": "#/$defs/N", "enum": [1, "x"]}}, "$defs": {"N": {"enum": [1]}}},
    {"properties": {"a": INTEGER, "child": {"$ref": "#"}}},
    {"properties": {"a": INTEGER, "name": {"type": "string", "pattern": r"^\p{L}+$"}}},
    {"$ref": "#/$defs/All", "$defs": {"All": {"type": "object", "properties": {"a": INTEGER}}}},
    {"oneOf": [{"properties": {"a": INTEGER}, "required": ["a"]}, {"required": ["b"]}]},
    {"allOf": [{"properties": {"a": INTEGER}}]} | DRAFT_7,
    {"patternProperties": {"^a": INTEGER}},
    {"additionalProperties": INTEGER},
]


def test_any_valid_schema_works(server, tmp_path):
    entries = [
        {"name": f"t{number}", "inputSchema": {"type": "object", **schema}}
        for number, schema in enumerate([{}, *VALID])
    ]
    with connect(server(listed(tmp_path, entries))) as tools:
        assert [execute(ask(t.name, a=1), tools).text for t in tools] == ['{"a": 1}'] * len(entries)
        statuses = [execute(ask(t.name, a="x"), tools).status for t in tools]
        assert statuses == ["ok"] + ["invalid"] * len(VALID)
        assert Agent(PracticeModel(), tools).run("Get t with a 1").stop == "finished"


def hotel():
    made = MCPServer("hotel", log_level="ERROR")

    @made.tool()
    def rooms() -> CallToolResult:
        summary = TextContent(type="text", text="2 rooms found.")
        return CallToolResult(content=[summary], structured_content={"rooms": [7, 9]})

    @made.tool()
    def floors() -> list[int]:
        return [1, 2]

    @made.tool()
    def motto() -> str:
        return "Sleep well."

    return made


RESULTS = ['2 rooms found.\n{"rooms": [7, 9]}', "1\n2", "Sleep well."]


def test_structured_content_is_added_where_the_text_lacks_it():
    with connect(hotel()) as tools:
        assert [execute(ask(each.name), tools).text for each in tools] == RESULTS


@contextmanager
def over_http():
    app = hotel().streamable_http_app()

    async def guarded(scope, receive, send):
        is_stranger = scope["type"] == "http" and (b"x-key", b"open") not in scope["headers"]
        await (Response(status_code=401) if is_stranger else app)(scope, receive, send)

    web = uvicorn.Server(uvicorn.Config(guarded, log_level="critical", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=web.run, args=[[listener]], daemon=True)
        thread.start()

        def stop():
            web.should_exit = True
            thread.join()

        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", stop
        finally:
            stop()


def test_a_url_is_connected_to_and_not_through_a_proxy(monkeypatch):
    key = {"X-Key": "open"}
    with socket.socket() as proxy, over_http() as (url, stop):
        proxy.bind(("127.0.0.1", 0))  # it doesn't listen, so it refuses
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        with pytest.raises(ServerError, match="HTTP 401"), connect(url):
            pass
        with pytest.raises(ServerError, match="HTTP 404"), connect(url + "x", headers=key):
            pass
        with pytest.raises(ValueError, match="`headers` for a URL"), connect(url, env=key):
            pass
        with connect(url, headers=key) as tools:
            assert [execute(ask(each.name), tools).text for each in tools] == RESULTS
            stop()
            assert "gave no result" in execute(ask("motto"), tools).text
        with pytest.raises(ServerError, match="Check that it is running"), connect(url):
            pass


def entry(name, **properties):
    return {"name": name, "inputSchema": {"type": "object", "properties": properties}}


@pytest.mark.parametrize(
    ("status", "statuses", "runs"),
    [(404, ["ok", "ok"], 2), (400, ["failed", "ok"], 1), (500, ["failed", "failed"], 0)],
)
def test_a_lost_session_is_replaced_and_only_a_call_that_was_turned_away_is_repeated(
    status, statuses, runs
):
    begun, forgotten, ran = [], [], []

    def answer(body, request):
        if body["method"] == "server/discover":
            return 200, UNKNOWN
        if body["method"] == "initialize":
            begun.append(str(len(begun)))
            return 200, {"result": HELLO}, {"mcp-session-id": begun[-1]}
        if request.headers["mcp-session-id"] in forgotten:
            return status, {}
        ran.extend([1] * (body["method"] == "tools/call"))
        return 200, {"result": {"tools": [entry("pay")], "content": []}}

    with by_hand(answer) as host, connect(f"http://{host}/mcp") as tools:
        forgotten += begun
        assert [execute(ask("pay"), tools).status for _ in statuses] == statuses
    assert len(ran) == runs


def listing(pages):
    def answer(body, request):
        if body["method"] == "tools/list":
            names, cursor = pages[body.get("params", {}).get("cursor")]
            return 200, {"result": {"tools": [*map(entry, names)], "nextCursor": cursor}}
        return 200, {"result": HELLO} if body["method"] == "initialize" else UNKNOWN

    return by_hand(answer)


@pytest.mark.parametrize(
    "pages", [{None: ("a", ""), "": ("b", None)}, {None: ("ab", ""), "": ("ab", "")}]
)
def test_an_empty_cursor_is_followed_once(pages):
    with listing(pages) as host, connect(f"http://{host}/mcp") as tools:
        assert [each.name for each in tools] == ["a", "b"]


def test_a_tool_that_the_protocol_forbids_is_left_out():
    made = hotel()

    @made.tool()
    def book(room: str) -> str: ...

    made._tool_manager.get_tool("book").parameters["properties"]["room"]["x-mcp-header"] = "a b"
    with pytest.warns(UserWarning, match="`book` breaks"), connect(made) as tools:
        assert [each.name for each in tools] == ["rooms", "floors", "motto"]


def test_a_large_result_arrives_as_an_event_too():
    def answer(body, request):
        result = {"tools": [entry("read")], "content": [{"type": "text", "text": "x" * 2_000_000}]}
        if body["method"].startswith("tools/"):
            return 200, {"result": result}, {"content-type": "text/event-stream"}
        return 200, {"result": HELLO} if body["method"] == "initialize" else UNKNOWN

    with by_hand(answer) as host, connect(f"http://{host}/mcp") as tools:
        assert "2000000 characters" in execute(ask("read"), tools).text
