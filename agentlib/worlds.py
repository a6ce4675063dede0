"""What tools act on. A tool needs no world, but one that has it can be drawn and rewound."""

from typing import Any, Protocol

from typing_extensions import TypedDict


class Thing(TypedDict):
    """One part of a world, as it is now. It is for people: no model ever sees it."""

    name: str
    state: str
    icon: str  # an SVG path on a 24 by 24 grid


class World(Protocol):
    def snapshot(self) -> Any: ...
    def restore(self, snapshot: Any, /) -> None: ...
    def scene(self) -> list[Thing]: ...
