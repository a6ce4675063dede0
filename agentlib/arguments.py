"""A request's arguments, as a JSON object or as text."""

import json
import reprlib
from typing import Any

from agentlib.limits import MAX_DEPTH, excess

# `json.dumps` would make one of these at every call.
WRITER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
READER = json.JSONDecoder()


def as_written(parameters: object) -> dict[str, Any] | str:
    """A copy of the parameters if they are a JSON object within the limits. If not, their text."""
    if isinstance(parameters, str):
        return parameters
    try:
        text = WRITER.encode(parameters)
    except (TypeError, ValueError):
        return reprlib.repr(parameters)
    except RecursionError:
        outline = reprlib.Repr()
        outline.maxlevel = MAX_DEPTH + 1  # enough of it to show what is wrong
        return outline.repr(parameters)
    if excess(text) or not isinstance(parameters, dict):
        return text
    copy: dict[str, Any] = READER.raw_decode(text)[0]
    return copy
