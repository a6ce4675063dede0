"""The part of the grader that runs in the learner's kernel. It is imported before their code."""

import json
import os
import sys
from pathlib import Path
from typing import Any
from unittest.mock import patch

from agentcourse.checks import CHECKS
from agentcourse.exercises import Exercise

# Taken now, so that it doesn't matter what the notebook later means by `exercise` or `check`.
CHECK = {id: Exercise(id).check for id in CHECKS}


def prepare(shell: Any) -> None:
    # Nobody reads the outputs, and a loop that prints for ever would fill the grader's memory.
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    shell.display_pub.publish = shell.display_pub.clear_output = lambda *args, **kwargs: None
    shell.ast_node_interactivity = "none"
    # Jupyter's exit() ends the kernel a moment later, and the next cell would get the blame.
    shell.ask_exit = sys.exit


def judge(id: str, language: str, path: str) -> None:
    """The verdict goes to a file, where nothing that the notebook prints can pass for one."""
    names, name = vars(sys.modules["__main__"]), CHECKS[id].name
    answer = names.get(name, ...)
    verdict = CHECK[id](answer)
    # The notebook's language decides the grade, since an answer may be a sentence in it.
    if verdict.status == "failed" and os.environ.get("AGENTLIB_LANG") != language:
        with patch.dict(os.environ, AGENTLIB_LANG=language):
            translated = CHECK[id](answer)
        if translated.status == "failed":
            verdict = translated
    found = {"status": verdict.status, "why": verdict.misconception, "defined": name in names}
    Path(path).write_text(json.dumps(found), encoding="utf-8")
