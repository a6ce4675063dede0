"""The commands that make a hand-in, and that load one."""

from pathlib import Path

import click

from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.folder import current_class
from agentcourse.course import course_folder
from agentlib.i18n import _


@click.command("hand-in")
@click.argument("assignment", required=False)
@click.option("--name", help=_("Your full name. Without this option, you are asked."))
def hand_in(assignment: str | None, name: str | None) -> None:
    """Score your saved work for ASSIGNMENT, or else all of it, and make the file to hand in."""
    from agentcourse.credit.handing_in.packing import make_hand_in

    try:
        if found := current_class():
            found.settings.chosen(assignment)  # a slip is refused before the name is typed
        made = make_hand_in(name or click.prompt(_("Your full name")), assignment)
    except ClassError as error:
        raise click.ClickException(str(error)) from None
    click.echo(made.score)
    click.echo(_("Hand in this file: {path}").format(path=made.path))


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
def load(file: Path) -> None:
    """Bring the work and the progress in FILE, a hand-in, into this copy. Yours here stays."""
    from agentcourse.credit.handing_in import loading

    if not (folder := course_folder()):
        text = _("Run this in the course folder. To make one, run: agentcourse start FOLDER")
        raise click.ClickException(text)
    try:
        loaded = loading.load(file, folder)
    except ClassError as error:
        raise click.ClickException(str(error)) from None
    click.echo(
        "\n  ".join([_("Files loaded: {count}.").format(count=len(loaded.files)), *loaded.files])
    )
    if loaded.beside:
        text = _("You had changed these here too, so both versions are kept: {names}")
        click.echo(text.format(names=", ".join(loaded.beside)))
