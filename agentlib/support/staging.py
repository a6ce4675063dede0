"""All that pictures know of a run beyond its events. No model sees it, and no loop depends on it.

It watches the events go by, and compares the tools' worlds with what it saw before. That tells who
changed a world: a tool, or something outside the run, such as a cell that a person ran.
"""

import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from agentlib.messages import Message
from agentlib.support import readings
from agentlib.support.readings import Reading
from agentlib.support.trace import Trace
from agentlib.support.worlds import Acting, Change, Thing, World, updated, worlds_of

if TYPE_CHECKING:
    from agentlib.run import Event


@dataclass
class Staging:
    """A step is the number of events that have happened."""

    scene: list[Thing] = field(default_factory=list)  # the tools' worlds, at the start
    acted: dict[int, list[Thing]] = field(default_factory=dict)  # what a tool changed, by step
    outside: list[Change] = field(default_factory=list)  # what changed while no tool ran
    edited: list[str] = field(default_factory=list)  # requests whose outcome a person made up
    trace: Trace | None = None  # only when `watch` has run somebody's own loop
    # What the model read in each cycle, from the first in which that was not the whole history:
    read: list[Reading] = field(default_factory=list)
    transcribed: bool = False  # it is another agent's run, and only its messages are known

    def __post_init__(self) -> None:
        self._worlds: list[World] = []
        self._last: list[Thing] | None = None
        self._last_read: list[Message] = []

    def __getstate__(self) -> dict[str, Any]:
        """A copy watches nothing, since a world may hold a database that can't be copied."""
        return vars(self) | {"_worlds": []}

    @classmethod
    def of(cls, tools: Mapping[str, Acting], trace: Trace | None = None) -> "Staging":
        staging = cls(trace=trace)
        readings.take()  # an earlier call's is not this run's
        staging._worlds = worlds_of(tools)
        staging.scene = staging._now()
        return staging

    def at(self, step: int) -> tuple[list[Thing], list[Thing]]:
        """The worlds at this step, and those things in them that are as the outside left them."""
        news = [(change.step, True, change.things) for change in self.outside]
        news += [(number, False, things) for number, things in self.acted.items()]
        scene, strange = self.scene, list[Thing]()
        for number, from_outside, things in sorted(news, key=lambda each: each[:2]):
            if number <= step:
                scene = updated(scene, things)
                strange = [thing for thing in strange + things * from_outside if thing in scene]
        return scene, strange

    def look(self, step: int) -> bool:
        """No tool has run since the last look, so whatever is new came from outside."""
        with suppress(Exception):  # a world that can't be drawn must not end the run
            if things := self._news(step):
                self.outside.append(Change(step, things))
                return True
        return False

    def after(self, event: "Event", step: int, messages: list[Message]) -> None:
        """Call this with each event, as soon as it has happened."""
        given = readings.take()  # after any other phase, it is that of a model inside a tool
        if event.phase == "decide" and not self.trace and (given is not None or self.read):
            self._keep(given, messages[:-1])
        if not self._worlds:
            return
        if not (event.phase == "execute" and (seen := event.observation) and seen.ran):
            self.look(step - 1)
            return
        try:
            if things := self._news(step):
                self.acted[step] = things
        except Exception:  # nor may it hide that its tool has run
            event.observation = replace(seen, detail=seen.detail + traceback.format_exc())

    def _keep(self, given: list[Message] | None, history: list[Message]) -> None:
        given = history if given is None else given
        if self.read or given != history:
            self.read.append(reading := Reading.after(self._last_read, given))
            self._last_read = self._last_read[: reading.kept] + reading.added

    def _now(self) -> list[Thing]:
        return updated([], [thing for world in self._worlds for thing in world.scene()])

    def _news(self, step: int) -> list[Thing]:
        before, self._last = self._last, (now := self._now())
        known = now if now == before else self.at(step)[0]  # which takes longer
        return [thing for thing in now if thing not in known]
