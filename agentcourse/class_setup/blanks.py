"""An exercise notebook is its solution notebook with the answers taken out.

In a solution notebook, a code cell tagged `answer` and with the exercise's id follows a raw cell
tagged `starter`, and comes before its check. A cell tagged `solution-only` is dropped, and a raw
one tagged `exercise-only` becomes markdown.
"""

import json
from collections.abc import Container, Iterable

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from agentcourse.checks import CHECKS
from agentcourse.course.notebook_files import tags, tidied


def exercise_id(cell: NotebookNode, ids: Container[str] = CHECKS) -> str:
    return next((tag for tag in tags(cell) if tag in ids), "")


def without_answers(solution: NotebookNode, ids: Container[str] = CHECKS) -> NotebookNode:
    cells = []
    for before, cell in zip([solution.cells[0], *solution.cells], solution.cells, strict=False):
        if "answer" in tags(cell):
            cells.append(new_code_cell(before.source, metadata={"tags": tags(cell)}))
        elif cell.cell_type == "markdown" or "exercise-only" in tags(cell):
            cells += [new_markdown_cell(cell.source)] * ("solution-only" not in tags(cell))
        elif cell.cell_type == "code" and "solution-only" not in tags(cell):
            cells.append(new_code_cell(cell.source))
        if "answer" in tags(before):
            cells.append(new_code_cell(f'# exercise("{exercise_id(before, ids)}").hint()'))
    return tidied(new_notebook(cells=cells))


def answers(solutions: Iterable[NotebookNode], ids: Container[str] = CHECKS) -> dict[str, str]:
    """What `.solution()` shows."""
    cells = [cell for notebook in solutions for cell in notebook.cells if "answer" in tags(cell)]
    return {exercise_id(cell, ids): cell.source for cell in cells}


def as_json(answers: dict[str, str]) -> str:
    return json.dumps(answers, indent=1, ensure_ascii=False) + "\n"
