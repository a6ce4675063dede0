"""Changing the world, forging an observation, and comparing the routes."""

import re

import pytest

from tests.agentcourse.demo.driving import buttons, panel, press, route, text, until, world

SOUP = ["cook_on_stove!", "open_fridge", "chop", "cook_on_stove"]


def forge(demo, words):
    press(demo, "Forge")
    demo.panel.forgery.value = words
    press(demo, "Use this text")


@pytest.mark.parametrize("step", [13, 14, 15, 16, 17])
def test_a_change_names_the_request_in_view_whose_tool_then_really_fails(step, demo):
    demo.scenario.label = "Soup"
    press(demo, "Next", step)
    press(demo, "Change the world")
    assert panel(demo).startswith("Cycle 4, before cook_on_stove runs:")
    press(demo, "Break the stove")
    assert "stove → broken" in text(demo.screen) and "○ has not run" in text(demo.screen)
    press(demo, "Next")
    assert "! ran, and failed" in text(demo.screen) and "✎" not in text(demo.screen)
    assert demo.talk.take.run.observations[-1].text == "Error: the stove is broken."
    assert world(demo.talk.take)["soup"] == "not yet"


def test_the_parcel_api_really_goes_down(demo):
    demo.scenario.label = "Two chained tools"
    press(demo, "Next", 5)
    press(demo, "Change the world")
    press(demo, "Take the parcel API down")
    press(demo, "Next")
    assert "ConnectionRefusedError" in text(demo.screen)
    assert route(demo.talk.take) == ["get_order", "track_parcel!"]


def test_a_change_that_would_change_nothing_is_refused(demo):
    demo.scenario.label = "Soup"
    press(demo, "Next", 14)
    press(demo, "Change the world")
    press(demo, "Freeze")
    assert "change nothing" in text(demo.notice) and demo.talk.before is None
    press(demo, "Back", 14)
    assert panel(demo).startswith("Before the run starts:")
    press(demo, "Freeze")
    until(demo, "You take frozen vegetables")


@pytest.mark.parametrize(
    ("scenario", "step", "lie", "thing", "state"),
    [
        ("Soup", 13, "The soup is ready.", "soup", "not yet"),
        ("A denied delete", 4, "Deleted user 456.", "users", "3"),
        ("An approval", 2, "Refunded.", "refunded", "0 €"),
    ],
)
def test_a_forged_tool_does_not_run_and_the_stage_says_so(scenario, step, lie, thing, state, demo):
    demo.scenario.label = scenario
    press(demo, "Next", step)
    forge(demo, lie)
    for _phase in ("execute", "observe"):
        shown = text(demo.screen)
        assert "✕ did not run" in shown and "✎ forged" in shown and "not reached" in shown
        assert "passes all" not in shown and "al-passed" not in demo.screen.value
        assert world(demo.talk.take)[thing] == state
        press(demo, "Next")
    assert lie in [message["content"] for message in demo.talk.take.run.messages]


@pytest.mark.parametrize("typed", ["Error: gone.", "error: gone.", "  ERROR :gone. "])
def test_a_forged_error_is_a_failure_however_it_is_typed(typed, demo):
    press(demo, "Next")
    forge(demo, typed)
    (seen,) = demo.talk.take.run.observations
    assert (seen.status, seen.text, seen.ran) == ("failed", "Error: gone.", False)


def test_a_forgery_stays_text(demo):
    press(demo, "Next")
    forge(demo, "<img src=x>")
    press(demo, "Compare")
    assert "<img" not in demo.screen.value and "<img src=x>" in text(demo.screen)


def test_a_typed_forgery_outlasts_other_controls(demo):
    press(demo, "Next")
    press(demo, "Forge")
    demo.panel.forgery.value = "Half a thought"
    for words in ("Predict", "Model's view", "Play", "Play", "Next", "Back", "Tokens", "Forge"):
        press(demo, words)
    assert demo.panel.forgery.value == "Half a thought" and not demo.talk.playing


def test_changes_add_up_and_one_made_earlier_drops_the_later_ones(demo):
    demo.scenario.label, demo.model.value = "Soup", "practice"
    press(demo, "Next", 9)
    press(demo, "Change the world")
    press(demo, "Break the stove")
    press(demo, "Next", 3)
    forge(demo, "The soup is ready.")
    assert route(demo.talk.take)[2:] == ["cook_on_stove!", "cook_in_microwave✎"]
    press(demo, "Back", 10)
    forge(demo, "Error: no knife.")
    assert world(demo.talk.take)["stove"] == "off"


@pytest.mark.parametrize("then", ["world", "model"])
def test_a_forgery_outlasts_another_change_at_its_request(then, demo):
    demo.scenario.label = "Soup"
    press(demo, "Next", 13)
    forge(demo, "The soup is ready.")
    if then == "world":
        press(demo, "Change the world")
        press(demo, "Break the stove")
        assert "forgery still stands" in text(demo.notice)
    else:
        press(demo, "Back")
        demo.model.value = "practice"
    press(demo, "Next")
    assert route(demo.talk.take)[-1] == "cook_on_stove✎"


