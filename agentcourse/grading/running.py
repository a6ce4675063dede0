"""Run one notebook's cells, and the course's checks between them."""

import asyncio
import json
import os
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from agentcourse.checks import CHECKS
from agentcourse.grading.grades import Mark, keep_best
from agentcourse.grading.kernel import INSIDE, Kernel, NoKernel, Outcome, fresh_kernel
from agentcourse.grading.reading import Cell
from agentcourse.grading.submissions import Submission
from agentlib.i18n import _, language
from agentlib.views.wording import clip

# The learner's own check adds nothing, and on an answer that hangs it would double the wait.
ONLY_A_CHECK = re.compile(r"""\s*(exercise\(["'][\w-]+["']\)\.check\(\w*\)\s*)?""")


@dataclass(frozen=True)
class Limits:
    step: float  # seconds for one cell, or one check
    notebook: float


@dataclass(frozen=True)
class Question:
    id: str
    after: Cell | None = None  # the cell with the answer, or None at the end of the notebook


class Grader:
    def __init__(self, submission: Submission, limits: Limits) -> None:
        self.result, self.limits = submission.result, limits
        self.result.marks = dict.fromkeys(submission.exercises, Mark())
        self.steps = deque(_plan(submission))
        self.done: list[Cell] = []  # what a new kernel must run again
        self.broken: set[Cell] = set()
        self.stuck: set[str] = set()

    async def grade(self) -> None:
        try:
            async with asyncio.timeout(self.limits.notebook):
                await self._use_kernels()
        except TimeoutError:
            text = _("The notebook was stopped after {seconds:g} s. Later answers were not graded.")
            self._note(text.format(seconds=self.limits.notebook))
        except NoKernel as error:
            text = _("No kernel would start: {reason}. Run `agentcourse doctor`, and grade again.")
            self._note(text.format(reason=error))

    async def _use_kernels(self) -> None:
        tries_left = 2  # another program may take a port between its choice and its use
        while self.steps:
            self.steps.extendleft(reversed(self.done))
            self.done = []
            try:
                async with fresh_kernel() as kernel:
                    await self._go_on(kernel)
            except NoKernel:
                if not (tries_left := tries_left - 1):
                    raise

    async def _go_on(self, kernel: Kernel) -> None:
        """A step that kills the kernel has left the queue, so the next kernel goes without it."""
        while self.steps:
            step = self.steps.popleft()
            work = self._run(kernel, step) if isinstance(step, Cell) else self._ask(kernel, step)
            if (await work).died:
                return

    async def _run(self, kernel: Kernel, cell: Cell) -> Outcome:
        outcome = await kernel.run(cell.source, self.limits.step)
        if not (outcome.died or outcome.too_slow):
            self.done.append(cell)
        if trouble := self._trouble(outcome):
            self.broken.add(cell)
            self._note(_("Cell {number}: {trouble}").format(number=cell.number, trouble=trouble))
        return outcome

    async def _ask(self, kernel: Kernel, question: Question) -> Outcome:
        id, marks = question.id, self.result.marks
        if marks[id].status == "passed" or (id in self.stuck and not question.after):
            return Outcome()
        path = kernel.folder / f"verdict-{os.urandom(8).hex()}.json"
        call = f"{INSIDE}; _grader.judge({id!r}, {language()!r}, {str(path)!r})"
        outcome = await kernel.run(call, self.limits.step)
        if (trouble := self._trouble(outcome)) or not path.is_file():
            self.stuck.add(id)
            trouble = trouble or _("It gave no verdict.")
            self._note(_("The check of {id}: {trouble}").format(id=id, trouble=trouble))
            mark = Mark("failed", _("The answer hangs, or stops the check."))
        else:
            found = json.loads(path.read_bytes())
            mark = Mark(found["status"], found["why"])
            if question.after and not found["defined"]:
                mark = self._missing(id, question.after)
        keep_best(marks, id, mark)
        return outcome

    def _missing(self, id: str, cell: Cell) -> Mark:
        if cell in self.broken:
            return Mark("failed", _("The cell with the answer doesn't run."))
        text = _("Cell {number} doesn't define `{name}`, which is the answer to {id}.")
        self._note(text.format(number=cell.number, name=CHECKS[id].name, id=id))
        return Mark()

    def _trouble(self, outcome: Outcome) -> str:
        if outcome.too_slow:
            return _("It was stopped after {seconds:g} s.").format(seconds=self.limits.step)
        if outcome.died:
            return _("It killed the kernel.")
        if outcome.error.startswith("StdinNotImplementedError"):
            return _("It calls `input()`, and nobody is there to answer.")
        return clip(outcome.error, 300)

    def _note(self, problem: str) -> None:
        if problem not in self.result.problems:
            self.result.problems.append(problem)


def _plan(submission: Submission) -> list[Cell | Question]:
    """Each answer is checked where it is written, since a later cell may use its name again.

    It is checked at the end too, since a later cell may hold something that it needs.
    """
    steps: list[Cell | Question] = []
    for cell in submission.cells:
        if not ONLY_A_CHECK.fullmatch(cell.source):
            steps.append(cell)
            steps += [Question(id, cell) for id in submission.exercises if cell.answers(id)]
    return steps + [Question(id) for id in submission.exercises]


async def grade_all(
    submissions: list[Submission], limits: Limits, jobs: int, on_graded: Callable[[], None]
) -> None:
    """Fill in each submission's result."""
    waiting = iter(submissions)

    async def work() -> None:
        for submission in waiting:
            try:
                await Grader(submission, limits).grade()
            except Exception as error:  # one notebook must never cost the class its grades
                text = _("Grading stopped early: {error!r}").format(error=error)
                submission.result.problems.append(text)
            on_graded()

    async with asyncio.TaskGroup() as workers:
        for _job in range(jobs):
            workers.create_task(work())
