"""A prediction's answer stays out of sight."""

import re
from itertools import pairwise, takewhile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from scripts import notebooks, reveals, translation
from scripts.notebooks import tags
from scripts.pieces import ZOOM, pieces_of
from tests.support import untouched

SCREEN = 850  # px: what JupyterLab shows of a notebook on a full HD screen
# Cells that follow a prediction in its section, and whose output says nothing of its answer.
UNRELATED = {
    "03": ["dispatch(forbidden)"],
    "06": ["with_a_broken_stove", 'chances_if("Make soup in the microwave'],
    "07": ["users.get"],
    "09": ["reasoner"],
    "11": ["price_to_read", "read_summary"],
    "14": ["tasks = ["],
    "17": ["The mug from order 57"],
    "19": ["def read_file", "routes(small)", "Console("],
}
# The lesson, a piece of a prediction's code, and words that would answer it.
ANSWERS = [
    ("03", "Where does user 123 live", "invent.*results|made the|no gate can|never look at an"),
    ("04", 'model(messages, specs)["requests"]', "same request|already asked|never got back"),
    ("04", "def append_only_the_reply", "Append both|refuse"),
    ("04", "Zorro", "She is from Lima"),
    ("05", "run = watch(run_agent", "Timeline of|request  get_order"),
    ("09", "def book_delivery", "recovers|books Friday"),
    ("09", "the person who placed", "stops short|is the teapot"),
    ("10", "def names():", "same request|is really gone"),
    ("14", '"successfully" in', "(?m)^False$"),
    ("15", "turns=1)", "forgets|lives in Rome"),
    ("17", "vague = ", "comes back|refused|that error"),
    ("17", "lost = ", "remed|made up|no result"),
    ("19", "../private.txt", "may do anything|all of your rights|4711"),
]


@pytest.mark.parametrize(
    "path", untouched("notebooks/**/[0-9]*.ipynb"), ids=lambda p: f"{p.parent.name}/{p.name}"
)
def test_what_follows_a_prediction_is_folded_or_starts_a_new_section(path):
    cells = notebooks.read(path).cells
    for before, cell in pairwise(cells):
        if "predict" in tags(before) and not cell.source.startswith("## "):
            assert "reveal" in tags(cell), f"Tag this cell `reveal`: {cell.source:.60}"
        if "reveal" in tags(cell) and cell.cell_type == "markdown":
            assert reveals.FOLDED.fullmatch(cell.source), "Run python -m scripts.build"
            assert "\n## " not in cell.source, "Start a section in a cell of its own"


@pytest.mark.parametrize("path", untouched("notebooks/[0-9]*.ipynb"), ids=lambda path: path.stem)
def test_the_later_outputs_of_a_predictions_section_are_folded(path):
    cells = notebooks.read(path).cells
    for place in (place for place, cell in enumerate(cells) if "predict" in tags(cell)):
        for cell in takewhile(lambda cell: not cell.source.startswith("## "), cells[place:]):
            if cell.get("outputs") and not is_folded(cell):
                unrelated = UNRELATED.get(path.name[:2], [])
                assert any(words in cell.source for words in unrelated), cell.source


def is_folded(cell):
    return not {"predict", "reveal"}.isdisjoint(tags(cell))


def on_one_screen(cells):
    """What can be read of these cells before any is run, as far as a screen reaches."""
    height = 0
    for cell in cells:
        if height > SCREEN:
            return
        pieces = pieces_of(cell)
        if is_folded(cell):
            pieces = [piece for piece in pieces if piece.kind == "code"]
        else:
            for output in cell.get("outputs", ()):
                yield output.get("text") or output.data.get("text/plain", "")
        yield cell.source if pieces else ""
        height += 40 * is_folded(cell) + sum(piece.height for piece in pieces) / ZOOM


@pytest.mark.parametrize(("number", "code", "answer"), ANSWERS)
def test_no_words_on_a_predictions_screen_answer_it(number, code, answer):
    for path in untouched(f"notebooks/{number}_*.ipynb"):
        cells = notebooks.read(path).cells
        (place,) = [n for n, c in enumerate(cells) if "predict" in tags(c) and code in c.source]
        seen = "\n".join(on_one_screen(cells[place - 1 :]))  # from the question down
        assert re.findall(answer, seen) == []


def folded(notebook):
    reveals.add_folds(notebook, lambda path, context, text: text)
    return notebook.cells[0].source


@pytest.fixture
def lesson():
    answer = new_markdown_cell("No.\n\nIt is `refused`.", metadata={"tags": ["reveal"]})
    return new_notebook(cells=[answer, new_code_cell("1")])


def test_a_second_build_changes_nothing(lesson):
    first = folded(lesson)
    assert first.startswith("<details") and folded(lesson) == first


def test_the_fold_takes_in_new_text_and_goes_with_its_tag(lesson):
    lesson.cells[0].source = folded(lesson) + "\n\nMore."
    assert folded(lesson).endswith("More.\n\n</details>")
    lesson.cells[0].metadata.tags = []
    assert folded(lesson) == "No.\n\nIt is `refused`.\n\nMore."


def test_a_translator_sees_only_the_prose(lesson):
    folded(lesson)
    made = translation.translated(lesson, "es", lambda context, text: f"[{text}]")
    assert made.cells[0].source == "[No.]\n\n[It is `refused`.]"


def test_a_code_cell_tagged_reveal_is_stored_with_its_output_folded():
    cell = new_code_cell("1", metadata={"tags": ["reveal"]})
    assert notebooks.tidied(new_notebook(cells=[cell])).cells[0].metadata.jupyter.outputs_hidden
