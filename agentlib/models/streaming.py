"""A reply's text, while it is being written.

The listener isn't an argument of the model, so that a model stays `model(messages, specs)`, and
is heard through any function that wraps it.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from agentlib.messages import Reply


class Listener(NamedTuple):
    hear: Callable[[str], object]
    prose_only: bool


_NOBODY = Listener(lambda piece: None, prose_only=False)
_listener: ContextVar[Listener] = ContextVar("listener", default=_NOBODY)


@contextmanager
def listening(listener: Callable[[str], object], prose_only: bool = False) -> Iterator[None]:
    """Inside the block, `listener` gets each piece. If it raises, the model stops writing.

    With `prose_only`, the pieces add up to each reply's `content`: no requests, and no thinking.
    """
    token = _listener.set(Listener(listener, prose_only))
    try:
        yield
    finally:
        _listener.reset(token)


def pass_on(piece: str, prose: bool = True) -> None:
    """A model calls this with each piece that it writes. An empty one says that it is at work."""
    listener = _listener.get()
    if not listener.prose_only or (prose and piece):
        listener.hear(piece)


def pass_on_whole(reply: Reply) -> Reply:
    """For a model that has its reply all at once."""
    return pass_on_prose(lambda: reply)


def pass_on_prose(write: Callable[[], Reply], sure: Callable[[str], str] | None = None) -> Reply:
    """Have a reply written, so that a listener for prose hears its content exactly once.

    `sure` takes each piece in turn, and gives what has now become certain of the content. That is
    heard at once, and the rest when the reply is complete.
    """
    listener = _listener.get()
    if not listener.prose_only:
        return write()
    heard: list[str] = []
    half = ""

    def hear(piece: str) -> None:
        nonlocal half
        new = with_whole_letters(half + sure(piece)) if sure else ""
        new, half = (new[:-1], new[-1]) if "\ud800" <= new[-1:] <= "\udbff" else (new, "")
        if new:
            heard.append(new)
            listener.hear(new)

    with listening(hear, prose_only=True):
        reply = write()
    if rest := _unheard_part(reply["content"], "".join(heard)):
        listener.hear(rest)
    return reply


def _unheard_part(content: str, heard: str) -> str:
    for start in (heard, heard.lstrip()):
        if content.startswith(start):
            return content.removeprefix(start)
    return "" if heard.endswith(content) else content  # it began with what proved to be thinking


def with_whole_letters(text: str) -> str:
    """An emoji may come in two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def unheard() -> AbstractContextManager[None]:
    """Inside the block, the listener gets no text. It can still stop the model."""
    listener = _listener.get()
    return listening(lambda piece: None if listener.prose_only else listener.hear(""))
