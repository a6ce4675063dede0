"""Run one notebook's cells, and the course's checks between them."""

import asyncio
import re
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from agentcourse.checks.trial import Check
from agentcourse.class_setup.folder import all_checks, current_class
from agentcourse.credit.grading.grades import Mark, keep_best
from agentcourse.credit.grading.kernel import INSIDE, Kernel, NoKernel, Outcome, fresh_kernel
from agentcourse.credit.grading.reading import Cell
from agentcourse.credit.grading.submissions import Submission
from agentlib.i18n import _
from agentlib.views.wording import clip

LACKS = ("ModuleNotFoundError", "ImportError", "FileNotFoundError")
ONLY_A_CHECK = re.compile(r"""\s*exercise\(["']([\w-]+)["']\)\.check\((\w+)\)\s*""")


@dataclass(frozen=True)
class Limits:
    step: float = 20  # seconds for one cell, or one check
    notebook: float = 300


@dataclass(frozen=True)
class Question:
    id: str
    after: Cell | None = None  # the cell with the answer, if the question follows it


class Grader:
    def __init__(self, submission: Submission, limits: Limits) -> None:
        self.submission, self.result, self.limits = submission, submission.result, limits
        self.checks, self.seconds_left = all_checks(), limits.notebook
        self.result.marks = dict.fromkeys(submission.exercises, Mark())
        self.steps = deque(_plan(submission, self.checks))
        self.done: list[Cell] = []  # what a new kernel must run again
        self.broken: set[Cell] = set()
        self.stuck: set[str] = set()
        self.lacking: list[str] = []  # problems that the learner's own computer may not have had
        self.unnamed: dict[str, str] = {}  # problems to tell, unless the exercise passes after all

    async def grade(self) -> None:
        try:
            await self._use_kernels()
        except TimeoutError:
            text = _("The notebook was stopped after {seconds:g} s. Later answers were not graded.")
            self.result.doubt(text.format(seconds=self.limits.notebook))
        except NoKernel as error:
            text = _("No kernel would start: {reason}. Run `agentcourse doctor`, and grade again.")
            self.result.doubt(text.format(reason=error))
            self.result.unfinished = True
        marks = self.result.marks
        if any(mark.status != "passed" for mark in marks.values()):
            self.result.doubts += self.lacking[:1]
        self.result.problems += [
            t for id, t in self.unnamed.items() if not marks.get(id, Mark()).rank
        ]

    async def _use_kernels(self) -> None:
        tries_left = 2  # another program may take a port between its choice and its use
        work, found = self.submission, current_class()
        code = found.language_for(work.exercises) if found else "en"
        while self.steps:
            self.steps.extendleft(reversed(self.done))
            self.done = []
            try:
                async with fresh_kernel(work.files, work.folder, code) as kernel:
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

    async def _timed(self, kernel: Kernel, source: str) -> Outcome:
        """Starting a kernel is the grader's own work, and takes none of the notebook's time."""
        outcome = await kernel.run(source, min(self.limits.step, self.seconds_left))
        self.seconds_left -= outcome.seconds
        if self.seconds_left <= 0:
            raise TimeoutError
        return outcome

    async def _run(self, kernel: Kernel, cell: Cell) -> Outcome:
        outcome = await self._timed(kernel, cell.source)
        for found in kernel.verdicts():  # of whatever the learner passed to `check`
            keep_best(self.result.marks, found.id, found.mark or _hung())
        if not (outcome.died or outcome.too_slow):
            self.done.append(cell)
        if outcome.error.startswith("NameError") and cell not in self.broken:
            # The learner may have run a later cell first.
            self.steps += [cell, *(Question(id) for id in self._asked() if self._answers(cell, id))]
        if trouble := self._trouble(outcome):
            self.broken.add(cell)
            problem = _("Cell {number}: {trouble}").format(number=cell.number, trouble=trouble)
            self._note(problem)
            self.lacking += [problem] * (outcome.too_slow or outcome.error.startswith(LACKS))
        return outcome

    def _asked(self) -> list[str]:
        return self.submission.exercises + self.submission.perhaps

    def _answers(self, cell: Cell, id: str) -> bool:
        return cell.answers(self.checks[id])

    async def _ask(self, kernel: Kernel, question: Question) -> Outcome:
        id, so_far = question.id, self.result.marks.get(question.id, Mark())
        if so_far.status == "passed" or (id in self.stuck and not question.after):
            return Outcome()
        outcome = await self._timed(kernel, f"{INSIDE}; _grader.judge({id!r})")
        if outcome.error.startswith("OSError"):  # a check never raises, so its verdict wasn't saved
            raise OSError(outcome.error)
        found = next((each for each in kernel.verdicts() if each.id == id), None)
        if (trouble := self._trouble(outcome)) or not (found and found.mark):
            self.stuck.add(id)
            trouble = trouble or _("It gave no verdict.")
            self._note(problem := _("The check of {id}: {trouble}").format(id=id, trouble=trouble))
            self.lacking += [problem] * outcome.too_slow
            mark = _hung()
        elif question.after and not found.defined and id in self.submission.exercises:
            mark = self._missing(id, question.after)
        else:
            mark = found.mark
        counts = mark.status == "passed" or id in self.submission.exercises
        # Away from its cell, the name may mean something else, and its verdict would mislead.
        if counts and (question.after or mark.rank > so_far.rank or not so_far.html):
            keep_best(self.result.marks, id, mark)
        return outcome

    def _missing(self, id: str, cell: Cell) -> Mark:
        if cell in self.broken:
            return Mark("failed", _("The cell with the answer doesn't run."))
        text = _("Cell {number} doesn't define `{name}`, which is the answer to {id}.")
        self.unnamed[id] = text.format(number=cell.number, name=self.checks[id].name, id=id)
        return Mark()

    def _trouble(self, outcome: Outcome) -> str:
        if outcome.too_slow:
            return _("It was stopped after {seconds:g} s.").format(seconds=self.limits.step)
        if outcome.died:
            return _("It killed the kernel.")
        if outcome.error.startswith("StdinNotImplementedError"):
            return _("It calls `input()`, and nobody is there to answer.")
        return clip(re.sub(r"\(\d+\.py, ", "(", outcome.error), 300)  # Jupyter's name for a cell

    def _note(self, problem: str) -> None:
        if problem not in self.result.problems:
            self.result.problems.append(problem)


