"""Try a lecturer's own material as the grader and a learner will meet it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode, ValidationError

from agentcourse.class_setup.blanks import exercise_id, without_answers
from agentcourse.class_setup.errors import ClassError, did_you_mean
from agentcourse.class_setup.folder import Class
from agentcourse.class_setup.material import SCENARIOS
from agentcourse.course.notebook_files import read, tags, to_json
from agentcourse.credit.grading.grades import Graded
from agentcourse.credit.grading.reading import Cell, Unreadable, code_cells, has_tag
from agentcourse.credit.grading.running import Limits, grade_all
from agentcourse.credit.grading.submissions import Submission
from agentcourse.credit.rosters.roster import read_roster
from agentlib.i18n import _

Finding = tuple[bool, str]  # whether all is well, and what was seen


def findings(found: Class) -> Iterator[Finding]:
    for each in found.settings.assignments:
        text = _("{name}. Exercises: {count}. Points: {total}.")
        yield True, text.format(name=each.name, count=len(each.points), total=each.total)
    if path := found.settings.roster:
        text = _("{name}. Learners: {count}.")
        yield True, text.format(name=path.name, count=len(read_roster(path).people))
    if found.questions:
        yield True, _("Quiz questions: {count}.").format(count=len(found.questions))
    if found.notebooks("lessons") or found.notebooks("solutions"):
        text = _('Your own notebooks answer in this language: language = "{code}"')
        yield True, text.format(code=found.settings.language)
    tagged = []
    for path in found.notebooks("solutions"):
        notebook = _read(path)
        tagged += (
            ids := [id for cell in notebook.cells if (id := exercise_id(cell, found.checks))]
        )
        mistakes = [(False, mistake) for mistake in _mistakes(notebook, found)]
        for good, text in mistakes or _tried(notebook, ids):
            yield good, f"solutions/{path.name}: {text}"
    for id in found.checks:
        if (count := tagged.count(id)) != 1:
            text = _("{id} needs one cell with its tag in solutions/, and has {count}.")
            yield False, text.format(id=id, count=count)
    for path in found.notebooks("lessons"):
        problems = _graded(_read(path), []).problems
        yield not problems, f"lessons/{path.name}: {' '.join(problems) or _('It runs.')}"
    yield from _shipped_as_they_are(found)
    yield from _scenarios(found)


def _shipped_as_they_are(found: Class) -> Iterator[Finding]:
    for path in sorted([*found.folder.glob("lessons/**/*"), *found.folder.glob("data/**/*")]):
        name = path.relative_to(found.folder).as_posix()
        if path.is_symlink():
            yield False, _("{name} is a link, which can't be released. Copy it.").format(name=name)
        elif "/." not in name and holds_answers(path):
            yield False, gives_away(name)


def holds_answers(path: Path) -> bool:
    with suppress(Unreadable):
        return path.suffix == ".ipynb" and has_tag(code_cells(path), "answer")
    return False


def gives_away(name: str) -> str:
    return _("{name} has an answer's cell, and learners would get it. Move it.").format(name=name)


def _read(path: Path) -> NotebookNode:
    try:
        return read(path)
    except (ValueError, ValidationError):
        raise ClassError(f"{path}: {_('The file is damaged, or is not a notebook.')}") from None


def _mistakes(notebook: NotebookNode, found: Class) -> Iterator[str]:
    """Each of these would give an answer away, or leave the learner no cell to write in."""
    cells = notebook.cells
    if not cells:
        yield _("The notebook has no code.")
    elif not any("answer" in tags(cell) or exercise_id(cell, found.checks) for cell in cells):
        yield _("It has no answer's cell, so learners would get all of it. Move it.")
    for number, cell in enumerate(cells, 1):
        id, is_answer = exercise_id(cell, found.checks), "answer" in tags(cell)
        follows_a_starter = number > 1 and "starter" in tags(cells[number - 2])
        if is_answer and not id:
            others = " ".join(tag for tag in tags(cell) if tag != "answer")
            trouble = _("Tag it with the id of a check in checks.py too.")
            trouble += f" {did_you_mean(others, found.checks)}"
        elif (id or follows_a_starter) and not (is_answer and cell.cell_type == "code"):
            trouble = _(
                "Make it a code cell with the tag `answer`, or learners will get it as it is."
            )
        elif is_answer and not (follows_a_starter and cells[number - 2].cell_type == "raw"):
            trouble = _("Just above it, put a raw cell with the tag `starter`.")
        elif id and not Cell(number, cell.source).defines(check := found.checks[id]):
            text = _("It doesn't define `{name}`, which is what checks.py calls the answer.")
            trouble = text.format(name=check.name)
        else:
            continue
        yield _("Cell {number}: {trouble}").format(number=number, trouble=trouble)


def _tried(notebook: NotebookNode, ids: list[str]) -> Iterator[Finding]:
    solved, blank = _graded(notebook, ids), _graded(without_answers(notebook, ids), ids)
    yield from ((False, problem) for problem in solved.problems)
    for id in filter(solved.marks.__contains__, ids):
        if (mark := solved.marks[id]).status != "passed":
            yield False, f"{_('The solution of {id} does not pass.').format(id=id)} {mark.text}"
        elif id not in blank.marks or blank.marks[id].status == "passed":
            yield (
                False,
                _("The starter of {id} passes as it is. Does another cell hold the answer?").format(
                    id=id
                ),
            )
        else:
            yield True, _("The solution of {id} passes, and its starter doesn't.").format(id=id)


def _graded(notebook: NotebookNode, ids: list[str]) -> Graded:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "notebook.ipynb")).write_text(to_json(notebook), "utf-8")
        submission = Submission(Graded(""), code_cells(path), ids)
    grade_all([submission], Limits(), 1, lambda: None)
    return submission.result


def _scenarios(found: Class) -> Iterator[Finding]:
    from agentcourse.demo.scenarios import own_scenarios  # ipywidgets is slow to load
    from agentlib import Agent

    if (found.folder / SCENARIOS).is_file() and not own_scenarios():
        yield False, f"{SCENARIOS}: " + _("Give each one a variable, as in: mine = scenario(…)")
    for each in own_scenarios().values():
        try:
            agent = Agent(each.model, each.world().tools, policy=each.policy)
            run = agent.run(each.goal, approve=lambda request: True)
            trouble = run.detail if run.stop == "model_error" else ""
        except Exception as error:
            trouble = f"{type(error).__name__}: {error}"
        yield not trouble, f"scenarios.py: {each.title}: {trouble or _('It runs.')}"
