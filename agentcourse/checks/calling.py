"""One call of a learner's function, followed line by line so that a slip has a place."""

import inspect
import io
import linecache
import sys
from contextlib import redirect_stdout
from types import FrameType
from typing import Any

from agentcourse.watching.tracer import Endless, Tracer
from agentlib import Tool

Line = tuple[int, str]  # its number in the cell, and its text


def line_of(filename: str, number: int) -> Line:
    return number, linecache.getline(filename, number).strip().replace("`", "'")


class Call(io.StringIO):
    """It stands in for stdout too, to see which line prints what, and passes that on."""

    def __init__(self, function: Any) -> None:
        super().__init__()
        self.function, self.tracer = function, Tracer(function)
        self.result: Any = None
        self.error: BaseException | None = None
        self.line: Line | None = None
        self.printed_at: dict[str, Line] = {}  # by what was printed
        self.changed_at: Line | None = None
        self.ended_at: Line | None = None  # the function's `return`, or else its last line
        self._stdout, self._pending = sys.stdout, ""
        self._raised: BaseException | None = None
        self._raised_at: Line | None = None

    def first_line(self) -> Line | None:
        code = self.tracer.code
        return line_of(code.co_filename, code.co_firstlineno) if code else None

    def make(self, *args: object) -> "Call":
        self._args, self._before = args, _state(args)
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
        self._pending += text
        if text.endswith("\n"):
            if self.tracer.is_the_learners(frame):
                line = line_of(frame.f_code.co_filename, frame.f_lineno)
                self.printed_at[self._pending.strip()] = line
            self._pending = ""
        return self._stdout.write(text)

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        return self._on_line if self.tracer.is_the_learners(frame) else None

    def _on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        if not self.changed_at and _state(self._args) != self._before:
            self.changed_at = self.line
        if event == "exception" and value[1] is not self._raised:  # the line where it began
            self._raised, self._raised_at = value[1], self.line
            self.ended_at = None
        if event == "line":
            self.line = line_of(frame.f_code.co_filename, frame.f_lineno)
            leaving = self.ended_at and self.ended_at[1].startswith("return ")  # through a `with`
            if frame.f_code is self.tracer.code and not leaving:
                self.ended_at = self.line
            self.tracer.count_line(frame)
        return self._on_line


def _state(value: Any) -> Any:
    """A copy of all that a caller would mind having changed. Other objects stay themselves."""
    if isinstance(value, Tool):
        return value, value.effect, _state(value.spec)
    if inspect.isfunction(value):
        return value, value.__name__, value.__doc__, dict(value.__annotations__)
    if isinstance(value, dict):
        return {key: _state(item) for key, item in value.items()}
    if isinstance(value, set):
        return set(value)
    return list(map(_state, value)) if isinstance(value, list | tuple) else value
