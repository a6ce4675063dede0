"""What holds for every check: it shows what an answer prints, and no answer changes it."""

import inspect
import json
import re
from functools import wraps

import pytest

from agentcourse import exercise
from agentcourse.checks import CHECKS
from agentlib import Run, Tool
from tests.agentcourse.test_exercises import DISPATCH, LOOP, SOLVED, answer_to, verdict_on

FUNCTIONS = [id for id in CHECKS if re.search(f"^def {CHECKS[id].name}\\(", SOLVED[id])]


def wreck(value):
    if isinstance(value, Tool | Run):
        wreck(list(vars(value).values()))
    elif inspect.isfunction(value):
        value.__doc__ = "wrecked"
        value.__annotations__.clear()
        wreck(getattr(value, "__wrapped__", None))
    elif isinstance(value, dict | list | set | tuple):
        for each in list(value.values() if isinstance(value, dict) else value):
            wreck(each)
        if not isinstance(value, tuple):
            value.clear()


@pytest.mark.parametrize("id", FUNCTIONS)
def test_an_answer_that_wrecks_all_it_was_given_changes_no_later_verdict(id):
    solution, given = answer_to(id, SOLVED[id]), []

    @wraps(solution)
    def keeping(*args, **options):
        given.append(args)
        return solution(*args, **options)

    before = exercise(id).check(keeping)
    shown = before._repr_html_()
    assert before and given
    wreck(given)
    assert exercise(id).check(keeping)._repr_html_() == shown


def test_a_capstone_whose_world_is_outside_build_is_left_as_it_was():
    shelf = 'shelf = {"Dune": "in", "Emma": "in"}\n'
    build = answer_to("14-capstone", shelf + SOLVED["14-capstone"].replace(f"    {shelf}", ""))
    assert exercise("14-capstone").check(build)
    assert build.__globals__["shelf"] == {"Dune": "in", "Emma": "in"}


@pytest.mark.parametrize("verdict", ["ask", "deny"])
def test_the_capstones_check_runs_no_tool_that_the_policy_does_not_allow(verdict):
    source = SOLVED["14-capstone"].replace('write="allow"', f'write="{verdict}"')
    source = re.sub(r'(def (\w+)\(.*\n +""".*\n)', r'\1        print("\2")\n', source)
    printed = verdict_on("14-capstone", source).printed
    assert set(" ".join(printed.values()).split()) == {"find_book"}


@pytest.mark.parametrize("id", FUNCTIONS)
def test_what_a_right_answer_prints_is_shown_in_its_verdict(id, capsys):
    head, body = SOLVED[id].split("\n", 1)
    verdict = verdict_on(id, f"{head}\n    print('DEBUG <b>')\n{body}")
    assert verdict and "DEBUG <b>" in verdict.message
    assert "DEBUG &lt;b&gt;" in verdict._repr_html_() and capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("01-dispatch", ["return function", "print('DEBUG', model_output); function"]),
        ("05-loop", ['return reply["content"]', "print('DEBUG', reply); break"]),
    ],
)
def test_a_debugging_print_is_shown_and_is_not_blamed_for_a_missing_return(id, answer):
    verdict = verdict_on(id, answer)
    assert "You printed: DEBUG {" in verdict.message
    assert "`return` is missing" in verdict.misconception and "Where" not in verdict.parts


def test_the_failing_situations_printing_is_kept_apart_from_the_earlier_ones():
    answer = DISPATCH + "    print(model_output['parameters'])\n"
    verdict = verdict_on("01-dispatch", answer + "    return tools['get_user_data'](123)")
    assert verdict.printed[verdict.tried] == "{'user_id': 456}"
    assert list(verdict.printed_elsewhere().values()) == ["{'user_id': 123}"]


@pytest.mark.parametrize(("id", "head"), [("01-dispatch", DISPATCH), ("05-loop", LOOP)])
def test_endless_printing_is_cut_short_and_can_be_stored(id, head):
    verdict = verdict_on(id, head + "    while True:\n        print('\\ud800' * 50)")
    (text,) = verdict.printed.values()
    assert len(text) == 1001 and json.dumps(verdict.message, ensure_ascii=False).encode()
