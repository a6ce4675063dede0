"""One agent with one tool, and a record of what happens to both."""

import json
from collections.abc import Callable

from .libraries import driver_of
from .script import ANSWER, Given, Script


def asking(number: int) -> tuple[str, str]:
    """A request with nothing wrong in it."""
    return "look_up", json.dumps({"number": number})


class Trial:
    def __init__(self, library: str, work: Callable[[int], str] = "item {}".format) -> None:
        def look_up(number: int) -> str:
            """Look up an item.

            Args:
                number: The item's number.
            """
            self.tool_runs += 1
            return work(number)

        self.tool_runs = 0
        self.answer: object = None
        self.escaped: BaseException | None = None
        self.script = Script()
        self.driver = driver_of(library)(look_up, self.script)

    def play(self, *requests: tuple[str, str]) -> None:
        self.script.load(requests)
        self._watch(self.driver.run)

    def resume(self, interrupt: KeyboardInterrupt) -> None:
        self.script.load([])
        self._watch(lambda: self.driver.resume(interrupt))

    def _watch(self, run: Callable[[], object]) -> None:
        self.answer = self.escaped = None
        try:
            self.answer = run()
        except BaseException as problem:  # SystemExit and KeyboardInterrupt are findings too
            self.escaped = problem

    @property
    def given(self) -> Given:
        """The model's last input."""
        return self.driver.read(self.script.given)

    @property
    def finished(self) -> bool:
        return self.answer == ANSWER

    @property
    def ending(self) -> str:
        return f"raises {type(self.escaped).__name__}" if self.escaped else "returns"

    def evidence(self) -> str:
        observations = [text[:200] for text in self.given.observations[-2:]]
        return (
            f"model calls: {self.script.calls}; tool runs: {self.tool_runs}; "
            f"last observations: {observations}; ended with: {self.escaped or self.answer!r:.200}"
        )
