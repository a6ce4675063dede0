"""Finding the data in whatever a function returns: rows, tables, arrays, responses, objects."""

import inspect
import io
import re
from collections import UserString
from collections.abc import Iterable, Iterator, Mapping, MappingView, Sequence, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from itertools import islice
from typing import Any

from pydantic_core import to_jsonable_python

from agentlib.i18n import _
from agentlib.limits import MAX_DEPTH

MAX_ITEMS = 100_000  # far more than a model is shown, and an end to what has none
ADDRESS = re.compile(r"<.* at 0x[0-9a-fA-F]+.*>", re.DOTALL)
LEFT_OUT = "..."
# A run and an observation are known by their keys, as `asdict` or pydantic may have copied them.
RECORDS = ({"goal", "specs", "events", "stop"}, {"request", "status", "text", "ran"})
FOR_THE_PERSON = ("detail", "raised", "staging")


def as_data(result: object) -> Any:
    """Only dicts, lists, strings, numbers, booleans and None."""
    return _for_the_model(_Reader().read(result))


def _for_the_model(data: Any) -> Any:
    if isinstance(data, list):
        return [_for_the_model(item) for item in data]
    if not isinstance(data, dict):
        return data
    private = FOR_THE_PERSON if any(keys <= data.keys() for keys in RECORDS) else ()
    return {key: _for_the_model(value) for key, value in data.items() if key not in private}


def unreadable(value: object) -> str:
    return _(
        "(The tool ran, but the `{kind}` in its result can't be written as text. "
        "Tell the user that the tool should return a string, a list or a dict.)"
    ).format(kind=type(value).__name__)


class _Reader:
    def __init__(self) -> None:
        self.inside: list[int] = []  # objects often point back to the one that holds them
        self.objects = 0

    def read(self, value: Any) -> Any:
        if value is None or type(value) in (str, int, bool):
            return value
        if isinstance(value, Enum) or hasattr(type(value), "__pydantic_serializer__"):
            return self._by_pydantic(value)
        if isinstance(value, dict):
            return self._named(value.items())
        if isinstance(value, Sequence) and hasattr(value, "_fields"):  # and SQLAlchemy's row
            return self._named(zip(value._fields, value, strict=True))
        if isinstance(value, list | tuple | set | frozenset):
            return [self.read(item) for item in value]
        if isinstance(value, bytes | bytearray | memoryview):
            return _decoded(bytes(value))
        if isinstance(value, io.StringIO | io.BytesIO):
            return self.read(value.getvalue())
        if isinstance(value, Iterator):
            return self._items(value)
        if is_dataclass(value) and not isinstance(value, type):
            return self._attributes(value, [field.name for field in fields(value)])
        return self._by_pydantic(value)

    def _by_pydantic(self, value: Any) -> Any:
        """It knows dates, paths, decimals and more."""
        return to_jsonable_python(value, fallback=self._other, inf_nan_mode="strings")

    def _other(self, value: Any) -> Any:
        """Libraries are known by their methods, so that none has to be installed or imported."""

        def has(*names: str) -> bool:
            return all(hasattr(type(value), name) for name in names)

        if isinstance(value, type | UserString):
            return str(value)
        if isinstance(value, Mapping):
            return self._named(value.items())
        if isinstance(value, Sequence) and has("keys"):  # sqlite3's row
            return self._named(zip(value.keys(), value, strict=True))  # type: ignore[attr-defined]
        if has("itertuples", "reset_index"):  # pandas' table, whose own text leaves rows out
            numbered = value.index.names == [None] and value.index.dtype.kind == "i"
            table = value if numbered else value.reset_index(allow_duplicates=True)
            rows = islice(table.itertuples(index=False, name=None), MAX_ITEMS)
            return [self._named(zip(table.columns, row, strict=True)) for row in rows]
        if has("items", "reset_index"):  # pandas' column
            return self._named(value.items())
        if has("dtype", "tolist") and getattr(value.dtype, "kind", "") in ("M", "m"):
            return value.astype(str).tolist()  # NumPy's times, which would become nanoseconds
        if has("to_dicts"):  # Polars' table
            return self.read(value.head(MAX_ITEMS).to_dicts())
        if has("to_list"):  # and its column
            return self.read(value.to_list())
        if has("tolist"):  # an array
            return self.read(value.tolist())
        if has("raise_for_status", "text") and hasattr(value, "status_code"):  # requests, httpx
            return {"status": value.status_code, "text": value.text}
        if has("itertext", "findall"):
            from xml.etree.ElementTree import tostring

            return tostring(value, encoding="unicode")
        if isinstance(value, re.Match):
            return self.read({"match": value[0], "groups": value.groupdict() or value.groups()})
        if isinstance(value, Sequence | Set | MappingView) and isinstance(value, Iterable):
            return self._items(value)
        if has("savefig") or has("get_figure") or has("getpixel"):  # a picture
            return unreadable(value)
        if isinstance(value, partial):  # its text shows what it binds
            return unreadable(value)
        return self._object(value)

    def _object(self, value: Any) -> Any:
        text = str(value)
        is_label = text.startswith("<") and text == repr(value)
        if is_label and isinstance(value, Iterable):
            return self._items(value)
        if not (is_label and ADDRESS.fullmatch(text)):
            return text  # its author has chosen what to show
        properties = inspect.getmembers(type(value), inspect.ismemberdescriptor)
        names = [*getattr(value, "__dict__", ()), *(name for name, _slot in properties)]
        public = [name for name in names if not name.startswith("_") and hasattr(value, name)]
        if not public or inspect.isawaitable(value) or inspect.isasyncgen(value):
            return unreadable(value)
        return self._attributes(value, public)

    def _attributes(self, value: object, names: list[str]) -> Any:
        self.objects += 1
        if id(value) in self.inside or len(self.inside) > MAX_DEPTH or self.objects > MAX_ITEMS:
            return LEFT_OUT
        self.inside.append(id(value))
        data = self._named((name, getattr(value, name)) for name in names)
        self.inside.pop()
        return data

    def _items(self, values: Iterable[Any]) -> list[Any]:
        items = [self.read(item) for item in islice(values, MAX_ITEMS + 1)]
        return [*items[:MAX_ITEMS], LEFT_OUT] if len(items) > MAX_ITEMS else items

    def _named(self, pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for key, value in pairs:
            name = stem = key if type(key) is str else _key(key)
            number = 1
            while name in data:  # a join can give two columns called `id`
                number += 1
                name = f"{stem}_{number}"
            data[name] = self.read(value)
        return data


def _key(key: object) -> str:
    try:
        return str(next(iter(to_jsonable_python({key: None}, fallback=str))))
    except (TypeError, ValueError):
        return str(key)


def _decoded(content: bytes) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError:
        return repr(content)
