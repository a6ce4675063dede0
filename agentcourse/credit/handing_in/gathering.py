"""Which of the files in a learner's copy are their work."""

from collections.abc import Collection
from pathlib import Path

from agentcourse.class_setup.folder import all_checks
from agentcourse.course.notebook_files import is_as_built
from agentcourse.credit.grading.contents import read_contents
from agentcourse.credit.grading.entries import Entry, Tree
from agentcourse.credit.grading.reading import defined_in


def files_of(folder: Path) -> list[Entry]:
    read_contents(root := Tree(None).read(folder), all_checks())
    return [each for each in root.walk() if not each.is_folder]


def work_among(files: list[Entry], wanted: Collection[str]) -> list[Entry]:
    """Changed notebooks with these exercises, own modules, and the files that their code names."""
    checks, usable = all_checks(), [each for each in files if not each.fate]
    modules = [each for each in usable if each.name.endswith(".py")]
    answering = [
        each
        for each in usable
        if each.exercises and {*each.exercises, *defined_in(each.cells, checks)} & {*wanted}
    ]
    notebooks = [each for each in answering if each not in modules and not is_as_built(each.path)]
    if not (notebooks or {*answering} & {*modules}):
        return []
    code = "\n".join(cell.source for each in notebooks + modules for cell in each.cells)
    named = [each for each in usable if not each.cells and _is_named(each.name, code)]
    return notebooks + modules + named


def unreadable_among(files: list[Entry]) -> list[Entry]:
    return [e for e in files if e.lost and not e.cells and e.name.endswith((".ipynb", ".py"))]


def _is_named(name: str, code: str) -> bool:
    return any(f"{before}{name}{quote}" in code for quote in "'\"" for before in (quote, "/"))
