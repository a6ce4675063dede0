"""The button, with small programs in the installer's place. tests/slow has the real click."""

import asyncio
import sys

import psutil
import pytest

from agentcourse import large_model, real_model
from agentcourse.chat import Chat
from agentcourse.demo import Demo
from agentcourse.real import model
from agentlib import Agent
from agentlib.models import LocalModel, PracticeModel, ScriptedModel
from agentlib.views import Console, offer
from tests.support import GOAL, get_user_data

pytestmark = pytest.mark.usefixtures("recorded")
WRITTEN = {"text": "Live!", "tokens": [1], "chances": [1.0], "read": 9, "cut_off": False}


@pytest.fixture(autouse=True)
def installer(monkeypatch, tmp_path):
    """Sets the program. By default, it makes the file that counts as the model."""

    def runs(code):
        monkeypatch.setattr(offer, "COMMAND", [sys.executable, "-u", "-c", code])

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AGENTCOURSE_LIVE", "on")
    monkeypatch.setattr(offer, "can_run_here", lambda: True)
    for module in (offer, model):
        monkeypatch.setattr(module, "is_granite_installed", (tmp_path / "model").exists)
    monkeypatch.setattr(LocalModel, "answer", lambda self, question: (dict(WRITTEN), "live"))
    runs("open('model', 'w')")
    return runs


def is_shown(widget):
    return widget.offer.layout.display != "none"


@pytest.mark.parametrize("kind", [Console, Chat])
def test_it_is_offered_where_it_would_help_and_can_be_had(kind, monkeypatch, tmp_path):
    def is_offered(model):
        return is_shown(kind(Agent(model, [get_user_data])))

    assert is_offered(real_model()) and is_offered(PracticeModel())
    assert not is_offered(ScriptedModel(["Hi."])) and not is_offered(large_model())
    with monkeypatch.context() as patch:
        patch.setenv("AGENTCOURSE_LIVE", "off")
        assert not is_offered(real_model())
    assert not (tmp_path / "model").exists()  # nothing runs without the click
    (tmp_path / "model").touch()
    assert not is_offered(real_model())


@pytest.mark.parametrize("first", [real_model, large_model])
def test_the_chat_says_again_what_had_no_reply(first):
    chat = Chat(agent := Agent(played := first(), [get_user_data]), ["Mine.", "And mine."])
    assert is_shown(chat) and chat.runs[-1].stop == "unrecorded"
    chat.offer.start()
    assert [(run.goal, run.answer) for run in chat.runs] == [
        ("Mine.", "Live!"),
        ("And mine.", "Live!"),
    ]
    assert "live" in chat.screen.value and agent.model is played


def test_the_console_gives_the_goal_again_once():
    console = Console(Agent(real_model(), [get_user_data]), "Mine.")
    console.step()
    console.offer.start()
    console.step()
    assert [m["content"] for m in console.run.messages] == ["Mine.", "Live!"]


def test_a_tool_that_has_run_is_not_run_again_unasked():
    calls = []

    def other(user_id: int):
        """Get a user by id."""
        return calls.append(user_id)

    chat = Chat(Agent(real_model(), {"get_user_data": other}), [GOAL])
    chat.offer.start()
    assert calls == [123] and chat.box.value == GOAL


def test_the_demo_offers_it_when_stuck_and_then_carries_on():
    demo = Demo()
    assert not is_shown(demo.panel)
    demo.goal.value = "Mine."
    demo.buttons["next"].click()
    assert is_shown(demo.panel)
    demo.panel.offer.start()
    assert "Live!" in demo.screen.value and not is_shown(demo.panel)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("print('A step'); exit('Error: <b>No network.')", "&lt;b&gt;No network."),
        ("import os; print('Rounding: 7%'); os._exit(137)", "lack of memory"),
    ],
)
def test_a_failure_is_said_and_the_button_comes_back(code, words, installer):
    chat = Chat(Agent(real_model(), [get_user_data]), ["Mine."])
    installer(code)
    chat.offer.start()
    assert words in chat.offer.notice.value and not chat.runs[-1].answer
    installer("open('model', 'w')")
    chat.offer.start()
    assert chat.runs[-1].answer == "Live!"


def test_it_shows_progress_and_stop_ends_the_installer_with_its_children(installer):
    installer(
        "import subprocess, sys\n"
        "pip = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\n"
        "print('Fetching: 42%', end='\\r\\n'); pip.wait()"
    )

    async def click():
        button = offer.Offer(pytest.fail)
        button.start()
        while "42%" not in button.notice.value:
            await asyncio.sleep(0.01)
        process, call = psutil.Process(button._process.pid), button._call
        assert button._bar.value == 42 and process.children()
        button.stop()
        while not call.outcome.done():  # which waits for all that hold the pipe
            await asyncio.sleep(0.01)
        return button.notice.value

    assert "Stopped" in asyncio.run(asyncio.wait_for(click(), 120))
