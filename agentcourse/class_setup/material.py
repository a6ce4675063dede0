"""A lecturer's own checks, quiz questions and scenarios, each from one file in their folder."""

import re
import traceback
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from agentcourse.checks.trial import Check
from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.questions import Question
from agentcourse.class_setup.settings import read_toml
from agentlib.i18n import _

CHECKS, QUIZZES, SCENARIOS = "checks.py", "quizzes.toml", "scenarios.py"
OWN_ID = re.compile(r"[a-z][a-z0-9_]*(-[a-z0-9_]+)+")


def defined_in(path: Path) -> dict[str, Any]:
    """Run a Python file, if it is there, and return its names."""
    names: dict[str, Any] = {"__file__": str(path)}
    try:
        if path.is_file():
            exec(compile(decode_source(path.read_bytes()), path, "exec"), names)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f"{path}:{lines[-1]}" if lines else path
        raise ClassError(f"{place}: {type(error).__name__}: {error}") from None
    return names


def own_checks(folder: Path) -> dict[str, Check]:
    path = folder / CHECKS
    checks: dict[str, Check] = {}
    for each in defined_in(path).values():
        if not isinstance(each, Check):
            continue
        _require_own_id(each.id, path)
        if checks.setdefault(each.id, each) is not each:
            raise ClassError(f"{path}: " + _("Two checks have the id {id}.").format(id=each.id))
        if not str(each.name).isidentifier():
            text = _('After the id {id}, give the name of the answer, such as "forecast".')
            raise ClassError(f"{path}: {text.format(id=each.id)}")
    return checks


def own_questions(folder: Path) -> Iterator[Question]:
    path = folder / QUIZZES
    for id, question in read_toml(path).items() if path.is_file() else ():
        _require_own_id(id, path)
        match question:
            case {"ask": str(ask), "place": int(place), "options": [*options], **others} if (
                not others and 1 <= place <= len(options) and all(map(_is_an_option, options))
            ):
                yield Question(id, ask, place, options)
            case _:
                text = _(
                    "[{id}] takes three keys: ask, the question; options, a list of "
                    '["answer", "why"] with the right one first; and place, from 1 to their number.'
                )
                raise ClassError(f"{path}: {text.format(id=id)}")


def _is_an_option(option: object) -> bool:
    return isinstance(option, list) and [type(part) for part in option] == [str, str]


def _require_own_id(id: str, path: Path) -> None:
    if not OWN_ID.fullmatch(str(id)):
        text = _(
            '"{id}" can\'t be an id. Write the lesson, a hyphen and a name, in lower case, as in '
            '"weather-forecast". Ids that begin with a digit are kept for the course.'
        )
        raise ClassError(f"{path}: {text.format(id=id)}")
