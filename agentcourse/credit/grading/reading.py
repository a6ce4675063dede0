"""A notebook's or a script's code, and which exercises it answers."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from agentcourse.checks import lesson_of
from agentcourse.checks.trial import Check
from agentlib.i18n import _
from agentlib.limits import TooLarge, read_bytes

LESSON_TAG = "lesson"  # a release gives it to the code in a lecturer's own lessons
IMPORT = re.compile(r"(?m)^[ \t]*(?:import +([\w., ]+)|from +([\w.]+) +import|%run .*?(\w+)\.py)")
NEW_CELL = re.compile(r"(?m)^# (?:%%|In\[.*\]:)")  # as editors and Jupyter's export mark one


class Unreadable(Exception):
    pass


@dataclass(frozen=True)
class Cell:
    number: int  # counting every cell, from 1
    source: str
    tags: frozenset[str] = frozenset()
    showed_a_pass: bool = False  # in its stored output, which earns nothing

    def defines(self, check: Check) -> bool:
        name = check.name
        ways = rf"(def|class) +{name}\b|{name} *(:.*)?=(?!=)|from .* import .*\b{name}\b"
        return name in self.source and bool(re.search(f"(?m)^({ways})", self.source))

    def answers(self, check: Check) -> bool:
        return check.id in self.tags or self.defines(check)

    def is_about(self, id: str) -> bool:
        return id in self.tags or f'"{id}"' in self.source or f"'{id}'" in self.source


def imported(cells: list[Cell]) -> set[str]:
    """The names of the modules that the code imports or runs."""
    lists = (names for cell in cells for found in IMPORT.findall(cell.source) for names in found)
    return {name for names in lists for name in re.findall(r"\w+", re.sub(r" as \w+", "", names))}


def code_cells(path: Path) -> list[Cell]:
    """More forgiving than nbformat, which refuses a BOM and much that Jupyter can run."""
    content = _content(path)
    try:
        return [
            Cell(number, _text(cell.get("source")), _tags(cell), _showed_a_pass(cell))
            for number, cell in enumerate(json.loads(content)["cells"], 1)
            # A slip of the keys makes an answer's cell a text cell, and leaves its code there.
            if cell.get("cell_type") == "code" or "answer" in _tags(cell)
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unreadable(_("The file is damaged, or is not a notebook.")) from None


def script_cells(path: Path) -> list[Cell]:
    try:
        parts = NEW_CELL.split(decode_source(_content(path)))
    except (SyntaxError, ValueError):
        raise Unreadable(_("Python can't read the file: it is not UTF-8 text.")) from None
    sources = [parts[0], *(part.partition("\n")[2] for part in parts[1:])]
    return [Cell(number, source) for number, source in enumerate(sources, 1)]


def _content(path: Path) -> bytes:
    try:
        return read_bytes(path)
    except TooLarge as error:
        raise Unreadable(str(error).replace(str(path), path.name)) from None
    except OSError as error:
        reason = error.strerror
        raise Unreadable(_("The file can't be read: {reason}.").format(reason=reason)) from None


def _text(source: str | list[str] | None) -> str:
    return "".join(source or "").replace("\r\n", "\n").encode(errors="replace").decode()


def _tags(cell: dict[str, Any]) -> frozenset[str]:
    tags = metadata.get("tags") if isinstance(metadata := cell.get("metadata"), dict) else None
    return frozenset(map(str, tags if isinstance(tags, list) else ()))


def _showed_a_pass(cell: dict[str, Any]) -> bool:
    match cell.get("outputs"):
        case [*_earlier, {"data": {"text/plain": str(text) | [str(text), *_]}}]:
            return text.startswith("✓")
    return False


def has_tag(cells: list[Cell], *tags: str) -> bool:
    return any(cell.tags.intersection(tags) for cell in cells)


def is_lesson(cells: list[Cell]) -> bool:
    """A lesson has working code under the answers' names, such as `run_agent`."""
    return has_tag(cells, "predict", "try-it", LESSON_TAG) and not has_tag(cells, "answer")


def exercises_in(cells: list[Cell], filename: str, checks: Mapping[str, Check]) -> list[str]:
    """Tags and ids are sure signs of a lesson. Names such as `counts` are only likely ones."""
    sure = {id for id in checks if any(cell.is_about(id) for cell in cells)}
    likely = defined_in(cells, checks)
    lessons = set(map(lesson_of, sure))
    if not lessons:
        defined = [lesson_of(id) for id in likely]
        named = re.findall(r"(?<!\d)\d\d(?=_\D)", filename)
        ranked = sorted([*defined, *named], key=lambda each: (defined.count(each), each in named))
        lessons = set(ranked[-1:])
    return sorted((id for id in checks if lesson_of(id) in lessons), key=lesson_of)


def defined_in(cells: list[Cell], checks: Mapping[str, Check]) -> list[str]:
    return [id for id, check in checks.items() if any(cell.defines(check) for cell in cells)]
