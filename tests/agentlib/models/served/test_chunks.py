"""Streamed replies, from servers that behave and from servers that don't."""

import json
from itertools import count
from types import SimpleNamespace

import httpx2
import pytest

from agentcourse import practice_client
from agentlib import Agent, ModelError
from agentlib.models import ChatModel, ResponsesModel, ScriptedModel, listening
from agentlib.models.served import receiving
from tests.agentlib.models.fake_server import KEY, MALFORMED, call, chat, client_for
from tests.agentlib.models.served import test_responses as responses
from tests.support import ANNA, GOAL, ask, get_user_data

USER = [{"role": "user", "content": GOAL}]
BOTH = [ChatModel, ResponsesModel]
COMPLETED = {"type": "response.completed", "response": {"output": []}}


def stream(*events):
    """A few bytes at a time, so that lines and letters are split."""
    for event in events:
        if isinstance(event, Exception):
            raise event
        text = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
        sent = f"data: {text}\n\n".encode()
        yield from (sent[at : at + 7] for at in range(0, len(sent), 7))


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def piece(arguments, name=None, **fields):
    return delta(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


def reply_from(*events, adapter=ChatModel):
    return adapter("m", client_for(stream(*events)), stream=True)(USER, [])


@pytest.mark.parametrize("adapter", BOTH)
@pytest.mark.parametrize("cut", [False, True])
def test_a_run_is_the_same_with_and_without_streaming(adapter, cut):
    script = [["Añado…", ANNA, ask(user_id=456), ask(user_id="x" * 99)], "Anna."]
    limit = {"max_tokens" if adapter is ChatModel else "max_output_tokens": 30 if cut else None}
    plain, streamed = (
        Agent(
            adapter("m", practice_client(ScriptedModel(script)), stream=on, **limit),
            [get_user_data],
        ).run(GOAL)
        for on in (False, True)
    )
    assert streamed.messages == plain.messages and len(plain.observations) == 3
    assert ("cut off" in streamed.messages[1]["content"]) == cut


def test_usage_and_a_servers_own_fields_are_kept_as_without_streaming():
    usage, signed = {"prompt_tokens": 20, "completion_tokens": 5}, {"extra": {"signature": "s"}}
    whole = chat(call("a", "{}", **signed), content="Sí.", reasoning_content="Hm, so.")
    streamed = reply_from(
        delta(role="assistant", reasoning_content="Hm,", content=None),
        delta(role="assistant", reasoning_content=" so.", content="Sí"),
        delta(content=".", reasoning_content=None),
        piece("{", "a", index=0, id="call_1", **signed),
        piece("}", index=0),
        delta("tool_calls") | {"usage": None},
        {"choices": [], "usage": usage},
        "[DONE]",
    )
    assert streamed == ChatModel("m", client_for(whole | {"usage": usage}))(USER, [])


X, Y = '{"n": 1}', '{"n": 2}'
TWO_CALLS = {
    "interleaved": [
        *(piece("", "a", index=n, id=str(n)) for n in (0, 1)),
        *(piece(text, index=n) for n, text in ((1, Y[:3]), (0, X), (1, Y[3:]))),
    ],
    "all numbered 0": [
        piece(X[:3], "a", index=0, id="x"),
        piece(X[3:], index=0),
        piece("", "a", index=0, id="y"),
        piece(Y, index=0),
    ],
    "no index": [piece("", "a", id="x"), piece("", "a", id="y"), piece(X, id="x"), piece(Y)],
    "no index or id": [piece(X, "a"), piece("", "a"), piece(Y)],
    "one index and id": [piece(text, "a", index=0, id="x") for text in (X, Y)],
    "the name in each piece": [
        piece(part, "a", index=n, id=str(n))
        for n, text in enumerate((X, Y))
        for part in (text[:3], text[3:], "")
    ],
    "objects": [piece({"n": n}, "a", index=0) for n in (1, 2)],
}


@pytest.mark.parametrize("pieces", TWO_CALLS.values(), ids=TWO_CALLS)
def test_two_calls_stay_two_however_they_are_numbered(pieces):
    requests = reply_from(*pieces, delta("stop"))["requests"]
    assert [(r["tool"], r["parameters"]) for r in requests] == [("a", {"n": 1}), ("a", {"n": 2})]
    assert requests[0]["id"] != requests[1]["id"]


ITEM = responses.call("stock", "{}")
BEGUN = {
    ChatModel: piece("{}", "stock", index=0, id="x"),
    ResponsesModel: {"type": "response.output_item.done", "output_index": 0, "item": ITEM},
}
BUSY = {"message": f"Busy for {KEY}.", "code": "rate_limit_exceeded"}


@pytest.mark.parametrize(
    ("adapter", "ending", "words"),
    [
        *((adapter, end, "broke off") for adapter in BOTH for end in ([], ["[DONE]"], ['{"cho'])),
        *((adapter, [httpx2.ReadError("reset")], "Could not reach") for adapter in BOTH),
        *((adapter, [{"error": BUSY}], r"rate limit.*for \[key\]") for adapter in BOTH),
        (ChatModel, [{"choices": [{"error": BUSY, "finish_reason": "stop"}]}], "rate limit"),
        (ChatModel, [delta("stop"), {"error": "Out of memory"}], "Out of memory"),
        (ChatModel, [delta("content_filter")], "content filter"),
        (ResponsesModel, [{"type": "error", **BUSY}], "rate limit"),
        (ResponsesModel, [{"type": "response.failed", "response": {"error": BUSY}}], "rate limit"),
        (ResponsesModel, [{"type": "response.failed"}], "sent no reply"),
    ],
)
def test_a_stream_that_is_cut_short_or_holds_an_error_runs_no_tool(adapter, ending, words):
    ran, model = [], adapter("m", client_for(stream(BEGUN[adapter], *ending)), stream=True)
    with pytest.raises(ModelError, match=words):
        Agent(model, {"stock": lambda: ran.append(1)}).run(GOAL)
    assert not ran


def test_a_call_that_the_server_could_not_read_is_the_models_mistake_as_without_streaming():
    assert reply_from(MALFORMED[1]) == ChatModel("m", client_for(MALFORMED))(USER, [])


def test_a_server_that_ignores_stream_is_read_and_heard_all_the_same():
    pieces, model = [], ChatModel("m", client_for(chat(content="Anna."), "<html>"), stream=True)
    with listening(pieces.append, prose_only=True):
        assert [model(USER, [])["content"]] == pieces == ["Anna."]
    with pytest.raises(ModelError, match="other than a reply"):
        model(USER, [])


@pytest.fixture
def clock(monkeypatch):
    """Each look at it finds that 10 seconds have passed."""
    monkeypatch.setattr(receiving, "time", SimpleNamespace(monotonic=count(0, 10).__next__))


def dripping(events):
    """Its client waits 100 seconds."""
    lines = (e if isinstance(e, bytes) else f"data: {json.dumps(e)}\n\n".encode() for e in events)
    return client_for(lines).with_options(timeout=100)


@pytest.mark.parametrize("adapter", BOTH)
@pytest.mark.parametrize(
    "blank", [b": ping\n\n", {"type": "ping"}, delta(role="assistant"), delta(content=" \n")]
)
def test_a_stream_that_only_keeps_itself_alive_is_timed_out(adapter, blank, clock):
    with pytest.raises(ModelError, match="took too long"):
        adapter("m", dripping([blank] * 50), stream=True)(USER, [])


@pytest.mark.parametrize(
    "news", [delta(content="a"), delta(reasoning_details=[{"text": "a"}]), piece("a", index=0)]
)
def test_one_that_goes_on_writing_is_not(news, clock):
    model = ChatModel("m", dripping([*[news] * 50, delta("stop", content="!")]), stream=True)
    assert model(USER, [])["content"].endswith("!")


def test_nor_is_a_response_or_a_whole_reply(clock):
    events = [*written(0, {"type": "message"}, "output_text", *"a" * 50), COMPLETED]
    assert ResponsesModel("m", dripping(events), stream=True)(USER, [])["content"] == "a" * 50
    letters = (letter.encode() for letter in json.dumps(chat(content="Anna.")))
    assert ChatModel("m", dripping(letters))(USER, [])["content"] == "Anna."


def test_prose_is_passed_on_before_the_stream_ends_and_thinking_is_not():
    pieces, heard_by_then = [], []

    def answer():
        yield from stream(delta(reasoning="Hm."), delta(content="An"))
        heard_by_then.extend(pieces)
        yield from stream(delta("stop", content="na."))

    with listening(pieces.append, prose_only=True):
        ChatModel("m", client_for(answer()), stream=True)(USER, [])
    assert (heard_by_then, pieces) == (["An"], ["An", "na."])


def written(index, item, kind, *pieces):
    yield {"type": "response.output_item.added", "output_index": index, "item": item}
    for text in pieces:
        yield {"type": f"response.{kind}.delta", "output_index": index, "delta": text}


@pytest.mark.parametrize("asks", [False, True])
def test_commentary_is_heard_only_where_it_becomes_content(asks):
    message = {"type": "message", "content": []}
    last = (
        written(1, ITEM | {"arguments": ""}, "function_call_arguments", X[:3], X[3:])
        if asks
        else written(1, message, "output_text", "An", "na.")
    )
    pieces = []
    with listening(pieces.append, prose_only=True):
        reply = reply_from(
            *written(0, message | {"phase": "commentary"}, "output_text", "Look", "ing."),
            *last,
            COMPLETED,
            adapter=ResponsesModel,
        )
    assert "".join(pieces) == reply["content"] == ("Looking." if asks else "Anna.")
    assert [request["parameters"] for request in reply["requests"]] == [{"n": 1}] * asks


@pytest.mark.parametrize(
    "events",
    [
        [delta("null", content="Do not")],
        [piece("{}", "a", index=0), delta("tool_calls"), piece("", "b", index=1)],
    ],
    ids=["null as a word", "more after an ending"],
)
def test_what_only_looks_like_an_ending_is_none(events):
    with pytest.raises(ModelError):
        reply_from(*events)


def test_an_emoji_in_two_halves_is_one_character():
    halves = [json.dumps(delta(content=half)) for half in ("\ud83d", "\ude00")]
    pieces = []
    with listening(pieces.append, prose_only=True):
        assert [reply_from(*halves, delta("stop"))["content"]] == pieces == ["😀"]


@pytest.mark.parametrize("label", [{"index": 0, "format": "v1"}, {}])
def test_each_signed_block_of_thinking_goes_back_whole(label):
    block = {"type": "reasoning.text", **label}
    parts = [
        {"text": "I "},
        {"text": "see."},
        {"signature": "s1"},
        {"text": "So.", "signature": "s2"},
    ]
    sealed = [{"type": "reasoning.encrypted", "data": data, **label} for data in "ab"]
    events = [delta(reasoning_details=[each]) for each in [*(block | p for p in parts), *sealed]]
    assert reply_from(*events, delta("stop"))["raw"]["message"]["reasoning_details"] == [
        block | {"text": "I see.", "signature": "s1"},
        block | parts[-1],
        *sealed,
    ]
