from tests.browser.lab import press

SETUP = """
import time
from agentcourse import Kitchen
from agentlib import Agent
from agentlib.models import PracticeModel, ScriptedModel
from agentlib.views import BeTheModel, Console

def slow(messages, specs):
    time.sleep(2)
    return PracticeModel()(messages, specs)
"""


def test_soup_as_the_model(lab, expect):
    seat = lab.run(SETUP, 'BeTheModel(Kitchen().tools, "Make soup.")').widgets().first
    for cycle, name in enumerate(["open_fridge", "chop", "cook_in_microwave"], 2):
        seat.get_by_role("combobox").select_option(label=name)
        seat.get_by_role("button", name="Ask for").dblclick()
        expect(seat.locator(".al-cycle")).to_have_text(f"Cycle {cycle}")
    seat.get_by_role("textbox").fill("Lunch!")
    press(seat, "Finish")
    yours, theirs = seat.locator(".al-side").first, seat.locator(".al-side").last
    expect(yours).to_contain_text("4 · finish")
    expect(yours).to_contain_text("soup: ready")
    expect(theirs).to_contain_text("cook_on_stove")


def test_soup_through_the_console(lab, expect):
    console = lab.run(SETUP, "Console(Agent(PracticeModel(), Kitchen().tools))").widgets().first
    console.get_by_role("textbox").fill("Make soup.")
    console.get_by_role("textbox").press("Enter")
    expect(console.locator(".al-now")).to_have_text("decide")
    console.locator(".al-run button").first.click()
    expect(console).to_contain_text("continues this conversation")
    expect(console.locator(".al-thing").last).to_contain_text("ready")
    press(console, "Reset")
    expect(console.locator(".al-thing").last).to_contain_text("not yet")


def test_a_slow_model_shows_that_it_is_deciding_and_can_be_stopped(lab, expect):
    console = lab.run(SETUP, 'Console(Agent(slow, Kitchen().tools), "Make soup.")').widgets().first
    console.locator(".al-run button").first.click()
    expect(console).to_contain_text("The model is deciding…")
    press(console, "Stop")
    expect(console).to_contain_text("The run was interrupted.")
    expect(console.locator(".al-thing").last).to_contain_text("not yet")
    expect(console.locator(".al-run .fa-play")).to_be_visible()


def test_a_double_click_approves_one_request(lab, expect):
    cell = """
paid = [{"tool": "pay", "parameters": {"euros": euros}} for euros in ("5", "900")]
def pay(euros: int, to: str = "Anna"): return "paid"
Console(Agent(ScriptedModel([paid, "Done."]), [pay], policy=lambda *_: "ask"), "Pay.")"""
    console = lab.run(SETUP, cell).widgets().first
    console.locator(".al-run button").first.click()
    expect(console.get_by_role("alert")).to_contain_text('{"euros": 5, "to": "Anna"}')
    console.get_by_role("button", name="Approve").dblclick()
    expect(console.get_by_role("alert")).to_contain_text('"euros": 900')
    press(console, "Deny")
    expect(console.locator(".al-chip").first).to_contain_text("pay ✓ ran pay ✕ did not run")


def test_a_quiz_answers_a_click(lab, expect):
    quiz = lab.run("from agentcourse import quiz\nquiz('01')").widgets().first
    press(quiz, "harmless things")
    expect(quiz.get_by_role("status")).to_contain_text("Reading is an action too")
