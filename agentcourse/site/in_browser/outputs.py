"""Python can send output far faster than a page can draw it, and a frozen page saves nothing."""

import time
from collections.abc import Callable
from typing import Any

from agentlib.i18n import _

# Output is counted in pieces. `print("hi")` writes two, and a long text counts as several.
AT_ONCE, EACH_SECOND = 4000, 200
CHARACTERS = 500  # in one piece
DISPLAY, MESSAGE = 10, 2  # the pieces in a display, and in a message to a widget
END, END_LINES = 1000, 10  # the most characters and lines that are kept of what was left out


class Allowance:
    """So many pieces. What is spent comes back with time."""

    def __init__(self) -> None:
        self._left, self._counted = float(AT_ONCE), time.monotonic()

    def spend(self, pieces: float = 0) -> float:
        """Returns what is left, which may be a debt."""
        now = time.monotonic()
        self._left = min(AT_ONCE, self._left + (now - self._counted) * EACH_SECOND) - pieces
        self._counted = now
        return self._left


class Limiter:
    """Past the limit, the rest of a cell's output is left out, but for the end of its text."""

    def __init__(self, write: Callable[[str, str], None]) -> None:
        self._write = write  # to the stream of that name
        self._outputs, self._widgets = Allowance(), Allowance()
        self._end: str | None = None  # a text, once output is being left out

    def write(self, stream: str, text: str) -> int:
        room = int(self._room() * CHARACTERS)
        if shown := text[:room]:
            self._outputs.spend(1 + len(shown) / CHARACTERS)
            self._write(stream, shown)
        if len(text) > room:
            self._leave_out(text[max(room, len(text) - END) :])
        return len(text)

    def allows(self, data: dict[str, Any]) -> bool:
        """Whether to show this display. One that begins within the limit is shown whole."""
        if not self._room():
            self._leave_out("")
            return False
        self._outputs.spend(DISPLAY + len(str(data)) / CHARACTERS)
        return True

    def pace(self) -> None:
        """A widget would break if it missed a message, so its messages wait instead."""
        if (left := self._widgets.spend(MESSAGE)) < 0:
            time.sleep(-left / EACH_SECOND)

    def finish(self) -> None:
        """The cell has ended."""
        if self._end:
            self._write("stdout", "".join(self._end.splitlines(keepends=True)[-END_LINES:]))
        self._outputs, self._end = Allowance(), None

    def _room(self) -> float:
        return max(self._outputs.spend(), 0) if self._end is None else 0

    def _leave_out(self, text: str) -> None:
        if self._end is None:
            notice = _("This is more output than a page can show, so some is left out here.")
            self._write("stderr", f"{notice}\n")
        self._end = ((self._end or "") + text)[-END:]
