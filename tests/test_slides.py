"""Where a lesson is cut into slides. A slide is written as the plan has it: "cell:pieces"."""

import base64

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from scripts import reveals, slides
from scripts.pieces import pieces_of

SENTENCE = "A sentence that takes most of one line on a slide, and says very little in it."


def text(id, source, *tags):
    return new_markdown_cell(source, id=id, metadata={"tags": [*tags]})


def code(id, *tags, lines=1, prints=1, source="x", shows=None):
    printed = [new_output("stream", text="1\n" * prints)] if prints else []
    outputs = [new_output("display_data", shows)] if shows else printed
    return new_code_cell(f"{source}\n" * lines, id=id, outputs=outputs, metadata={"tags": [*tags]})


def built(*cells):
    notebook = new_notebook(cells=[*cells])
    reveals.add_folds(notebook, lambda path, context, text: text)
    slides.add_slides(notebook)
    return notebook


def plan(*cells):
    return built(*cells).metadata.slides


def ending():
    questions = {"text/plain": "1. Who?\n   - Anna\n2. Why?\n   - No reason"}
    return [
        text("check", "## Check yourself"),
        code("quiz", source='quiz("01")', shows=questions),
        text("links", "**Practise:** [the exercises](a)\n\n**Next:** [02](b) · [All lessons](c)"),
    ]


def test_each_section_starts_a_slide_however_short():
    assert plan(text("a", "## A\n\nOne."), text("b", "## B\n\nTwo.")) == ["a:0,1", "b:0,1"]


def test_a_prediction_its_output_and_its_explanation_take_a_press_each():
    cells = [text("ask", "## A\n\nWhat?"), code("run", "predict"), text("why", "So.", "reveal")]
    assert plan(*cells, text("on", "Next.\n\nAnd more."), code("new")) == [
        "ask:0,1 run:0",
        "ask:0,1 run:0,1",
        "ask:0,1 run:0,1 why:0",
        "ask:0 on:0,1 new:0,1",
    ]


def test_code_that_gives_a_prediction_away_waits_for_its_press():
    assert plan(code("run", "predict"), code("plot", "reveal")) == ["run:0", "run:0,1", "plot:0,1"]


def test_a_question_stays_with_long_code_and_leaves_the_prose_before_it():
    asking = text("ask", "\n\n".join([SENTENCE] * 5 + ["What?"]))
    first, second, *_ = plan(asking, code("run", "predict", lines=22))
    assert (first, second) == ("ask:0,1,2,3,4", "ask:5 run:0")


def test_prose_stays_with_the_code_that_it_introduces_under_the_output_that_it_follows():
    cells = [code("a", lines=12), text("intro", SENTENCE), code("b", lines=12)]
    assert plan(*cells) == ["a:0,1", "a:1 intro:0 b:0,1"]


def test_a_later_paragraph_has_the_output_too_if_there_is_room():
    def with_code_of(lines):
        remarks = text("so", f"{SENTENCE}\n\nThat error says little.")
        return plan(code("a", lines=12, prints=3), remarks, code("b", lines=lines))

    assert with_code_of(14) == ["a:0,1 so:0", "a:1 so:1 b:0,1"]
    assert with_code_of(20) == ["a:0,1 so:0", "so:1 b:0,1"]


def test_a_remark_leaves_the_next_code_sooner_than_its_output():
    cells = [code("a", prints=14), text("so", SENTENCE), code("b", lines=18)]
    assert plan(*cells) == ["a:0,1 so:0", "b:0,1"]


def test_a_try_it_is_no_remark_on_the_output_before_it():
    cells = [code("a", lines=12), text("try", "**Try it.** Change it."), code("b", lines=12)]
    assert plan(*cells) == ["a:0,1", "try:0 b:0,1"]


def test_a_widget_is_seen_at_full_size_and_then_with_the_remark_on_it():
    stage = code("stage", source="show(run)", shows={"text/html": "<table></table>"})
    slides = plan(text("a", "## A\n\nLook."), stage, text("so", SENTENCE), code("next"))
    assert slides[1:] == ["stage:1", "stage:1 so:0", "a:0 next:0,1"]


def test_a_widget_has_a_slide_to_itself():
    stage = code("stage", source="show(run)", shows={"text/html": "<table></table>"})
    assert plan(text("a", "## A\n\nLook."), stage) == ["a:0,1 stage:0", "stage:1"]


def test_a_remark_is_shown_with_its_plot_however_tall_that_is():
    png = base64.b64encode(bytes(20) + (520).to_bytes(4)).decode()
    assert plan(code("plot", shows={"image/png": png}), text("so", SENTENCE))[-1] == "plot:1 so:0"


def test_a_quiz_has_a_slide_for_each_question_with_the_heading_and_at_last_the_links():
    assert plan(*ending()) == ["check:0 quiz:1", "check:0 quiz:2 links:0,1"]


def test_a_heading_and_links_are_never_alone_even_beside_a_full_slide():
    cells = [text("a", "## A"), code("long", lines=40, prints=0), text("z", "[All lessons](c)")]
    assert plan(*cells) == ["a:0 long:0 z:0"]


def test_a_long_table_is_cut_between_rows_under_its_heading():
    table = "## Words\n\n| Word | Meaning |\n|:--|:--|\n" + "| a | b |\n" * 20
    first, second = (line.removeprefix("t:").split(",") for line in plan(text("t", table)))
    assert second[0] == "0" and first + second[1:] == [str(number) for number in range(21)]


def test_a_tall_picture_is_cut_where_a_cycle_starts():
    cycle = '<tr style="border-top:1px"><td></td></tr>' + "<tr><td></td></tr>" * 4
    lines = plan(code("run", shows={"text/html": f"<table>{cycle * 4}</table>"}))
    assert len(lines) > 1 and all(line.rsplit(",")[-1] in ("5", "10", "15", "20") for line in lines)


@pytest.mark.parametrize(
    ("source", "kinds"),
    [
        (
            "# Title\n\nOne\nparagraph.\n- an item\n  - within it\n- another",
            "heading prose item item",
        ),
        ("```python\na\n\n# b\n```\n\nAfter.", "prose prose"),
        ("| Head |\n|:--|\n| row |\n\n1. first", "item item"),
        ("See [this](a).\n\n**Next:** [02](b) · [All](c)", "prose links"),
    ],
)
def test_markdown_has_a_piece_for_each_block_that_a_browser_draws(source, kinds):
    assert [piece.kind for piece in pieces_of(text("a", source))] == kinds.split()


def test_a_plain_deck_keeps_a_question_from_its_answer_and_a_quiz_under_its_heading():
    cells = [text("ask", "## A\n\nWhat?"), code("run", "predict"), text("why", "So.", "reveal")]
    marked = [cell.id for cell in built(*cells, *ending()).cells if "slideshow" in cell.metadata]
    assert marked == ["ask", "run", "why", "check"]
