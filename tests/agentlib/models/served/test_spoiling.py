"""A server that ignores `tool_choice` is held to it all the same."""

from dataclasses import replace

import pytest

from agentlib import Agent, Budget, Run, tool
from agentlib.models import ChatModel, ResponsesModel
from tests.agentlib.models.fake_server import call, chat, client_for
from tests.agentlib.models.served import test_responses as responses
from tests.agentlib.models.test_streaming import CALL, live

TOOLS = {"mail": lambda: "Sent.", "form": tool(lambda: "Filed.", name="form", ends_run=True)}
BOTH = pytest.mark.parametrize("adapter", [ChatModel, ResponsesModel])


def run_with(adapter, choice, *replies):
    """A reply is a text, or a list of the tools that it asks for."""

    def body(reply):
        if adapter is ChatModel:
            calls = [call(name, "{}", name) for name in reply]
            return chat(content=reply) if isinstance(reply, str) else chat(*calls)
        calls = [responses.call(name, "{}", name) for name in reply]
        return responses.response(*([responses.says(reply)] if isinstance(reply, str) else calls))

    client = client_for(*map(body, replies))
    agent = Agent(adapter("m", client, tool_choice=choice), TOOLS, budget=Budget(cycles=2))
    run = agent.run("Go.")
    history = client.sent[-1].get("messages") or client.sent[-1]["input"]
    return run, [o.request["tool"] for o in run.observations if o.ran], str(history[-1])


@BOTH
def test_under_none_no_tool_runs_and_the_model_is_told(adapter):
    run, ran, told = run_with(adapter, "none", ["mail", "form"], "I can't.")
    assert (ran, run.answer) == ([], "I can't.") and "without any tool" in told


@BOTH
@pytest.mark.parametrize(
    "choice",
    [
        "form",
        {"type": "function", "name": "form"},
        {"type": "function", "function": {"name": "form"}},
        {"type": "allowed_tools", "mode": "auto", "tools": [{"type": "function", "name": "form"}]},
    ],
)
def test_only_the_chosen_tool_runs(adapter, choice):
    run, ran, told = run_with(adapter, choice, ["mail"], ["mail", "form"])
    assert (ran, run.result) == (["form"], {}) and "only for: form" in told


@BOTH
@pytest.mark.parametrize("choice", ["required", "form"])
@pytest.mark.parametrize("prose", ["Done.", ""])
def test_prose_does_not_finish_a_forced_run(adapter, choice, prose, tmp_path):
    run, _, told = run_with(adapter, choice, prose, ["form"])
    assert run.result == {} and "must ask" in told and not run.messages[1]["requests"]
    run.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json").messages == run.messages
    assert run_with(adapter, choice, prose, prose)[0].stop == "cycles"


def test_a_local_model_that_goes_on_to_another_tool_is_held_too():
    text = "".join(CALL.replace("get_user_data", name) for name in ("form", "mail", "form"))
    run = Agent(replace(live(text), tool_choice="form"), TOOLS, budget=Budget(cycles=1)).run("Go.")
    assert [o.request["tool"] for o in run.observations] == ["form", "form"]
