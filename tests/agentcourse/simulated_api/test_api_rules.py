"""The simulated API refuses what the real one does, and never ignores an option that matters."""

import json
import re

import openai
import pytest
from pydantic import BaseModel

from agentcourse import exercise, practice_client
from agentcourse.simulated_api import options
from agentlib import describe, execute
from agentlib.models import ScriptedModel
from tests.agentcourse.simulated_api.test_api import ASKS, CALL, OUTPUT, RESULT, USER
from tests.agentlib.models.fake_server import on_loopback
from tests.agentlib.models.served import test_responses as responses
from tests.support import ANNA, GOAL, ROOT, ask, get_user_data

(SPEC,) = describe([get_user_data])
CHAT = {"messages": [USER], "tools": [{"type": "function", "function": SPEC}]}
FLAT = {"input": [USER], "tools": [{"type": "function", **SPEC}]}
BEN = ask("get_user_data", user_id=456)
ROWS = [{"id": 1, "name": "Anna"}]


def send(body, client=None):
    client = client or practice_client()
    api, key = (
        (client.responses, "input") if "input" in body else (client.chat.completions, "messages")
    )
    return api.create(model="any", **{key: body[key]}, extra_body=body)


def refusal(body):
    with pytest.raises(openai.BadRequestError) as caught:
        send(body)
    return caught.value.body["message"]


def taking(form, **more):
    return {"type": "object", "properties": {"a": form}, **more}


CLOSED = {"additionalProperties": False, "required": ["a"]}


@pytest.mark.parametrize(
    ("schema", "strict", "words"),
    [
        (taking({"type": "string"}, required=["a"]), True, "additionalProperties"),
        (taking(taking({"type": "string"}, required=["a"]), **CLOSED), True, "additionalProp"),
        (taking({"type": "string"}, additionalProperties=False), True, "'a' must be in"),
        (taking({"type": "array"}), False, "needs 'items'"),
        (taking({"anyOf": [{"type": "array"}]}), False, "needs 'items'"),
        (taking({"type": "str"}), False, "'str'"),
        (taking("string"), False, "properties.a"),
        (taking({}, required=True), False, "required"),
        (taking({}, anyOf=[{}]), False, "top level"),
        ({"type": "object"}, False, "needs 'properties'"),
    ],
)
def test_a_schema_that_openai_refuses_is_refused(schema, strict, words):
    function = {"name": "t", "parameters": schema, "strict": strict}
    assert words in refusal(CHAT | {"tools": [{"type": "function", "function": function}]})
    assert words in refusal(FLAT | {"tools": [{"type": "function", **function}]})


def test_a_closed_schema_may_be_strict():
    assert send(FLAT | {"tools": [FLAT["tools"][0] | {"strict": True}]}).output[0].call_id


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"messages": []}, "empty"),
        ({"messages": [USER, ASKS | {"content": "Hi.", "tool_calls": []}]}, "empty"),
        ({"messages": [USER, ASKS, RESULT | {"content": ROWS}]}, "json.dumps"),
        ({"messages": [USER, ASKS, RESULT | {"content": ["Anna"]}]}, "json.dumps"),
        ({"messages": [USER, ASKS, RESULT | {"content": [{"type": "mug"}]}]}, "can't be 'mug'"),
        ({"messages": [USER], "parallel_tool_calls": False}, "only beside 'tools'"),
        ({"messages": [USER], "tool_choice": "auto"}, "only beside 'tools'"),
        (CHAT | {"tools": [{"type": "tool", "function": SPEC}]}, "can't be 'tool'"),
        (CHAT | {"tools": CHAT["tools"] * 129}, "Invalid 'tools'"),
        (CHAT | {"temperature": 99}, "maximum of 2"),
        (CHAT | {"max_tokens": 0}, "minimum of 1"),
        (CHAT | {"max_output_tokens": 50}, "no parameter called"),
        ({"input": [USER, CALL, OUTPUT | {"output": ROWS}]}, "json.dumps"),
        ({"input": [USER, ASKS | {"content": "Hi."}]}, "input[1].tool_calls"),
        ({"input": [USER | {"content": [{"type": "text", "text": "Hi."}]}]}, "input_text"),
        (FLAT | {"temperature": "hot"}, "Invalid 'temperature'"),
        (FLAT | {"max_output_tokens": 5}, "minimum of 16"),
        (FLAT | {"stop": "."}, "no parameter called"),
    ],
)
def test_a_request_that_openai_refuses_is_refused(body, words):
    assert words in refusal(body)


@pytest.mark.parametrize(
    "body",
    [
        CHAT | {"functions": [SPEC]},
        CHAT | {"response_format": {"type": "json_object"}},
        CHAT | {"n": 2},
        CHAT | {"logprobs": True},
        CHAT | {"tool_choice": {"type": "allowed_tools"}},
        {"messages": [USER | {"content": [{"type": "image_url"}]}]},
        FLAT | {"background": True},
        FLAT | {"tools": [{"type": "web_search"}]},
        FLAT | {"tools": [{"type": "local_shell"}]},
        FLAT | {"tools": [{"type": "computer_use_preview"}]},
    ],
)
def test_an_option_that_would_change_the_reply_is_not_ignored(body):
    assert "this simulation doesn't" in refusal(body)


def test_nor_is_a_text_format():
    class User(BaseModel):
        name: str

    with pytest.raises(openai.BadRequestError, match=r"text\.format"):
        practice_client().responses.parse(model="any", input=GOAL, text_format=User)


