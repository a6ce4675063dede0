"""Ollama's own API, as its source has it. tests/slow/test_ollama.py runs the real one."""

import json
from contextlib import ExitStack

import pytest

from agentlib import Agent, ModelError, describe
from agentlib.models import get_model, listening
from tests.agentlib.models.fake_server import ollama, on_loopback
from tests.support import GOAL, get_user_data

USER = [{"role": "user", "content": GOAL}]
CALL = {"id": "call_1", "function": {"name": "get_user_data", "arguments": {"user_id": 123}}}


@pytest.fixture
def serve(env, monkeypatch):
    def start(*answers):
        server = stack.enter_context(on_loopback(*answers))
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        return server

    with ExitStack() as stack:
        yield start


def lines(*events):
    return (json.dumps(event, ensure_ascii=False).encode() + b"\n" for event in events)


@pytest.mark.parametrize(
    ("stream", "prose"), [(False, ["An\u2028na."]), (True, ["An\u2028", "na."])]
)
def test_a_run_crosses_the_wire_and_ollama_may_cut_nothing(stream, prose, serve):
    first = lines(ollama(done=False, thinking="Hm."), ollama(tool_calls=[CALL]))
    server, heard = serve(first, lines(ollama("An\u2028", done=False), ollama("na."))), []
    with listening(heard.append, prose_only=True):
        run = Agent(get_model("ollama:m", stream=stream), [get_user_data]).run(GOAL)
    assert (run.answer, heard, run.tokens[0]) == ("An\u2028na.", prose, (20, 2, False))
    assert server.paths == ["/api/chat"] * 2
    assert [(body["truncate"], body["shift"]) for body in server.sent] == [(False, False)] * 2
    _, asked, result = server.sent[1]["messages"]
    assert (asked["thinking"], asked["tool_calls"][0]["function"]) == ("Hm.", CALL["function"])
    assert (result["tool_name"], result["tool_call_id"]) == ("get_user_data", "call_1")


def test_options_take_its_own_form(serve):
    server = serve(ollama("Hi."))
    given = {"temperature": 0, "max_tokens": 9, "num_ctx": 8192, "stop": "x", "keep_alive": 0}
    more = {"reasoning_effort": "none", "response_format": {"type": "json_object"}}
    get_model("ollama:m", **given, **more, extra_headers={"x-own": "a"}, timeout=9)(USER, [])
    (body,) = server.sent
    assert body["options"] == {"temperature": 0, "num_predict": 9, "num_ctx": 8192, "stop": ["x"]}
    assert (body["think"], body["format"], body["keep_alive"]) == (False, "json", 0)
    assert server.headers[0]["x-own"] == "a"


@pytest.mark.parametrize(("choice", "offered"), [("none", ""), ("b", "b"), ("required", "ab")])
def test_it_is_offered_only_the_tools_that_the_choice_allows(choice, offered, serve):
    server = serve(ollama("Hi."))
    get_model("ollama:m", tool_choice=choice)(USER, describe(dict.fromkeys("ab", get_user_data)))
    assert [each["function"]["name"] for each in server.sent[0]["tools"]] == [*offered]


@pytest.mark.parametrize(
    "said",
    [
        """error parsing tool call: raw='{"item": "tool support"]', err=invalid character ']'""",
        "failed to parse JSON: unexpected end of JSON input",
        "XML syntax error on line 8: element <function> closed by </parameter>",
        "invalid character '}' after top-level value",
        "empty function name",
    ],
)
@pytest.mark.parametrize("midway", [False, True])
def test_a_call_that_it_could_not_parse_is_tried_again_by_the_model(said, midway, serve):
    error = {"error": said}
    first = lines(ollama(done=False, thinking="Hm."), error) if midway else (500, error)
    server = serve(first, ollama(tool_calls=[CALL]), ollama("Anna."))
    run = Agent(get_model("ollama:m"), [get_user_data]).run(GOAL)
    assert [o.ran for o in run.observations] == [False, True] and run.answer == "Anna."
    assert said[-19:] in server.sent[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        ((400, {"error": "the input length exceeds the context length"}), "num_ctx=16384"),
        (ollama("It is") | {"done_reason": "length"}, "cut off.*num_ctx"),
        ((400, {"error": "invalid character 'x' looking for a value"}), "refused the request"),
        ((401, {"error": "unauthorized"}), "ollama signin"),
        ({"error": "an error was encountered while running the model: EOF"}, "fault of its own"),
        (ollama("It is", done=False), "broke off"),
    ],
)
def test_any_other_failure_names_its_cause(answer, advice, serve):
    serve(answer)
    with pytest.raises(ModelError, match=advice):
        get_model("ollama:m")(USER, [])
