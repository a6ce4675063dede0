"""What each file of a copy held when it arrived, so that an update can tell a learner's work."""

import hashlib
import json
from pathlib import Path
from typing import NotRequired

from typing_extensions import TypedDict

from agentlib.support import files

NAME, FORMAT, VERSION = ".course.json", "agentcourse.copy", 1
RELEASES = Path(__file__).with_name("releases")  # a manifest for each, as a checkout has none


class Saved(TypedDict):
    files: dict[str, str]  # each one's fingerprint, by its name
    made: NotRequired[str]  # when a lecturer released it, in ISO format and UTC


def fingerprint(name: str, content: bytes) -> str:
    """Of a notebook, only what a person writes: to run it, or to save it, is not to change it."""
    content = content.replace(b"\r\n", b"\n")
    if name.endswith(".ipynb"):
        try:
            cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(content)["cells"]]
            content = json.dumps([cell for cell in cells if cell[1].strip()]).encode()
        except (ValueError, LookupError, TypeError):
            pass  # a damaged one matches nothing, and so is kept
    return hashlib.sha256(content).hexdigest()[:20]


def read(folder: Path) -> dict[str, str]:
    return _saved(folder)["files"]


def made(folder: Path) -> str:
    return _saved(folder).get("made", "")


def _saved(folder: Path) -> Saved:
    """Without a manifest, more files look changed, and so are kept. That loses nothing."""
    try:
        return files.read(folder / NAME, FORMAT, VERSION, Saved)
    except files.NewerFile:
        raise
    except (OSError, ValueError):
        return {"files": {}}


def released() -> list[dict[str, str]]:
    return [files.read(p, FORMAT, VERSION, Saved)["files"] for p in sorted(RELEASES.glob("*.json"))]


def as_bytes(hashes: dict[str, str], made: str = "") -> bytes:
    saved = {"files": dict(sorted(hashes.items())), **({"made": made} if made else {})}
    return files.as_bytes(FORMAT, VERSION, saved)
