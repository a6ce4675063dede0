"""The commands with which a lecturer prepares a class."""

import sys
from pathlib import Path

import click

from agentcourse import course
from agentcourse.class_setup.folder import Class, class_file, current_class
from agentcourse.class_setup.options import with_a_class
from agentcourse.class_setup.settings import NAME
from agentcourse.copies.parts import files_in
from agentcourse.copies.writing import Output, change, require_empty
from agentlib.i18n import _, language

EXAMPLE = course.PACKAGE / "class_setup/example"


@click.command("new-class")
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
def new_class(folder: Path | None) -> None:
    """Make a working class to start from, in FOLDER or else in the course's class/."""
    folder = folder or (course.course_folder() or Path.cwd()) / course.CLASS
    require_empty(folder)
    if not EXAMPLE.is_dir():
        raise click.ClickException(
            _("This copy is a release. Make the next one from the whole course.")
        )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # on a hub, learners share the computer
    files = {path.relative_to(EXAMPLE).as_posix(): path.read_bytes() for path in files_in(EXAMPLE)}
    files[NAME] = files[NAME].replace(b'language = "en"', f'language = "{language()}"'.encode())
    change(folder, files)
    click.echo(_("An example class is in {folder}. Begin with class.toml.").format(folder=folder))
    if not ((file := class_file()) and file.parent.samefile(folder)):
        text = _('Add --class "{folder}" to the commands that use it, or run them there.')
        click.echo(text.format(folder=folder))


@click.command()
@with_a_class
def verify() -> None:
    """Check the class's files, and that each of its solutions passes and each starter fails."""
    sys.exit(not is_sound(_the_class()))


@click.command()
@click.argument("out", default="course.zip", type=click.Path(path_type=Path))
@with_a_class
def release(out: Path) -> None:
    """Verify the class, and make the copy that learners get: a zip, or else a new folder OUT."""
    from agentcourse.credit.release import as_zip, release_files

    found = _the_class()
    output = Output(out.parent, "release") if out.suffix.lower() == ".zip" else None
    if output:
        output.require_room([out.name])
    else:
        require_empty(out)
    if not is_sound(found):
        raise click.ClickException(_("Nothing was released. Mend what failed, and run this again."))
    files = release_files(found)
    if output:
        output.add({out.name: as_zip(files, out.stem)})
    else:
        change(out, files)
    text = _(
        "Wrote {out}. It has no solutions/ and no roster. Learners begin with: python start.py"
    )
    click.echo(text.format(out=out))


def _the_class() -> Class:
    if found := current_class():
        return found
    text = _("No class.toml was found. Give its path with --class, or make one with new-class.")
    raise click.ClickException(text)


def is_sound(found: Class) -> bool:
    from agentcourse.credit.verify import findings

    click.echo(found.file)
    sound = True
    for good, text in findings(found):
        click.echo(f"{'ok  ' if good else 'FAIL'}  {text}")
        sound &= good
    return sound
