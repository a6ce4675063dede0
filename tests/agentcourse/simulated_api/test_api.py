import json
import os
from pathlib import Path

import jsonschema
import openai
import pytest

from agentcourse import get_client, practice_client
from agentcourse.simulated_api import client as client_module
from agentlib import Agent
from agentlib.models import ChatModel, PracticeModel, ResponsesModel, ScriptedModel
from tests.agentlib.models.fake_server import client_for
from tests.agentlib.models.served.test_responses import ANSWER, THOUGHT, call, response, says
from tests.support import ANNA, GOAL, ask, get_user_data

USER = {"role": "user", "content": GOAL}
FUNCTION = {"name": "a", "arguments": "{}"}
ASKS = {"role": "assistant", "tool_calls": [{"id": "c1", "type": "function", "function": FUNCTION}]}
RESULT = {"role": "tool", "tool_call_id": "c1", "content": "1"}
CALL = {"type": "function_call", "call_id": "c1", **FUNCTION}
OUTPUT = {"type": "function_call_output", "call_id": "c1", "output": "1"}


@pytest.mark.parametrize("adapter", [ChatModel, ResponsesModel])
def test_the_practice_model_answers_through_the_sdk_and_is_labelled(adapter):
    client = practice_client()
    run = Agent(adapter("any", client), [get_user_data]).run("Who are users 123 and 456?")
    assert type(client) is openai.OpenAI and "Anna" in run.answer and "Ben" in run.answer
    assert run.model == PracticeModel().label and "usage" not in run.events[0].reply


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"messages": [USER, ASKS]}, "None answers: c1"),
        ({"messages": [USER, ASKS, USER, RESULT]}, "None answers: c1"),
        ({"messages": [USER, RESULT]}, "none for: c1"),
        ({"messages": [USER, ASKS, RESULT, RESULT]}, "none for: c1"),
        ({"messages": [USER, ASKS, RESULT | {"content": {"a": 1}}]}, "wrong type"),
        (
            {"messages": [USER], "tools": [{"type": "function", "function": {"name": "a.b"}}]},
            "pattern",
        ),
        (
            {"messages": [USER], "tools": [{"type": "function", "name": "a"}]},
            "function' is missing",
        ),
        ({"messages": [USER], "stream_options": {}}, "only with 'stream'"),
        ({"input": [USER, CALL]}, "no 'function_call_output'"),
        ({"input": [USER, OUTPUT]}, "no open 'function_call'"),
        ({"input": [USER, CALL, RESULT]}, "not a role"),
        ({"input": GOAL, "tools": [{"type": "function", "name": "añadir"}]}, "pattern"),
        (
            {"input": GOAL, "tools": [{"type": "function", "function": {"name": "a"}}]},
            "name' is missing",
        ),
    ],
)
def test_it_gives_the_400s_that_people_meet(body, words):
    client = practice_client()
    api = client.responses if "input" in body else client.chat.completions
    with pytest.raises(openai.BadRequestError) as caught:
        api.create(model="any", **body)
    assert words in caught.value.body["message"]


def test_get_client_follows_the_model_setting(monkeypatch):
    assert get_client()[0].base_url.host == "practice.invalid"
    monkeypatch.setenv("AGENTLIB_MODEL", "ollama:tiny")
    monkeypatch.setenv("OLLAMA_HOST", "127.0.0.1")
    client, name = get_client()
    assert (client.base_url.port, name) == (11434, "tiny")


def or_null(schema):
    """Parts of the specification say `nullable`, which JSON Schema doesn't know."""
    return {"anyOf": [schema, {"type": "null"}]} if schema.get("nullable") is True else schema


@pytest.fixture(scope="module")
def validate():
    if not (path := Path(os.environ.get("OPENAI_SPEC", ""))).is_file():
        pytest.skip("needs OpenAI's openapi.json, with its path in OPENAI_SPEC")
    components = json.loads(path.read_bytes(), object_hook=or_null)["components"]

    def validate(body, name):
        schema = {"components": components, "$ref": f"#/components/schemas/{name}"}
        jsonschema.Draft202012Validator(schema).validate(body)

    return validate


@pytest.mark.parametrize(
    ("adapter", "sent", "answered"),
    [
        (ChatModel, "CreateChatCompletionRequest", "CreateChatCompletionResponse"),
        (ResponsesModel, "CreateResponse", "Response"),
    ],
)
@pytest.mark.parametrize(
    "options", [{}, {"stream": True, "tool_choice": "auto", "reasoning_effort": "low"}]
)
def test_both_sides_follow_the_specification(
    adapter, sent, answered, options, validate, monkeypatch
):
    exchanges, serve = [], client_module.serve

    def overheard(model, path, content):
        exchanges.append((json.loads(content), answer := serve(model, path, content)))
        return answer

    monkeypatch.setattr(client_module, "serve", overheard)
    script = [
        ["Both.", ANNA, ask("no.such")],
        {"tool": "get_user_data", "parameters": "{"},
        "Anna.",
    ]
    model = adapter("any", practice_client(ScriptedModel(script)), **options)
    Agent(model, {"get_user_data": get_user_data, "añadir": lambda: 1}, instructions="Hi.").run(
        GOAL
    )
    assert len(exchanges) == 3
    for request, (_, body) in exchanges:
        validate(request, sent)
        validate(body, answered)


def test_replayed_reasoning_follows_the_specification(validate):
    client = client_for(response(THOUGHT, says("Hm.", phase="commentary"), call()), ANSWER)
    Agent(ResponsesModel("m", client), [get_user_data]).run(GOAL)
    validate(client.sent[1], "CreateResponse")
