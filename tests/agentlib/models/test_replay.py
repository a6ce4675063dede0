import pytest

from agentcourse import recording
from agentcourse.real.saved_runs import FOLDER, get_user_data
from agentlib import Agent, Budget, ModelError, Run
from agentlib.models import PracticeModel, ReplayModel
from scripts.record_reasoning import get_order
from tests.support import GOAL


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.json")), ids=lambda path: path.stem)
def test_a_shipped_recording_names_its_making_and_replays_whole(path):
    model, saved = ReplayModel(path), Run.load(path)
    budget = Budget(cycles=saved.events[-1].cycle)
    run = Agent(model, [get_user_data, get_order][: len(saved.specs)], budget=budget).run(
        model.goal
    )
    assert run.messages == saved.messages and run.model == f"recording of {saved.model}"
    assert "SmolLM" in saved.model and "scripts.record" in saved.note


def test_what_the_lessons_quote_is_what_was_recorded():
    first = {p.stem: Run.load(p).events[0].reply["raw"]["text"] for p in FOLDER.glob("*.json")}
    assert (
        first["success"]
        == '<tool_call>[{"name": "get_user_data", "arguments": {"user_id": 123}}]</tool_call>'
    )
    assert first["invented-result"] == 'The name of user 456 is "John Doe".'
    assert "get_user_orders" in first["invented-tool"] and "123" in first["invented-argument"]


@pytest.mark.parametrize(("goal", "name"), [("Who is user 456?", "Anna"), (GOAL, "Zoe")])
def test_it_says_when_the_goal_or_a_live_result_departs(goal, name):
    tools = {"get_user_data": lambda user_id: {"id": user_id, "name": name}}
    with pytest.raises(ModelError, match="departs from the recording"):
        Agent(ReplayModel(recording("success")), tools).run(goal)


def test_a_run_that_continued_another_replays_with_or_without_it(tmp_path):
    agent = Agent(PracticeModel(), [get_user_data], instructions="Be brief.")
    first = agent.run(GOAL)
    agent.run("Who is user 456?", first.messages).save(tmp_path / "run.json")
    replaying = Agent(ReplayModel(tmp_path / "run.json"), [get_user_data])
    for history in (first.messages, ()):
        assert "Ben" in replaying.run("Who is user 456?", history).answer
    with pytest.raises(ModelError, match="ends here"):
        replaying.run("More?", replaying.last_run.messages)
