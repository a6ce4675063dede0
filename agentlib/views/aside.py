"""A slow call of a model, made so that the page goes on hearing clicks."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from typing import Generic, TypeVar

from agentlib.models.local import tab
from agentlib.models.streaming import listening

BRIEF = 0.25  # seconds. A quicker model is waited for, so that no click falls into its call.

T = TypeVar("T")


class GivenUp(BaseException):
    """Stops a model that nobody waits for. Not an Exception, which the model might catch."""


class Call(Generic[T]):
    """One call, and the text that the model has written so far."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._work, self._wanted, self.text = work, True, ""
        self.outcome: Future[T] = Future()

    def start(self, tell: Callable[[], object], wait: bool) -> None:
        """`tell` is called in this thread, after each piece of text and at the end."""
        if tab.IS_HERE and not wait:  # it has no threads, but a task can wait as a thread does
            self._task = asyncio.ensure_future(self._make_as_a_task(tell))
        elif wait or not self._make_in_a_thread(tell):
            self._make(tell)
        elif self.outcome.done():
            tell()

    def give_up(self) -> None:
        self._wanted = False

    def _make(self, tell: Callable[[], object]) -> None:
        def hear(piece: str) -> None:
            if not self._wanted:
                raise GivenUp
            self.text += piece
            tell()

        try:
            with listening(hear):
                self.outcome.set_result(self._work())
        except BaseException as problem:
            self.outcome.set_exception(problem)
        tell()

    async def _make_as_a_task(self, tell: Callable[[], object]) -> None:
        self._make(tell)

    def _make_in_a_thread(self, tell: Callable[[], object]) -> bool:
        try:
            later = partial(asyncio.get_running_loop().call_soon_threadsafe, tell)
            work = partial(copy_context().run, self._make, later)
            thread = threading.Thread(target=work, daemon=True)
            thread.start()
        except RuntimeError:  # a script has no event loop
            return False
        thread.join(BRIEF)
        return True
