"""Granite in 8 bits: where its files are, and whether they can run here. This imports no engine."""

import hashlib
import json
import platform
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from agentlib.i18n import _
from agentlib.messages import ModelError
from agentlib.models.local import tab
from agentlib.models.settings import setting

NAME = "granite-4.0-350m-8bit-1"  # a new number, whenever graph.py would make other files
GRAPH, WEIGHTS = "granite.onnx", "granite.weights"
SUMS = "sha256.json"  # of each file. It is written last, so it also says that they are whole.
MEMORY = 900_000_000  # bytes
PACKAGES = ["onnxruntime>=1.23.2,<1.33", "onnx>=1.19,<2", "safetensors", "tokenizers>=0.22,<0.24"]


def folder() -> Path:
    from platformdirs import user_cache_path

    chosen = Path(setting("AGENTLIB_CACHE") or user_cache_path("agentcourse", False)).expanduser()
    if not chosen.is_absolute():  # each notebook would look in another place
        raise ModelError(_("AGENTLIB_CACHE must be a folder's whole path."))
    return chosen / NAME


def has_wheel(system: str, machine: str, python: tuple[int, int], macos: str = "") -> bool:
    """Whether ONNX Runtime is built for this computer. Older Macs get an older release of it."""
    is_old_mac = system == "darwin" and (machine == "x86_64" or macos.startswith("13"))
    return python <= (3, 13 if is_old_mac else 14)


def can_run_here() -> bool:
    if tab.IS_HERE:
        return not tab.state()["obstacle"]
    return has_wheel(sys.platform, platform.machine(), sys.version_info[:2], platform.mac_ver()[0])


def why_not_here() -> str:
    if tab.IS_HERE:
        return tab.in_words(tab.state()["obstacle"])
    return _(
        "To run live, the model needs ONNX Runtime, which has no build for this Python on this "
        "computer. Use Python 3.13, or a model from Ollama: `docs/models.md` says how."
    )


def is_ready() -> bool:
    if tab.IS_HERE:
        return bool(tab.state()["ready"])
    return bool(find_spec("onnxruntime") and find_spec("tokenizers")) and is_made()


def is_made() -> bool:
    return (folder() / SUMS).is_file()


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_whole(folder: Path) -> bool:
    """A changed byte would give wrong answers, and no error. A damaged copy counts as unmade."""
    with suppress(FileNotFoundError, ValueError, TypeError):
        sums = json.loads((folder / SUMS).read_bytes())
        if WEIGHTS in sums and all(digest(folder / n) == sha for n, sha in sums.items()):
            return True
    with suppress(OSError):
        (folder / SUMS).unlink()
    return False


def checked_folder() -> Path:
    try:
        if is_whole(folder()):
            return folder()
    except OSError as error:
        text = _("The real model's files can't be read: {reason}")
        raise ModelError(text.format(reason=error)) from None
    text = _("The real model's files in {folder} are damaged.").format(folder=folder())
    raise ModelError(f"{text} {how()}")


def how() -> str:
    if tab.IS_HERE:
        button = _("Press “Run the real model here” in a console or a chat.")
        return button if can_run_here() else why_not_here()
    text = _(
        "Press “Run the real model here” in a console or a chat, or type `{command}` in a terminal."
    )
    return text.format(command=command())


def command() -> str:
    """A course that was installed by pip has no start.py."""
    start = Path(__file__).parents[3] / "start.py"
    return "python start.py local" if start.exists() else "agentcourse local"
