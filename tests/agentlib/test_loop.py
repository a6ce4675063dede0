import itertools
import subprocess
import sys
import threading

import pytest

from agentlib import Agent, Budget, ModelError, Tool, tool
from agentlib.models import ScriptedModel
from agentlib.support.history import check_history
from agentlib.support.worlds import checkpoint
from tests.support import ANNA, GOAL, ask, get_user_data


@pytest.fixture
def ran():
    return []


@pytest.fixture
def note(ran):
    @tool(cost=0.1)
    def note(n: int, colour: str = "red"):
        ran.append(n)

    return note


def notes(*numbers):
    return [ask("note", n=n) for n in numbers]


def test_a_run_goes_through_the_four_phases():
    run = Agent(ScriptedModel([ANNA, "Anna."]), [get_user_data], instructions="Be brief.").run(GOAL)
    assert (run.stop, run.answer) == ("finished", "Anna.")
    assert [(e.cycle, e.phase) for e in run.events] == [
        *[(1, phase) for phase in ("decide", "request", "execute", "observe")],
        (2, "decide"),
    ]
    assert [m["role"] for m in run.messages] == ["system", "user", "assistant", "tool", "assistant"]


def test_nothing_happens_before_it_is_asked_for(note, ran):
    steps = Agent(ScriptedModel([*notes(1), "Done."]), [note]).steps(GOAL)
    assert [(e.phase, len(ran)) for e in itertools.islice(steps, 3)] == [
        ("decide", 0),
        ("request", 0),
        ("execute", 1),
    ]


@pytest.mark.parametrize("taken", range(1, 8))
def test_closed_at_any_step_each_request_has_one_observation(taken, note, ran):
    agent = Agent(ScriptedModel([notes(1, 2), "Done."]), [note])
    steps = agent.steps(GOAL)
    list(itertools.islice(steps, taken))
    steps.close()
    run = agent.last_run
    check_history(run.messages)
    assert run.stop == "interrupted" and len(run.observations) == 2
    assert sum(o.status == "ok" for o in run.observations) == len(ran)


def test_an_interrupt_in_a_tool_propagates_and_the_run_can_be_continued():
    def slow():
        raise KeyboardInterrupt

    agent = Agent(ScriptedModel([[ask("slow"), ANNA], "Done."]), [slow, get_user_data])
    with pytest.raises(KeyboardInterrupt):
        agent.run(GOAL)
    seen = [(o.status, o.ran) for o in agent.last_run.observations]
    assert seen == [("interrupted", True), ("interrupted", False)]
    again = agent.run("Go on.", history=agent.last_run.messages)
    assert (again.answer, len(again.events)) == ("Done.", 1)


def test_a_model_error_propagates_and_the_run_is_kept():
    agent = Agent(ScriptedModel([ANNA]), [get_user_data])
    with pytest.raises(ModelError, match="run out"):
        agent.run(GOAL)
    assert (agent.last_run.stop, len(agent.last_run.observations)) == ("model_error", 1)


@pytest.mark.parametrize("reply", ["Anna", None, ANNA, {"role": "assistant", "content": "x"}])
def test_a_model_that_returns_no_reply_is_refused_with_the_shape(reply):
    with pytest.raises(TypeError, match=r'not a reply\. Return {"role"'):
        Agent(lambda messages, specs: reply, []).run(GOAL)


@pytest.mark.parametrize(("answer", "expected"), [(True, [1]), (False, []), ("no", [])])
def test_only_true_approves_and_the_person_sees_what_will_run(answer, expected, note, ran):
    seen = []

    def approve(request):
        seen.append(request["parameters"])
        return answer

    agent = Agent(ScriptedModel([*notes("1"), "Done."]), [note], policy=lambda *_: "ask")
    agent.run(GOAL, approve=approve)
    assert (ran, seen) == (expected, [{"n": 1, "colour": "red"}])


def test_an_approval_covers_one_request(note, ran):
    agent = Agent(ScriptedModel([notes(1, 2), "Done."]), [note], policy=lambda *_: "ask")
    for event in agent.steps(GOAL):
        if event.needs_approval and event.request["parameters"]["n"] == 1:
            event.approve()
    assert ran == [1]


@pytest.mark.parametrize(
    ("budget", "stop", "expected"),
    [
        (Budget(cycles=2), "cycles", [1, 2]),
        (Budget(calls=1), "calls", [1]),
        (Budget(cost=0.3), "cost", [1, 2, 3]),
        (Budget(tokens=1), "tokens", [1]),
        (Budget(), "repeats", [1, 2, 3, 4, 4, 4]),
    ],
)
def test_a_budget_stops_the_run_before_the_spend(budget, stop, expected, note, ran):
    run = Agent(ScriptedModel(notes(1, 2, 3, 4, 4, 4, 4)), [note], budget=budget).run(GOAL)
    assert (run.stop, run.answer, ran) == (stop, None, expected)
    check_history(run.messages)


