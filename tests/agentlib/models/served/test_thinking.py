"""Thinking that a server leaves in a reply's text."""

import pytest

from agentlib import Agent
from agentlib.models import ChatModel, ResponsesModel, listening
from tests.agentlib.models.fake_server import call, chat, client_for
from tests.agentlib.models.served import test_responses as responses
from tests.agentlib.models.served.test_chunks import USER, delta, reply_from

TEXTS = {
    "<think>\nA3? No.\n</think>\n\nB12 is free.": "B12 is free.",
    " \n<think></think>B12 </think>": "B12 </think>",
    "<think>A3? No": "",
    "Thoughts go between <think> and\n</think>\n": None,
    "Close it with </think>.": None,
    " <thin air": None,
    "<th": None,
}


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("size", [1, 3, 99])
def test_it_is_neither_in_the_answer_nor_heard_as_prose(text, size):
    answer, heard = text if TEXTS[text] is None else TEXTS[text], []
    pieces = [delta(content=text[at : at + size]) for at in range(0, len(text), size)]
    with listening(heard.append, prose_only=True):
        assert reply_from(*pieces, delta("stop"))["content"] == "".join(heard) == answer
    assert ChatModel("m", client_for(chat(content=text)))(USER, [])["content"] == answer
    said = responses.response(responses.says(text))
    assert ResponsesModel("m", client_for(said))(USER, [])["content"] == answer


def test_an_answer_after_thinking_that_the_template_opened_is_heard_once():
    heard = []
    with listening(heard.append, prose_only=True):
        reply = reply_from(delta(content="A3? No.\n</think>\n\n"), delta("stop", content="B12."))
    assert reply["content"] == "B12." and "".join(heard).count("B12.") == 1


@pytest.mark.parametrize(("thought", "ran"), [("<think>Yes.</think>", True), ("<think>Or ", False)])
def test_it_goes_back_to_its_own_server_and_a_call_inside_it_does_not_run(thought, ran):
    client = client_for(chat(call("book", "{}"), content=thought), chat(content="Done."))
    run = Agent(ChatModel("m", client), {"book": lambda: "Booked."}).run("Book.")
    assert [o.ran for o in run.observations] == [ran]
    assert client.sent[1]["messages"][1]["content"] == thought
    other = client_for(chat(content="Bye."), host="other.test")
    Agent(ChatModel("m", other), []).run("Thanks.", history=run.messages)
    assert "<think>" not in str(other.sent)
