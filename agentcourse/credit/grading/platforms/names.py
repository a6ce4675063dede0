"""What the name of a file or a folder says about whose it is."""

import re
from collections.abc import Collection
from typing import NamedTuple

MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_[a-z]*_?(.*)")
# Canvas writes a name in lower case and with no spaces, the learner's number, and the file's.
CANVAS_FILE = r"_(?:[1-9]\d*_(.+)|(?:text|link)\.html$)"
CANVAS = re.compile(rf"([^\sA-Z.-]*?)(?:_LATE|_late)?_([1-9]\d*){CANVAS_FILE}")
ANONYMOUS = re.compile(rf"(?:LATE_)?(anon_([A-Za-z0-9]{{5}})){CANVAS_FILE}")
DATE = re.compile(r"_20\d\d_\d\d?_")  # where Canvas would have its two numbers
COPY = re.compile(r"( ?\(\d{1,3}\)|-Copy\d+| - Copy| copy)+$")
ENDING = re.compile(r"(\.(ipynb|py|txt|json|zip|tar|t?gz|bz2|xz|rar|7z|pdf|html?|docx?))+$", re.I)
SEPARATORS = " _-."


class Account(NamedTuple):
    platform: str  # "Canvas" or "Moodle". Empty for a number that is no learner's own there.
    number: str


class Download(NamedTuple):
    """A name that a platform gave."""

    name: str
    account: Account
    original: str  # what the learner called the file


class Names:
    def __init__(self, titles: Collection[str]) -> None:
        """The titles of notebooks and assignments stand in file names, and mean nobody."""
        patterns = [re.escape(each).replace("_", "[ _-]") for each in sorted(titles, key=len)]
        # A title may be a short word, which must not be found inside a name or a longer number.
        patterns = [p if p[0].isdigit() else rf"(?<![^\W\d_]){p}(?![^\W_])" for p in patterns]
        self._title = re.compile("|".join(reversed(patterns)) or "(?!)", re.IGNORECASE)

    def download(self, text: str) -> Download | None:
        if found := MOODLE.match(text):
            return Download(found[1], Account("Moodle", found[2]), found[3])
        if found := ANONYMOUS.match(text):
            return Download(found[1], Account("", found[2]), found[3] or text)
        found, title = CANVAS.match(text), self._title.search(text)
        if not found or DATE.match(text, found.start(2) - 1):
            return None
        if title and title[0][0].isdigit() and title.start() < found.start(3):
            return None  # in anna_2024_12_results_…, the second number is a lesson's
        return Download(found[1], Account("Canvas", found[2]), found[3] or text)

    def own(self, text: str) -> str:
        """What is left without the ending, a copy's number and the titles. It may be nothing."""
        first, *rest = self._title.split(COPY.sub("", ENDING.sub("", text) or text))
        if not rest:
            return first
        parts = [first, *(re.sub(r"-\d{1,2}$", "", part) for part in rest)]
        return " ".join(filter(None, (part.strip(SEPARATORS) for part in parts)))
