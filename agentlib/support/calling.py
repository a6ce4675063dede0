"""Calling a tool's function: in the caller's thread where possible, in a worker where not."""

import inspect
import io
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import Future, wait
from contextvars import copy_context
from itertools import islice
from typing import Any

from agentlib.support import event_loops
from agentlib.support.text import MAX_CHARACTERS


class StillRunning(Exception):
    """The time is up. Python can't kill a thread, so the tool goes on unobserved."""


def call(function: Callable[..., Any], parameters: dict[str, Any], timeout: float | None) -> Any:
    """`function(**parameters)`, with all its work done, even if it is async or a generator."""
    if timeout is not None:
        return _in_worker(lambda: completed(_call_with(function, parameters)), timeout)
    return completed(_call_with(function, parameters))


def _call_with(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    """`function(**parameters)`, which also works for positional-only parameters."""
    named, listed = dict(parameters), inspect.signature(function).parameters.values()
    by_place = [p.name for p in listed if p.kind is p.POSITIONAL_ONLY and p.name in named]
    positional = [named.pop(name) for name in by_place]
    return function(*positional, **named)


def completed(result: Any) -> Any:
    """A coroutine or a generator has done none of its work yet."""
    if inspect.isawaitable(result) or isinstance(result, AsyncIterator):
        result = _wait_for(event_loops.start(_awaited(result)), float("inf"))
    if isinstance(result, io.StringIO | io.BytesIO):  # just written, it has no lines left to read
        return result.getvalue()
    if isinstance(result, Iterator):
        return list(islice(result, MAX_CHARACTERS))  # it may be endless, and no more would fit
    return result


async def _awaited(result: Awaitable[Any] | AsyncIterator[Any]) -> Any:
    while inspect.isawaitable(result):
        result = await result
    if not isinstance(result, AsyncIterator):
        return result
    items = []
    async for item in result:
        items.append(item)
        if len(items) == MAX_CHARACTERS:
            break
    return items


def _in_worker(work: Callable[[], Any], seconds: float) -> Any:
    outcome: Future[Any] = Future()

    def worker() -> None:
        try:
            outcome.set_result(work())
        except BaseException as problem:
            outcome.set_exception(problem)

    # A daemon, unlike a pool's thread, lets Python exit while a tool hangs.
    threading.Thread(target=copy_context().run, args=[worker], daemon=True).start()
    return _wait_for(outcome, seconds)


def _wait_for(outcome: Future[Any], seconds: float) -> Any:
    deadline = time.monotonic() + seconds
    while not outcome.done():
        if (left := deadline - time.monotonic()) <= 0:
            raise StillRunning
        wait([outcome], min(left, 0.1))  # short waits, or Windows would miss Ctrl-C
    return outcome.result()
