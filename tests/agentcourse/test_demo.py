import pytest

from agentcourse import Kitchen, Shop
from agentcourse.demo import Demo
from agentcourse.demo.take import Take
from agentlib import Tool, by_effect
from agentlib.models import PracticeModel, ScriptedModel
from tests.support import ask


def finish(take):
    while not take.run.stop:
        if take.asking:
            take.asking.approve()
        take.advance()
    return take


def statuses(take):
    return [o.status for o in take.run.observations]


@pytest.mark.parametrize(("result", "status"), [("Lost.", "ok"), (None, "denied")])
def test_a_what_if_rewinds_the_world_and_repeats_no_effect(result, status):
    with Shop() as shop:
        script = [ask("send_email", email=f"{name}@example.com", text="Hi") for name in "abc"]
        first = finish(
            Take("Mail.", shop.tools, ScriptedModel([*script, "Done."]), by_effect(write="ask"))
        )
        second = first.what_if(5, result)
        assert [mail["To"][0] for mail in shop.sent()] == ["a"]
        assert statuses(finish(second)) == ["ok", status, "ok"] and statuses(first) == ["ok"] * 3
        assert [mail["To"][0] for mail in shop.sent()] == ["a", "c"]
        assert second.run.events[:5] == first.run.events[:5] and second.run.edited == ["call00002"]
        third = finish(second.what_if(9, "Late."))
        assert statuses(third) == ["ok", status, "ok"] and len(third.run.edited) == 2


def test_a_tool_with_no_world_is_not_run_again_either():
    ran = []
    tools = {"note": Tool.from_spec({"name": "note"}, lambda: ran.append(1))}
    first = finish(Take("?", tools, ScriptedModel([ask("note"), ask("note"), "Done."]), None))
    finish(first.what_if(5, "Else."))
    assert ran == [1, 1]


def test_carrying_on_keeps_what_happened_and_says_who_took_over():
    first = finish(Take("Make soup.", Kitchen().tools, ScriptedModel([ask("open_fridge")]), None))
    second = finish(first.carry_on(PracticeModel()))
    assert first.run.stop == "model_error" and statuses(second) == ["ok"] * 3
    assert second.run.model.startswith("from cycle 2: practice model")


@pytest.fixture
def demo():
    page = Demo()
    page.setup.choice.label = "Soup"
    return page


def press_next(demo, count):
    for _ in range(count):
        demo.forward()
    return [o.request["tool"] + "!" * (o.status != "ok") for o in demo.take.run.observations]


def test_a_tool_can_be_switched_off(demo):
    demo.setup.switches.children[3].value = False
    assert press_next(demo, 20) == ["open_fridge", "chop", "cook_in_microwave"]


def test_the_next_tool_can_be_broken_once(demo):
    press_next(demo, 8)
    demo.sabotage.value = True
    assert press_next(demo, 20)[2:] == ["cook_on_stove!", "cook_in_microwave"]
    assert not demo.sabotage.value and len(demo.take.run.edited) == 1


def test_going_back_runs_nothing_again_and_reset_restores_the_world(demo):
    start = demo.screen.value
    press_next(demo, 7)
    for _ in range(9):
        demo.back()
    assert demo.screen.value == start and press_next(demo, 7) == ["open_fridge", "chop"]
    demo.reset()
    assert demo.screen.value == start


def test_predict_holds_the_decision_back_and_the_models_view_hides_the_world(demo):
    demo.predict.value = demo.blind.value = True
    press_next(demo, 1)
    assert demo.take.run.events == [] and "Predict" in demo.screen.value
    assert "al-thing" not in demo.screen.value
    press_next(demo, 1)
    assert len(demo.take.run.events) == 1


def test_a_typed_goal_needs_no_enter_and_an_empty_one_gets_a_notice(demo):
    demo.setup.goal.value = " "
    assert press_next(demo, 2) == [] and "Type a goal" in demo.notice.value
    demo.setup.goal.value = "Open the fridge."
    assert press_next(demo, 9) == ["open_fridge"]


def test_a_recording_brings_its_own_goal(demo):
    demo.setup.who.value = "invented-result"
    assert press_next(demo, 1) == [] and "John Doe" in demo.screen.value