def test_harmless_options_are_accepted():
    both = {"temperature": 0, "top_p": 0.5, "store": False, "stream": False, "user": None}
    more = {"n": 1, "seed": 7, "max_tokens": 500, "response_format": {"type": "text"}}
    assert send(CHAT | both | more).choices[0].finish_reason == "tool_calls"
    more = {"reasoning": {"effort": "low"}, "text": {"verbosity": "low"}, "max_output_tokens": 500}
    assert send(FLAT | both | more).status == "completed"


def test_the_docs_list_every_option():
    page = (ROOT / "docs/simulated-api.md").read_text("utf-8")
    assert {*options.CHAT, *options.RESPONSES} <= set(re.findall(r"`(\w+)", page))


def test_a_reply_ends_at_a_stop_or_where_its_tokens_run_out():
    client = practice_client(ScriptedModel(["One. Two! " + "Three. " * 20]))
    assert send(CHAT | {"stop": ["!", "."]}, client).choices[0].message.content == "One"
    cut = send(CHAT | {"max_completion_tokens": 2}, client)
    assert (cut.choices[0].message.content, cut.choices[0].finish_reason) == ("One. Two", "length")
    assert cut.usage.completion_tokens == 2
    cut = send(FLAT | {"max_output_tokens": 16}, client)
    assert (len(cut.output_text), cut.incomplete_details.reason) == (64, "max_output_tokens")
    (call,) = send(CHAT | {"max_tokens": 5}).choices[0].message.tool_calls
    assert call.function.arguments == '{"user_'


@pytest.mark.parametrize("more", [{}, {"tools": CHAT["tools"], "tool_choice": "none"}])
def test_a_last_call_with_no_tools_is_answered_from_the_result(more):
    messages = [USER, ASKS, RESULT | {"content": '{"name": "Anna"}'}]
    assert send({"messages": messages} | more).choices[0].message.content == "From a: name Anna."
    assert "Anna" in send({"input": [USER, CALL, OUTPUT | {"output": "Anna"}]}).output_text


def call_by_call(client, tools, goal, max_cycles=10, **options):
    """A Responses loop that puts each output straight after its call."""
    flat = [{"type": "function"} | spec for spec in describe(tools)]
    items = [{"role": "user", "content": goal}]
    for _ in range(max_cycles):
        response = client.responses.create(model="any", input=items, tools=flat, **options)
        calls = [item for item in response.output if item.type == "function_call"]
        assert len(calls) <= 1 or not options
        if not calls:
            return response.output_text
        for item in response.output:
            items.append(item)
            if item in calls:
                given = json.loads(item.arguments) if item.arguments[-1] == "}" else item.arguments
                text = execute({"tool": item.name, "parameters": given}, tools).text
                items.append(OUTPUT | {"call_id": item.call_id, "output": text})


@pytest.mark.parametrize("options", [{}, {"parallel_tool_calls": False}])
def test_calls_that_alternate_with_their_outputs_are_as_many_replies_as_they_were(options):
    for script in ([[ANNA, BEN], "Both."], [ANNA, BEN, "Both."], [[ANNA, BEN], ANNA, "Both."]):
        client = practice_client(ScriptedModel(script))
        assert call_by_call(client, [get_user_data], GOAL, **options) == "Both."


@pytest.mark.parametrize("options", [{}, {"parallel_tool_calls": False}])
def test_such_a_loop_passes_its_exercise(options):
    def run_responses(client, tools, goal, max_cycles=10):
        return call_by_call(client, tools, goal, max_cycles, **options)

    assert exercise("07-responses").check(run_responses).status == "passed"


def test_calls_written_by_hand_that_alternate_so_are_one_reply():
    items = [USER, CALL, OUTPUT, CALL | {"call_id": "c2"}, OUTPUT | {"call_id": "c2"}]
    client = practice_client(ScriptedModel(["First.", "Second.", "Third."]))
    assert send({"input": items}, client).output_text == "Second."


def test_chat_gives_one_call_at_a_time_when_asked_to():
    client, asked = practice_client(), []
    messages = [USER | {"content": "Who are users 123 and 456?"}]
    for _ in range(3):
        body = CHAT | {"messages": messages, "parallel_tool_calls": False}
        message = send(body, client).choices[0].message
        messages.append(message.to_dict())
        asked.append([call.function.arguments for call in message.tool_calls or ()])
        messages += [RESULT | {"tool_call_id": call.id} for call in message.tool_calls or ()]
    assert asked == [['{"user_id": 123}'], ['{"user_id": 456}'], []]


def test_lesson_07_goes_on_when_a_model_takes_tools_only_through_responses(monkeypatch, capsys):
    notebook = json.loads((ROOT / "notebooks/07_a_real_model.ipynb").read_bytes())
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    last = next(index for index, cell in enumerate(cells) if "get_client()" in cell)
    refused = 400, {"error": {"message": "Function tools are not supported. Use /v1/responses."}}
    monkeypatch.setenv("AGENTCOURSE_LIVE", "off")
    with on_loopback(refused, responses.response(responses.says("It is Carla."))) as server:
        monkeypatch.setenv("AGENTLIB_MODEL", "openai:m")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        exec("\n".join(cells[: last + 1]), {})
    printed = capsys.readouterr().out
    assert "through only one API" in printed and printed.endswith("It is Carla.\n")
