"""An MCP tool's result, which may have several parts of several kinds, as one text."""

import json
from contextlib import suppress
from typing import Any

from agentlib.i18n import _


def text_of(result: Any) -> str:
    parts, data = [_as_text(part) for part in result.content], result.structured_content
    if data is not None and not _repeats(parts, data):
        parts.append(json.dumps(data, ensure_ascii=False))
    return "\n".join(parts)


def _repeats(parts: list[str], data: Any) -> bool:
    """Whether the text is the data once more. It may be only a summary, as "2 rooms found." is."""
    forms = [[data]]
    if isinstance(data, dict) and data.keys() == {"result"}:  # how the SDK wraps a plain value
        value = data["result"]
        forms += [[value], value] if value and isinstance(value, list) else [[value]]
    return any(len(form) == len(parts) and all(map(_says, parts, form)) for form in forms)


def _says(text: str, value: Any) -> bool:
    with suppress(ValueError, RecursionError):
        return bool(text == value or json.loads(text) == value)
    return False


def _as_text(part: Any) -> str:
    """Only text reaches the model, so it is told what else there was."""
    inner = getattr(part, "resource", part)
    if isinstance(text := getattr(inner, "text", None), str):
        return text
    about = getattr(inner, "uri", None) or getattr(inner, "mime_type", "")
    return _("[{kind}, which is not text: {about}]").format(kind=part.type, about=about)
