"""The deck's keys, and lessons that aren't as built. `test_legibility.py` sees every slide."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from scripts import notebooks
from tests.browser.deck import Deck
from tests.browser.lab import is_black, press
from tests.releases import released
from tests.support import ROOT

KEYS = [("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft"), ("ArrowDown", "ArrowUp")]
SELECTED = "jupyterapp.shell.currentWidget.content.activeCellIndex"
CELLS = "jupyterapp.shell.currentWidget.model.toJSON().cells.map(c => [c.cell_type, c.source])"
EDITS = [
    *"bbaddxcvzmyr1",
    "Shift+M",
    "Shift+Z",
    "Alt+Enter",
    "Control+Shift+ArrowDown",
    "Enter",
    "q",
]
LESSON = "notebooks/01_the_model_only_asks.ipynb"


def test_keys_move_one_slide_wherever_the_focus_is_but_in_text(lab, expect):
    page = lab.open("notebooks/06_choosing.ipynb").run_all().page
    deck = Deck(lab).start()
    assert [deck.press(key)["number"] for key in ("PageUp", "PageDown")] == [1, 2]

    page.locator(".cm-content:visible").click()
    keys = ["PageDown", "ArrowDown", "ArrowDown", "ArrowRight", "PageUp", "ArrowUp", "ArrowUp"]
    assert {deck.press(key)["number"] for key in keys} == {2}
    page.locator(".jp-deck-mod-direction-forward").click()
    box = page.locator(".widget-text input:visible").first
    box.click()
    page.keyboard.type("sop")
    assert [deck.press(key)["number"] for key in ("ArrowLeft", "u", "PageDown")] == [3, 3, 3]
    expect(box).to_have_value("soup")

    page.locator(".jp-deck-mod-direction-forward").click()
    here = deck.go_to(".noUi-handle")["number"]
    stepper = lab.widgets().filter(visible=True)
    press(stepper, "Next")
    expect(stepper.locator(".al-now")).to_have_text("decide")
    for forward, back in KEYS:
        stepper.locator(".noUi-handle").click()
        assert [deck.press(key)["number"] - here for key in (forward, back)] == [1, 0]
        stepper.locator(".noUi-handle").click()
        assert [deck.press(key)["number"] - here for key in (back, back)] == [-1, -2]
        page.locator(".jp-deck-mod-direction-forward").click()
        assert deck.press(forward)["number"] == here
    expect(stepper.locator(".al-now")).to_have_text("decide")  # no key moved the slider

    last = deck.press("End")
    assert last["number"] == last["total"] and deck.press("PageDown") == last
    page.locator(".al-option:visible").first.click()
    expect(page.locator("[role=status]:visible").first).to_contain_text(" ")
    assert not deck.slide()["overflows"]
    assert deck.press("Home")["title"]

    for key in ("b", "."):
        page.keyboard.press(key)
        assert is_black(page)
        assert deck.press("PageDown")["number"] == 1 and not is_black(page)
    cells = page.evaluate(CELLS)
    for place in ("Home", "PageDown", "End"):  # prose is selected, then code, then the quiz
        deck.press(place)
        for key in EDITS:
            page.keyboard.press(key)
    for key in ("Shift+Enter", "Shift+Enter", "Shift+Enter"):
        page.keyboard.press(key)
    deck.press("Home")
    page.locator("h1:visible").dblclick()
    page.keyboard.type("bb")
    assert deck.slide()["title"] and page.evaluate(CELLS) == cells

    page.locator(".jp-deck-mod-stop").click()
    expect(page.locator(".jp-Cell:visible")).to_have_count(page.locator(".jp-Cell").count())
    page.locator(".jp-MarkdownOutput p").first.click()
    page.keyboard.press("ArrowDown")
    page.wait_for_function(f"{SELECTED} === 1")


def test_a_changed_lesson_opens_at_the_selected_cell_and_can_be_run_from_the_keyboard(lab, expect):
    notebook = notebooks.read(ROOT / LESSON)
    asked = next(cell for cell in notebook.cells if "predict" in notebooks.tags(cell))
    mine = new_code_cell("print('my', 'own')")
    notebook.cells[1:2] = [mine]
    nbformat.write(notebook, lab.folder / "notebooks/changed.ipynb")
    lab.open("notebooks/changed.ipynb").run_all()
    lab.page.locator(".cm-content:visible").first.click()
    deck = Deck(lab).start()
    assert deck.slide()["cells"] == [mine.id] and "my own" in deck.slide()["text"]

    next(slide for slide in deck.each_slide() if asked.id in slide["code"])
    assert lab.page.locator(".al-reveal:visible").count() == 0
    lab.page.keyboard.press("Shift+Enter")
    expect(lab.page.locator(".jp-OutputArea-output:visible").last).to_have_text("0")
    assert asked.id in deck.slide()["outputs"]
    assert lab.page.locator(".al-reveal:visible").count() == 0

    deck.press("End")
    lab.page.get_by_role("link", name="Describing tools").click()
    expect(lab.page.locator(".al-deck[data-slide] h1:visible")).to_contain_text("02")
    assert deck.press("PageDown")["number"] == 2


def test_an_output_is_repeated_over_its_remark_unless_that_is_illegible(lab):
    def printing(id, lines):
        return new_code_cell("", id=id, outputs=[new_output("stream", text="line\n" * lines)])

    remark = "A remark. " * 30
    cells = [printing("short", 20), new_markdown_cell(remark, id="a")]
    cells += [printing("long", 36), new_markdown_cell(remark, id="b")]
    plan = ["short:0,1", "short:1 a:0", "long:0,1", "long:1 b:0"]
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = new_notebook(cells=cells, metadata={"slides": plan, "kernelspec": kernel})
    nbformat.write(notebook, lab.folder / "remarks.ipynb")
    slides = Deck(lab.open("remarks.ipynb")).start().each_slide()
    assert [each["cells"] for each in slides] == [["short"], ["short", "a"], ["long"], ["b"]]


def test_a_lesson_of_the_first_release_is_shown_as_it_was_cut(lab):
    (text,) = released("c7d3b97", LESSON).values()  # a learner may still have it
    (lab.folder / "notebooks/released.ipynb").write_text(text, "utf-8")
    cells = nbformat.reads(text, as_version=4).cells
    slides = list(Deck(lab.open("notebooks/released.ipynb")).start().each_slide())
    assert [each["cells"][0] for each in slides] == [
        c.id for c in cells if "slideshow" in c.metadata
    ]
    assert [id for each in slides for id in each["cells"]] == [cell.id for cell in cells]
    assert not any(each["overflows"] for each in slides)
