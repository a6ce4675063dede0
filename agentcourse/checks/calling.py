"""One call of a learner's function, followed line by line so that a slip has a place."""

import io
import linecache
import sys
from contextlib import redirect_stdout
from types import FrameType
from typing import Any

from agentcourse.watching.tracer import Endless, Tracer

Line = tuple[int, str]  # its number in the cell, and its text


def line_of(filename: str, number: int) -> Line:
    return number, linecache.getline(filename, number).strip().replace("`", "'")


class Call(io.StringIO):
    """It stands in for stdout too, to see which line prints."""

    def __init__(self, function: Any) -> None:
        super().__init__()
        self.function, self.tracer = function, Tracer(function)
        self.result: Any = None
        self.error: BaseException | None = None
        self.line: Line | None = None
        self.printed_at: Line | None = None
        self.changed_at: Line | None = None
        self._raised: BaseException | None = None
        self._raised_at: Line | None = None

    def first_line(self) -> Line | None:
        code = self.tracer.code
        return line_of(code.co_filename, code.co_firstlineno) if code else None

    def make(self, *args: object) -> "Call":
        self._args, self._before = args, _copy(args)
        try:
            with redirect_stdout(self), self.tracer.tracing(self._on_call):
                self.result = self.function(*args)
        except Endless:
            pass  # the tracer remembers
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.error, self.line = error, self._raised_at or self.line
        return self

    def write(self, text: str) -> int:
        frame = sys._getframe(1)
        if self.tracer.is_the_learners(frame):
            self.printed_at = line_of(frame.f_code.co_filename, frame.f_lineno)
        return super().write(text)

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        return self._on_line if self.tracer.is_the_learners(frame) else None

    def _on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        if not self.changed_at and self._args != self._before:
            self.changed_at = self.line
        if event == "exception" and value[1] is not self._raised:  # the line where it began
            self._raised, self._raised_at = value[1], self.line
        if event == "line":
            self.line = line_of(frame.f_code.co_filename, frame.f_lineno)
            self.tracer.count_line(frame)
        return self._on_line


def _copy(value: Any) -> Any:
    """Containers are copied. Tools, and all else, stay themselves."""
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return type(value)(map(_copy, value)) if isinstance(value, list | tuple | set) else value
