"""The steps of `agentcourse local`: download the model, select it, and see that it works."""

from collections.abc import Iterator
from pathlib import Path

from agentcourse.real.trying import try_a_tool_call
from agentlib.i18n import _
from agentlib.models import LocalModel
from agentlib.models.local import GRANITE, weights
from agentlib.models.settings import env_file, setting

CHOICE = f"local:{GRANITE}"


def install() -> Iterator[str]:
    """Says what each step will do. A step that is done already is left out."""
    weights.require_packages()
    if weights.folder_of(GRANITE) is None:
        yield _("Downloading {name} from Hugging Face: 0.7 GB, once.").format(name=GRANITE)
        weights.download(GRANITE)
    yield _("Asking it who user 123 is. This takes some seconds.")
    yield "✓ " + try_a_tool_call(LocalModel(GRANITE))
    yield select()
    yield _("Done. It needs no network from here on. Restart any notebook that is open.")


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
