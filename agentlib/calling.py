"""Calling a tool's function: in the caller's thread where possible, in a worker where not."""

import inspect
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, wait
from contextvars import copy_context
from itertools import islice
from typing import Any

from agentlib.text import MAX_CHARACTERS
from agentlib.tools import Tool


class StillRunning(Exception):
    """The time is up. Python can't kill a thread, so the tool goes on unobserved."""


def call(tool: Tool, parameters: dict[str, Any]) -> Any:
    if tool.timeout is not None:
        return _in_worker(lambda: _finish(tool.call_with(parameters)), tool.timeout)
    return completed(tool.call_with(parameters))


def completed(result: Any) -> Any:
    if isinstance(result, str | dict | list):
        return result
    if inspect.isawaitable(result):  # a notebook's own thread already has an event loop
        return _in_worker(lambda: _finish(result), float("inf"))
    return _finish(result)


def _finish(result: Any) -> Any:
    """A coroutine or a generator has done none of its work yet."""
    if inspect.isawaitable(result):
        import asyncio  # slow to load

        result = asyncio.run(_awaited(result))
    if isinstance(result, Iterator):
        return list(islice(result, MAX_CHARACTERS))  # it may be endless, and no more would fit
    return result


async def _awaited(awaitable: Awaitable[Any]) -> Any:
    return await awaitable


def _in_worker(work: Callable[[], Any], seconds: float) -> Any:
    outcome: Future[Any] = Future()

    def worker() -> None:
        try:
            outcome.set_result(work())
        except BaseException as problem:
            outcome.set_exception(problem)

    # A daemon, unlike a pool's thread, lets Python exit while a tool hangs.
    threading.Thread(target=copy_context().run, args=[worker], daemon=True).start()
    deadline = time.monotonic() + seconds
    while not outcome.done():
        if (left := deadline - time.monotonic()) <= 0:
            raise StillRunning
        wait([outcome], min(left, 0.1))  # short waits, or Windows would miss Ctrl-C
    return outcome.result()
