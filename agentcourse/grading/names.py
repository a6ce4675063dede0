"""Whose file or folder this is, from the name that a learner or a learning platform gave it."""

import re
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path

from agentcourse.course import ORIGINAL
from agentlib.views.wording import clip

MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_")
CANVAS = re.compile(r"(.+?)(?:_LATE)?_(\d+)_\d+(?:_|$)")
COPY = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy)+$")
ANY_TITLE = re.compile(r"(?<!\d)(0[1-9]|1[0-4])_[^\W\d_].*")
SEPARATORS = " _-."


def learner_names(entries: list[Path]) -> dict[Path, str]:
    """Two people with the same name are told apart by the platform's number for each."""
    people = {entry: _person(entry) for entry in entries}
    namesakes = Counter(name for name, number in set(people.values()) if number)
    return {
        entry: f"{name} ({number})" if number and namesakes[name] > 1 else name
        for entry, (name, number) in people.items()
    }


def _person(entry: Path) -> tuple[str, str]:
    # macOS writes an accent as a character of its own, and clip() escapes undecodable bytes.
    text = unicodedata.normalize("NFC", clip(entry.name if entry.is_dir() else entry.stem, 255))
    if moodle := MOODLE.match(text):
        return moodle[1], moodle[2]
    if entry.is_dir():
        return text, ""
    before, after = _around_the_title(COPY.sub("", text))
    if canvas := CANVAS.match(before):
        return canvas[1], canvas[2]
    # With no name in it, a file stands alone: `05_the_loop (1)` may be anybody's.
    return before or (after if any(map(str.isalpha, after)) else text), ""


def _around_the_title(text: str) -> tuple[str, str]:
    known = (re.search(title, text, re.IGNORECASE) for title in _titles())
    if not (title := next(filter(None, known), None) or ANY_TITLE.search(text)):
        return text, ""
    return text[: title.start()].rstrip(SEPARATORS), text[title.end() :].strip(SEPARATORS)


@cache
def _titles() -> list[str]:
    paths = ORIGINAL.glob("exercises/**/[0-9][0-9]_*.ipynb")
    return sorted({re.escape(path.stem).replace("_", "[ _-]") for path in paths})
