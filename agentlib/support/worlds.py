"""What tools act on. A tool needs no world, but one that has it can be drawn and rewound."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from typing_extensions import TypedDict


class Thing(TypedDict):
    """One part of a world, as it is now. It is for people: no model ever sees it."""

    name: str
    state: str
    icon: str  # an SVG path on a 24 by 24 grid


@dataclass
class Change:
    """Things that changed while no tool ran. Nothing tells the model."""

    step: int  # how many events had happened by then
    things: list[Thing]


class World(Protocol):
    def snapshot(self) -> Any: ...
    def restore(self, snapshot: Any, /) -> None: ...
    def scene(self) -> list[Thing]: ...


class Acting(Protocol):
    """A tool, as far as worlds care."""

    world: World | None


def worlds_of(tools: Mapping[str, Acting]) -> list[World]:
    worlds = [each.world for each in tools.values() if each.world is not None]
    return list({id(world): world for world in worlds}.values())


def checkpoint(tools: Mapping[str, Acting]) -> Callable[[], None]:
    """Returns a function that puts the tools' worlds back as they are now."""
    snapshots = [(world, world.snapshot()) for world in worlds_of(tools)]

    def restore() -> None:
        for world, snapshot in snapshots:
            world.restore(snapshot)

    return restore


def updated(scene: list[Thing], news: list[Thing]) -> list[Thing]:
    return list({thing["name"]: thing for thing in [*scene, *news]}.values())
