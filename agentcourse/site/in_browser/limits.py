"""Put the watchdog and the limit on output into JupyterLite's kernel."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

from agentcourse.site.in_browser.outputs import AT_ONCE, CHARACTERS, Limiter
from agentcourse.site.in_browser.watchdog import WATCHDOG


def set_limits(shell: Any) -> None:
    kernel: Any = sys.modules["pyodide_kernel"]
    streams = {each.name: each for each in (kernel.stdout_stream, kernel.stderr_stream)}
    writers = {name: stream.write for name, stream in streams.items()}
    limiter = Limiter(lambda name, text: writers[name](text))
    for name, stream in streams.items():
        stream.write = partial(limiter.write, name)
    shell._tee = lambda channel: nullcontext()  # or IPython would hoard all that is printed

    def publish(inner: Callable[..., None], data: Any, *rest: Any, **options: Any) -> None:
        if limiter.allows(data):
            inner(data, *rest, **options)

    def clear_output(inner: Callable[..., None], wait: bool = False) -> None:
        if limiter.allows({}):
            inner(wait)

    def show_result(inner: Callable[..., None], data: Any, *rest: Any) -> None:
        if len(data.get("text/plain", "")) > (most := AT_ONCE * CHARACTERS):
            data = {**data, "text/plain": data["text/plain"][:most] + "…"}
        inner(data, *rest)

    def to_widget(inner: Callable[..., None], *given: Any, **options: Any) -> None:
        limiter.pace()
        inner(*given, **options)

    def from_widget(inner: Callable[..., None], *given: Any) -> None:
        """A click runs the learner's code too, as when a stepper calls their tool."""
        WATCHDOG.begin()
        try:
            inner(*given)
        except KeyboardInterrupt as reason:
            writers["stderr"](f"{reason}\n")
        finally:
            end()

    def end(result: object = None) -> None:
        WATCHDOG.end()
        limiter.finish()

    _around(shell.display_pub, "publish", publish)
    _around(shell.display_pub, "clear_output", clear_output)
    _around(shell.displayhook, "write_format_data", show_result)
    _around(kernel.comm.Comm, "publish_msg", to_widget)
    _around(shell.kernel.comm_manager, "comm_msg", from_widget)
    shell.events.register("pre_run_cell", lambda cell: WATCHDOG.begin())
    shell.events.register("post_run_cell", end)
    WATCHDOG.watch()


def _around(owner: object, name: str, wrapper: Callable[..., None]) -> None:
    inner = getattr(owner, name)
    setattr(owner, name, lambda *given, **options: wrapper(inner, *given, **options))
