"""The checks, a file for each lesson. They judge what an answer does, never how it is written."""

from agentcourse.checks import (
    lesson01,
    lesson02,
    lesson03,
    lesson04,
    lesson05,
    lesson06,
    lesson07,
    lesson08,
    lesson09,
)
from agentcourse.checks.trial import Check

LESSONS = [lesson01, lesson02, lesson03, lesson04, lesson05, lesson06, lesson07, lesson08, lesson09]
CHECKS: dict[str, Check] = {
    each.id: each for lesson in LESSONS for each in vars(lesson).values() if isinstance(each, Check)
}
