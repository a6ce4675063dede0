"""The steps of `agentcourse local`, which is also what *Run the real model here* runs.

Each step is left out if it is done already, so running it again is how to resume.
"""

import importlib
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import click
from filelock import FileLock, Timeout
from packaging.requirements import Requirement

from agentcourse.real.trying import Trouble, try_a_tool_call
from agentlib.i18n import _
from agentlib.models import LocalModel
from agentlib.models.local import GRANITE, eight_bits, weights
from agentlib.models.settings import env_file, setting

CHOICE = f"local:{GRANITE}"


def install() -> Iterator[str]:
    """Says what each step will do. A line that ends in a percentage is one of many."""
    if not eight_bits.can_run_here():
        raise Trouble(eight_bits.why_not_here())
    (folder := eight_bits.folder()).mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{folder}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        yield _("Another notebook or terminal is installing it. Waiting for that.")
        lock.acquire()
    try:
        yield from add_packages()
        if not eight_bits.is_whole(folder):
            yield from add_weights(folder)
        yield select()  # at once, since the model counts as installed from here on
        yield _("Asking it who user 123 is. This takes some seconds.")
        yield "✓ " + try_a_tool_call(LocalModel(GRANITE, bits=8))
    finally:
        lock.release()
    yield _("Done. It needs no network from here on.")


def say(lines: Iterator[str]) -> None:
    for said in lines:
        is_one_of_many = said.endswith("%") and not said.endswith("100%")
        click.echo(said + ("\r" if is_one_of_many else "\n"), nl=False)


def add_packages() -> Iterator[str]:
    if all(map(_is_there, map(Requirement, eight_bits.PACKAGES))):
        return
    yield _("Installing ONNX Runtime, which runs the model: about 150 MB, from PyPI.")
    numpy = f"numpy=={metadata.version('numpy')}"  # an open notebook may have loaded it
    pip = [sys.executable, "-P", "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    words = [*pip, "--only-binary=:all:", numpy, *eight_bits.PACKAGES]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace")
    if done.returncode:
        text = _(
            "pip could not install these: {names}. Check the network, the free disk space, and "
            "that you may write to {folder}. pip said: {reason}"
        )
        names, reason = " ".join(eight_bits.PACKAGES), done.stderr.strip().rpartition("\n")[2]
        raise Trouble(text.format(names=names, folder=sys.prefix, reason=reason))
    importlib.invalidate_caches()


def _is_there(wanted: Requirement) -> bool:
    return any(
        each.version in wanted.specifier for each in metadata.distributions(name=wanted.name)
    )


def add_weights(folder: Path, for_a_browser: bool = False) -> Iterator[str]:
    from agentlib.models.local import making

    making.check_room(folder)
    weights.check_memory(GRANITE, eight_bits.MEMORY)
    fetching = _("Downloading Granite 4.0 350M from Hugging Face")
    try:
        yield from _counted(fetching, making.fetch(folder))
        yield from _counted(_("Rounding its weights to 8 bits"), making.make(folder, for_a_browser))
    except OSError as error:
        text = _("Could not write the model to {folder}: {reason}. Mend that, and try again.")
        raise Trouble(text.format(folder=folder, reason=error.strerror or error)) from None


def _counted(doing: str, shares: Iterator[float]) -> Iterator[str]:
    shown = 0
    yield f"{doing}: 0%"
    for share in shares:
        if shown != (shown := min(int(100 * share), 99)):
            yield f"{doing}: {shown}%"
    yield f"{doing}: 100%"


def select() -> str:
    """Add one line to the .env that is in force, unless a model has been chosen."""
    if (chosen := setting("AGENTLIB_MODEL")) == CHOICE:
        return _("It is selected already.")
    if chosen:
        text = _(
            "You have chosen another model, so `get_model()` still gives that one. To change, "
            "set AGENTLIB_MODEL={choice}"
        )
        return text.format(choice=CHOICE)
    path = env_file() or Path.cwd() / ".env"
    before = path.read_bytes() if path.exists() else b""
    end = b"\r\n" if b"\r\n" in before else b"\n"
    unfinished = before and not before.endswith(b"\n")
    with path.open("ab") as file:
        file.write((end if unfinished else b"") + f"AGENTLIB_MODEL={CHOICE}".encode() + end)
    return _("Selected it, with one line in {path}.").format(path=path)
