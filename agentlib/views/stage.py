"""The stage: one moment of a run, in three lanes.

Step 0 is the start, step n is the moment after the nth event, and a run that didn't end
with the model's answer has one more step, for its ending.
"""

from collections import Counter, deque
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from agentlib.i18n import _
from agentlib.messages import Message
from agentlib.run import Event, Run
from agentlib.support.readings import whole
from agentlib.support.trace import Mark
from agentlib.support.worlds import Thing, updated
from agentlib.views import wording
from agentlib.views.markup import render

# What is drawn stays the same size, however long the run is.
MESSAGES_SHOWN, CYCLES_SHOWN, LINES_SHOWN, LINES_IF_NARROW = 30, 12, 13, 5


@dataclass
class Cycle:
    """One chip of the strip."""

    number: int
    events: list[Event]
    faulty: bool


class Wait(NamedTuple):
    """A live run, between two events."""

    actor: str
    caption: str
    text: str = ""  # what the model has written so far


def last_step(run: Run) -> int:
    answered = wording.went_well(run) and run.result is None
    return len(run.events) + (run.stop is not None and not answered)


def stage(
    run: Run,
    step: int,
    wait: Wait | None = None,
    *,
    blind: bool = False,
    aside: str = "",
    told: str = "",  # in place of the usual caption
) -> str:
    """With `blind`, all that the model can't see is blacked out. `aside` is HTML to cover it."""
    past = run.events[:step]
    over = step > len(run.events)
    event = past[-1] if past and not (over or wait) else None
    trace = run.staging.trace
    mark = trace.marks[step - 1] if trace and step else Mark(None, checked=True)
    if wait:
        actor, caption = wait.actor, wait.caption
    elif event:
        actor = "model" if event.phase in ("decide", "request") else "system"
        caption = wording.caption(event, mark.checked)
    elif over:
        actor, caption = "", wording.ending(run)
    else:
        usual = _("The system hands the model a goal and a list of tools.")
        if run.staging.transcribed:
            usual = _("The system hands the model the user's message.")
        actor, caption = "system", wording.opening(run) or usual
    messages = _visible(run, past)
    read = _really_read(run, past, messages)
    rewritten, messages = read != messages, read
    goal = next((message for message in reversed(messages) if message["role"] == "user"), None)
    shown = [m for n, m in enumerate(messages) if m is goal or n >= len(messages) - MESSAGES_SHOWN]
    scene, strange = run.staging.at(len(past))
    faults = [fault for fault in run.faults if fault.step == step - 1]
    focus = (faults[0].line if faults else None) or mark.line
    return render(
        "stage.html",
        run=run,
        event=event,
        who=wording.clip(wording.label_of([replace(run, events=past[-1:])]), 200),
        over=over,
        blind=blind,
        aside=Markup(aside),
        forged=mark.checked and wording.is_forged(event.observation if event else None),
        phase=event.phase if event else "decide" if actor == "model" else "",
        cycle=(past[-1].cycle if past else 0) + (actor == "model" and not event),
        scene=scene,
        strange=strange,
        changed=_changed(run, past) if event and event.observation else [],
        result=_result(past) if event else None,
        outside=updated([], [t for c in run.outside if c.step == step for t in c.things]),
        specs=wording.handed(run, step),
        actor=actor,
        caption=told or caption,
        writing=wait.text if wait else "",
        checked=mark.checked,
        goal=goal,
        rewritten=rewritten,
        messages=shown,
        hidden=len(messages) - len(shown),
        counts=Counter(
            o.request["tool"]
            for e in past
            if e.phase == "execute" and (o := e.observation) and o.ran
        ),
        cycles=_cycles(run, past),
        faults=faults,
        line=mark.line,
        source=_source_window(run, focus, LINES_SHOWN),
        near=dict(_source_window(run, focus, LINES_IF_NARROW)),
        faulty_lines={fault.line for fault in run.faults if fault.step < step},
    )


def style() -> str:
    """Sent once for each widget, so that a step sends only what changes."""
    return Markup("<style>%s</style>") % Markup(render("stage.css"))


def _visible(run: Run, past: list[Event]) -> list[Message]:
    """The model's stack after these events."""
    if run.staging.trace is None:
        to_come = sum(event.phase in ("decide", "observe") for event in run.events[len(past) :])
        # In a transcript, prompts may stand between those messages, with no event of their own.
        added = [n for n, each in enumerate(run.messages) if each["role"] in ("assistant", "tool")]
        return run.messages[: min(added[-to_come:], default=0)] if to_come else run.messages
    # A learner's loop may drop messages, so start from what the model was really handed.
    messages = (run.staging.trace.marks[0].given if run.events else None) or []
    for event, mark in zip(past, run.staging.trace.marks, strict=False):
        if event.phase == "decide" and event.reply:
            messages = [*(mark.given or []), event.reply]
        elif event.phase == "observe" and (seen := event.observation):
            messages = [*messages, {"role": "tool", "id": seen.request["id"], "content": seen.text}]
    return messages


def _really_read(run: Run, past: list[Event], history: list[Message]) -> list[Message]:
    """What a wrapper handed the model in place of the history, and all that was added since."""
    later = run.events[-1].cycle - past[-1].cycle if past else 0
    if not past or later >= len(run.staging.read):
        return history
    (given,) = deque(whole(run.staging.read[: len(run.staging.read) - later]), maxlen=1)
    reply = max(n for n, message in enumerate(history) if message["role"] == "assistant")
    return given + history[reply:]


def _result(past: list[Event]) -> str | None:
    """What the latest event's tool gave. A learner's loop may tell the model something else."""
    ran = (e for e in reversed(past) if e.phase == "execute" and e.request == past[-1].request)
    return next((event.observation.text for event in ran if event.observation), None)


def _changed(run: Run, past: list[Event]) -> list[Thing]:
    """What the latest tool did to the worlds."""
    step = max((n for n, event in enumerate(past) if event.phase == "execute"), default=0)
    before = run.staging.at(step)[0]
    return [thing for thing in run.staging.acted.get(step + 1, []) if thing not in before]


def _cycles(run: Run, past: list[Event]) -> list[Cycle]:
    faulty = {past[fault.step].cycle for fault in run.faults if fault.step < len(past)}
    recent = (event for event in past if event.cycle > past[-1].cycle - CYCLES_SHOWN)
    return [
        Cycle(number, list(events), number in faulty)
        for number, events in groupby(recent, lambda event: event.cycle)
    ]


def _source_window(run: Run, line: int | None, size: int) -> list[tuple[int, str]]:
    if not run.staging.trace:
        return []
    lines, index = list(run.staging.trace.lines.items()), (line or 0) - run.staging.trace.first_line
    first = max(0, min(index - size // 2, len(lines) - size))
    return lines[first : first + size]
