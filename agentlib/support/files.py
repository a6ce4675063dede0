"""Versioned JSON files, written so that a crash never leaves half of one."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter
from pydantic_core import ErrorDetails, ValidationError, to_jsonable_python

from agentlib.i18n import _
from agentlib.limits import check_size, read_bytes

T = TypeVar("T")


class NewerFile(ValueError):
    """Nothing is wrong with the file. A later release of the course wrote it."""


def write(path: str | os.PathLike[str], kind: str, version: int, data: dict[str, Any]) -> None:
    content = as_bytes(kind, version, data)
    check_size(path, len(content))  # what is saved must load
    write_whole(Path(path), content)


def as_bytes(kind: str, version: int, data: dict[str, Any]) -> bytes:
    text = json.dumps(
        {"format": kind, "version": version, **data},
        ensure_ascii=False,
        indent=1,
        default=lambda value: to_jsonable_python(value, fallback=str, bytes_mode="base64"),
    )
    return f"{text}\n".encode(errors="backslashreplace")


def write_whole(path: Path, content: bytes) -> None:
    """A finished draft takes the file's place, so nobody ever reads half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read(path: str | os.PathLike[str], kind: str, version: int, shape: type[T]) -> T:
    content, data = read_bytes(path), None
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        if not content or b"{" in content[:8]:  # it begins as our files do, in any encoding
            text = _("{path} is not complete JSON: {reason}. It may have been cut short.")
            raise ValueError(text.format(path=path, reason=error)) from None
    if not isinstance(data, dict) or data.pop("format", None) != kind:
        text = _('{path} is some other kind of file: its "format" is not "{kind}".')
        raise ValueError(text.format(path=path, kind=kind))
    if isinstance(found := data.pop("version", None), int) and found > version:
        text = _(
            "{path} is from a newer release: it has version {found}, and this code reads "
            "{version}. Update the course."
        )
        raise NewerFile(text.format(path=path, found=found, version=version))
    if found not in range(1, version + 1):  # `shape` must fit every earlier version too
        text = _('{path} is damaged: its "version" is not {version}.')
        raise ValueError(text.format(path=path, version=version))
    return checked(path, data, shape)


def checked(path: str | os.PathLike[str], data: object, shape: type[T]) -> T:
    try:
        return cast(T, _adapter(shape).validate_python(data, extra="allow"))
    except ValidationError as error:
        first = _most_telling(error.errors())
        text = _("{path} is damaged at {place}: {reason}.")
        place = ".".join(map(str, first["loc"]))
        raise ValueError(text.format(path=path, place=place, reason=first["msg"])) from None


_adapter: Any = cache(TypeAdapter)  # a long run asks for the same one at every event


def _most_telling(errors: list[ErrorDetails]) -> ErrorDetails:
    """A damaged message fails as every kind of message. Only its own kind's error is of use."""
    other_kinds = {each["loc"][:-1] for each in errors if each["loc"][-1:] == ("role",)}
    return next((each for each in errors if each["loc"][:-1] not in other_kinds), errors[0])
