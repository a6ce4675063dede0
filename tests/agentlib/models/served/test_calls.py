"""However a server cuts, repeats and labels a reply's calls, they are those of the whole reply."""

import json
from itertools import accumulate, pairwise
from random import Random

import pytest

from agentlib.models import ChatModel, ResponsesModel
from tests.agentlib.models.fake_server import call, chat, client_for
from tests.agentlib.models.served import test_responses as responses
from tests.agentlib.models.served.test_chunks import COMPLETED, USER, X, Y, delta, piece, reply_from

ARGUMENTS = [
    {},
    {"n": 1},
    {"n": 2},
    {"n": {"n": 1}},
    {"n": {}, "m": [{}, {}]},
    {"text": '{}{"n": 1} "añ\\" }{'},
]


def asked(reply):
    return [(request["tool"], request["parameters"]) for request in reply["requests"]]


def cut(text, dice):
    ends = sorted(dice.sample(range(1, len(text)), dice.randrange(min(len(text), 6))))
    return [text[start:end] for start, end in pairwise([0, *ends, len(text)])]


def some_calls(dice, may_be_alike):
    every = [(name, json.dumps(given)) for name in ("book", "book_room") for given in ARGUMENTS]
    return (dice.choices if may_be_alike else dice.sample)(every, k=dice.randint(1, 4))


def as_a_server_might(dice):
    """Some calls, and their pieces from a server with a random set of habits."""
    habits = "ids indexes no_index names_again id_again braces grows closing twice mixed".split()  # noqa: SIM905
    has = {habit for habit in habits if dice.random() < 0.5}
    if not has & {"ids", "indexes"}:  # then only a name after whole JSON marks the next call
        has -= {"grows", "mixed"}
    if "ids" not in has and "names_again" in has:  # or `{}` would be a call of its own
        has -= {"braces"}
    is_numbered = "indexes" in has
    calls = some_calls(dice, may_be_alike=is_numbered or "ids" in has)
    streams, closing = [], []
    for number, (name, text) in enumerate(calls):
        place = {"index": number} if is_numbered else {} if "no_index" in has else {"index": 0}
        id = {"id": f"id{number}"} if "ids" in has else {}
        texts = cut(text, dice)
        texts = [*accumulate(texts)] if "grows" in has else texts
        first, *rest = ["{}"] * ("braces" in has) + [""] * dice.randrange(2) + texts
        again = place | (id if has & {"id_again", "mixed"} else {})
        later = [piece(each, name if "names_again" in has else None, **again) for each in rest]
        streams.append([piece(first, name, **place, **id), *later])
        forms = [text, json.dumps(json.loads(text), separators=(",", ":")), json.loads(text)]
        closing.append(piece(text if "grows" in has else dice.choice(forms), name, **place, **id))
        streams[-1] += closing[-1:] * ("twice" in has)
    pieces = [each.pop(0) for each in streams] if "mixed" in has else []
    while streams := [each for each in streams if each]:
        pieces.append((dice.choice(streams) if "mixed" in has else streams[0]).pop(0))
    ending = [closing * ("closing" in has), [delta("tool_calls")]]
    dice.shuffle(ending)
    return calls, [*pieces, *ending[0], *ending[1]]


def test_a_stream_gives_the_whole_replys_requests():
    answers = []
    for seed in range(1_000):
        calls, events = as_a_server_might(Random(seed))
        answers.append(chat(*(call(*each, id=f"id{n}") for n, each in enumerate(calls))))
        answers.append(iter([f"data: {json.dumps(event)}\n\n".encode() for event in events]))
    client = client_for(*answers)
    whole, streamed = ChatModel("m", client), ChatModel("m", client, stream=True)
    for seed in range(1_000):
        assert asked(whole(USER, [])) == asked(streamed(USER, [])) != [], f"seed {seed}"


def test_so_does_a_stream_of_responses():
    for seed in range(100):
        dice, events = Random(seed), []
        calls, step = some_calls(dice, may_be_alike=True), dice.randrange(2)
        for number, (name, text) in enumerate(calls):
            place, item = {"output_index": number * step}, responses.call(name, text, f"id{number}")
            begun = item | {"arguments": dice.choice(["", "{}"])}
            events.append({"type": "response.output_item.added", "item": begun, **place})
            kind = "response.function_call_arguments.delta"
            events += [{"type": kind, "delta": part, **place} for part in cut(text, dice)]
            done = {"type": "response.output_item.done", "item": item, **place}
            events += [done] * dice.randrange(3)
        reply = reply_from(*events, COMPLETED, adapter=ResponsesModel)
        assert asked(reply) == [(name, json.loads(text)) for name, text in calls], f"seed {seed}"


@pytest.mark.parametrize("text", [X + Y, X + "}", X[:-1], X + " or so", "[1]", '"a" "b"', "{{}}"])
def test_broken_json_stays_broken_wherever_it_is_cut(text):
    for at in range(len(text)):
        pieces = piece(text[:at], "a", index=0, id="x"), piece(text[at:], index=0)
        assert asked(reply_from(*pieces, delta("stop"))) == [("a", text)]


ONE_CALL = {
    "a name in two pieces": [piece("", "bo", id="x"), piece("", "ok"), piece(X)],
    "a new id on each piece": [
        piece("", "book", id="x"),
        piece(X[:3], id="y"),
        piece(X[3:], id="z"),
    ],
    "a new index on each": [piece(X[:3], "book", id="x", index=0), piece(X[3:], id="x", index=1)],
    "a repeat under a new index": [piece(X, "book", id="x", index=n) for n in (0, 1)],
    "a repeat that is encoded twice": [piece(text, "book", id="x") for text in (X, json.dumps(X))],
    "braces last": [piece(text, "book", id="x") for text in (X, "{}")],
    "a start, and then all of it": [piece(text, "book", id="x") for text in (X[:2], X[2:4], X)],
}


@pytest.mark.parametrize("pieces", ONE_CALL.values(), ids=ONE_CALL)
def test_one_call_stays_one(pieces):
    assert asked(reply_from(*pieces, delta("stop"))) == [("book", {"n": 1})]


def test_a_repeated_signature_is_kept_once():
    signed = piece(X, "book", id="x", extra={"signature": "s"})
    reply = reply_from(signed, signed, delta("stop"))
    assert reply["raw"]["calls"] == {"x": {"extra": {"signature": "s"}}}
