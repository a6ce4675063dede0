"""axe-core on every widget and page that the course draws, in the light theme and the dark."""

import os
from pathlib import Path

import pytest

from agentcourse import Kitchen
from agentlib import Agent
from agentlib.models import PracticeModel
from agentlib.views import handout
from tests.browser.lab import press, serve_demo
from tests.hand_ins import answer, command, graded, write
from tests.support import ROOT, require

SETUP = """
from agentcourse import *
from agentlib import *
from agentcourse.chat import Chat
from agentlib.models import *
from agentlib.views import *

def pay(euros: int, kind: bool = True, note: str = ""):
    "Pay a sum."
    return 1 / euros

def get_user_data(user_id: int) -> dict:
    "Get a user by id."

def forgetful(model, tools, goal):
    for _ in range(2):
        model([{"role": "user", "content": goal}], describe(tools))
        tools["open_fridge"]()

script = [[{"tool": "pay", "parameters": {"euros": n}} for n in (1, 0, "x")], "Done."]
paying = Agent(ScriptedModel(script), [pay])
soup = Agent(PracticeModel(), Kitchen().tools)
watched = watch(forgetful, PracticeModel(), Kitchen().tools, "Make soup.")
results = evaluate(soup, [Task("Make soup.", lambda run: False)])
"""
STEPPERS = [
    'show(paying.run("Pay."))',
    'show(soup.run("Make soup."))',
    "show(watched)",
    'show_tokens(real_model(), [get_user_data], "Who is user 123?")',
]
OTHERS = [
    'Console(Agent(ScriptedModel(script), [pay], policy=lambda *_: "ask"), "Pay.")',
    'BeTheModel([pay], "Pay 5 euros.")',
    'quiz("01")',
    "results.browse()",
    'show(Agent(ScriptedModel([script[0]] * 3), [pay]).run("Pay again and again."))',
    "from agentlib.views.offer import Offer\nit = Offer(print)\nit.layout.display = None\nit",
    'Chat(soup, ["Open the fridge.", "Chop.", "Make soup."], turns=1)',
    "results",
    'routes({"soup": soup.last_run, "paying": [paying.last_run] * 2})',
    'exercise("06-fridge").check(["A"])',
    'Agent(real_model(), [pay]).run("Nobody recorded this.")',
    "paying.last_run",
    "watched",
    "progress()",
    'exercise("01-dispatch").check(lambda output, tools: 1)',
    'exercise("01-dispatch").hint()',
    'exercise("01-dispatch").solution()',
]
# What is left out is Jupyter's own markup, to which we can't add a name: the slider's handle, a
# plot's image, and Play, whose name comes from our style sheet. Browsers read that; axe doesn't.
AXE = """async include => {
    const exclude = [".noUi-handle", ".jp-RenderedImage", ".widget-play"];
    const { violations } = await axe.run({ include, exclude }, { resultTypes: ["violations"] });
    return violations.flatMap(rule => rule.nodes.map(node => [rule.id, node.html.slice(0, 200)]));
}"""


@pytest.fixture(scope="module")
def axe():
    require(path := os.environ.get("AXE_CORE"), "needs the path of axe.min.js in AXE_CORE")

    def faults(page, scope="html"):
        if not page.evaluate("'axe' in window"):
            page.evaluate(Path(path).read_text("utf-8"))
        return {tuple(each) for each in page.evaluate(AXE, scope)}

    return faults


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_widgets_in_lab(theme, axe, lab, expect):
    lab.page.emulate_media(reduced_motion="reduce")
    widgets = (
        lab.run(SETUP, *STEPPERS, *OTHERS).widgets().filter(has=lab.page.get_by_role("button"))
    )
    lab.set_theme(theme)
    *steppers, console, seat, quiz, _failures, _long, _offer, _chat = widgets.all()
    assert lab.errors() == [] and len(steppers) == len(STEPPERS)

    found = axe(lab.page, ".jp-OutputArea-output")
    expect(steppers[0].get_by_role("button", name="Play")).to_be_visible()
    for _ in range(2):
        press(console, "Step")
    expect(console.get_by_role("alert")).to_be_visible()
    seat.get_by_role("combobox").select_option(label="pay")
    press(quiz, "harmless things")
    expect(quiz.get_by_role("status")).to_be_visible()
    found |= axe(lab.page, ".jp-OutputArea-output")
    seat.get_by_role("textbox").last.fill("Paid.")
    press(seat, "Finish")
    for step in range(1, 8):
        for stepper in steppers:
            press(stepper, "Next ▸")
        expect(steppers[0]).to_contain_text(f"{step} / ")
        found |= axe(lab.page, ".jp-OutputArea-output > .widget-vbox")
    assert found == set()


def test_the_demo(axe, browser, expect, tmp_path):
    with serve_demo(tmp_path) as address, browser.new_page(reduced_motion="reduce") as page:
        page.goto(address)
        expect(page.locator(".al-stage")).to_be_visible(timeout=60_000)
        found = axe(page, ".al-demo")
        for words, shown in [
            ("Next", "✓ ask for a tool"),
            ("Forge", "Use this text"),
            ("Use this text", "✎ forged"),
            ("Compare", "After the change"),
            ("Tokens", "What the model reads"),
            ("Reset", "Start"),
            ("Predict", "Predict"),
            ("Next", "Predict: "),
            ("Next", "%"),
        ]:
            press(page, words)
            expect(page.locator(".al-demo")).to_contain_text(shown)
            found |= axe(page, ".al-demo")
        assert found == set()


def test_a_handout_a_transcript_the_grading_report_and_feedback(axe, browser, tmp_path):
    log = ROOT / "tests/samples/run-v3.json"
    command("view", log, "--out", tmp_path / "transcript.html", "--no-browser")
    handout(Agent(PracticeModel(), Kitchen().tools).run("Make soup."), tmp_path / "handout.html")
    wrong = answer("05-loop", "def run_agent(model, tools, goal, max_cycles=5): return 1")
    write(tmp_path / "in/anna.ipynb", answer("05-cycles"), wrong, "1 / 0")
    write(tmp_path / "in/Anna Smith.ipynb", answer("05-loop"))
    graded(tmp_path / "in", tmp_path)
    with browser.new_page() as page:
        for name in (
            "handout.html",
            "transcript.html",
            "report.html",
            "feedback/anna.html",
            "feedback/Anna Smith.html",
        ):
            page.goto((tmp_path / name).as_uri())
            assert axe(page) == set()
        page.set_viewport_size({"width": 360, "height": 740})
        for name in ("report.html", "feedback/anna.html"):
            page.goto((tmp_path / name).as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
