import httpx2
import pytest

from agentlib import Agent, ModelError
from agentlib.models import ChatModel
from tests.agentlib.models.fake_server import (
    KEY,
    MALFORMED,
    assert_legal_chat,
    call,
    chat,
    client_for,
)
from tests.support import GOAL, get_user_data

ANSWER = chat(content="Anna.")
ANNA = call("get_user_data", '{"user_id": 123}')


def list_users(country: str = ""):
    return ["Anna"]


def tag_users(user_ids: list[int]): ...


def run_with(*answers, tools=(get_user_data, list_users, tag_users)):
    client = client_for(*answers)
    run = Agent(ChatModel("m", client), tools).run(GOAL)
    for body in client.sent:
        assert_legal_chat(body)
    return run, client.sent


def test_a_request_its_result_and_the_answer_cross_the_wire():
    usage = {"usage": {"prompt_tokens": 20, "completion_tokens": 5}}
    run, sent = run_with(chat(ANNA, finish="tool_calls") | usage, ANSWER)
    assert run.answer == "Anna." and sent[0].keys() == {"model", "messages", "tools"}
    assert sent[1]["messages"][-1]["content"] == '{"id": 123, "name": "Anna"}'
    assert run.events[0].reply["usage"] == {"input_tokens": 20, "output_tokens": 5}


QUIRKS = {
    "empty string for no arguments": (chat(call("list_users", "")), ["ok"]),
    "null for no arguments": (chat(call("list_users", None)), ["ok"]),
    "arguments as an object": (chat(call("get_user_data", {"user_id": 123})), ["ok"]),
    "an empty id": (chat(ANNA | {"id": ""}), ["ok"]),
    "a null id": (chat(ANNA | {"id": None}), ["ok"]),
    "one id for two calls": (chat(ANNA, call("list_users", "{}")), ["ok", "ok"]),
    "calls beside finish_reason stop, and no usage": (chat(ANNA, finish="stop"), ["ok"]),
    "cut short": (chat(call("list_users", '{"country": "E'), finish="length"), ["invalid"]),
    "cut before the arguments": (chat(call("list_users", ""), finish="length"), ["invalid"]),
    "the older function_call": (chat(function_call=ANNA["function"]), ["ok"]),
    "a call with no function wrapper": (chat({"id": "a", **ANNA["function"]}), ["ok"]),
    "a list for arguments": (chat(call("list_users", "[]")), ["invalid"]),
    "Groq's 400 for a malformed call": (MALFORMED, ["invalid"]),
    "an invented tool": (chat(call("web.search", "{}", "x"), ANNA), ["unknown_tool", "ok"]),
    "a list as a string": (chat(call("tag_users", '{"user_ids": "[1, 2]"}')), ["invalid"]),
    "a call written as text": (chat(content='{"name": "list_users", "arguments": {}}'), []),
}


@pytest.mark.parametrize(("body", "statuses"), QUIRKS.values(), ids=QUIRKS)
def test_a_servers_quirk_never_runs_a_tool_wrongly(body, statuses):
    run, _ = run_with(body, ANSWER)
    assert (run.stop, [o.status for o in run.observations]) == ("finished", statuses)


def test_an_empty_reply_after_a_result_ends_the_run():
    assert run_with(chat(ANNA), chat(content=""))[0].stop == "empty"


def test_illegal_names_are_mapped_both_ways_without_collisions():
    tools = {"añadir": lambda: "accent", "anadir": lambda: "plain"}
    run, _ = run_with(chat(call("anadir_2", "{}"), call("anadir", "{}")), ANSWER, tools=tools)
    assert [o.text for o in run.observations] == ["accent", "plain"]


def test_a_servers_own_fields_go_back_to_it_and_to_no_other():
    signed = ANNA | {"extra_content": {"google": {"thought_signature": "sig-41"}}}
    run, sent = run_with(chat(signed, reasoning_content="thought-7"), ANSWER)
    assert "sig-41" in str(sent[1]) and "thought-7" in str(sent[1])
    other = client_for(ANSWER, host="other.test")
    Agent(ChatModel("m", other), []).run("Thanks.", history=run.messages)
    assert "sig-41" not in str(other.sent) and "thought-7" not in str(other.sent)


def refusal(status, message, code=None):
    return status, {"error": {"message": message, "code": code}}


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (refusal(401, f"Incorrect API key provided: {KEY}"), "refused the key"),
        (refusal(429, "You exceeded your quota", "insufficient_quota"), "no credit"),
        (refusal(429, "Slow down"), "rate limit"),
        (refusal(404, "model 'm' not found"), "no model called m"),
        (refusal(400, "m does not support tools"), "Choose a model that does"),
        (refusal(400, "Too much", "context_length_exceeded"), "too long"),
        (refusal(200, "upstream is busy", 429), "upstream is busy"),
        ((200, "<h1>Welcome</h1>"), "other than a reply"),
        ({"choices": []}, "sent no reply"),
        (chat(content="It is An", finish="length"), "cut off"),
        (httpx2.ConnectError("refused"), "Start the server"),
        (httpx2.ReadTimeout("slow"), "took too long"),
    ],
)
def test_a_failure_names_its_cause_and_never_the_key(answer, advice):
    with pytest.raises(ModelError, match=advice) as caught:
        run_with(answer)
    assert KEY not in str(caught.value)
