"""Two loops side by side, with the lines that do the same job on the same row."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

from agentcourse.course.markup import Shown, render

# What every agent's loop has, in this order, however each line is worded.
JOBS = [
    r"^def ",
    r"messages = |\.begin\(",
    r"^\s*(for .* in range|while )",
    r"model\(",
    r"messages\.append\(",
    r"\[.done.\]",
    r"^\s*return ",
    r"for .*\[.requests.\]",
    r"execute\(|perform\(",
    r"seen = ",
    r"messages\.append\(",
    r"^\s*return ",
]


def side_by_side(left: Callable[..., Any], right: Callable[..., Any]) -> Shown:
    """Both functions' real source. A line with no counterpart has its row to itself."""
    ours, theirs = (textwrap.dedent(inspect.getsource(f)).splitlines() for f in (left, right))
    rows: list[tuple[str, str]] = []
    for job in JOBS:
        here, there = _first(job, ours), _first(job, theirs)
        if here is not None and there is not None:
            rows += [*_alone(ours[:here], theirs[:there]), (ours[here], theirs[there])]
            ours, theirs = ours[here + 1 :], theirs[there + 1 :]
    rows += _alone(ours, theirs)
    text = "\n".join(f"{a.strip()}  ↔  {b.strip()}" for a, b in rows if a and b)
    return Shown(text, render("side_by_side.html", functions=(left, right), rows=rows))


def _first(job: str, lines: list[str]) -> int | None:
    return next((index for index, line in enumerate(lines) if re.search(job, line)), None)


def _alone(ours: list[str], theirs: list[str]) -> list[tuple[str, str]]:
    return [(line, "") for line in ours] + [("", line) for line in theirs]
