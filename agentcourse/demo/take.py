"""One live run, in a world of its own, that follows a script as far as the script goes.

There is no rewinding. To go another way from an earlier step, a new take plays the old one's
replies and approvals in a new world, through the ordinary loop. No model is asked twice, and
the world is always just what the run's own events have made of it.
"""

import re
import time
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from typing import Any

from agentcourse.demo import cast
from agentcourse.demo.scenarios import scenarios
from agentcourse.demo.script import Script
from agentcourse.real.large import LargeModel
from agentlib import Agent, Observation, Tool, ToolError
from agentlib.i18n import _
from agentlib.loop import Steps
from agentlib.messages import ERROR, Message, Model, ModelError, NotRecorded, Reply, Spec
from agentlib.policy import Verdict
from agentlib.run import Event
from agentlib.views import wording
from agentlib.views.live import LiveRun


class Take(LiveRun):
    def __init__(self, script: Script) -> None:
        self.script, self.scenario = script, scenarios()[script.scenario]
        self.world = self.scenario.world()
        names = [name for name in self.scenario.tools.split() if name not in script.off]
        self.tools = {name: self.world.tools[name] for name in names}
        self._replies = list(script.replies)  # to play before any model is asked
        self._labels = list(script.labels)
        self.is_unrecorded = False  # whether that is why the model failed
        self.asked_at = time.monotonic()  # when a model was last asked
        super().__init__(Agent(self._decide, self.tools, policy=self._judge), script.goal)
        self.run.model = self._label()
        self._steps = self._directed(self._steps)
        self._change_the_world()
        while not self.run.stop and (len(self.run.events) < script.steps or script.ended):
            self.advance()

    def advance(self, wait: bool = True) -> None:
        if not self.deciding:
            self.asked_at = time.monotonic()
        super().advance(wait)

    def close(self) -> None:
        self.on_change = lambda: None
        self.stop()
        self.world.close()

    def until(self, step: int) -> Script:
        """The script of this run up to a step. An approval that is due there is left open."""
        script, past = self.script, self.run.events[:step]
        return replace(
            script,
            models={n: key for n, key in script.models.items() if n <= self.cycle_at(step) + 1},
            mishaps=tuple((at, key) for at, key in script.mishaps if at <= step),
            forged={at: text for at, text in script.forged.items() if at <= step},
            approved=tuple(at for at, event in enumerate(past[:-1], 1) if event.approved),
            replies=tuple(event.reply for event in past if event.phase == "decide" and event.reply),
            labels=tuple(self._labels[: self.cycle_at(step)]),
            steps=len(past),
            ended=False,
        )

    def so_far(self) -> Script:
        whole = self.until(len(self.run.events))
        return replace(whole, forged=self.script.forged, ended=self.run.stop is not None)

    def cycle_at(self, step: int) -> int:
        past = self.run.events[:step]
        return past[-1].cycle if past else 0

    @property
    def next_model(self) -> str:
        return self.script.model_in(self.cycle_at(len(self.run.events)) + 1)

    @property
    def in_trouble(self) -> bool:
        """The model is slow, or has failed, or has replied with nothing."""
        return bool(self.deciding) or self.run.stop in ("model_error", "empty")

    @property
    def needs_the_audience(self) -> bool:
        return self.decides_after(len(self.run.events)) and self.next_model == cast.AUDIENCE

    def hear(self, reply: Reply) -> None:
        self._replies.append(reply)
        self.advance()

    def obstacle(self) -> str:
        """Why the next event may not be taken unless the instructor says so."""
        latest = self.run.events[-1] if self.run.events else None
        if self.run.stop:
            return ""
        if self.deciding:
            return self.deciding.caption
        if self.needs_the_audience:
            return _("The next reply is the audience's.")
        if self.decides_after(len(self.run.events)):
            free = cast.is_free(self.next_model, self.scenario)
            return "" if free else _("The next reply may cost money, so it has not been asked for.")
        if not (latest and latest.phase == "request" and latest.request):
            return ""
        tool = self.tools.get(latest.request["tool"])
        if latest.needs_approval:
            return wording.caption(latest)
        if tool and tool.cost and len(self.run.events) not in self.script.forged:
            return _("`{tool}` costs money, so it has not run.").format(tool=tool.name)
        return ""

    def _label(self) -> str:
        """Whoever wrote the replies so far, and whoever is to write the next."""
        coming = cast.label(self.script.model_in(len(self._labels) + 1), self.scenario)
        labels = self._labels if self.run.stop == "finished" else [*self._labels, coming]
        text = _("from cycle {cycle}: {model}")
        changes = [
            text.format(cycle=cycle, model=label)
            for cycle, (earlier, label) in enumerate(pairwise(labels), 2)
            if label != earlier
        ]
        return " · ".join([labels[0], *changes])

    def _decide(self, messages: list[Message], specs: list[Spec]) -> Reply:
        if self._replies:
            return self._replies.pop(0)
        if self.script.ended:  # the error's own words are not kept: they may hold secrets
            raise ModelError(_("The model failed here earlier."))
        model = cast.model(self.next_model, self.scenario)
        try:
            return model(messages, specs)
        except NotRecorded:
            self.is_unrecorded = True
            raise ModelError(not_recorded(model)) from None

    def _judge(self, tool: Tool, parameters: dict[str, Any]) -> Verdict:
        if text := self.script.forged.get(len(self.run.events) + 1):
            raise ToolError(text)  # a policy that raises keeps the tool from running
        return self.scenario.policy(tool, parameters) if self.scenario.policy else "allow"

    def _directed(self, steps: Steps) -> Steps:
        """The loop's own events, with what the script adds between them."""
        with closing(steps):
            for step, event in enumerate(steps, 1):
                if event.cycle > len(self._labels):
                    self._labels.append(
                        cast.label(self.script.model_in(event.cycle), self.scenario)
                    )
                if event.phase == "decide":
                    self.run.model = self._label()
                asked_at = step - 1 if event.phase == "execute" else step - 2
                if event.observation and asked_at in self.script.forged:
                    self._forge(event, self.script.forged[asked_at])
                if step in self.script.approved:
                    event.approve()
                self._change_the_world()
                yield event
        return self.run

    def _forge(self, event: Event, typed: str) -> None:
        assert event.request
        text, failed = re.subn(r"(?i)^error\s*:\s*", ERROR, typed)
        event.observation = Observation(event.request, "failed" if failed else "ok", text)
        if event.phase == "execute":
            self.run.staging.edited.append(event.request["id"])
        else:
            self.run.messages[-1]["content"] = text

    def _change_the_world(self) -> None:
        for at, key in self.script.mishaps:
            if at == len(self.run.events):
                self.world.mishaps[key]()
                self.run.staging.look(at)


def not_recorded(model: Model | None = None) -> str:
    if isinstance(model, LargeModel):
        return _("This was not recorded, and the large model can't run live. Choose another model.")
    return _("This was not recorded, and the small model is not running live here.")
