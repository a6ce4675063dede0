"""Any controls, in any order, with a server that comes and goes. SEEDS=300 tries more."""

import asyncio
import os
from random import Random

import ipywidgets as widgets
import pytest

from agentcourse.demo import bookmark
from agentcourse.demo.talk import Talk
from agentlib import execute
from agentlib.views.stage import last_step
from tests.agentcourse.demo.driving import buttons, controls, text

CLICKS = 120
TEXTS = ["", "error: no", "The soup is ready.", "Who is user 456?", "Make soup.", "55", "<b>"]


def use_any_control(demo, dice, seen_buttons):
    seen_buttons += [each for each in buttons(demo) if each not in seen_buttons]
    in_the_panel = [*controls(demo.children[4])]
    control = dice.choices(
        [
            demo.buttons["next"],
            dice.choice([*demo.buttons.values()]),
            dice.choice(in_the_panel),
            dice.choice(in_the_panel),
            dice.choice(seen_buttons),  # a click may arrive after its button has gone
            dice.choice([demo.scenario, demo.model, demo.goal]),
        ],
        [8, 6, 4, 4, 2, 1],
    )[0]
    if isinstance(control, widgets.Button):
        control.click()
    elif isinstance(control, widgets.Dropdown):
        control.index = dice.randrange(len(control.options))
    elif isinstance(control, widgets.Checkbox):
        control.value = not control.value
    elif isinstance(control, widgets.Text):
        control.value = dice.choice(TEXTS)


def scene(tools):
    return next((tool.world.scene() for tool in tools.values() if tool.world is not None), [])


def check_the_world(take):
    """Another world, given only the mishaps and the tools that are said to have run, is alike."""
    run, other = take.run, take.scenario.world()
    tools = {name: other.tools[name] for name in take.tools}
    for step, event in enumerate([None, *run.events]):
        if event and event.phase == "execute" and event.observation.ran:
            assert execute(event.request, tools).text == event.observation.text
            assert run.events[step - 2].approved == run.events[step - 2].needs_approval
        for mishap in [key for at, key in take.script.mishaps if at == step]:
            other.mishaps[mishap]()
    assert scene(tools) == scene(take.tools) == run.staging.at(len(run.events))[0]
    other.close()
    read = [message["content"] for message in run.messages if message["role"] == "tool"]
    assert read == [event.observation.text for event in run.events if event.phase == "observe"]
    assert run.stop != "interrupted"


def check_the_stage(demo):
    talk, shown = demo.talk, text(demo.screen)
    run = talk.take.run
    assert "didn't work" not in text(demo.notice) and 0 <= talk.step <= last_step(run)
    assert (demo.goal.value, demo.scenario.value) == (run.goal, talk.take.script.scenario)
    if talk.view == "compare":
        assert all(take.run.stop or take.obstacle() for take in (talk.before, talk.take))
    if "al-world" not in demo.screen.value or talk.view != "stage":
        return
    for thing in run.staging.at(talk.step)[0]:
        assert any(thing["name"] + sign + thing["state"] in shown for sign in ("", "→ ", "↯ "))
    live = talk.step and not (talk.at_the_front and talk.take.deciding)
    seen = [event.observation for event in run.events[talk.step - 1 : talk.step] if live]
    ran = "al-focus al-ran" in demo.screen.value or "al-focus al-broke" in demo.screen.value
    assert ran == any(each and each.ran for each in seen)


def check_a_reload(talk):
    other = Talk()
    bookmark.go_to(other, bookmark.write(talk))
    assert other.step == talk.step and other.take.run.events == talk.take.run.events
    assert other.take.run.stop == talk.take.run.stop
    other.take.close()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "8"))))
def test_the_stage_the_world_and_the_run_always_agree(seed, demo, configured):
    dice, seen_buttons, checked = Random(seed), [], set()

    async def talk():
        demo.scenario.index = seed % 8
        demo.model.value = ["prepared", "configured", "practice"][seed % 3]
        for _ in range(CLICKS):
            configured.mood = dice.choice(["well"] * 5 + ["hanging", "failing", "empty"])
            use_any_control(demo, dice, seen_buttons)
            await asyncio.sleep(0)
            check_the_stage(demo)
            for take in filter(None, [demo.talk.take, demo.talk.before]):
                if (state := (take, len(take.run.events))) not in checked:
                    checked.add(state)
                    check_the_world(take)
        configured.woken.set()
        await asyncio.sleep(0.05)
        demo.talk.show("stage")
        check_a_reload(demo.talk)

    asyncio.run(talk())
