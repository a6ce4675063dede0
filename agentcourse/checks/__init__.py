"""The checks, a file for each lesson. They judge what an answer does, never how it is written."""

from importlib import import_module

from agentcourse.checks.trial import Check

CHECKS: dict[str, Check] = {
    each.id: each
    for number in range(1, 15)
    for each in vars(import_module(f"{__name__}.lesson{number:02}")).values()
    if isinstance(each, Check)
}
LESSONS = sorted({id[:2] for id in CHECKS})
