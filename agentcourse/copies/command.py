"""The `agentcourse update` command."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from agentcourse import course
from agentcourse.copies import manifest
from agentcourse.copies.writing import is_disk_full
from agentlib.i18n import _
from agentlib.support.files import NewerFile

if TYPE_CHECKING:
    from agentcourse.copies.update import Changes

PATH = click.Path(exists=True, resolve_path=True, path_type=Path)


@click.command()
@click.argument("folder", required=False, type=PATH)
@click.option(
    "--from",
    "release",
    type=PATH,
    help=_("The new release, as a zip or a folder. The default is the one that is installed."),
)
def update(folder: Path | None, release: Path | None) -> None:
    """Bring your copy of the course, here or in FOLDER, up to a new release. Your work stays."""
    from agentcourse.copies import update as updating

    folder = folder or course.course_folder()
    if not (folder and (folder / course.INDEX).is_file()):
        text = _(
            "Run this in your copy of the course, or give its folder. A new release goes after "
            "--from."
        )
        raise click.UsageError(text)
    with TemporaryDirectory(prefix="agentcourse-") as scratch:
        source = _course_in(release, Path(scratch)) if release else course.ORIGINAL
        if source.samefile(folder):
            raise click.UsageError(
                _("Say where the new release is, as in: update --from course.zip")
            )
        try:
            if "" < manifest.made(source) < manifest.made(folder):
                text = _(
                    "{release} is older than your copy, so nothing was changed. A browser may have "
                    'saved the new one under another name, such as "course (1).zip".'
                )
                raise click.ClickException(text.format(release=release or source))
            changes = updating.update(folder, source)
        except NewerFile as error:
            raise click.ClickException(str(error)) from None
    _tell(changes, folder)
    if release and not (folder / "start.py").is_file():
        click.echo(_("This copy uses the packages that pip installed. Upgrade those too."))


def _course_in(release: Path, scratch: Path) -> Path:
    folder = release if release.is_dir() else scratch
    try:
        if release.is_file():
            shutil.unpack_archive(release, scratch, "zip")
    except Exception as error:  # each way of compressing has errors of its own
        if is_disk_full(error):
            raise
        text = _("{release} can't be unpacked: {reason}. Download it again.")
        raise click.ClickException(text.format(release=release, reason=error)) from None
    for each in (folder, *sorted(folder.iterdir())):
        if (each / course.INDEX).is_file():
            return each
    raise click.ClickException(_("{release} holds no course.").format(release=release))


def _tell(changes: "Changes", folder: Path) -> None:
    done = {
        _("Added"): changes.added,
        _("Refreshed"): changes.refreshed,
        _("Removed"): changes.removed,
    }
    for what, names in done.items():
        if names:
            click.echo(f"{what}: {len(names)}")
        notebooks = [name for name in names if name.endswith(".ipynb")]
        for name in names if len(names) < 10 else notebooks:
            click.echo(f"  {name}")
    if changes.kept:
        click.echo(
            _("You changed these, so they stay as they are. The new version is beside each:")
        )
    for name, beside in changes.kept.items():
        click.echo(f"  {name}  ({beside})")
    if changes.refreshed or changes.removed:
        text = _("The files as they were are in {folder}. If JupyterLab is open, start it again.")
        click.echo(text.format(folder=changes.earlier.relative_to(folder)))
    click.echo(_("{folder} is up to date.").format(folder=folder))
