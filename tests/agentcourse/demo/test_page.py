"""Stepping, looking inside, a model in trouble, and coming back after a reload."""

import asyncio
import json
import time

import pytest

from agentcourse.demo import Demo, cast
from tests.agentcourse.demo.driving import buttons, panel, press, route, text, until
from tests.support import ROOT


def test_going_back_only_shows_the_past_and_reset_starts_again(demo):
    demo.scenario.label = "Soup"
    start, take = demo.screen.value, demo.talk.take
    press(demo, "Next", 11)
    press(demo, "Back", 13)
    assert demo.screen.value == start
    press(demo, "Next", 11)
    assert demo.talk.take is take and route(take) == ["cook_on_stove!", "open_fridge", "chop"]
    press(demo, "Reset")
    assert demo.screen.value == start and demo.talk.take.run.events == []


def test_predict_asks_first_then_gives_the_chances_and_then_the_decision(demo):
    demo.scenario.label = "Soup"
    press(demo, "Predict")
    press(demo, "Next")
    assert "Predict: what" in text(demo.screen) and "%" not in text(demo.screen)
    press(demo, "Next")
    assert "The chance of each next move" in text(demo.screen) and "%" in text(demo.screen)
    assert demo.talk.take.run.events == []
    press(demo, "Next")
    assert "✓ ask for a tool" in text(demo.screen)


def test_a_model_with_no_weights_has_no_chances_or_tokens(demo):
    demo.model.value = "practice"
    press(demo, "Predict")
    press(demo, "Next", 2)
    assert len(demo.talk.take.run.events) == 1
    press(demo, "Tokens")
    assert "Only the small model" in text(demo.notice) and demo.talk.view == "stage"


def test_the_token_view_is_of_the_decision_in_view_and_returns_to_it(demo):
    press(demo, "Next", 5)
    press(demo, "Back", 3)
    stage = demo.screen.value
    press(demo, "Tokens")
    assert "Cycle 1" in text(demo.screen) and "Anna" not in text(demo.screen)
    until(demo, "finds a request for get_user_data")
    press(demo, "Next")
    assert demo.screen.value == stage


def test_a_typed_goal_replaces_the_old_one_and_an_empty_one_does_not(demo):
    demo.model.value = "practice"
    press(demo, "Next", 2)
    demo.goal.value = " "
    assert "Type a goal" in text(demo.notice) and demo.talk.step == 2
    demo.goal.value = "Who is user 456?"
    until(demo, "Ben")


def test_a_scenario_keeps_the_chosen_model(demo):
    demo.model.value = "practice"
    demo.scenario.label = "Soup"
    assert demo.model.value == "practice" and "practice model" in text(demo.screen)


def test_play_takes_steps_and_stops_for_an_approval(demo):
    demo.scenario.label = "An approval"
    press(demo, "Play")
    for _ in range(20):
        demo.beat.click()
    assert demo.talk.step == 2 and not demo.talk.playing and "May this run?" in panel(demo)


def test_an_unrecorded_goal_says_so_and_can_be_carried_on(demo):
    demo.goal.value = "Who is user 789, please?"
    press(demo, "Next")
    assert "not recorded" in text(demo.screen)
    press(demo, "Carry on: the practice model")
    until(demo, "Carla")
    demo.scenario.label = "Soup"
    assert "Granite" in text(demo.screen)


@pytest.mark.parametrize("mood", ["hanging", "failing", "empty"])
@pytest.mark.parametrize("way", ["Try again", "Carry on: the practice model"])
def test_a_models_trouble_is_got_over_from_the_same_point(mood, way, demo, configured):
    async def talk():
        demo.scenario.label, demo.model.value = "Soup", "configured"
        await asyncio.to_thread(press, demo, "Next", 4)  # with no loop there, it waits for replies
        configured.mood = mood
        press(demo, "Next", 3)
        while configured.asked < 2 or (mood != "hanging" and demo.talk.take.deciding):
            await asyncio.sleep(0.01)
        assert configured.asked == 2 and way in panel(demo)
        configured.mood = "well"
        await asyncio.to_thread(press, demo, way)
        configured.woken.set()
        await asyncio.sleep(0.05)  # a late reply must change nothing

    asyncio.run(talk())
    assert demo.talk.step == 5
    until(demo, "chooses to finish")
    assert route(demo.talk.take) == ["open_fridge", "chop", "cook_on_stove"]
    assert ("a server · from cycle 2: practice" in text(demo.screen)) == (way != "Try again")


