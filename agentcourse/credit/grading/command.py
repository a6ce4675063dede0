"""The `agentcourse grade` command."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from agentcourse.class_setup.folder import current_class
from agentcourse.class_setup.options import with_a_class
from agentcourse.class_setup.settings import Assignment
from agentcourse.copies.writing import Output, free_name
from agentcourse.credit.archives import is_archive
from agentcourse.credit.rosters.roster import read_roster
from agentlib.i18n import _

if TYPE_CHECKING:
    from agentcourse.credit.grading.marking import Marking
    from agentcourse.credit.grading.platforms.gradebook import Gradebook

SECONDS = click.FloatRange(min=0, min_open=True)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
RESULTS = GRADES, REPORT, OWNERS, UPLOAD = "grades.csv", "report.html", "owners.csv", "upload.csv"


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help=_("The folder for the grades, the report and the feedback."),
)
@with_a_class
@click.option("--assignment", help=_("Its name or number in class.toml. The default is all."))
@click.option("--roster", type=FILE, help=_("The class list, if class.toml names none."))
@click.option("--owners", type=FILE, help=_("The owners.csv of an earlier run, corrected."))
@click.option(
    "--gradebook",
    type=FILE,
    help=_("Canvas's gradebook or Moodle's grading worksheet, to fill in."),
)
@click.option("--scale", is_flag=True, help=_("Scale the points to the gradebook's maximum."))
@click.option("--regrade", is_flag=True, help=_("Replace the grades that the gradebook has."))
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
def grade(
    folder: Path,
    out: Path,
    assignment: str | None,
    roster: Path | None,
    owners: Path | None,
    gradebook: Path | None,
    scale: bool,
    regrade: bool,
    jobs: int,
    timeout: float,
    notebook_timeout: float,
) -> None:
    """Grade the hand-ins in FOLDER, which may also be a platform's zip.

    This runs the learners' code with your rights. It is no sandbox.
    """
    from agentcourse.credit.grading.corrections import read_owners
    from agentcourse.credit.grading.marking import Marking
    from agentcourse.credit.grading.running import Limits

    if not (folder.is_dir() or is_archive(folder.name)):
        raise click.UsageError(_("Give the folder that {file} is in.").format(file=folder))
    found, assignments = current_class(), _assignments(assignment)
    roster = roster or (found.settings.roster if found else None)
    people = read_roster(roster) if roster else None
    sheet = _sheet(gradebook, assignments, scale, regrade) if gradebook else None
    corrected = read_owners(owners) if owners else {}
    given = [path for path in (roster, gradebook, owners) if path]
    ours = [out, *given, *(out / name for name in (*RESULTS, "feedback"))]
    ours += [found.file, found.folder] if found else []
    with TemporaryDirectory(prefix="agentcourse-", ignore_cleanup_errors=True) as scratch:
        listed = sheet.listed() if sheet else {}
        marking = Marking(folder, Path(scratch), assignments, people, listed, corrected, ours)
        _require_work(marking, folder)
        if sheet:
            sheet.require_a_match(marking.learners)
        output = Output(out, "grade", marking.about)
        outcome = _owners_file(output, is_passed_back=bool(owners))
        output.require_room([GRADES, REPORT, outcome, *([UPLOAD] if sheet else [])])
        if found:
            names = ", ".join(each.name for each in assignments)
            click.echo(f"{found.file}: {names}")
        count = len(marking.submissions)
        with click.progressbar(length=count, label=_("Grading"), show_pos=True) as bar:
            marking.run(Limits(timeout, notebook_timeout), jobs, lambda: bar.update(1))
    _write(marking, sheet, output, outcome)


def _assignments(name: str | None) -> list[Assignment]:
    if found := current_class():
        return found.settings.chosen(name)
    if name:
        raise click.UsageError(_("Assignments come from a class.toml. Give its path with --class."))
    return []


def _sheet(path: Path, assignments: list[Assignment], scale: bool, regrade: bool) -> "Gradebook":
    from agentcourse.credit.grading.platforms.gradebook import Gradebook

    if not assignments:
        raise click.UsageError(_("Assignments come from a class.toml. Give its path with --class."))
    if len(assignments) > 1:
        text = _(
            "A gradebook is filled in for one assignment. Add --assignment, with one of: {names}"
        )
        raise click.UsageError(text.format(names=", ".join(f'"{a.name}"' for a in assignments)))
    return Gradebook(path, assignments[0], scale, regrade)


def _require_work(marking: "Marking", folder: Path) -> None:
    if marking.root.lost:
        raise click.ClickException(f"{folder}: {marking.root.fate}")
    if not any(entry.cells or entry.lost for entry in marking.root.walk()):
        raise click.ClickException(_("There are no notebooks in {folder}.").format(folder=folder))


def _owners_file(output: Output, is_passed_back: bool) -> str:
    """One that the lecturer has corrected is theirs, so the new outcome goes beside it."""
    path = output.folder / OWNERS
    if not (is_passed_back or output.may_write(path)):
        corrected = (each for each in path.parent.glob("owners*.csv") if not output.may_write(each))
        text = _('{path} has been changed. To use it, add: --owners "{path}"')
        raise click.ClickException(text.format(path=max(corrected, key=os.path.getmtime)))
    return free_name(path, "new", output.may_write).name


def _write(marking: "Marking", sheet: "Gradebook | None", output: Output, outcome: str) -> None:
    from agentcourse.credit.grading.corrections import owners_csv
    from agentcourse.credit.grading.feedback import feedback_pages
    from agentcourse.credit.grading.report import report_page
    from agentcourse.credit.grading.spreadsheet import grades_csv

    warnings = list(marking.warnings())
    files = {GRADES: grades_csv(marking), outcome: owners_csv(marking.learners)}
    if sheet:
        files[UPLOAD], notes = sheet.upload(marking.learners)
        warnings += [f"{UPLOAD}: {note}" for note in notes]
    files[REPORT] = report_page(marking, warnings)
    output.replace(files | {f"feedback/{name}": page for name, page in feedback_pages(marking)})
    results = [result for learner in marking.learners for result in learner.results]
    click.echo(
        _("Learners: {learners}. Notebooks run: {run}. With a problem: {troubled}.").format(
            learners=len(marking.learners),
            run=len(marking.submissions),
            troubled=sum(bool(result.problems) for result in results),
        )
    )
    for warning in warnings:
        click.echo(f"{_('Warning:')} {''.join(filter(str.isprintable, warning))}")
    names = ", ".join([*files, "feedback/"])
    click.echo(_("Wrote {names} in {out}.").format(names=names, out=output.folder))
    if any(each.unsettled for each in marking.learners):
        text = _('Fill in the empty names in {name}, and grade again with: --owners "{path}"')
        click.echo(text.format(name=outcome, path=output.folder / outcome))
