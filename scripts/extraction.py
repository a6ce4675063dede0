"""Find the English that needs translating, and say which catalogue each text belongs in."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages.extract import extract_from_file

from agentcourse.learning.quizzes.questions import questions_in
from scripts import notebooks, translation
from scripts.bootstrap import ROOT
from scripts.lessons import english_notebooks, lessons

PACKAGES = "packages"
Text = str | tuple[str, ...]  # a text with a count in it has a singular and a plural


def catalogue_of(path: Path) -> str:
    """A lesson has one for all its files, any other notebook its own, and the rest share one."""
    if path.suffix != ".ipynb":
        return path.stem if re.fullmatch(r"lesson\d\d", path.stem) else PACKAGES
    is_a_lessons = path.name in [lesson.name for lesson in lessons()]
    return f"lesson{path.name[:2]}" if is_a_lessons else path.stem


def sources() -> dict[str, list[Path]]:
    """The files that each catalogue is made from."""
    code = [
        path
        for package in ("agentlib", "agentcourse", "scripts")
        for path in sorted((ROOT / package).rglob("*"), key=Path.as_posix)
        if path.suffix in (".py", ".html", ".css") or path.match("quizzes/*.toml")
    ]
    found: dict[str, list[Path]] = {}
    for path in [*english_notebooks(), *code]:
        found.setdefault(catalogue_of(path), []).append(path)
    return found


def english(path: Path) -> list[tuple[str | None, Text]]:
    """Each text in a file, after its context. Only a notebook's texts have one."""
    if path.suffix == ".ipynb":
        return _in_notebook(path)
    find = {".py": _in_python, ".toml": _in_quiz}.get(path.suffix, _in_template)
    return [(None, text) for text in find(path)]


def _in_notebook(path: Path) -> list[tuple[str | None, Text]]:
    pieces: list[tuple[str | None, Text]] = []

    def note(context: str, text: str) -> str:
        pieces.append((context, text))
        return text

    translation.translated(notebooks.read(path), "en", note)
    return pieces


def _in_python(path: Path) -> Iterator[Text]:
    # Babel's own extractor misses a `_()` inside an f-string.
    calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call.func, call.args:
            case ast.Name(id="_" | "N_"), [ast.Constant(str(text))]:
                yield text
            case ast.Name(id="ngettext"), [ast.Constant(str(one)), ast.Constant(str(many)), _]:
                yield one, many


def _in_quiz(path: Path) -> Iterator[Text]:
    for question in questions_in(path):
        yield question.text
        yield from (part for option in question.options for part in option)


def _in_template(path: Path) -> Iterator[Text]:
    for found in extract_from_file("jinja2.ext:babel_extract", path, options={"silent": "false"}):
        yield found[1]
