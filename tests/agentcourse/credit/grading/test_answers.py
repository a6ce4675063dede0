"""An answer that passed for the learner passes for the lecturer, and the feedback says so."""

import re

import pytest

from agentcourse import exercise
from tests.hand_ins import RIGHT, answer, cell, example_class, graded, notebook, put, zipped

DISPATCH = RIGHT["01-dispatch"]
CHECK = 'from agentcourse import exercise\nexercise("01-dispatch").check({})'.format
IMPORTING = notebook("from helpers import dispatch", CHECK("dispatch"))
WRONG = {"tool": "get_user_data", "parameters": {"user_id": 123}}
STORED = {"output_type": "execute_result", "data": {"text/plain": ["✓ Correct."]}}

PASSING = {
    "renamed.ipynb": notebook(
        answer("01-dispatch", "def dispatch(model_output, tools): ..."),
        DISPATCH.replace("def dispatch", "def dispatch2"),
        "from agentcourse import exercise",
        'exercise("01-dispatch").check(dispatch2)',
    ),
    "lambda.ipynb": notebook(CHECK("lambda m, tools: tools[m['tool']](**m['parameters'])")),
    "beside/week/a.ipynb": IMPORTING,
    "beside/week/helpers.py": DISPATCH,
    "canvas_1_2_a.ipynb": IMPORTING,
    "canvas_1_3_helpers-1.py": DISPATCH,
    "Moodle_4_assignsubmission_file_a.ipynb": IMPORTING,
    "Moodle_4_assignsubmission_file_helpers.py": DISPATCH,
    "loose.ipynb": notebook("import mine", CHECK("mine.dispatch")),
    "mine.py": "from mine_too import dispatch",
    "mine_too.py": DISPATCH,
    "named/untouched.ipynb": notebook("from agentcourse import exercise  # 01-dispatch, script"),
    "named/exercise.py": DISPATCH,
    "script.py": f"# %%\nprint(1 / 0)\n# %%\n{DISPATCH}",
    "jo/untouched.ipynb": notebook(answer("01-dispatch", "def dispatch(model_output, tools): ...")),
    "jo/new.zip": zipped({"a.ipynb": notebook(DISPATCH)}),
    "unordered.ipynb": notebook("dispatch = later", DISPATCH.replace("dispatch", "later")),
    "pasted.ipynb": notebook(answer("05-cycles"), DISPATCH, "ben_request = 'scratch'"),
    "shadow/a.ipynb": notebook(DISPATCH),
    "shadow/agentcourse.py": "raise SystemExit",
    "shadow/jinja2.py": "raise SystemExit",
}
FAILING = {
    "nomodule.ipynb": notebook("from their_helpers import dispatch", CHECK("dispatch")),
    "stale.ipynb": notebook(cell(CHECK("deleted_since")) | {"outputs": [STORED]}),
    "R&D wrong.ipynb": notebook(
        answer("01-request", f"ben_request = {WRONG}"),
        'print("<script>")\nraise ValueError("<script>")',
        "for ben_request in range(3): pass",
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    root = tmp_path_factory.mktemp("answers")
    folder = put(root / "in", PASSING | FAILING)
    return graded(folder, root / "out", "--class", example_class(root / "class"), "--assignment", 1)


@pytest.mark.parametrize(
    "learner", sorted({re.split("[_./]", name)[0] for name in PASSING} - {"mine"})
)
def test_a_right_answer_passes_however_it_is_written(results, learner):
    row = results.rows[learner]
    assert (row["01-dispatch"], row["points"], row["out_of"]) == ("passed", "2", "5")


def test_a_name_from_another_lesson_counts_only_if_it_passes(results):
    assert results.rows["pasted"]["01-request"] == "not_attempted"


def test_a_stored_pass_earns_nothing_and_is_pointed_out(results):
    assert results.rows["stale"]["points"] == results.rows["nomodule"]["points"] == "0"
    assert "stale.ipynb: Its stored output shows a pass for 01-dispatch" in results.said


def test_a_zero_or_a_missing_module_is_pointed_out(results):
    assert "Warning: nomodule.ipynb: Cell 1: ModuleNotFoundError" in results.said
    assert "Warning: R&D wrong passed nothing" in results.said


def test_feedback_has_the_points_and_the_verdict_that_the_learner_saw(results):
    page = (results.out / "feedback/R_D wrong.html").read_text("utf-8")
    assert "You earned 0 of 5 points." in page
    assert exercise("01-request").check(WRONG)._repr_html_() in page
    assert "ValueError: &lt;script&gt;" in page and "<script" not in page


def test_feedback_names_nobody_else(results):
    pages = {path.stem: path.read_text("utf-8") for path in results.out.glob("feedback/*")}
    assert len(pages) == len(results.rows)
    for name in ("renamed", "unordered", "nomodule", "shadow"):
        assert [each for each in pages if name in pages[each]] == [name]
    assert "Cell 1 doesn" not in pages["renamed"]
