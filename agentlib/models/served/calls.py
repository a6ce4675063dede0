"""The pieces of a stream's tool calls, as the calls that the whole reply would have held.

Each server labels, cuts and repeats the pieces in its own way. So the labels only sort them into
groups, and the JSON in a group then says which calls it holds.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from agentlib.models.wire import function_of, read_arguments, without_repeats

Body = dict[str, Any]


def name_in(piece: Body) -> str:
    return str(function_of(piece).get("name") or "")


def arguments_in(piece: Body) -> str:
    given = function_of(piece).get("arguments")
    return given if isinstance(given, str) else "" if given is None else json.dumps(given)


@dataclass
class Group:
    id: object = None
    name: str = ""
    last_sign: str = ""  # of the arguments so far
    pieces: list[Body] = field(default_factory=list)

    def takes(self, piece: Body) -> bool:
        name = name_in(piece)
        has_other_id = bool(self.id and piece.get("id") and piece["id"] != self.id)
        if not (name and self.name):  # some servers give every piece a new id
            return not (has_other_id and self.last_sign == "}" and not arguments_in(piece))
        may_be_its_rest = bool(self.id and not self.last_sign)  # a name can be cut too
        return not has_other_id and (name == self.name or may_be_its_rest)

    def add(self, piece: Body) -> None:
        name = name_in(piece)
        self.id = self.id or piece.get("id")
        self.name = name if name.startswith(self.name) else self.name + name
        self.last_sign = arguments_in(piece).strip()[-1:] or self.last_sign
        self.pieces.append(piece)


def join_calls(pieces: list[Body]) -> list[Body]:
    groups = _groups(pieces)
    groups = [group for group in groups if group.name or group.last_sign] or groups
    return without_repeats([call for group in groups for call in _calls(group)], streamed=True)


def _groups(pieces: list[Body]) -> list[Group]:
    """An index should say whose piece this is. Some servers number every call 0, or none."""
    groups: list[Group] = []
    latest: dict[tuple[str, str], Group] = {}  # by index and id, either of which may be "None"
    for piece in pieces:
        index, id = str(piece.get("index")), str(piece.get("id") or None)
        by_id_alone = latest.get(("None", id)) if piece.get("id") and not name_in(piece) else None
        group = latest.get((index, id)) or by_id_alone or latest.get((index, "None"))
        if not (group and group.takes(piece)):
            groups.append(group := Group())
            latest |= {(i, d): group for i in (index, "None") for d in (id, "None")}
        group.add(piece)
    return groups


def _calls(group: Group) -> Iterator[Body]:
    """One call, unless its name came again with other arguments."""
    found: list[tuple[Body, list[str]]] = []
    last: object = None
    for text, value, opening in _values(group.pieces):
        is_nothing_new = bool(found and not opening) if value == {} else value == last
        if is_nothing_new:
            continue
        if last == {} and (group.id or not opening):  # it only stood in for the real ones
            found[-1][1][:] = [text]
        elif opening or not found:
            found.append((opening, [text]))
        else:  # the model's own broken JSON
            found[-1][1].append(text)
        last = value
    if last == {} and group.id and len(found) > 1:
        found.pop()
    # A call's other fields, such as a signature, may come with any of its pieces.
    fields = {k: v for piece in group.pieces[::-1] for k, v in piece.items() if v not in (None, "")}
    for number, (opening, texts) in enumerate(found or [({}, [])]):
        call = opening if number else fields
        written: Body = {"name": group.name, "arguments": "".join(texts)}
        if isinstance(call.get("function"), dict):
            written = {"function": call["function"] | written}
        yield call | written


def _values(pieces: list[Body]) -> Iterator[tuple[str, object, Body]]:
    """Each JSON object in the arguments, and then what is left: its text, its value, and the piece
    that named the tool just before it, if one did."""
    texts = [arguments_in(piece) for piece in pieces]
    starts = [*accumulate(map(len, texts), initial=0)]
    named = {at: piece for at, piece in zip(starts, pieces, strict=False) if name_in(piece)}
    whole, end = "".join(texts), 0
    while rest := whole[end:].lstrip():
        begun, start = end, len(whole) - len(rest)
        opening = next((named[at] for at in range(begun, start + 1) if at in named), {})
        try:
            value, end = json.JSONDecoder().raw_decode(whole, start)
        except (ValueError, RecursionError):
            value = []
        if isinstance(value := read_arguments(value), dict):  # which undoes a second encoding
            yield whole[begun:end], value, opening
            continue
        left = [t for at, t in zip(starts, texts, strict=False) if at >= begun and t.strip()]
        text = left[-1] if _last_holds_all(left) else whole[begun:]
        yield text, read_arguments(text), opening if rest[0] == "{" else {}
        return


def _last_holds_all(texts: list[str]) -> bool:
    """Some servers send all that there is so far, in place of what is new."""
    if len(texts) < 2 or not isinstance(read_arguments(last := texts[-1]), dict):
        return False
    return last.startswith("".join(texts[:-1])) or all(map(last.startswith, texts))
