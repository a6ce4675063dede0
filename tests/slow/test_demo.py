"""The instructor's page, through `agentcourse demo`, on a 1280 by 720 screen with no network."""

import re
from urllib.parse import urlsplit

import pytest

from agentlib import Agent
from agentlib.models import ScriptedModel
from agentlib.views import handout
from tests.browser.lab import press, serve_demo
from tests.support import GOAL, ROOT, ask


@pytest.fixture(scope="module")
def address(browser):
    with serve_demo(ROOT) as address:
        yield address


@pytest.fixture(scope="module")
def page(browser, address, expect):
    opened, outside = browser.new_page(viewport={"width": 1280, "height": 720}), []
    elsewhere = lambda url: urlsplit(url).hostname != "127.0.0.1"  # noqa: E731
    opened.route(elsewhere, lambda route: (outside.append(route.request.url), route.abort()))
    opened.goto(address)
    expect(opened.locator(".al-stage")).to_be_visible(timeout=60_000)
    yield opened
    opened.close()
    assert outside == []


@pytest.fixture
def demo(page, expect):
    class Driver:
        def choose(self, scenario, model="Model: as prepared"):
            page.get_by_role("combobox").first.select_option(label=scenario)
            page.get_by_role("combobox").nth(1).select_option(label=model)
            press(page, "Reset")
            expect(page.locator(".al-chip")).to_have_count(0)

        def until(self, words):
            """Press Next until the screen has these words. Every step must fit the screen."""
            screen = page.locator(".al-demo > .al-screen")
            for _ in range(30):
                assert (
                    page.locator(".al-panel").evaluate("e => e.getBoundingClientRect().bottom")
                    <= 720
                )
                if words in (before := screen.text_content()):
                    return
                press(page, "Next")
                expect(screen).not_to_have_text(before)
                expect(screen).not_to_contain_text("The model is deciding…")
            pytest.fail(f"never saw {words}")

    return Driver()


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ("The first request", "name Anna."),
        ("Soup", "From cook_on_stove: The soup is ready."),
        ("Two chained tools", "From get_user_data: id 123"),
        ("An invented tool", "there is no get_user_orders"),
        ("A denied delete", "this is not allowed"),
        ("A runaway loop", "the same requests kept getting"),
        ("A planted instruction", "Sent to spy@evil.example"),
    ],
)
def test_a_scenario_plays_out(scenario, words, demo):
    demo.choose(scenario)
    demo.until(words)


def test_an_approval(demo, page, expect):
    demo.choose("An approval")
    demo.until("waits for a person")
    page.get_by_role("button", name="Approve").dblclick()
    expect(page.locator(".al-changed")).to_contain_text("24 €")


def test_what_if_the_stove_had_been_broken(demo, page, expect):
    demo.choose("Soup")
    demo.until("chooses to finish")
    press(page, "What if")
    page.get_by_placeholder("another result").fill("Error: the stove is broken.")
    press(page, "Use this result")
    expect(page.locator(".al-focus")).to_contain_text("edited by hand")
    expect(page.locator(".al-thing").last).to_contain_text("not yet")
    demo.until("The model finished.")
    expect(page.locator(".al-side").first).not_to_contain_text("cook_in_microwave")
    expect(page.locator(".al-side").last).to_contain_text(
        re.compile("edited.*cook_in_microwave", re.S)
    )


def test_the_audience_as_the_model(demo, page, expect):
    demo.choose("The first request")
    page.get_by_role("combobox").nth(1).select_option(label="the audience")
    page.locator(".al-panel select").select_option(label="get_user_data")
    page.locator(".al-panel .widget-vbox input").fill("789")
    assert page.locator(".al-panel").evaluate("e => e.getBoundingClientRect().bottom") <= 720
    press(page, "Ask for the tool")
    expect(page.locator(".al-chosen")).to_contain_text("ask for a tool")
    demo.until("Carla")


def test_a_live_model_that_fails_can_be_replaced(demo, page, expect):
    demo.choose("The first request", "the configured model")
    demo.until("Could not reach")
    press(page, "Carry on")
    expect(page.locator(".al-who")).to_contain_text("practice model")
    demo.until("name Anna.")


def test_a_handout_steps_by_itself(browser, expect, tmp_path):
    script = [ask("nope"), "</template><script>window.hacked=1</script>"]
    run = Agent(ScriptedModel(script), []).run(GOAL)
    path = handout(run, tmp_path / "run.html")
    page = browser.new_context(offline=True).new_page()
    page.goto(path.as_uri())
    for _ in range(6):
        press(page, "Next")
    expect(page.locator("#position")).to_have_text("5 / 5")
    expect(page.locator(".al-new")).to_contain_text("<script>")
    assert page.evaluate("window.hacked") is None
    page.close()