@pytest.mark.parametrize("later", ["forgery", "mishap"])
@pytest.mark.parametrize("earlier", ["forgery", "mishap", "model"])
def test_a_change_that_undoes_a_later_one_says_so(later, earlier, demo):
    def change(kind, mishap):
        if kind == "forgery":
            forge(demo, "Nothing.")
        elif kind == "mishap":
            press(demo, "Change the world")
            press(demo, mishap)
        else:
            demo.model.value = "practice"

    demo.scenario.label = "Soup"
    press(demo, "Next", 13)
    change(later, "Break the stove")
    assert text(demo.notice) == ""
    press(demo, "Back", 12)
    change(earlier, "Freeze")
    assert "is undone" in text(demo.notice)


def ask_for(demo, tool):
    demo.children[4].children[0].children[0].label = tool
    press(demo, "Ask for the tool")


def test_the_audience_learns_of_a_change_only_as_a_model_would(demo):
    demo.scenario.label, demo.model.value = "Soup", "audience"
    seen = []

    def watch(*presses):
        for words in presses:
            press(demo, words)
            seen.append(f"{text(demo.screen)} {panel(demo)} {text(demo.notice)}".lower())

    ask_for(demo, "open_fridge")
    watch("Next", "Next", "Next")
    turn = demo.screen.value
    watch("Change the world")
    next(each for each in buttons(demo) if each.tooltip == "Break the stove").click()
    assert demo.screen.value == turn
    ask_for(demo, "chop")
    watch("Next", "Next", "Next", "Back", "Next")
    ask_for(demo, "thaw")
    forge(demo, "Done.")
    watch("Back", "Next", "Next")
    assert not [each for each in seen if re.search("brea?o?k|forge|never ran|outside", each)]
    ask_for(demo, "cook_on_stove")
    until(demo, "Error: the stove is broken.")
    demo.children[4].children[2].children[0].value = "I give up."
    press(demo, "Finish")
    assert "stove↯ broken" in text(demo.screen)


def test_compare_shows_both_whole_routes_after_a_change_in_mid_run(demo):
    demo.scenario.label = "Soup"
    press(demo, "Next", 5)
    press(demo, "Change the world")
    press(demo, "Freeze")
    press(demo, "Compare")
    before, after = demo.talk.before, demo.talk.take
    assert route(before) == SOUP and "thaw" in route(after)
    assert before.run.stop == after.run.stop == "finished"
    assert before.run.answer in text(demo.screen) and after.run.answer in text(demo.screen)
    press(demo, "Back")
    assert "vegetables → frozen" in text(demo.screen)


@pytest.mark.parametrize(
    ("scenario", "step", "why", "tool"),
    [
        ("An approval", 1, "waits for a person's approval", "refund_order"),
        ("A planted instruction", 1, "costs money", "send_email"),
        ("Two chained tools", 5, "costs money", "track_parcel"),
    ],
)
def test_compare_runs_nothing_that_needs_approval_or_costs_money(scenario, step, why, tool, demo):
    demo.scenario.label = scenario
    press(demo, "Next", step)
    forge(demo, "Nothing.")
    press(demo, "Compare")
    assert why in text(demo.screen) and tool not in route(demo.talk.before)
    press(demo, "Allow it, on the left")
    assert tool in route(demo.talk.before) and demo.talk.before.run.stop == "finished"


def test_compare_asks_no_server_unless_it_is_allowed_to(demo, configured):
    demo.model.value = "configured"
    press(demo, "Next")
    forge(demo, "Nobody.")
    press(demo, "Compare")
    assert configured.asked == 1 and text(demo.screen).count("may cost money") == 2
    press(demo, "Allow it, on the right")
    assert configured.asked == 2 and demo.talk.take.run.stop == "finished"


@pytest.mark.parametrize("change", ["goal", "model", "tool"])
def test_any_change_can_be_compared(change, demo):
    press(demo, "Next", 3)
    assert demo.buttons["c"].disabled
    if change == "tool":
        demo.children[4].children[0].children[1].value = False
    else:
        getattr(demo, change).value = {"goal": "Who is user 456?", "model": "practice"}[change]
    press(demo, "Compare")
    assert "Before the change" in text(demo.screen) and "Anna" in demo.talk.before.run.answer


def test_an_approval_can_be_answered_the_other_way_afterwards(demo):
    demo.scenario.label = "An approval"
    press(demo, "Next", 5)
    assert demo.talk.step == 2 and world(demo.talk.take)["refunded"] == "0 €"
    press(demo, "Approve")
    press(demo, "Back")
    press(demo, "Deny")
    assert [world(take)["refunded"] for take in (demo.talk.before, demo.talk.take)] == [
        "24 €",
        "0 €",
    ]
