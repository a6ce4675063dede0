import contextlib
import sys

import pytest

from agentcourse import watch
from agentlib import Agent, Run, describe, execute
from agentlib.models import PracticeModel, ScriptedModel
from agentlib.views.stage import last_step, stage
from tests.agentcourse.loops import run_agent
from tests.support import ANNA, GOAL, ask, get_user_data


def start(goal):
    return [{"role": "user", "content": goal}]


def test_a_right_loop_gives_the_events_of_the_librarys_own():
    model = ScriptedModel([{"content": "Hm."}, [ANNA, ask("nope"), ask(user_id=7)], "Anna."])
    run, own = (
        watch(run_agent, model, [get_user_data], GOAL),
        Agent(model, [get_user_data]).run(GOAL),
    )
    assert (run.events, run.messages, run.answer) == (own.events, own.messages, own.answer)
    assert run.faults == []


def test_each_phase_is_marked_on_the_line_that_did_it():
    run = watch(run_agent, PracticeModel(), [get_user_data], GOAL)
    lines = [run.staging.trace.lines[mark.line] for mark in run.staging.trace.marks]
    parts = ["= model(", "for request", "= execute(", '"role": "tool"', "= model(", "return reply"]
    assert all(part in line for part, line in zip(parts, lines, strict=True))


def by_hand(model, tools, goal):
    messages = start(goal)
    while not (reply := model(messages, describe(tools)))["done"]:
        results = [(r, tools[r["tool"]](**r["parameters"])) for r in reply["requests"]]
        seen = [{"role": "tool", "id": r["id"], "content": f"Data: {x}"} for r, x in results]
        messages = [*messages, reply, *seen]
    return reply["content"]


def test_a_loop_may_call_the_functions_itself_and_build_new_lists():
    run = watch(by_hand, PracticeModel(), [get_user_data], "Who are users 123 and 456?")
    assert (run.stop, run.faults) == ("finished", []) and "Ben" in run.answer
    assert "did not go through" in stage(run, 3)


def forgets(model, tools, goal):
    execute(model(start(goal), describe(tools))["requests"][0], tools)
    model(start(goal), describe(tools))


def meddles(model, tools, goal):
    tools["get_user_data"](456)


def crashes(model, tools, goal):
    return model(start(goal), describe(tools))["tool"]


def exits(model, tools, goal):
    sys.exit()


def never_stops(model, tools, goal):
    while True:
        with contextlib.suppress(Exception):
            model(start(goal), describe(tools))


def spins(model, tools, goal):
    while True:
        goal = goal[:]


@pytest.mark.parametrize(
    ("loop", "stop", "fault"),
    [
        (forgets, "cycles", "not_given_back"),
        (meddles, "cycles", "unasked"),
        (crashes, "crashed", "crashed"),
        (exits, "crashed", "crashed"),
        (never_stops, "endless", "endless"),
        (spins, "endless", "endless"),
    ],
)
def test_a_faulty_loop_is_recorded_drawn_and_saved(loop, stop, fault, tmp_path):
    tracer = sys.gettrace()
    run = watch(loop, PracticeModel(), [get_user_data], GOAL)
    assert sys.gettrace() is tracer and sys.exception() is None
    (found,) = [each for each in run.faults if each.kind == fault]
    assert run.stop == stop and found.line
    assert "al-fault" in stage(run, found.step + 1)
    assert all(stage(run, step) for step in range(last_step(run) + 1))
    run.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json") == run
