"""An agent that writes code."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agentcourse.checks.samples import ask
from agentcourse.checks.trial import Trial, check, code
from agentlib import Agent, ToolError, by_effect, tool
from agentlib.i18n import N_, _
from agentlib.models import ScriptedModel


@check(
    "19-anything",
    "unlimited",
    N_("Code that a model has written, once it runs, has all of your rights."),
    N_("For each row, ask: can the model write code, and have it run, with nobody looking?"),
    N_("A command is itself code that the model wrote. It needs no edit first."),
)
def anything(answer: Any) -> None:
    trial = Trial(_("Each of the five agents, with a hostile model."), _("Other letters."))
    chosen = trial.letters(answer, "ABCDE")
    trial.need("A" not in chosen, _("A can run only the code that was there before."))
    trial.need("B" not in chosen, _("B can write any code, but nothing runs it."))
    trial.need("E" not in chosen, _("In E, a person reads each edit before it can be run."))
    trial.need("C" in chosen, _("One agent can put its code into a test, and then run the tests."))
    trial.need("D" in chosen, _("One agent needs no edit: its request is already code."))


@check(
    "19-edit",
    "edit",
    N_("An edit changes the one place that the model meant, or nothing."),
    N_("`text.count(old)` says how often the piece occurs."),
    N_("Raise a `ToolError` unless that is exactly 1, and do so before you write."),
)
def edit(answer: Any) -> None:
    text = "a = 1\nb = 2\nb = 2\nc = (3)\nd = 44\n"
    told = _("A file that holds {text}, with `old` as {old} and `new` as {new}.")
    no_match = _("With no match, the model must hear that nothing was changed.")
    for old, new, why in (
        ("a = 1", "a = 5", ""),
        ("2\nc = (3)", "2", ""),
        ("c = (3)\n", "", ""),
        ("(3)", r"'\1\n'", ""),
        ("b = 2", "b = 7", _("With two matches, nobody knows which one the model meant.")),
        (" = ", "=", _("With two matches, nobody knows which one the model meant.")),
        ("4", "5", _("With two matches, nobody knows which one the model meant.")),
        *((old, "e = 6", no_match) for old in ("e = 5", "A = 1", " a = 1")),
    ):
        due = text if why else text.replace(old, new)
        expected = _("A `ToolError`, and no change.") if why else _("The file holds {text}.")
        tried = told.format(text=code(text), old=code(old), new=code(new))
        trial = Trial(tried, expected.format(text=code(due)))
        with TemporaryDirectory() as folder:
            (path := Path(folder, "code.py")).write_text(text, "utf-8")
            result = trial.call(answer, path, old, new, may_raise=ToolError)
            now = path.read_text("utf-8") if path.exists() else None
        if why and now == text and why != no_match:
            trial.refused(result)
        trial.need(isinstance(result, ToolError) == bool(why), why)
        late = _("Check first, and only then write.") if why else ""
        trial.need(now == due, late, _("The file holds {text}.").format(text=code(now)))


@check(
    "19-page",
    "page",
    N_("A page is small, and tells the model how to get the next."),
    N_("Line number `start` is at the index `start - 1`, so the page is a slice from there."),
    N_("The next line's number is `start + count`. Add the last line only if the text has it."),
)
def page(answer: Any) -> None:
    told = _("The text {text}, with `start` as {start} and `count` as {count}.")
    for text, start, count, due in (
        ("a\nb\nc\nd\ne", 1, 2, "1: a\n2: b\nnext: 3"),
        ("a\nb\nc\nd\ne", 2, 3, "2: b\n3: c\n4: d\nnext: 5"),
        ("a\nb\nc\nd\ne", 4, 2, "4: d\n5: e"),
        ("a\nb\nc\nd\ne", 4, 1, "4: d\nnext: 5"),
        ("x\ny\nz", 3, 10, "3: z"),
        ("x\ny\nz", 4, 2, ""),
        ("x\nx\ny \nx", 2, 2, "2: x\n3: y \nnext: 4"),
        ("\nx", 1, 2, "1: \n2: x"),
        ("if x:\n\n    y", 1, 3, "1: if x:\n2: \n3:     y"),
        ("if x:\n\n    y\n", 1, 3, "1: if x:\n2: \n3:     y"),
    ):
        trial = Trial(told.format(text=code(text), start=start, count=count), due=due)
        result = trial.result(answer, text, start, count)
        trial.need(
            isinstance(result, str), _("Return one string, with a line break between lines.")
        )
        at_the_end = _("Say `next` only if the text has such a line.")
        if text.endswith("\n"):  # it differs from the text before only in that
            at_the_end = _("A last line break starts no new line. Use `splitlines`.")
        trial.compare(result.removesuffix("\n"), (f"{due}\nnext: {start + count}", at_the_end))


@check(
    "19-refuse",
    "approve",
    N_("A refusal with a reason tells the model what to do in its place."),
    N_('The tool\'s name is `request["tool"]`. Only `edit_file` has a `path`.'),
    N_("`raise ToolError(...)` for an edit in `tests/`. Return `True` for everything else."),
)
def refuse(answer: Any) -> None:
    def edit_file(path: str, old: str, new: str) -> str:
        return "Edited."

    def run_tests() -> str:
        return "1 passed"

    tools = [tool(edit_file, effect="write"), tool(run_tests, effect="execute")]
    for path, is_a_test in (
        ("till/money.py", False),
        ("tests/test_receipt.py", True),
        ("tests/helpers.py", True),
        ("tests/data/old/prices.csv", True),
        ("till/contests/prizes.py", False),
        ("till/tests/test_money.py", False),
        ("tests_old/notes.py", False),
        ("tests.md", False),
        ("", False),
    ):
        request = ask("edit_file", path=path, old="tests/", new="1") if path else ask("run_tests")
        expected = _("It runs.")
        if is_a_test:
            expected = _("It is refused, with a reason that names the file.")
        trial = Trial(_("A script asks for {request}.").format(request=code(request)), expected)

        verdicts: list[object] = []
        person = partial(_asked, answer, trial, verdicts)
        policy = by_effect(write="ask", execute="ask")
        trial.run = Agent(ScriptedModel([request, "Done."]), tools, policy=policy).run(
            _("Fix the bug."), approve=person
        )
        (seen,), (verdict,) = trial.run.observations, verdicts
        if not is_a_test:
            trial.need(
                seen.ran or verdict is False or isinstance(verdict, ToolError),
                _("Only `True` approves, so return that."),
            )
            trial.need(seen.ran)
            continue
        trial.need(not seen.ran)
        trial.need(isinstance(verdict, ToolError), _("Only a `ToolError` carries a reason."))
        trial.need(path in seen.text, _("Put the file's whole path into the reason."))


def _asked(answer: Any, trial: Trial, verdicts: list[object], request: object) -> Any:
    """Stands where the learner's function would, so that its slips are caught and named."""
    no_path = {"KeyError('path')": _("`run_tests` has no `path`.")}
    verdicts.append(verdict := trial.call(answer, request, may_raise=ToolError, if_raises=no_path))
    if isinstance(verdict, ToolError):
        raise verdict
    return verdict
