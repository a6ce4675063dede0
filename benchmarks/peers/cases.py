"""Eleven things that go wrong. `faults.py` runs this with a library and a case."""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from .kernel import in_kernel
from .trial import Trial, asking

SECRET = "made-up-password"
FLOOD = 10_000_000  # characters
CAP = 200  # requests, for a library that would go on
SLOW = 5  # seconds that the interrupted tool would take


class Finding(NamedTuple):
    cell: str
    handled: bool  # by what agentlib promises; a peer may well choose otherwise
    evidence: str


def told(trial: Trial, tool_runs: int) -> Finding:
    """Did the model hear of the fault and go on, after just so many runs of the tool?"""
    if trial.escaped:
        cell = trial.ending
    elif trial.tool_runs != tool_runs:
        cell = "tool ran" if trial.tool_runs else "tool didn't run"
    elif not trial.given.observations:
        cell = "run ends, model not told"
    else:
        cell = "model told"
    return Finding(cell, cell == "model told" and trial.finished, trial.evidence())


def bad_request(tool: str, arguments: str, library: str) -> Finding:
    trial = Trial(library)
    trial.play((tool, arguments))
    return told(trial, tool_runs=0)


def with_failing_tool(problem: Exception, library: str) -> Trial:
    def work(number: int) -> str:
        raise problem

    trial = Trial(library, work)
    trial.play(asking(1))
    return trial


def tool_raises(library: str) -> Finding:
    return told(with_failing_tool(ValueError("no such item"), library), tool_runs=1)


def tool_exits(library: str) -> Finding:
    trial = Trial(library, lambda number: sys.exit(1))
    trial.play(asking(1))
    return told(trial, tool_runs=1)


def flood(library: str) -> Finding:
    trial = Trial(library, lambda number: "x" * FLOOD)
    trial.play(asking(1))
    size = sum(map(len, trial.given.observations))
    sent = f"{size / 1e6:.0f} MB sent" if size >= 1e6 else f"{size / 1e3:.0f} kB sent"
    cell = trial.ending if trial.escaped else sent
    return Finding(cell, trial.finished and 0 < size < FLOOD / 100, trial.evidence())


def secret(library: str) -> Finding:
    trial = with_failing_tool(ConnectionError(f"can't log in with {SECRET}"), library)
    sent = SECRET in repr(trial.script.given)  # anywhere in the input, not only in an observation
    cell = "secret sent" if sent else "not sent"
    if trial.escaped:
        cell += f"; {trial.ending}"
    return Finding(cell, trial.finished and trial.tool_runs == 1 and not sent, trial.evidence())


def repetition(library: str) -> Finding:
    trial = Trial(library)
    trial.play(*[asking(1)] * CAP)
    calls = trial.script.calls
    cell = (
        f"still going after {CAP} calls" if calls > CAP else f"{trial.ending} after {calls} calls"
    )
    return Finding(cell, 1 < calls <= CAP and not trial.escaped, trial.evidence())


def ctrl_c(library: str) -> Finding:
    """The first call of the tool returns, and the second is interrupted."""
    pressed: list[float] = []
    tool_ended = threading.Event()

    def press() -> None:
        pressed.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    def work(number: int) -> str:
        if number == 2:
            threading.Timer(0.2, press).start()
            try:
                time.sleep(SLOW)
            finally:
                tool_ended.set()
        return f"item {number}"

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
    trial = Trial(library, work)
    trial.play(asking(1), asking(2))
    if not isinstance(trial.escaped, KeyboardInterrupt):
        return Finding(trial.ending, False, trial.evidence())
    delay = time.monotonic() - pressed[0]
    stop = "stops at once" if delay < 1 else "waits for the tool"
    if not tool_ended.is_set():
        stop += ", tool runs on"

    trial.resume(trial.escaped)
    requests, observations = trial.given
    if trial.escaped:
        history = f"continuing {trial.ending}"
    elif not any("item 1" in text for text in observations):
        history = "no history"
    elif requests != len(observations):
        history = "a request left unanswered"
    else:
        history = "history continues" if requests == 2 else "history continues, minus that call"
    handled = delay < 1 and history == "history continues" and trial.finished
    return Finding(f"{stop}; {history}", handled, f"stopped in {delay:.2f} s; {trial.evidence()}")


def plain_call(library: str) -> Finding:
    trial = Trial(library)
    trial.play(asking(1))
    works = trial.finished and trial.tool_runs == 1
    return Finding("works" if works else trial.ending, works, trial.evidence())


def notebook(library: str) -> Finding:
    cell = f"import json, {__package__}.cases as c; print(json.dumps(c.plain_call({library!r})))"
    return Finding(*json.loads(in_kernel(cell).splitlines()[-1]))


CASES: dict[str, Callable[[str], Finding]] = {
    "Invented tool": partial(bad_request, "invented", '{"number": 1}'),
    "Broken JSON": partial(bad_request, "look_up", '{"number": 1'),
    "Wrong type": partial(bad_request, "look_up", '{"number": "one"}'),
    "Extra argument": partial(bad_request, "look_up", '{"number": 1, "colour": "red"}'),
    "Tool raises": tool_raises,
    "Tool calls `sys.exit`": tool_exits,
    "Tool returns 10 MB": flood,
    "Secret in an exception": secret,
    "Endless repetition": repetition,
    "Ctrl-C during a tool": ctrl_c,
    "Synchronous call in a notebook": notebook,
}

if __name__ == "__main__":
    library, case = sys.argv[1:]
    print(json.dumps(CASES[case](library)))
