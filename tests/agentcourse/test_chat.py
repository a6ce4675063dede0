import asyncio
import threading

import pytest

from agentcourse import Shop
from agentcourse.chat import Chat
from agentlib import Agent, ModelError, by_effect, tool
from agentlib.models import ScriptedModel
from agentlib.views.aside import Call
from tests.support import ask


def echo(messages, specs):
    if messages[-1]["content"] == "fail":
        raise ModelError("The server is down.")
    heard = "+".join(message["content"] for message in messages if message["role"] == "user")
    return {"role": "assistant", "content": f"heard {heard}", "requests": [], "done": True}


def right_side(chat):
    return chat.screen.value.split("What the model reads")[1]


def test_each_turn_shows_just_what_the_model_read():
    chat = Chat(Agent(echo, [], instructions="Be brief."), ["alpha", "beta", "gamma"], turns=1)
    assert [run.answer for run in chat.runs][1:] == ["heard alpha+beta", "heard beta+gamma"]
    read = right_side(chat)
    assert "Be brief." in read and "1 earlier turn is trimmed" in read
    assert "user</b> alpha" not in read and "heard beta+gamma" not in read
    chat.slider.value = 1
    assert "user</b> alpha" in right_side(chat) and "gamma" not in right_side(chat)


def test_a_failed_turn_is_shown_and_the_chat_goes_on():
    chat = Chat(Agent(echo, []), ["one", "fail", "two"])
    assert "The server is down." in chat.screen.value and chat.runs[-1].answer == "heard one+two"


def test_an_observation_that_ended_the_run_was_never_read():
    form = tool(lambda: "Never read.", name="form", ends_run=True)
    assert "Never read." not in right_side(Chat(Agent(ScriptedModel([ask("form")]), [form]), "Go."))


def test_text_stays_text():
    chat = Chat(Agent(echo, []), "<img src=x>")
    assert "<img" not in chat.screen.value + chat.static_forms()["text/html"]


def test_an_approval_waits_and_reset_puts_the_world_back():
    with Shop() as shop:
        model = ScriptedModel([ask("delete_user", user_id=456), "Done.", "Yes.", "Bye."])
        chat = Chat(Agent(model, shop.tools, policy=by_effect(delete="ask")), ["Go.", "So?", "OK."])
        chat.box.value = "Hurry."
        chat.send()
        assert len(chat.runs) == 1 and chat.box.value == "Hurry." and "users 3" in repr(shop)
        chat.children[4].children[1].click()
        assert [run.answer for run in chat.runs] == ["Done.", "Yes.", "Bye."] and "users 2" in repr(
            shop
        )
        chat.reset()
        assert "users 3" in repr(shop) and "Nothing has been said" in chat.screen.value


def test_after_a_click_on_approve_the_model_is_not_waited_for(monkeypatch):
    """In a browser, a click can't wait for the live model."""
    with Shop() as shop:
        model = ScriptedModel([ask("delete_user", user_id=456), "Done."])
        chat, waits = Chat(Agent(model, shop.tools, policy=by_effect(delete="ask")), "Go."), []
        monkeypatch.setattr(Call, "start", lambda call, tell, wait: waits.append(wait))
        chat.children[4].children[1].click()
        assert waits == [False]


def test_a_slow_model_does_not_hold_the_page_up():
    free = threading.Event()

    async def talk():
        chat = Chat(Agent(lambda *given: free.wait() and echo(*given), []))
        chat.box.value = "one"
        chat.send(wait=False)
        assert "deciding" in chat.screen.value
        free.set()
        while not chat.runs[0].stop:
            await asyncio.sleep(0.01)
        assert "heard one" in chat.screen.value

    asyncio.run(talk())


def test_a_model_in_place_of_an_agent_is_refused():
    with pytest.raises(TypeError, match="needs an agent"):
        Chat(echo)
