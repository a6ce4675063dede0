import re
from copy import deepcopy
from itertools import pairwise, product

import pytest

from agentlib import Agent, Budget
from agentlib.models import ChatModel, ResponsesModel
from tests.agentlib.models.fake_server import assert_legal_chat, call, chat, client_for
from tests.agentlib.models.served import test_responses as responses
from tests.support import GOAL, get_user_data

ANSWER = chat(content="Anna.")
USER = {"role": "user", "content": GOAL}
MAY_FOLLOW = {
    "system": {"user", "assistant"},
    "user": {"assistant"},
    "assistant": {"user", "tool"},
    "tool": {"tool", "assistant"},
}


def reply(content="", *ids, done=False):
    requests = [{"id": id, "tool": "get_user_data", "parameters": {}} for id in ids]
    return {"role": "assistant", "content": content, "requests": requests, "done": done}


def cycle(*ids):
    results = [{"role": "tool", "id": id, "content": f"for {id}"} for id in reversed(ids)]
    return [reply("", *ids), *results]


PIECES = [
    [USER],
    [{"role": "system", "content": "Be brief."}],
    [reply("Done.", done=True)],
    [reply("Thinking.")],
    [reply(" ", done=True)],
    cycle("null"),
    cycle("toolu_" + "x" * 70, "", "call00001"),
]


def assert_mistral_takes(body):
    assert_legal_chat(body)
    messages = body["messages"]
    assert all(b["role"] in MAY_FOLLOW[a["role"]] for a, b in pairwise(messages))
    assert messages[-1]["role"] in ("user", "tool")
    assert all(m["content"].strip() or m.get("tool_calls") for m in messages)
    ids = [m["tool_call_id"] for m in messages if m["role"] == "tool"]
    assert all(re.fullmatch("[A-Za-z0-9]{9}", id) for id in ids)


def histories():
    return [[USER, *a, *b] for a, b in product(PIECES, repeat=2)]


def test_any_history_goes_out_in_a_form_that_mistral_takes_with_nothing_lost():
    client = client_for(*[ANSWER] * len(histories()))
    for history in histories():
        before = deepcopy(history)
        ChatModel("m", client)(history, [])
        assert_mistral_takes(client.sent[-1])
        assert all(m["content"].strip() in str(client.sent[-1]) for m in history)
        assert history == before


def test_each_result_stays_with_its_request_and_an_alias_lasts():
    client = client_for(ANSWER, ANSWER)
    for history in ([USER, *cycle("a", "b")], [USER, *cycle("a", "b"), *cycle("a")]):
        ChatModel("m", client)(history, [])
    first, second = (body["messages"] for body in client.sent)
    assert [m["content"] for m in first[2:]] == ["for a", "for b"] and second[:4] == first


def test_a_run_that_stopped_at_its_budget_can_be_continued():
    client = client_for(chat(call("get_user_data", '{"user_id": 123}', "null")), ANSWER)
    agent = Agent(ChatModel("m", client), [get_user_data], budget=Budget(cycles=1))
    run = agent.run("Go on, please.", history=agent.run(GOAL).messages)
    assert_mistral_takes(client.sent[1])
    assert [m["role"] for m in run.messages] == ["user", "assistant", "tool", "user", "assistant"]


def test_a_server_gets_its_own_ids_back_and_no_other_does():
    client = client_for(chat(call("get_user_data", "{}", "functions.get:0")), ANSWER)
    run = Agent(ChatModel("m", client), [get_user_data]).run(GOAL)
    assert client.sent[1]["messages"][-1]["tool_call_id"] == "functions.get:0"
    other = client_for(ANSWER, host="other.test")
    Agent(ChatModel("m", other), []).run("Thanks.", history=run.messages)
    assert_mistral_takes(other.sent[0])


def test_responses_gets_ids_of_a_length_that_it_takes():
    client = client_for(responses.ANSWER)
    ResponsesModel("m", client)([USER, *PIECES[-1]], [])
    ids = [item["call_id"] for item in client.sent[0]["input"][1:]]
    assert ids[:3] == ids[3:] and {len(id) for id in ids} == {9}


@pytest.mark.parametrize("before", [[], [responses.says("Anna.")]])
def test_reasoning_that_led_to_nothing_is_not_sent_back(before):
    client = client_for(responses.response(*before, responses.THOUGHT), responses.ANSWER)
    agent = Agent(ResponsesModel("m", client), [])
    agent.run("Well?", history=agent.run(GOAL).messages)
    assert "sealed" not in str(client.sent[1])


def test_half_an_emoji_does_not_stop_the_call():
    assert ChatModel("m", client_for(ANSWER))([USER | {"content": "Hi \ud83d"}], [])["done"]
