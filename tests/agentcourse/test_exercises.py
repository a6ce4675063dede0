"""The checks' own tests. `answers/` has other answers to each exercise, right and wrong.

An answer there is an expression, some code, or [old, new]: the solution with that one change.
A wrong one stands under the words that its verdict must have, or under `unexplained` if no
cause can be known.
"""

import json
import linecache
import tomllib
from functools import cache
from pathlib import Path

import pytest

from agentcourse import exercise
from agentcourse.checks import CHECKS
from agentcourse.class_setup import blanks
from agentcourse.learning.exercises import Exercise, solutions_file
from scripts import notebooks
from tests.support import untouched

SOLVED = json.loads(solutions_file("en").read_bytes())
ANSWERS = {}
for path in sorted(Path(__file__).parent.glob("answers/*.toml")):
    ANSWERS |= tomllib.loads(path.read_text("utf-8"))
SOLUTION_NOTEBOOKS = {path.name[:2]: path for path in untouched("solutions/*.ipynb")}


def blank_notebook(lesson):
    if lesson not in SOLUTION_NOTEBOOKS:
        pytest.skip("this solution notebook has been changed")
    return blanks.without_answers(notebooks.read(SOLUTION_NOTEBOOKS[lesson]))


@cache
def first_cell(lesson):
    """With any import that has a cell of its own, because a browser can't run it."""
    first, *later = [c.source for c in blank_notebook(lesson).cells if c.cell_type == "code"]
    return "\n".join([first, *(s for s in later if s.startswith("from ") and "\n" not in s)])


def answer_to(id, answer):
    """Run the notebook's first cell and then the answer, as a learner would."""
    name, scope = CHECKS[id].name, {}
    if isinstance(answer, list):
        assert answer[0] in SOLVED[id]
        answer = SOLVED[id].replace(*answer, 1)
    elif "\n" not in answer and not answer.startswith(name):
        answer = f"{name} = {answer}"
    exec(first_cell(id[:2]), scope)
    linecache.cache["cell"] = (len(answer), None, answer.splitlines(keepends=True), "cell")
    exec(compile(answer, "cell", "exec"), scope)
    return scope[name]


def verdict_on(id, answer):
    return exercise(id).check(answer_to(id, answer))


def passes_with_no_fault(verdict):
    return verdict.status == "passed" and not (verdict.run and verdict.run.faults)


@pytest.mark.parametrize("path", untouched("solutions/**/*.ipynb"), ids=lambda path: path.name[:2])
def test_no_stored_solution_draws_a_fault(path):
    outputs = [output for cell in notebooks.read(path).cells for output in cell.get("outputs", ())]
    pictures = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert "✓" in pictures and "⚠" not in pictures


@pytest.mark.parametrize("id", CHECKS)
def test_the_solution_passes_and_the_starter_does_not(id):
    assert passes_with_no_fault(verdict_on(id, exercise(id).solution().text))
    (starter,) = [c.source for c in blank_notebook(id[:2]).cells if id in notebooks.tags(c)]
    expected = "not_attempted" if starter.endswith("...") else "failed"
    assert verdict_on(id, starter).status == expected


@pytest.mark.parametrize(
    ("id", "answer"), [("02-choose", {"get_order": "Mine.", "lookup": "E"}), ("06-fridge", ["Z"])]
)
def test_a_wording_that_was_never_recorded_is_not_judged(id, answer):
    verdict = exercise(id).check(answer)
    assert verdict.status == "not_attempted" and "Not judged" in verdict.message


@pytest.mark.parametrize("id", CHECKS)
def test_other_right_answers_pass(id):
    assert len(ANSWERS[id]["right"]) >= 2 and len(ANSWERS[id]["wrong"]) >= 3
    for answer in ANSWERS[id]["right"]:
        verdict = verdict_on(id, answer)
        assert passes_with_no_fault(verdict), verdict.message


@pytest.mark.parametrize(("id", "words"), [(i, w) for i in ANSWERS for w in ANSWERS[i]["wrong"]])
def test_a_wrong_answer_fails_with_the_message_that_names_its_mistake(id, words):
    verdict = verdict_on(id, ANSWERS[id]["wrong"][words])
    assert verdict.status == "failed" and words in verdict.misconception, verdict.message


@pytest.mark.parametrize(
    ("id", "answer"), [(id, each) for id in ANSWERS for each in ANSWERS[id].get("unexplained", ())]
)
def test_where_the_cause_is_not_known_the_verdict_gives_the_facts_and_no_guess(id, answer):
    verdict = verdict_on(id, answer)
    assert verdict.parts.keys() - {"Where"} == {"I tried", "What happened", "Expected"}


