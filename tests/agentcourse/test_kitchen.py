import pytest

from agentcourse import Kitchen
from agentlib import Agent, Run, execute
from agentlib.models import PracticeModel
from agentlib.views.stage import stage
from tests.support import ask


def cook(kitchen, goal="Make soup.", break_in_cycle=None):
    agent = Agent(PracticeModel(), kitchen.tools)
    for event in agent.steps(goal):
        if event.cycle == break_in_cycle:
            kitchen.break_stove()
    return agent.last_run


def route(run):
    return " ".join(o.request["tool"] + "!" * (o.status != "ok") for o in run.observations)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "open_fridge chop cook_on_stove"),
        ({"vegetables": "chopped"}, "open_fridge cook_on_stove"),
        ({"vegetables": "frozen"}, "open_fridge chop! thaw chop cook_on_stove"),
        ({"stove": False}, "open_fridge chop cook_in_microwave"),
    ],
)
def test_the_route_to_soup_depends_on_the_kitchen(options, expected):
    kitchen = Kitchen(**options)
    assert route(cook(kitchen)) == expected and kitchen.state.soup


def test_the_goal_can_rule_the_stove_out():
    assert route(cook(Kitchen(), "Make soup without the stove")).endswith("chop cook_in_microwave")


def test_when_the_stove_breaks_it_uses_the_microwave():
    assert route(cook(Kitchen(), break_in_cycle=2)).endswith("cook_on_stove! cook_in_microwave")


@pytest.mark.parametrize("stove", [True, False])
def test_with_neither_it_says_that_it_cannot(stove):
    kitchen = Kitchen(stove=stove, microwave=False)
    assert "I can't" in cook(kitchen, break_in_cycle=1).answer and not kitchen.state.soup


def test_the_oven_bounces_at_the_first_gate():
    assert execute(ask("use_oven"), Kitchen().tools).status == "unknown_tool"


def test_a_snapshot_can_be_restored_more_than_once():
    kitchen = Kitchen("frozen")
    start = kitchen.snapshot()
    first = cook(kitchen)
    for _ in range(2):
        kitchen.restore(start)
        assert cook(kitchen) == first


def test_each_step_draws_the_kitchen_as_it_was_then(tmp_path):
    cook(Kitchen()).save(tmp_path / "run.json")
    run = Run.load(tmp_path / "run.json")
    assert "<b>whole</b>" in stage(run, 6) and "<b>→ chopped</b>" in stage(run, 7)
