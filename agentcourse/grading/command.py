"""The `agentcourse grade` command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

import click

from agentlib.i18n import _

SECONDS = click.FloatRange(min=0, min_open=True)


@contextmanager
def writing_in(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        text = _("Can't write in {out}: {reason}. Close any open grades, or give another --out.")
        raise click.ClickException(text.format(out=out, reason=error.strerror)) from None


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help=_("The folder for grades.csv and report.html."),
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=min(os.cpu_count() or 1, 8),
    show_default=True,
    help=_("How many notebooks run at once."),
)
@click.option(
    "--timeout",
    type=SECONDS,
    default=20,
    show_default=True,
    help=_("Seconds for one cell, or one check."),
)
@click.option(
    "--notebook-timeout",
    type=SECONDS,
    default=300,
    show_default=True,
    help=_("Seconds for one notebook."),
)
def grade(folder: Path, out: Path, jobs: int, timeout: float, notebook_timeout: float) -> None:
    """Grade the exercise notebooks in FOLDER.

    This runs the learners' code with your rights. It is no sandbox.
    """
    import asyncio

    from agentcourse.grading.report import write_report
    from agentcourse.grading.running import Limits, grade_all
    from agentcourse.grading.spreadsheet import write_grades
    from agentcourse.grading.submissions import find_submissions

    if not (submissions := find_submissions(folder, out)):
        text = _("There are no notebooks (.ipynb) in {folder}. Unpack any archive in it first.")
        raise click.ClickException(text.format(folder=folder))

    grades, report = out / "grades.csv", out / "report.html"
    with writing_in(out):  # better to find out now than after the whole class has run
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
        for path in filter(Path.exists, (grades, report)):
            path.open("ab").close()

    to_run = [submission for submission in submissions if submission.exercises]
    limits = Limits(timeout, notebook_timeout)
    with click.progressbar(length=len(to_run), label=_("Grading"), show_pos=True) as bar:
        asyncio.run(grade_all(to_run, limits, jobs, lambda: bar.update(1)))

    results = [submission.result for submission in submissions]
    with writing_in(out):
        write_grades(results, grades)
        write_report(results, report)
    click.echo(
        _("Learners: {learners}. Notebooks run: {run}. With a problem: {troubled}.").format(
            learners=len({result.learner for result in results}),
            run=len(to_run),
            troubled=sum(bool(result.problems) for result in results),
        )
    )
    click.echo(_("Wrote {grades} and {report}.").format(grades=grades, report=report))