@pytest.mark.parametrize(
    ("id", "answer", "words"),
    [
        ("03-survive", ["type(error).__name__", "error"], "no message that the tool raised"),
        ("07-tools", ANSWERS["07-tools"]["wrong"]["the same dict"], "'count_mugs', 'count_mugs'"),
        ("07-tools", ['": spec', '": spec | {"parameters": {}}'], "differ: `['parameters']`"),
        ("07-responses", ["+= response.output", "+= response.output[-2:]"], "cut or changed"),
        ("17-mask", ANSWERS["17-mask"]["unexplained"][1], "0.75, 'No': 0.117"),
    ],
)
def test_the_facts_of_a_verdict_show_what_differs(id, answer, words):
    parts = verdict_on(id, answer).parts
    assert words in parts["What happened"] + parts["Expected"]


@pytest.mark.parametrize("id", CHECKS)
@pytest.mark.parametrize(
    "junk", [7.5, "?", [[]], {"a": []}, object(), print, int, lambda *a, **k: a]
)
def test_no_junk_passes_or_escapes_the_check(id, junk):
    verdict = exercise(id).check(junk)
    assert verdict.status == "failed" and verdict.misconception, verdict.message


DISPATCH, LOOP = (
    "def dispatch(model_output, tools):\n",
    "def run_agent(model, tools, goal, max_cycles=10):\n",
)
FOR_EVER = (
    "    while True:\n        try:\n            model([], [])\n        except{}:\n            pass"
)


@pytest.mark.parametrize(
    ("id", "answer", "words"),
    [
        ("01-dispatch", DISPATCH + "    return 1 / 0", "ZeroDivisionError"),
        ("01-dispatch", DISPATCH + "    raise SystemExit", "ends the whole program"),
        ("01-dispatch", "def dispatch(model_output):\n    return 1", "Keep the parameters"),
        ("01-dispatch", DISPATCH + "    print(tools['get_user_data'](123))", "needs `return`"),
        ("01-dispatch", DISPATCH + "    return tools[model_output.pop('tool')](123)", "changed an"),
        ("01-dispatch", DISPATCH + "    while True:\n        tools = tools", "no way to end"),
        ("05-loop", LOOP + "    return mesages", "misspelled"),
        ("05-loop", LOOP + "    raise SystemExit", "ends the whole program"),
        ("05-loop", "def run_agent(goal):\n    return 1", "Keep the parameters"),
        ("05-loop", LOOP + "    tools.clear()\n    return 1", "changed an"),
        ("05-loop", LOOP + FOR_EVER.format(" Exception"), "needs a limit"),
        ("05-loop", LOOP + FOR_EVER.format(""), "needs a limit"),
    ],
)
def test_a_misbehaving_answer_gets_a_verdict_with_its_line(id, answer, words):
    verdict = verdict_on(id, answer)
    assert verdict.status == "failed" and words in verdict.message
    assert verdict.parts["Where"].split("`")[1] in answer


@pytest.mark.parametrize("lines_before", range(6))
def test_an_endless_loop_is_stopped_outside_its_bare_except(lines_before):
    swallowed = []

    def dispatch(model_output, tools):
        for _ in range(lines_before):
            pass
        while not swallowed:
            try:
                name = model_output["tool"]
                name = name.upper()
                name = name.lower()
            except:  # noqa: E722
                swallowed.append(True)

    assert "no way to end" in exercise("01-dispatch").check(dispatch).message and not swallowed


@pytest.mark.parametrize("body", ["pass", '"""Soon."""', "raise NotImplementedError"])
@pytest.mark.parametrize(("id", "head"), [("01-dispatch", DISPATCH), ("05-loop", LOOP)])
def test_an_empty_function_is_not_attempted(id, head, body):
    assert verdict_on(id, f"{head}    {body}").status == "not_attempted"


def test_a_faulty_loop_is_drawn_and_the_learners_text_stays_text():
    html = verdict_on("05-loop", ["observation.text", '["<img src=x>"]'])._repr_html_()
    assert "⚠ Fault" in html and "<img" not in html and "&lt;img" in html


@pytest.mark.parametrize("id", CHECKS)
def test_each_call_gives_one_more_hint_until_they_run_out(id):
    fresh, count = Exercise(id), len(CHECKS[id].hints)
    shown = [fresh.hint().text.count("\n") + 1 for _ in range(4)]
    assert count in (2, 3) and shown == [1, 2, count, count]


def test_an_unknown_id_lists_the_near_ones():
    with pytest.raises(ValueError, match="05-loop"):
        exercise("5-loop")
