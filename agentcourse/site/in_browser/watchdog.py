"""JupyterLite's stop button can't reach a cell that is running, so a loop is timed instead."""

import asyncio
import sys
import time
from types import CodeType

from agentlib.i18n import _

SECONDS, ROUNDS = 30, 1000  # a cell is stopped once its own loops have had more of both


class Watchdog:
    def __init__(self) -> None:
        self.began: float | None = None
        self.rounds = 0

    def watch(self) -> None:
        monitoring, tool = getattr(sys, "monitoring"), 4  # noqa: B009 (Python 3.11 has none)
        monitoring.use_tool_id(tool, "agentcourse")
        monitoring.register_callback(tool, monitoring.events.JUMP, self._on_jump)
        monitoring.set_events(tool, monitoring.events.JUMP)
        self._not_again = monitoring.DISABLE

    def begin(self) -> None:
        self.began, self.rounds = time.monotonic(), 0

    def end(self) -> None:
        self.began = None

    def _on_jump(self, code: CodeType, origin: int, target: int) -> object:
        if target > origin or code.co_filename.startswith(("/lib/", "<frozen", "<template")):
            return self._not_again
        if self.began is None:  # a task, as in a chat: it is timed until it lets others run
            self.begin()
            asyncio.get_event_loop().call_soon(self.end)
        self.rounds += 1
        if self.began and self.rounds > ROUNDS and time.monotonic() - self.began > SECONDS:
            text = _("This cell was still going round after {seconds} s, so it was stopped.")
            raise KeyboardInterrupt(text.format(seconds=SECONDS))
        return None


WATCHDOG = Watchdog()
