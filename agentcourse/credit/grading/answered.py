"""Whether two notebooks answer one exercise, which is the sign that they may be two people's."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from agentcourse.checks.trial import Check
from agentcourse.course.notebook_files import read, tags
from agentcourse.credit.grading.reading import Cell
from agentcourse.credit.grading.submissions import Submission


class Answered:
    def __init__(self, solved: Iterable[Path], checks: Mapping[str, Check]) -> None:
        """`solved` are the solution notebooks, which also hold all that learners start from."""
        self._solved, self._checks = solved, checks

    def twice(self, submissions: list[Submission]) -> bool:
        if len(submissions) < 2:
            return False
        counts = Counter(id for each in submissions for id in self._ids(each))
        return max(counts.values(), default=0) > 1

    def _ids(self, submission: Submission) -> set[str]:
        """A cell that is still as it was handed out answers nothing."""
        own = [cell for cell in submission.cells if _bare(cell.source) not in self._given]
        ids = submission.exercises + submission.perhaps
        return {id for id in ids if any(self._answers(cell, id) for cell in own)}

    def _answers(self, cell: Cell, id: str) -> bool:
        return cell.answers(self._checks[id]) or (cell.is_about(id) and ".check(" in cell.source)

    @cached_property
    def _given(self) -> set[str]:
        cells = (cell for path in self._solved for cell in read(path).cells)
        return {"", *(_bare(cell.source) for cell in cells if "answer" not in tags(cell))}


def _bare(source: str) -> str:
    """A comment, or an editor's way with spaces, is no answer."""
    return re.sub(r"#.*|\s", "", source)
