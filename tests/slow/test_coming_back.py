"""A notebook that the learner has saved holds widgets, and outlives their kernel."""

import re

import nbformat
import pytest

from tests.browser.lab import press

SETUP = """
from agentcourse import Kitchen, quiz
from agentcourse.scoring.widgets import FailureBrowser, ProgressBar
from agentlib import Agent
from agentlib.models import PracticeModel
from agentlib.views import BeTheModel, Console, show
from types import SimpleNamespace
agent = Agent(PracticeModel(), Kitchen().tools)
run = agent.run("Make soup. <img src=x onerror='window.hacked=1'>")
"""
PICTURES = {
    "show(run)": "To step through it phase by phase",
    "Console(agent)": "A live console",
    'BeTheModel(Kitchen().tools, "Make soup.")': "Here you are the model",
    'quiz("01")': "harmless things",
    'FailureBrowser([SimpleNamespace(agent="cook", run=run)])': "step through each failure",
    "ProgressBar(7)": "Scoring…",
}
HOW_TO_MAKE_IT_LIVE = "To make it live, run the cells above"


@pytest.fixture
def saved(lab, expect):
    expect(lab.run(SETUP, *PICTURES).widgets()).to_have_count(len(PICTURES))
    lab.command("docmanager:save")
    return lab


def expect_pictures(lab, expect):
    outputs = lab.page.locator(".jp-Cell-outputArea")
    for number, words in enumerate(PICTURES.values(), 1):
        expect(outputs.nth(number)).to_contain_text(words, use_inner_text=True)
        text = outputs.nth(number).inner_text()
        assert text.count(words) == 1 and "widget" not in text
    expect(outputs.get_by_role("button", name="Next")).to_have_count(0)
    assert lab.page.evaluate("window.hacked") is None


def expect_a_live_stepper(lab, expect):
    stepper = lab.widgets().first
    press(stepper, "Next")
    expect(stepper.locator(".al-now")).to_have_text("decide")
    expect(lab.page.locator(".al-spare:visible")).to_have_count(0)


def test_after_a_restart_each_widget_is_a_picture_until_it_is_run_again(saved, expect):
    expect_pictures(saved.restart(), expect)
    saved.reload()
    expect(saved.page.get_by_text("model not found")).to_have_count(len(PICTURES))  # but hidden
    expect_pictures(saved, expect)
    expect(saved.page.get_by_text(HOW_TO_MAKE_IT_LIVE).first).to_be_visible()
    expect_a_live_stepper(saved.run_all(), expect)


def test_a_reload_keeps_the_widgets_of_a_kernel_that_is_still_running(saved, expect):
    expect_a_live_stepper(saved.reload(), expect)


def test_an_untrusted_copy_shows_each_picture_once_with_advice_that_works(saved, expect):
    notebook = nbformat.read(saved.folder / saved.path, as_version=4)
    assert "widget-view" in str(notebook)
    notebook.cells[0].source += "# changed outside Jupyter, so no longer signed"
    nbformat.write(notebook, saved.folder / "untrusted.ipynb")
    expect_pictures(saved.open("untrusted.ipynb"), expect)
    assert saved.page.locator(".jp-OutputArea style").count() == 0

    # The spare's banner stays hidden here, so each picture has to give the whole advice itself.
    shown = saved.page.locator(".jp-Cell-outputArea").all_inner_texts()
    advice = re.findall(r"(?i)\brun (?:this|the) cell[^.]*", "\n".join(shown))
    assert advice == ["run the cells above and then this one"] * 4
    saved.page.locator(".jp-CodeCell .cm-content").nth(1).click()
    saved.command("notebook:run-all-above")
    saved.command("notebook:run-cell")
    expect_a_live_stepper(saved, expect)
    assert saved.errors() == []
