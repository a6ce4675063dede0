"""The quiz questions, which are data: each lesson's are in its `lessonNN.toml`.

The right option is written first, and shown at `place`. Each other one is something that people
believe, with why it is wrong.
"""

import tomllib
from pathlib import Path

from agentcourse.class_setup.questions import Question


def questions_in(path: Path) -> list[Question]:
    return [Question(id, **rest) for id, rest in tomllib.loads(path.read_text("utf-8")).items()]


FILES = sorted(Path(__file__).parent.glob("lesson[0-9][0-9].toml"))
QUESTIONS = [question for path in FILES for question in questions_in(path)]
