"""The `agentcourse` command."""

import argparse
import io
import os
import sys
import tempfile
from pathlib import Path

import click

from agentcourse import course
from agentcourse.class_setup.folder import SETTING, class_file, current_class
from agentcourse.class_setup.options import with_a_class
from agentcourse.copies.command import update
from agentcourse.copies.first import copy_course
from agentcourse.copies.writing import is_disk_full
from agentcourse.credit.command import new_class, release, verify
from agentcourse.credit.grading.command import grade
from agentcourse.credit.handing_in.command import hand_in, load
from agentcourse.learning.progress import progress as progress_so_far
from agentcourse.site.command import site
from agentcourse.transcripts.command import view
from agentlib import ModelError
from agentlib.i18n import _, language, languages, ngettext, set_language
from agentlib.support.files import NewerFile

PASS_ON = {"ignore_unknown_options": True}


def course_folder() -> Path:
    if folder := course.course_folder():
        return folder
    raise click.ClickException(
        _("Run this in the course folder. To make one, run: agentcourse start FOLDER")
    )


def folder_meant(typed: Path) -> Path:
    """Typed again from inside a copy, its name means that copy, and not a second one within it."""
    if (
        (here := course.course_folder())
        and Path(here.name) == typed
        and Path.cwd().is_relative_to(here)
    ):
        return here
    return Path(os.path.realpath(os.path.expanduser(typed)))  # noqa: PTH111 (Path's own may raise)


def lab_options(folder: Path) -> list[str]:
    """JupyterLab on loopback, opened on the index, asking nothing of the network."""
    options = [
        "--ServerApp.ip=127.0.0.1",
        f"--ServerApp.root_dir={folder}",
        "--ServerApp.allow_root=True",
    ]
    if (folder / course.INDEX).is_file():
        options.append(f"--LabApp.default_url=/lab/tree/{notebook('00_index.ipynb')}")
    return [*options, *course.OFFLINE_LAB, *browser_options()]


def browser_options() -> list[str]:
    has_screen = sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    return [] if has_screen else ["--no-browser"]


def notebook(name: str) -> str:
    """Its path in the course, in the language that is set."""
    return (
        f"notebooks/{language()}/{name}" if language() in languages()[1:] else f"notebooks/{name}"
    )


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`--lang` may stand anywhere, and with no command the lessons open."""
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--lang", choices=languages(), type=str.lower)
        found, rest = parser.parse_known_args(args)
        if found.lang:
            set_language(found.lang)
            ctx.meta["lang"] = found.lang
        return super().parse_args(ctx, rest or ["lab"])

    def invoke(self, ctx: click.Context) -> object:
        """A full disk or a locked file is nobody's bug, and needs no traceback."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click ends quietly for this
            raise
        except OSError as error:
            text = _("There is no room to write: {reason}. Free some space, here and in {folder}.")
            full = text.format(reason=error.strerror, folder=tempfile.gettempdir())
            raise click.ClickException(full if is_disk_full(error) else str(error)) from None


@click.group(cls=Commands)
def main() -> None:
    """A course on how an agent uses tools. For Spanish, add --lang es."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe may have no sign for ✓
        sys.stdout.reconfigure(errors="replace")


@main.command(context_settings=PASS_ON)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--copy-only", is_flag=True, help=_("Don't open it."))
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def start(folder: Path, copy_only: bool, options: tuple[str, ...]) -> None:
    """Copy the course to FOLDER, overwriting nothing, and open it as `lab` does."""
    if str(folder).startswith("-"):  # a mistyped option, which would become a folder's name
        raise click.NoSuchOption(str(folder))
    if stray := [word for word in options[:1] if not word.startswith("-")]:
        text = _("Give one folder. If its name has a space, put it in quotes: {name}")
        raise click.UsageError(text.format(name=f'"{folder} {stray[0]}"'))
    folder = folder_meant(folder)
    try:
        copied = copy_course(folder)
    except NewerFile as error:
        raise click.ClickException(str(error)) from None
    if copied.failed:
        text = ngettext(
            "{count} file could not be copied: {reason}. Mend that, and run this again.",
            "{count} files could not be copied: {reason}. Mend that, and run this again.",
            len(copied.failed),
        )
        raise click.ClickException(text.format(count=len(copied.failed), reason=copied.failed[0]))
    text = _("The course is in {folder}. Files added: {added}. Already there, and kept: {kept}.")
    click.echo(text.format(folder=folder, added=copied.added, kept=copied.kept))
    if not copy_only:
        os.chdir(folder)
        click.get_current_context().invoke(lab, options=options)


@main.command(context_settings=PASS_ON)
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
@with_a_class
def lab(options: tuple[str, ...]) -> None:
    """Open the lessons in JupyterLab, which gets any OPTIONS."""
    from jupyterlab.labapp import LabApp

    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(course.LAB_SETTINGS)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    file, folder = class_file(), course_folder()
    # A lecturer's own folder, where that lies outside the course.
    own = lab_options(file.parent if file and not file.is_relative_to(folder) else folder)
    click.echo(_("Starting JupyterLab. If no browser opens, open the address that it prints."))
    click.echo(_("Leave this window open while you work. Press Ctrl-C twice to stop.") + "\n")
    if "lang" in click.get_current_context().meta:
        del os.environ["AGENTLIB_LANG"]  # or the English notebooks would run in Spanish
    LabApp.launch_instance([*own, *options])


@main.command(context_settings=PASS_ON)
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
@with_a_class
def demo(options: tuple[str, ...]) -> None:
    """Open the instructor's page with Voilà, which gets any OPTIONS."""
    from agentcourse.demo.scenarios import own_scenarios
    from agentcourse.demo.server import serve

    if found := current_class():  # the page's kernel starts in another folder
        os.environ[SETTING] = str(found.file)
        own_scenarios()  # a mistake is told here, and not on the projector
    page = (course.course_folder() or course.ORIGINAL) / notebook("demo.ipynb")
    serve(page, [*browser_options(), *options])


for command in (update, hand_in, load, new_class, verify, release, grade, site, view):
    main.add_command(command)


@main.command()
def doctor() -> None:
    """Check the installation and the model, and say how to fix what fails."""
    from agentcourse.doctor import examine

    healthy = True
    for passed, text in examine():
        click.echo(f"{'ok  ' if passed else 'FAIL'}  {text}")
        healthy &= passed
    sys.exit(not healthy)


@main.command()
def local() -> None:
    """Download a small real model (0.8 GB), select it, and try it."""
    from agentcourse.real.install import install, say
    from agentcourse.real.trying import Trouble

    os.chdir(course.course_folder() or Path.cwd())
    try:
        say(install())
    except (ModelError, Trouble) as error:
        click.echo()
        raise click.ClickException(str(error)) from None
    except KeyboardInterrupt:
        sys.exit(_("\nStopped. Run the same command again to finish installing."))


@main.command()
def progress() -> None:
    """Show which exercises you have passed."""
    click.echo(progress_so_far())


@main.command(context_settings=PASS_ON)
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def test(options: tuple[str, ...]) -> None:
    """Run the tests and every notebook with pytest, which gets any OPTIONS."""
    os.chdir(course_folder())
    if not Path("tests").is_dir():
        raise click.ClickException(
            _("The tests come only with the source. To check this copy, run: agentcourse doctor")
        )
    import pytest

    sys.exit(pytest.main(list(options)))
