"""The bytes of a server's answer, within the time allowed, and the events in them."""

import json
import time
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from agentlib.models.served.chunks import has_news
from agentlib.models.wire import dicts_in

if TYPE_CHECKING:
    from openai import OpenAI


class TooSlow(Exception):
    """Not Python's TimeoutError, since a listener's own errors must not be taken for this."""


class Disconnected(Exception):
    """The connection broke in the middle of the answer."""


class Silence:
    """The SDK's time-out starts anew with each byte, and some servers send blanks for ever. This
    one starts anew only when the answer has grown."""

    def __init__(self, response: Any) -> None:
        self._response = response
        self._seconds = response.request.extensions.get("timeout", {}).get("read") or float("inf")
        self.end()

    def end(self) -> None:
        self._deadline = time.monotonic() + self._seconds

    def pieces(self) -> Iterator[bytes]:
        try:
            for piece in self._response.iter_bytes():
                yield piece
                if time.monotonic() > self._deadline:
                    raise TooSlow
        except Exception:  # the kinds of error depend on the client's HTTP library
            raise (TooSlow if time.monotonic() > self._deadline else Disconnected) from None


def all_of(response: Any) -> bytes:
    silence, pieces = Silence(response), []
    for piece in silence.pieces():
        pieces.append(piece)
        if piece.strip():
            silence.end()
    return b"".join(pieces)


def is_a_stream(response: Any) -> bool:
    """A server may ignore `stream`, and send its whole reply or a web page."""
    kind = response.headers.get("content-type", "")
    return not kind.startswith(("application/json", "text/html"))


def events_in(response: Any, client: "OpenAI") -> Iterator[dict[str, Any]]:
    """The SDK reads the server-sent events. It is given the bytes through our deadline."""
    import openai

    silence = Silence(response)
    if "ndjson" in response.headers.get("content-type", ""):  # Ollama's form: an event a line
        events: Iterable[object] = map(json.loads, _lines(silence.pieces()))
    else:
        timed = type(response)(200, content=silence.pieces(), request=response.request)
        events = openai.Stream(cast_to=object, response=timed, client=client)
    try:
        for event in chain.from_iterable(map(dicts_in, events)):
            yield event
            if has_news(event):
                silence.end()
    except openai.APIError as error:  # how the SDK reports an event that holds an error
        yield {"error": error.body or error.message}
    except (ValueError, RecursionError):  # half an event, so the stream ends here
        return


def _lines(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Not the HTTP library's lines, which also end at signs that JSON allows inside a string."""
    rest = b""
    for piece in pieces:
        *lines, rest = (rest + piece).split(b"\n")
        yield from filter(bytes.strip, lines)
    yield rest
