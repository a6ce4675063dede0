"""The class in force: where its folder is, and what that holds."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from agentcourse import checks
from agentcourse.checks.trial import Check
from agentcourse.class_setup import material, settings
from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.questions import Question
from agentcourse.course import CLASS, INDEX, ORIGINAL, course_folder
from agentlib.i18n import _

SETTING = "AGENTCOURSE_CLASS"  # the path of a class.toml or of its folder, or "off"
SOLUTIONS = "solutions.json"  # in a learner's copy, for the exercises that don't count


@dataclass(frozen=True)
class Class:
    file: Path
    settings: settings.Settings
    checks: dict[str, Check]  # the lecturer's own
    questions: list[Question]

    @property
    def folder(self) -> Path:
        return self.file.parent

    def counts(self, id: str) -> bool:
        return any(id in each.points for each in self.settings.assignments)

    def language_for(self, ids: Iterable[str]) -> str:
        """What a notebook with these exercises starts in, once it has left its folder.

        The course's own set their language in their first cell.
        """
        return self.settings.language if all(id in self.checks for id in ids) else "en"

    def notebooks(self, part: str) -> list[Path]:
        """The lecturer's own, even where class.toml stands in the course's folder."""
        paths = sorted(self.folder.glob(f"{part}/[!.]*.ipynb"))
        return [path for path in paths if not (ORIGINAL / "exercises" / path.name).exists()]

    def solutions(self) -> dict[str, str]:
        if (path := self.folder / SOLUTIONS).is_file():
            return dict(json.loads(path.read_bytes()))
        from agentcourse.class_setup.blanks import answers  # nbformat is slow to load
        from agentcourse.course.notebook_files import read

        return answers(map(read, self.notebooks("solutions")), self.checks)


def class_file() -> Path | None:
    """The nearest class.toml or class/class.toml, from here up to the course's folder."""
    if (chosen := os.environ.get(SETTING)) == "off":
        return None
    if chosen:
        path = Path(chosen).absolute()
        if found := path if path.is_file() else _file_in(path):
            return found
        text = _("There is no class.toml in {path}. To make one, run: agentcourse new-class")
        raise ClassError(text.format(path=chosen))
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (found := _file_in(folder)) or (folder / INDEX).is_file():
            return found
    return _file_in(course) if (course := course_folder()) else None


def _file_in(folder: Path) -> Path | None:
    return next(
        filter(Path.is_file, [folder / settings.NAME, folder / CLASS / settings.NAME]), None
    )


def current_class() -> Class | None:
    """It is read anew after an edit, so a lecturer need not restart the kernel."""
    if not (file := class_file()):
        return None
    paths = file, file.with_name(material.CHECKS), file.with_name(material.QUIZZES)
    return _read(file, *(path.read_bytes() if path.is_file() else b"" for path in paths))


@lru_cache(1)
def _read(file: Path, *contents: bytes) -> Class:
    own = material.own_checks(file.parent)
    found = settings.read_settings(file, [*checks.CHECKS, *own])
    return Class(file, found, own, list(material.own_questions(file.parent)))


def all_checks() -> dict[str, Check]:
    """The course's, and then the lecturer's own."""
    return checks.CHECKS | (found.checks if (found := current_class()) else {})
