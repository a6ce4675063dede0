"""Following a learner's code line by line, to say where it is and to stop it if it never ends."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

MAX_IDLE_LINES = 20_000


class Endless(BaseException):
    """Not an Exception, so that a loop's own `except Exception` can't swallow it."""


def as_defined(function: Any) -> Any:
    """The function that the learner wrote, without a `partial` or decorators around it."""
    return inspect.unwrap(getattr(function, "func", function))


class Tracer:
    def __init__(self, function: Any) -> None:
        plain = as_defined(function)
        routine = plain if inspect.isroutine(plain) else type(plain).__call__
        self.code: CodeType | None = getattr(routine, "__code__", None)
        self.idle_lines = 0  # set it back to 0 at any sign of progress
        self.stopped = False  # stays true, even if a bare `except` swallows the Endless
        self._scope = getattr(plain, "__globals__", None)
        self._positions: dict[CodeType, int] = {}  # where each function's last line began

    def is_the_learners(self, frame: FrameType) -> bool:
        return frame.f_globals is self._scope or frame.f_code is self.code

    @contextmanager
    def tracing(self, on_call: Callable[[FrameType, str, Any], Any]) -> Iterator[None]:
        previous = sys.gettrace()  # a debugger's, perhaps
        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(previous)

    def count_line(self, frame: FrameType, too_much: bool = False) -> None:
        self.idle_lines += 1
        # Stop only where a loop goes round. Inside its `try`, a bare `except` would swallow the
        # Endless, and Python drops a tracer that has raised.
        if frame.f_lasti <= self._positions.get(frame.f_code, -1):
            self.stop_if(too_much or self.idle_lines > MAX_IDLE_LINES)
        self._positions[frame.f_code] = frame.f_lasti

    def stop_if(self, too_much: bool) -> None:
        self.stopped |= too_much
        if self.stopped:
            raise Endless
