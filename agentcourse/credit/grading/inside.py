"""The part of the grader that runs in the learner's kernel. It is imported before their code."""

import json
import os
import sys
import threading
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from time import sleep
from traceback import walk_stack
from types import FrameType
from typing import Any
from unittest.mock import patch

from agentcourse.class_setup.folder import all_checks
from agentcourse.credit.grading.grades import Mark
from agentcourse.learning.exercises import Exercise, Verdict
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


def note_loading(path: Path, home: str) -> None:
    """Add a byte to a file while a package is being imported, so the grader can stop its clock."""
    with path.open("ab", buffering=0) as file:
        while True:
            sleep(0.05)
            frames = walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
            if any(_loads_a_package(frame, home) for frame, _line in frames):
                file.write(b".")


def _loads_a_package(frame: FrameType, home: str) -> bool:
    """A module of the learner's own lies under `home`, and its time is theirs."""
    code, names = frame.f_code, frame.f_globals
    is_imported = names.get("__spec__") and names.get("__name__") != "__main__"
    is_installed = names.get("__file__") == code.co_filename and home not in code.co_filename
    return bool(code.co_name == "<module>" and is_imported and is_installed)


def prepare(shell: Any, verdicts: str, lecturers_language: str, files: str, folder: str) -> None:
    JOURNAL.folder, JOURNAL.language = Path(verdicts), lecturers_language
    watched = JOURNAL.folder / "loading", JOURNAL.folder.parent.name
    threading.Thread(target=note_loading, args=watched, daemon=True).start()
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
