"""The stored outputs of the cells that a browser can't run, for its kernel to show instead."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import nbformat

from agentcourse.course import AT_HOME, ORIGINAL
from agentcourse.course.notebook_files import tags
from agentlib.i18n import languages


def stored_outputs(files: Mapping[str, bytes]) -> bytes:
    """By each cell's code, and then by language. An exercise's tags are in its solution."""
    solved = {
        p.relative_to(ORIGINAL).as_posix(): p for p in ORIGINAL.glob("solutions/**/[0-9]*.ipynb")
    }
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, content in {**{n: path.read_bytes() for n, path in solved.items()}, **files}.items():
        if not (name.endswith(".ipynb") and AT_HOME.encode() in content):
            continue
        code = next((part for part in name.split("/") if part in languages()), "en")
        for cell in nbformat.reads(content.decode(), as_version=4).cells:
            if cell.cell_type == "code" and AT_HOME in tags(cell):
                outputs = [each for each in cell.outputs if each.get("text") or each.get("data")]
                found[cell.source.strip()][code] = outputs
    return json.dumps(found).encode()
