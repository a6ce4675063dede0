"""Which lessons there are. A file belongs to the lesson whose number is in its name."""

import re
from collections.abc import Iterator
from pathlib import Path

from scripts.bootstrap import ROOT

INDEX = ROOT / "notebooks/00_index.ipynb"


def english_notebooks() -> list[Path]:
    return [*sorted(ROOT.glob("notebooks/*.ipynb")), *sorted(ROOT.glob("solutions/*.ipynb"))]


def lessons() -> list[Path]:
    return [path for path in sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb")) if path != INDEX]


def gaps() -> Iterator[str]:
    """What is written by hand for each lesson, and isn't there."""
    numbers = [path.name[:2] for path in lessons()]
    for path, number in zip(lessons(), numbers, strict=True):
        for name in (
            f"solutions/{path.name}",
            f"agentcourse/checks/lesson{number}.py",
            f"agentcourse/learning/quizzes/lesson{number}.toml",
        ):
            if not (ROOT / name).exists():
                yield f"Lesson {number} has no {name}."
    for page in sorted(ROOT.glob("docs/teaching*.md")):
        rows = re.findall(r"(?m)^\| (\d\d) \|", page.read_text("utf-8"))
        if rows != numbers:
            odd = ", ".join(sorted({*rows} ^ {*numbers})) or "their order"
            yield f"docs/{page.name} needs one row for each lesson. See to: {odd}."
