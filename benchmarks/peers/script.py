"""What the five libraries have in common: a script for the model, and a way to be driven."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol

GOAL = "Look it up."
ANSWER = "That is all."

Function = Callable[..., Any]


class Request(NamedTuple):
    id: str
    tool: str
    arguments: str  # JSON text, as a server sends it, so that every library pays for parsing


class Script:
    """A model's replies, in order. Its cost doesn't depend on the length of the history."""

    def __init__(self) -> None:
        self.load([])

    def load(self, requests: Iterable[tuple[str, str]]) -> None:
        """Ask for each (tool, arguments) in a cycle of its own, then answer."""
        numbered = [Request(f"call{n:05}", *request) for n, request in enumerate(requests)]
        self._requests = iter(numbered)
        self.calls = 0
        self.given: Any = []

    def reply(self, messages: object) -> Request | str:
        self.calls += 1
        self.given = messages  # kept, not copied: a copy would grow with the history
        return next(self._requests, ANSWER)


class Given(NamedTuple):
    """What a model's input holds, in no library's own terms."""

    requests: int
    observations: list[str]


class Driver(Protocol):
    """One library's agent. Each `with_*.py` file has one."""

    def __init__(self, function: Function, script: Script, max_calls: int | None = None) -> None:
        """With no `max_calls` of the model, the library's own limit holds."""

    def run(self) -> object:
        """Make the library's plain synchronous call, and return the final answer."""

    def resume(self, interrupt: KeyboardInterrupt) -> object:
        """Run again, with whatever history the library left after an interrupt."""

    def read(self, messages: Any) -> Given:
        """Translate the input that the script kept."""
