"""Granite on the course's site, where the page keeps its files and runs its arithmetic.

The page's half is `agentcourse/site/extension/model.js`. Python asks it one thing at a time, and
waits for the answer in a way that lets the page's clicks through.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from agentlib.i18n import _
from agentlib.messages import ModelError
from agentlib.models.streaming import pass_on

IS_HERE = sys.platform == "emscripten"
STATE = Path("/drive/.real-model")  # no file: the page answers for it, even where nothing can wait
SCRIPT = """
let hasNews = false;
new BroadcastChannel("agentcourse-model").onmessage = () => (hasNews = true);
({
    hasNews: () => hasNews && !(hasNews = false),
    ask: (channel, question) => new Promise((resolve) => {
        const out = new BroadcastChannel(channel), back = new BroadcastChannel(crypto.randomUUID());
        back.onmessage = ({ data }) => (back.close(), resolve(data));
        out.postMessage({ ...JSON.parse(question), replyTo: back.name });
        out.close();
    }),
    lock: (name) => new Promise((give) => navigator.locks.request(name, () => new Promise(give))),
})"""


def state() -> dict[str, Any]:
    """Whether the model is `ready`, and any `obstacle` to running it."""
    if _script().hasNews():
        _state.cache_clear()
    return _state()


@cache
def _state() -> dict[str, Any]:
    try:
        return dict(json.loads(STATE.read_bytes()))
    except OSError:
        return {"ready": False, "obstacle": "window"}


def ask(what: str, *given: object) -> Any:
    answer = _wait(_script().ask, _channel(), json.dumps({"what": what, "given": given}))
    if answer.trouble or what == "fetch":
        _state.cache_clear()
    if answer.trouble == "interrupted":
        raise KeyboardInterrupt
    if answer.trouble:
        raise ModelError(in_words(answer.trouble).format(reason=answer.reason))
    return json.loads(answer.value) if isinstance(answer.value, str) else answer.value.to_py()


@contextmanager
def alone() -> Iterator[None]:
    """A tab's notebooks share one engine, and each question would wipe out the other's cache."""
    release = _wait(_script().lock, _channel())
    try:
        yield
    finally:
        release()


def download() -> None:
    """A part at a time, so that the listener can stop it, and the next try goes on from there."""
    share = 0.0
    while (share := ask("fetch", share)) < 1:
        pass_on(f"{_('Downloading Granite 4.0 350M from this site')}: {int(100 * share)}%\n")
    pass_on(_("Starting the model. This takes some seconds.") + "\n")
    ask("about")


def in_words(trouble: str) -> str:
    return {
        "absent": _("This site was built without the live model."),
        "browser": _(
            "This browser can't run the model live, since it lacks WebAssembly's JSPI. Chrome and "
            "Edge have that, from version 137."
        ),
        "device": _("To run the model live, a device needs 4 GB of memory, and this one has less."),
        "window": _(
            "This window can't keep the live model. Use an https address, and no private window."
        ),
        "storage": _(
            "This browser has no room for the model beside your notebooks, so none of it was kept. "
            "Your work is safe. Free some disk space, or leave the private window, and try again."
        ),
        "network": _(
            "The download broke off ({reason}). Check the network, and press the button again: it "
            "goes on where it stopped. If that doesn't help, reload the page."
        ),
        "missing": _(
            "A part of the model is missing or damaged. Run the cell again, and press “Run the "
            "real model here” to fetch that part."
        ),
        "removed": _("The model was removed, so its download has stopped."),
        "start": _("The model didn't start in two minutes. Check the network, and try again."),
        "engine": _(
            "The model stopped, most likely for lack of memory ({reason}). Your work is safe. "
            "Close other tabs and programs, and try again, or remove the model in the bar above."
        ),
    }[trouble]


def _wait(start: Any, *given: str) -> Any:
    from pyodide.ffi import can_run_sync, run_sync

    if not can_run_sync():
        text = _(
            "In a browser, a button of your own or a console's tool can't wait for the live "
            "model. Call it from a cell."
        )
        raise ModelError(text)
    return run_sync(start(*given))


@cache
def _channel() -> str:
    return str(state()["channel"])


@cache
def _script() -> Any:
    from pyodide.code import run_js

    return run_js(SCRIPT)
