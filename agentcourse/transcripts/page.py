"""A whole conversation as one page.

A handout holds a drawn stage for every step, which a log of 100 MB has no room for. This page holds
each text once, and one blank stage for each kind of step, which its script fills in.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from markupsafe import Markup

from agentcourse.course.markup import render
from agentcourse.transcripts.finding import Found
from agentcourse.transcripts.turns import Conversation
from agentlib.i18n import _
from agentlib.messages import Request
from agentlib.run import Event
from agentlib.support.tokens import tokens_of_replies
from agentlib.views import wording
from agentlib.views.stage import Wait, last_step, stage, style

# Its kind, turn and cycle, how many messages there are so far, and its request's number.
Step = tuple[str, int, int, int, int | None]


@dataclass
class Entry:
    """What the page knows of one request. Steps are given by their numbers."""

    tool: str
    parameters: dict[str, str] | str  # each value is JSON, since a script would round long numbers
    asked: int | None = None
    answered: int | None = None
    failed: bool = False
    earlier: int | None = None  # the last time that the same was asked


def page(conversation: Conversation, title: str) -> str:
    steps, entries = _steps(conversation)
    read, estimated = _read(conversation)
    numbers = {id: number for number, id in enumerate(entries)}
    data = {
        "steps": steps,
        "requests": [vars(entry) for entry in entries.values()],
        "messages": [
            (m["role"], m["content"], [numbers[r["id"]] for r in m["requests"]])
            if m["role"] == "assistant"
            else (m["role"], m["content"])
            for m in conversation.messages
        ],
        "models": [turn.model for turn in conversation.turns],
        "read": read,
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return render(
        "transcript/page.html",
        title=title,
        style=style(),
        conversation=conversation,
        entries=entries.values(),
        tools=_tools(entries.values()),
        most=max(read, default=0),
        estimated=estimated,
        blanks=_blanks(conversation),
        data=Markup(text),
    )


def _kind(event: Event) -> str:
    if event.observation:
        return f"{event.phase} {event.observation.status}"
    return wording.choice(event.reply) if event.reply and not event.request else "request"


def _steps(conversation: Conversation) -> tuple[list[Step], dict[str, Entry]]:
    steps: list[Step] = []
    entries: dict[str, Entry] = {}
    numbers: dict[str, int] = {}
    latest: dict[str, int] = {}
    for kind, turn, cycle, count, request in _moments(conversation):
        if request is None:
            steps.append((kind, turn, cycle, count, None))
            continue
        # A result whose request is not in the file has no id, and is known by its first step.
        key = request["id"] or f"#{len(steps) - kind.startswith('observe')}"
        if key not in entries:
            numbers[key], entries[key] = len(entries), _entry(request)
        if kind == "request":
            same = json.dumps([request["tool"], request["parameters"]], sort_keys=True)
            entries[key].asked, entries[key].earlier = len(steps), latest.get(same)
            latest[same] = len(steps)
        elif kind.startswith("observe"):
            entries[key].answered, entries[key].failed = len(steps), kind.endswith("failed")
        steps.append((kind, turn, cycle, count, numbers[key]))
    return steps, entries


def _moments(conversation: Conversation) -> Iterator[tuple[str, int, int, int, Request | None]]:
    """Each event. A prompt has none, but gets a step as well, so that it can be read."""
    messages, count = conversation.messages, 0
    for number, turn in enumerate(conversation.turns, 1):
        cycle = 0
        for event in [*turn.events, None]:
            while (
                (not event or event.phase in ("decide", "execute"))
                and count < turn.end
                and messages[count]["role"] in ("user", "system")
            ):
                yield "user" if count == turn.start else "added", number, cycle, count + 1, None
                count += 1
            if event:
                cycle = event.cycle
                count += event.phase in ("decide", "observe")
                yield _kind(event), number, cycle, count, event.request
        if turn.stop == "cut":
            yield "cut", number, cycle, count, None


def _entry(request: Request) -> Entry:
    given = request["parameters"]
    if isinstance(given, dict):
        given = {name: json.dumps(value, ensure_ascii=False) for name, value in given.items()}
    return Entry(request["tool"] or "?", given)


def _read(conversation: Conversation) -> tuple[list[int], bool]:
    """Tokens read for each reply, and whether they are estimates. The two are never mixed."""
    counts = tokens_of_replies(conversation.messages, conversation.specs)
    estimated = 2 * sum(each.estimated for each in counts) > len(counts)
    read = [0]
    for each in counts:  # a cycle that has only the other kind is drawn like the one before
        read.append(each.read if each.estimated == estimated else read[-1])
    return read[1:], estimated


def _tools(entries: Iterable[Entry]) -> list[tuple[str, Counter[str]]]:
    """Each tool's counts, with the most used tool first."""
    tools = defaultdict[str, Counter[str]](Counter)
    for entry in entries:
        counts = tools[entry.tool]
        counts["requests"] += entry.asked is not None
        counts["errors"] += entry.failed
        counts["repeats"] += entry.earlier is not None
    return sorted(tools.items(), key=lambda tool: -tool[1]["requests"])


def _blanks(conversation: Conversation) -> dict[str, Markup]:
    """They come from a made-up conversation that has a step of each kind."""
    call = {"type": "function_call", "name": "tool"}
    lines = [
        {"role": "user", "content": ""},
        {"role": "assistant", "content": "write"},
        {"role": "assistant", "content": "ask"},
        *[call, {"type": "function_call_output", "output": "Error: failed"}],
        *[call, {"type": "function_call_output", "output": "ok"}],
        {"role": "assistant", "content": "finish"},
        {"role": "user", "content": ""},
    ]
    whole, cut = Conversation(Found(lines, {})).turns
    whole.specs = cut.specs = conversation.specs
    added = Wait("system", _("This message joins the conversation."))
    blanks = {_kind(event): stage(whole, step) for step, event in enumerate(whole.events, 1)}
    blanks |= {"user": stage(whole, 0), "added": stage(whole, 0, added)}
    return {
        kind: Markup(html) for kind, html in (blanks | {"cut": stage(cut, last_step(cut))}).items()
    }
