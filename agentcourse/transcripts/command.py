"""The `view` command."""

import os
import webbrowser
from pathlib import Path

import click

from agentcourse.transcripts.finding import find
from agentcourse.transcripts.turns import Conversation
from agentlib.i18n import _
from agentlib.support.files import write_whole

SIGNATURE = b'<!doctype html>\n<meta name="generator" content="agentcourse view">'


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--conversation", type=int, help=_("Which one, if the file holds several."))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help=_("The page's file."))
@click.option("--no-browser", is_flag=True, help=_("Don't open it."))
def view(file: Path, conversation: int | None, out: Path | None, no_browser: bool) -> None:
    """Step through any agent's transcript, in a page that is written to this folder."""
    from agentcourse.transcripts.page import page

    out = out or Path(f"{file.stem}{f'-{conversation}' if conversation else ''}.view.html")
    if out.exists() and not _is_our_page(out):
        text = _("{path} is there already, and is no page of this command's. Give another --out.")
        raise click.ClickException(text.format(path=out))
    try:
        read = Conversation(find(file, conversation))
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    content = page(read, file.name).encode(errors="backslashreplace")
    usual = os.umask(0o077)  # a transcript may hold secrets, so only its owner reads the page
    try:
        write_whole(out, content)
    finally:
        os.umask(usual)
    text = _("Wrote {path}. It holds the conversation's text, so read it before you share it.")
    click.echo(f"{read.left_out}\n{text.format(path=out)}".strip())
    if not no_browser:
        webbrowser.open(out.resolve().as_uri())


def _is_our_page(path: Path) -> bool:
    with path.open("rb") as page:
        return page.read(len(SIGNATURE)) == SIGNATURE