@pytest.mark.parametrize("mood", ["hanging", "failing", "empty"])
@pytest.mark.parametrize("way", ["Try again", "Carry on: the practice model"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_models_trouble_is_got_over_inside_compare(mood, way, side, demo, configured):
    demo.model.value = "configured"
    press(demo, "Next", 2)
    press(demo, "Forge")
    press(demo, "Use this text")
    press(demo, "Compare")

    def routes():
        return [demo.talk.before, demo.talk.take][:: 1 if side == "left" else -1]

    async def talk():
        configured.mood = mood
        press(demo, f"Allow it, on the {side}")
        while configured.asked < 2 or (mood != "hanging" and demo.talk.is_waiting):
            await asyncio.sleep(0.01)
        assert panel(demo).startswith(f"On the {side}:")
        configured.mood = "well"
        await asyncio.to_thread(press, demo, way)
        configured.woken.set()
        await asyncio.sleep(0.05)

    asyncio.run(talk())
    assert [take.run.stop for take in routes()] == ["finished", None]
    assert configured.asked == (3 if way == "Try again" else 2)
    assert "Before the change" in text(demo.screen) and demo.talk.step == 3


@pytest.mark.parametrize("installed", [True, False])
def test_carry_on_offers_the_small_model_only_if_it_runs(installed, demo, configured, monkeypatch):
    monkeypatch.delenv("AGENTCOURSE_LIVE")
    monkeypatch.setattr(cast, "is_granite_installed", lambda: installed)
    demo.model.value, configured.mood = "configured", "failing"
    press(demo, "Next")
    first = "small" if installed else "practice"
    assert f"Try again | Carry on: the {first} model" in panel(demo)
    assert ("small" in panel(demo)) == installed


def test_reset_brings_back_the_prepared_goal_and_every_tool(demo):
    demo.scenario.label = "Soup"
    start = demo.screen.value
    demo.goal.value = "Make tea."
    demo.children[4].children[0].children[1].value = False
    press(demo, "Reset")
    assert demo.screen.value == start and demo.goal.value == "Make soup."


@pytest.mark.parametrize("slip", ["scenario", "reset", "goal", "model"])
def test_a_run_that_was_left_can_be_had_back_as_it_was(slip, demo, configured):
    demo.model.value = "configured"
    assert demo.buttons["z"].disabled
    press(demo, "Next", 2)
    press(demo, "Forge")
    press(demo, "Use this text")
    press(demo, "Next", 2)
    shown, before = demo.screen.value, [*demo.talk.before.run.events]
    match slip:
        case "scenario":
            demo.scenario.index += 1
            demo.scenario.index += 1
        case "reset":
            press(demo, "Reset", 2)
        case "goal":
            demo.goal.value = "Who is user 456?"
        case "model":
            demo.model.value = "practice"
    press(demo, "Last run")
    assert (demo.screen.value, demo.talk.before.run.events) == (shown, before)
    assert demo.model.value == "configured" and configured.asked == 2


def test_going_back_a_run_loses_none(demo):
    shown = []
    for index in range(3):
        demo.scenario.index = index
        press(demo, "Next")
        shown.append(demo.screen.value)
    for index in (1, 0, 2):
        press(demo, "Last run")
        assert demo.screen.value == shown[index]


def test_the_seconds_waited_are_counted(demo, configured, monkeypatch):
    async def talk():
        demo.model.value, configured.mood = "configured", "hanging"
        press(demo, "Next")
        demo.talk.take.asked_at = time.monotonic() - 4000
        demo.beat.click()
        assert panel(demo).startswith("Waited 40")
        press(demo, "Reset")
        configured.woken.set()
        await asyncio.sleep(0.05)

    asyncio.run(talk())


def reloaded(bookmark):
    page = Demo()
    assert page.bookmark.value == ""
    page.resume.value = bookmark
    return page


def test_a_reload_comes_back_to_the_same_step_and_asks_no_model_again(demo, configured):
    demo.scenario.label, demo.model.value = "Soup", "configured"
    press(demo, "Next", 9)
    press(demo, "Change the world")
    press(demo, "Break the stove")
    press(demo, "Next", 6)
    press(demo, "Back", 2)
    asked, page = configured.asked, reloaded(demo.bookmark.value)
    assert page.screen.value == demo.screen.value and configured.asked == asked
    assert (page.scenario.label, page.model.value) == ("Soup", "configured")
    assert page.talk.before.run == demo.talk.before.run


def test_a_reload_keeps_a_failure_but_not_its_words(demo, configured):
    demo.model.value, configured.mood = "configured", "failing"
    press(demo, "Next")
    page = reloaded(demo.bookmark.value)
    assert "secret" not in demo.bookmark.value and "failed here" in text(page.screen)
    configured.mood = "well"
    press(page, "Try again")
    until(page, "Anna")


SAMPLE = (ROOT / "tests/samples/demo-v1.json").read_text("utf-8")


def test_the_sample_bookmark_opens(demo):
    page = reloaded(SAMPLE)
    assert route(page.talk.take)[-1] == "cook_on_stove!" and not page.buttons["c"].disabled


@pytest.mark.parametrize(
    "bookmark",
    [
        "{",
        "[]",
        json.dumps(json.loads(SAMPLE) | {"version": 9}),
        SAMPLE.replace('"soup"', '"gone"'),
    ],
)
def test_a_bookmark_that_cannot_be_read_starts_anew(bookmark, demo):
    page = reloaded(bookmark)
    assert "can't be read" in text(page.notice) and page.screen.value == demo.screen.value


def test_the_audience_can_take_over_in_mid_run(demo):
    press(demo, "Next", 4)
    demo.model.value = "audience"
    (box,) = [row.children[0] for row in demo.children[4].children[2:]]
    box.value = "It is Anna."
    press(demo, "Predict")
    next(each for each in buttons(demo) if each.description == "Finish").click()
    assert demo.talk.take.run.answer == "It is Anna."
    assert "from cycle 2: the audience" in text(demo.screen)


def test_a_model_chosen_before_a_failed_decision_takes_over_there(demo):
    press(demo, "Next")
    press(demo, "Forge")
    demo.panel.forgery.value = "Nobody recorded this."
    press(demo, "Use this text")
    press(demo, "Next", 2)
    press(demo, "Back", 2)
    demo.model.value = "practice"
    assert demo.talk.step == 3 and route(demo.talk.take) == ["get_user_data✎"]


def test_replies_keep_their_author_when_the_configured_model_is_changed(demo, configured):
    demo.model.value = "configured"
    press(demo, "Next", 4)
    configured.mood = "failing"
    press(demo, "Next")
    configured.mood, configured.label = "well", "another server"
    press(demo, "Try again")
    for page in (demo, reloaded(demo.bookmark.value)):
        assert page.talk.take.run.model == "a server · from cycle 2: another server"


def test_a_typed_forgery_outlasts_a_reload_but_not_a_reset(demo):
    press(demo, "Next")
    press(demo, "Forge")
    demo.panel.forgery.value = "Half a thought"
    assert reloaded(demo.bookmark.value).talk.forgery == "Half a thought"
    press(demo, "Reset")
    press(demo, "Next")
    assert "Cleopatra" in demo.talk.forgery