def test_the_same_request_with_new_results_is_no_repeat():
    clock = itertools.count()
    model = ScriptedModel([ask("poll")] * 5 + ["Done."])
    assert Agent(model, {"poll": lambda: next(clock)}).run(GOAL).stop == "finished"


def test_a_note_goes_on_and_an_empty_reply_ends_the_run():
    run = Agent(ScriptedModel([{"content": "Hm."}, ""]), []).run(GOAL)
    assert (run.stop, run.answer, len(run.events)) == ("empty", None, 2)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_tool_cannot_edit_the_history(by_hand):
    def spoil(items):
        items.clear()

    spec = {"name": "spoil", "parameters": {"items": "array"}}
    made = Tool.from_spec(spec, spoil) if by_hand else spoil
    run = Agent(ScriptedModel([ask("spoil", items=[1]), "Done."]), [made]).run(GOAL)
    assert run.observations[0].status == "ok"
    assert run.messages[1]["requests"][0]["parameters"] == {"items": [1]}


def test_ids_are_made_unique():
    reply = {
        "role": "assistant",
        "content": "",
        "requests": [{**ANNA, "id": "a"}] * 2,
        "done": False,
    }
    run = Agent(lambda messages, specs: reply, [get_user_data]).run(GOAL)
    assert len({o.request["id"] for o in run.observations}) == len(run.observations) == 6


def test_importing_the_core_loads_nothing_heavy():
    heavy = "{'openai', 'ipywidgets', 'matplotlib', 'mcp', 'jsonschema'}"
    code = f"import sys, agentlib, agentlib.models; print(sys.modules.keys() & {heavy})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_what_was_approved_is_what_runs_and_stays_on_record():
    def pay(people: list[str], lock=threading.Lock()):  # noqa: B008 (it can't be copied)
        return people.pop()

    def meddle(request):
        request["parameters"]["people"].append("Eve")
        return True

    agent = Agent(
        ScriptedModel([ask("pay", people=["Anna"]), "Paid."]), [pay], policy=lambda *_: "ask"
    )
    assert agent.run(GOAL, approve=meddle).observations[0].text == "Anna"
    assert agent.run(GOAL, approve=lambda _: True).events[1].request["parameters"]["people"] == [
        "Anna"
    ]


def test_an_approval_shows_the_programmers_own_defaults():
    marker = object()
    agent = Agent(
        ScriptedModel([ask("go"), "No."]), {"go": lambda how=marker: 1}, policy=lambda *_: "ask"
    )
    assert agent.run(GOAL).events[1].request["parameters"]["how"] is marker


def test_new_instructions_come_after_those_in_the_history():
    model = ScriptedModel(["Hello.", "Hola."])
    first = Agent(model, [], instructions="Speak English.").run("Hi.")
    second = Agent(model, [], instructions="Speak Spanish.").run("Hi.", first.messages)
    assert [m["content"] for m in second.messages[:3]] == [
        "Speak English.",
        "Speak Spanish.",
        "Hi.",
    ]
    third = Agent(model, [], instructions="Speak English.").begin("Hi.", second.messages)
    assert third.messages[2]["content"] == "Speak English."


class Basket(list):
    """A world that is false while it is empty, and can't be drawn once it holds three things."""

    def snapshot(self):
        return list(self)

    def restore(self, snapshot):
        self[:] = snapshot

    def scene(self):
        return [{"name": "basket", "state": ["empty", "one", "two"][len(self)], "icon": ""}]


def test_an_empty_world_is_still_a_world_and_a_broken_picture_hides_no_result():
    basket = Basket()
    add = tool(lambda: basket.append("egg") or "added", name="add", world=basket)
    agent = Agent(ScriptedModel([[ask("add")] * 3, "Done."]), [add])
    restore, run = checkpoint(agent.tools), agent.run(GOAL)
    assert run.staging.scene[0]["state"] == "empty" and run.answer == "Done."
    assert run.observations[2].text == "added" and "IndexError" in run.observations[2].detail
    restore()
    assert basket == []


def test_a_token_budget_measures_each_message_once(monkeypatch):
    measured = []
    monkeypatch.setattr("agentlib.budget.estimate_tokens", lambda part: measured.append(part) or 1)
    budget = Budget(cycles=None, tokens=10**9, repeats=None)
    agent = Agent(ScriptedModel([ANNA] * 49 + ["Done."]), [get_user_data], budget=budget)
    agent.run(GOAL)
    assert len(measured) <= 4 * 50  # the specs, the reply, and two new messages
    assert agent.meter.tokens == sum(1 + (2 * cycle + 1) + 1 for cycle in range(50))
