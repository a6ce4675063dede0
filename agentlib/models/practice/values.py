"""The values that a text holds: numbers, names and the like in a goal, data in an observation."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from agentlib.models.practice.words import lexicon


class Value(NamedTuple):
    kind: str
    text: str
    start: int
    end: int

    def overlaps(self, other: "Value") -> bool:
        return self.start < other.end and other.start < self.end


def find_values(text: str) -> list[Value]:
    kinds = "|".join(f"(?P<{kind}>{regex})" for kind, regex in lexicon()["values"].items())
    found = re.finditer(kinds.replace("NUMBER_WORD", "|".join(lexicon()["numbers"])), text)
    return [Value(str(m.lastgroup), _unquoted(m[0]), *m.span()) for m in found]


def _unquoted(text: str) -> str:
    return text[1:-1] if text[0] in "\"'“‘«" else text.rstrip("?.")  # noqa: RUF001


def to_number(text: str) -> float:
    if text.isdecimal():
        return int(text)  # a float would round a long id
    numbers, total, part = lexicon()["numbers"], 0.0, 0.0
    for word in re.split(r" |(?<=[a-z]{2})-", text.lower().replace(",", "")):
        number = numbers[word] if word in numbers else float(word)
        if word in numbers and number >= 100:
            total, part = (
                (total, (part or 1) * 100) if number == 100 else (total + (part or 1) * number, 0)
            )
        else:
            part += number
    return int(total + part) if (total + part).is_integer() else total + part


def read_data(text: str) -> Any:
    """The JSON or Python data in a text, such as `User data: {'id': 123}`, or else the text."""
    found = re.search(r"[\[{].*[\]}]", text, flags=re.DOTALL)
    for candidate in (text, found[0] if found else ""):
        for parse in (json.loads, ast.literal_eval):
            with suppress(Exception):
                return parse(candidate)
    return text


def facts(data: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value in some data, with the key that it stands under."""
    if isinstance(data, dict):
        for name, value in data.items():
            yield from facts(value, str(name))
    elif isinstance(data, list | tuple):
        for value in data:
            yield from facts(value, key)
    elif isinstance(data, str | int | float):
        yield key, data
