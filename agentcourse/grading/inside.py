"""The part of the grader that runs in the learner's kernel. It is imported before their code."""

import json
import os
import sys
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import Any
from unittest.mock import patch

from agentcourse.classroom.folder import all_checks
from agentcourse.exercises import Exercise, Verdict
from agentcourse.grading.grades import Mark
from agentlib.i18n import in_language, language

# Taken now, so that it doesn't matter what the notebook later means by `exercise` or `check`.
CHECK, CHECKS = Exercise.check, all_checks()
NUMBERS = count()


@dataclass
class Journal:
    """Each verdict goes to a file, where nothing that the notebook prints can pass for one."""

    folder: Path = Path()
    language: str = "en"  # the lecturer's

    def check(self, exercise: Exercise, answer: object, defined: bool = True) -> Verdict:
        path = self.folder / f"{next(NUMBERS):09}.json"
        path.write_text(json.dumps({"id": exercise.id}), "utf-8")  # it stays if the check hangs
        verdict = CHECK(exercise, answer)
        html, why = verdict._repr_html_(), verdict.misconception
        # The notebook's language decides the grade, since an answer may be a sentence in it.
        if verdict.status == "failed" and language() != self.language:
            with in_language(self.language):
                why = CHECK(exercise, answer).misconception or why
        mark = asdict(Mark(verdict.status, why, html, verdict.message, language()))
        path.write_text(json.dumps({"id": exercise.id, "mark": mark, "defined": defined}), "utf-8")
        return verdict


JOURNAL = Journal()


class Loading:
    """Adds a byte to a file for each new module, so the grader can tell loading from hanging."""

    def __init__(self, path: Path) -> None:
        self._file, self._seen = path.open("ab", buffering=0), set[str]()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name not in self._seen:
            self._seen.add(name)
            self._file.write(b".")


def prepare(shell: Any, verdicts: str, lecturers_language: str, files: str, folder: str) -> None:
    JOURNAL.folder, JOURNAL.language = Path(verdicts), lecturers_language
    sys.meta_path.insert(0, Loading(JOURNAL.folder / "loading"))
    patch.object(Exercise, "check", lambda self, answer=...: JOURNAL.check(self, answer)).start()
    # Only now, so that no file of the learner's stands in for one of the grader's.
    os.chdir(folder)
    sys.path.append(files)
    # Nobody reads the outputs, and a loop that prints for ever would fill the grader's memory.
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    shell.display_pub.publish = shell.display_pub.clear_output = lambda *args, **kwargs: None
    shell.ast_node_interactivity = "none"
    # exit() and do_shutdown() end the kernel a moment later, and another cell would get the blame.
    shell.ask_exit = sys.exit
    shell.unobserve_all("exit_now")


def judge(id: str) -> None:
    """Check the variable that the exercise asks for."""
    names, name = vars(sys.modules["__main__"]), CHECKS[id].name
    JOURNAL.check(Exercise(id), names.get(name, ...), defined=name in names)