def _hung() -> Mark:
    return Mark("failed", _("The answer hangs, or stops the check."))


def _plan(submission: Submission, checks: Mapping[str, Check]) -> list[Cell | Question]:
    """Each answer is checked where it is written, since a later cell may use its name again.

    It is checked at the end too, since a later cell may hold something that it needs.
    """
    ids = submission.exercises + submission.perhaps
    steps: list[Cell | Question] = []
    for cell in submission.cells:
        usual = ONLY_A_CHECK.fullmatch(cell.source)
        if usual and usual[1] in checks and usual[2] == checks[usual[1]].name:
            # As a question, it is skipped for an answer that has passed, or that hangs.
            steps += [Question(usual[1])] * (usual[1] in ids)
        elif cell.source.strip():
            steps += [cell, *(Question(id, cell) for id in ids if cell.answers(checks[id]))]
    return steps + [Question(id) for id in ids]


def grade_all(
    submissions: list[Submission], limits: Limits, jobs: int, on_graded: Callable[[], None]
) -> None:
    """Fill in each submission's result."""
    work = _grade_all(submissions, limits, jobs, on_graded)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    with ThreadPoolExecutor(1) as pool:  # a notebook's own loop is busy with this very call
        pool.submit(asyncio.run, work).result()


async def _grade_all(
    submissions: list[Submission], limits: Limits, jobs: int, on_graded: Callable[[], None]
) -> None:
    waiting = iter(submissions)

    async def work() -> None:
        for submission in waiting:
            try:
                await Grader(submission, limits).grade()
            except Exception as error:  # one notebook must never cost the class its grades
                submission.result.doubt(_("Grading stopped early: {error!r}").format(error=error))
                submission.result.unfinished = True
            on_graded()

    async with asyncio.TaskGroup() as workers:
        for _job in range(jobs):
            workers.create_task(work())
