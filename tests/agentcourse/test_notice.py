"""What is said in place of a reply that was never recorded."""

import nbformat
import pytest

from agentcourse import Kitchen, real_model, watch
from agentcourse.real import notice, recordings
from agentcourse.real.difference import Difference, described, from_the_nearest
from agentlib import Agent, ModelError, describe, tool
from agentlib.models.local import GRANITE, eight_bits
from scripts import notebooks
from tests.support import GOAL, ROOT, get_user_data


def other_result(user_id: int):
    """Get a user by id."""
    return "Somebody else"


@pytest.mark.parametrize(
    ("options", "tools", "goal", "named"),
    [
        ({}, [get_user_data], "Who is user 124?", "Yours: “Who is user ⟦124⟧?”"),
        ({}, [get_user_data], GOAL[:-1], "Recorded: “Who is user 123⟦?⟧”"),
        ({}, [get_user_data], GOAL + " ", "123?⟦ ⟧”"),
        ({}, [tool(get_user_data).described_as("Get a user.")], GOAL, "user⟦ by id⟧."),
        ({}, [get_user_data, other_result], GOAL, "get_user_data⟦, other_result⟧"),
        ({}, {"get_user_data": other_result}, GOAL, "A tool's result is new"),
        ({"temperature": 1, "seed": 7}, [get_user_data], GOAL, "seed=7"),
        ({"tool_choice": "required"}, [get_user_data], GOAL, "tool_choice='required'"),
    ],
)
def test_another_question_ends_the_run_with_its_difference_marked(
    options, tools, goal, named, recorded
):
    run = Agent(real_model(**options), tools).run(goal)
    assert (run.stop, run.answer) == ("unrecorded", None) and named in run.detail
    html = run._repr_mimebundle_()["text/html"]
    assert "<mark" in html and "⟦" not in html and "PracticeModel" not in html


def test_a_goal_stays_text(recorded):
    run = Agent(real_model(), [get_user_data]).run("⟦<img src=x>⟧ `\n`")
    assert "<img" not in run._repr_mimebundle_()["text/html"]


def test_the_nearest_to_a_recorded_goal_that_lacks_a_letter_is_one_letter_away():
    entries = {k: q for k, (q, _a) in recordings.library().entries.items() if q["model"] == GRANITE}
    firsts = [q for q in entries.values() if [m["role"] for m in q["messages"]] == ["user"]]
    for question in firsts[::20]:
        goal = question["messages"][0]["content"]
        typed = question | {"messages": [{"role": "user", "content": goal[:-1]}]}
        assert from_the_nearest(recordings.key(typed), entries) == [(("user", 1), goal[:-1], goal)]


def test_a_difference_deep_in_a_long_text_is_shown():
    long = "word " * 500
    _title, yours, recorded = described(
        Difference(("tool", 1), f"{long}a {long}", f"{long}b {long}")
    )
    assert "⟦a⟧" in yours and "⟦b⟧" in recorded and len(yours) < 150


def test_a_fault_in_the_loop_is_said_first(recorded):
    def loses_the_result(model, tools, goal):
        messages = [{"role": "user", "content": goal}]
        while not (reply := model(messages, describe(tools)))["done"]:
            (request,) = reply["requests"]
            tools[request["tool"]](**request["parameters"])
            messages += [reply, {"role": "tool", "id": request["id"], "content": "done"}]
        return reply["content"]

    run = watch(loses_the_result, real_model(), [get_user_data], GOAL)
    assert run.detail.startswith("Mend your loop first") and run.faults[0].message in run.detail


def test_so_is_asking_again_after_the_answer(recorded):
    run = Agent(real_model(), [get_user_data]).run(GOAL)
    with pytest.raises(ModelError, match=r"^Your loop asked again"):
        real_model()(run.messages, run.specs)


def test_so_is_a_world_that_an_earlier_run_has_changed():
    agent = Agent(real_model(), Kitchen().tools)
    assert agent.run("Make soup.").stop == "finished"
    assert "Run All Above" in agent.run("Make soup.").detail.splitlines()[0]


def test_so_is_a_cell_that_played_before_and_has_not_changed():
    start = "from agentcourse import real_model\nfrom agentlib import Agent\n"
    start += "from tests.support import GOAL, get_user_data"
    asks = "print(Agent(real_model(), [get_user_data]).run(GOAL).answer)"
    sources = [start, asks, "GOAL += '!'", asks, asks + " # changed"]
    lesson = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    *_, again, changed = (c.outputs[-1:] for c in notebooks.executed(lesson, ROOT).cells)
    assert again[0].data["text/plain"].startswith("This cell has run before")
    assert changed[0].data["text/plain"].startswith("The nearest recording")


def test_a_direct_call_draws_it_once():
    source = (
        "from agentcourse import real_model\nreal_model()([dict(role='user', content='?')], [])"
    )
    cell = nbformat.v4.new_code_cell(source, metadata={"tags": ["raises-exception"]})
    (ran,) = notebooks.executed(nbformat.v4.new_notebook(cells=[cell]), ROOT).cells
    assert [each.output_type for each in ran.outputs] == ["display_data", "error"]


@pytest.mark.parametrize(
    ("live", "has_a_wheel", "in_a_browser", "advice"),
    [
        ("on", True, False, "python start.py local"),
        ("off", True, False, "AGENTCOURSE_LIVE"),
        ("on", False, False, "Ollama"),
        ("on", False, True, "install.html"),
    ],
)
def test_the_advice_is_what_works_here(live, has_a_wheel, in_a_browser, advice, monkeypatch):
    monkeypatch.setenv("AGENTCOURSE_LIVE", live)
    monkeypatch.setattr(eight_bits, "can_run_here", lambda: has_a_wheel)
    monkeypatch.setattr(notice, "IN_A_BROWSER", in_a_browser)
    assert advice in str(notice.not_recorded(question(), recordings.Library([])))


def question():
    return {"ask": "chances", "model": GRANITE, "tools": [], "messages": []}
