"""One call of a learner's function, followed line by line so that a slip has a place."""

import inspect
import io
import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import FrameType
from typing import Any

from agentcourse.watching.watcher import MAX_IDLE_LINES, Endless

Line = tuple[int, str]  # its number in the cell, and its text


def line_of(filename: str, number: int) -> Line:
    return number, linecache.getline(filename, number).strip().replace("`", "'")


class Call(io.StringIO):
    """It stands in for stdout too, to see which line prints."""

    def __init__(self, function: Any) -> None:
        super().__init__()
        self.function = function
        plain = inspect.unwrap(getattr(function, "func", function))
        self.code = getattr(
            plain if inspect.isroutine(plain) else type(plain).__call__, "__code__", None
        )
        self.scope = getattr(plain, "__globals__", None)
        self.result: Any = None
        self.error: BaseException | None = None
        self.endless = False
        self.line: Line | None = None
        self.printed_at: Line | None = None
        self.changed_at: Line | None = None
        self._lines_run = 0
        self._raised: BaseException | None = None
        self._raised_at: Line | None = None

    def first_line(self) -> Line | None:
        return line_of(self.code.co_filename, self.code.co_firstlineno) if self.code else None

    def make(self, *args: object) -> "Call":
        self._args, self._before = args, _copy(args)
        previous = sys.gettrace()
        with self.listening():
            sys.settrace(self._on_call)
            try:
                self.result = self.function(*args)
            except Endless:
                self.endless = True
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                self.error, self.line = error, self._raised_at or self.line
            finally:
                sys.settrace(previous)
        return self

    @contextmanager
    def listening(self) -> Iterator[None]:
        with redirect_stdout(self):
            yield

    def write(self, text: str) -> int:
        frame = sys._getframe(1)
        if self._is_the_learners(frame):
            self.printed_at = line_of(frame.f_code.co_filename, frame.f_lineno)
        return super().write(text)

    def _is_the_learners(self, frame: FrameType) -> bool:
        return frame.f_globals is self.scope or frame.f_code is self.code

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        return self._on_line if self._is_the_learners(frame) else None

    def _on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        if not self.changed_at and self._args != self._before:
            self.changed_at = self.line
        if event == "exception" and value[1] is not self._raised:  # the line where it began
            self._raised, self._raised_at = value[1], self.line
        if event == "line":
            self.line = line_of(frame.f_code.co_filename, frame.f_lineno)
            self._lines_run += 1
            if self._lines_run > MAX_IDLE_LINES:
                raise Endless
        return self._on_line


def _copy(value: Any) -> Any:
    """Containers are copied. Tools, and all else, stay themselves."""
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return type(value)(map(_copy, value)) if isinstance(value, list | tuple | set) else value
