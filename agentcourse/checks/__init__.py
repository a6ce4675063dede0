"""The checks, a file for each lesson. They judge what an answer does, never how it is written."""

from importlib import import_module
from pathlib import Path

from agentcourse.checks.trial import Check

CHECKS: dict[str, Check] = {
    each.id: each
    for path in sorted(Path(__file__).parent.glob("lesson[0-9][0-9].py"))
    for each in vars(import_module(f"{__name__}.{path.stem}")).values()
    if isinstance(each, Check)
}
LESSONS = sorted({id[:2] for id in CHECKS})


def lesson_of(id: str) -> str:
    """The course's lessons are numbers, as in `05-loop`. A lecturer's own are words."""
    return id.partition("-")[0]
