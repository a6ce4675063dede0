"""Find what each learner handed in, and set aside what is not theirs or can't be run."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agentcourse.grading.grades import Graded
from agentcourse.grading.names import learner_names
from agentcourse.grading.reading import Cell, Unreadable, code_cells, exercises_in, has_tag
from agentlib.i18n import _

CLUTTER = {"__MACOSX", "__pycache__", "site-packages"}
COURSE_COPIES = {"solutions", "notebooks"}


@dataclass
class Submission:
    result: Graded
    cells: list[Cell] = field(default_factory=list)
    exercises: list[str] = field(default_factory=list)  # none, if there is nothing to run


def find_submissions(folder: Path, out: Path) -> list[Submission]:
    """Every learner has at least one, unless the folder holds no notebook at all."""
    found = {
        entry: list(_notebooks(entry))
        for entry in sorted(folder.iterdir())
        if not _is_clutter(entry.name) and (entry.is_dir() or _is_notebook(entry.name))
    }
    if not any(found.values()):
        return []
    entries = [entry for entry in found if found[entry] or not _holds(entry, out)]
    return [
        submission
        for entry, learner in learner_names(entries).items()
        for submission in _handed_in(learner, entry, found[entry])
    ]


def _holds(folder: Path, path: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb") and not _is_clutter(name)


def _notebooks(entry: Path) -> Iterator[Path]:
    if not entry.is_dir():
        yield entry
    for parent, folders, files in os.walk(entry):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        yield from (Path(parent, name) for name in sorted(files) if _is_notebook(name))


def _handed_in(learner: str, entry: Path, paths: list[Path]) -> list[Submission]:
    submissions = []
    for path in paths:
        result = Graded(learner, path.relative_to(entry.parent).as_posix())
        try:
            cells = code_cells(path)
        except Unreadable as error:
            cells = []
            result.problems.append(str(error))
        if not _came_with_the_course(path, entry, cells):
            submissions.append(
                Submission(result) if result.problems else _recognised(result, cells)
            )
    if submissions:
        return submissions
    only_copies = _("It holds only the course's own lessons or solutions, which earn nothing.")
    problem = only_copies if paths else _("It holds no notebook. Unpack any archive in it.")
    return [Submission(Graded(learner, entry.name, problems=[problem]))]


def _came_with_the_course(path: Path, entry: Path, cells: list[Cell]) -> bool:
    """A learner may also keep their own work in a folder that they called `solutions`."""
    is_own_work = has_tag(cells, "answer") and not has_tag(cells, "solution-only")
    return any(
        (folder.parent / "exercises").is_dir() or not is_own_work
        for folder in path.parents
        if folder.name.lower() in COURSE_COPIES and folder.is_relative_to(entry)
    )


def _recognised(result: Graded, cells: list[Cell]) -> Submission:
    # A lesson has working code under the answers' names, such as `run_agent`.
    if has_tag(cells, "predict", "try-it") and not has_tag(cells, "answer"):
        result.problems.append(_("This is a lesson, not its exercises, so it was not graded."))
        return Submission(result)
    if not any(cell.source.strip() for cell in cells):
        result.problems.append(_("The notebook has no code."))
        return Submission(result)
    if has_tag(cells, "solution-only"):
        result.problems.append(_("It was graded, but it began as the course's solution notebook."))
    exercises = exercises_in(cells, Path(result.file).name)
    if not exercises:
        result.problems.append(_("No exercise of this course was found in it."))
    return Submission(result, cells, exercises)
