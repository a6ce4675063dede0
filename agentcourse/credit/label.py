"""The file inside a hand-in that says whose it is."""

import json
import re
import sys
from pathlib import Path

from typing_extensions import TypedDict

from agentlib.support import files

NAME, FORMAT, VERSION = "hand-in.json", "agentcourse.hand-in", 1
DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)  # no file names on Windows


class Label(TypedDict):
    name: str
    assignment: str  # empty for all of the learner's work


def read(path: Path) -> Label:
    return files.read(path, FORMAT, VERSION, Label)


def as_text(label: Label) -> str:
    return json.dumps({"format": FORMAT, "version": VERSION, **label}, indent=1) + "\n"


def file_name(text: str) -> str:
    """Any text, as the name of a file that every system accepts."""
    encoding = sys.getfilesystemencoding()
    safe = re.sub(r"[^\w ()',+@-]+", "_", text.encode(encoding, "replace").decode(encoding))
    safe = safe[:60].strip()
    return f"{safe}_" if not safe or DEVICES.match(safe) else safe
