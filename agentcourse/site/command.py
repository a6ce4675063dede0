"""The `agentcourse site` command."""

import sys
from importlib.util import find_spec
from pathlib import Path

import click

from agentcourse.class_setup.folder import current_class
from agentcourse.class_setup.options import with_a_class
from agentcourse.copies.writing import Output
from agentcourse.course import ORIGINAL, course_folder
from agentcourse.credit.command import is_sound
from agentlib import ModelError
from agentlib.i18n import _


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--no-model", is_flag=True, help=_("Leave out the live model, which is 0.5 GB."))
@with_a_class
def site(folder: Path, no_model: bool) -> None:
    """Build a static site in FOLDER, on which the course runs in a browser."""
    if not find_spec("jupyterlite_pyodide_kernel"):
        text = _("This needs JupyterLite. Run: pip install {packages}")
        raise click.ClickException(text.format(packages=" ".join(_needed())))
    from agentcourse.real import install
    from agentcourse.real.trying import Trouble
    from agentcourse.site import model
    from agentcourse.site.build import build_site
    from agentcourse.site.fetching import SiteError

    found = current_class()
    private = [ORIGINAL, course_folder(), found and found.folder]
    if any(each and each.resolve().is_relative_to(folder) for each in private):
        text = _("{folder} holds the course or your class, which would be published with the site.")
        raise click.ClickException(f"{text.format(folder=folder)} {_('Give another folder.')}")
    # A class's site must never give way to the plain one, which has every solution.
    output = Output(folder, "site", ["class.toml"] if found else [])
    output.require_room(["index.html"])
    if found and not is_sound(found):
        raise click.ClickException(_("Nothing was released. Mend what failed, and run this again."))
    click.echo(_("Building. The first time, this fetches a Python for browsers, and its packages."))
    try:
        if not no_model:
            install.say(model.make())
    except (ModelError, Trouble) as error:
        way_out = _("To build the site without the live model, add --no-model.")
        raise click.ClickException(f"{error} {way_out}") from None
    try:
        build_site(output, found, with_model=not no_model)
    except SiteError as error:
        raise click.ClickException(str(error)) from None
    text = _(
        "The site is in {folder}. Put that folder on any static host. To look at it now, run this, "
        "and open http://127.0.0.1:8000/"
    )
    click.echo(text.format(folder=folder))
    click.echo(
        f'\n    {Path(sys.executable).stem} -m http.server --bind 127.0.0.1 --directory "{folder}"'
    )


def _needed() -> list[str]:
    from importlib.metadata import requires

    return [each.partition(";")[0] for each in requires("agentcourse") or () if "'site'" in each]
