"""requirements.txt: the dependencies in pyproject.toml, pinned for Linux, macOS and Windows."""

import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.bootstrap import ROOT

HEADER = """\
# Derived from pyproject.toml by `python -m scripts.build`. Install it from this folder.
# To move to newer releases, delete this file and build again.
-e .
"""


def pinned() -> str:
    stored = ROOT / "requirements.txt"
    with tempfile.TemporaryDirectory() as folder:
        pins = Path(folder, "pins.txt")
        if stored.exists():  # uv keeps each pin that still fits
            text = stored.read_text(encoding="utf-8").replace("-e .\n", "")
            pins.write_text(text, encoding="utf-8")
        command = "-m uv pip compile pyproject.toml --extra test --universal --python-version 3.11"
        options = [
            "-q",
            "--no-header",
            "--no-annotate",
            "--system-certs",
            "--output-file",
            str(pins),
        ]
        subprocess.run([sys.executable, *command.split(), *options], cwd=ROOT, check=True)
        return HEADER + pins.read_text(encoding="utf-8")
