"""Judging a learner's loop: watch it run against a script, and compare what the model got."""

import sys
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from agentcourse.checks import samples
from agentcourse.checks.calling import Call, Line
from agentcourse.checks.trial import USUAL_CAUSES, NotAttempted, Trial, code
from agentcourse.watching.watcher import watch_with_result
from agentlib import Agent, ModelError, Run, describe, execute
from agentlib.i18n import N_, _, ngettext
from agentlib.messages import Message, Reply, Spec
from agentlib.models import ScriptedModel
from agentlib.models.practice.values import facts, read_data
from agentlib.support.history import check_history
from agentlib.support.trace import Fault

FAULT_CAUSES = {
    "not_given_back": N_(
        "A model knows only what is in the messages. Each result must be appended, with its "
        "request's id."
    ),
    "unanswered": N_(
        "Every request needs an observation with its own id: also the second in a reply, and one "
        "that fails."
    ),
    "observation_dropped": N_(
        "The list must last for the whole run. Is it made anew, or cut, on the way?"
    ),
    "unasked": N_(
        "Run each request once, with the tool and the parameters that the model wrote. Broken "
        "ones run nothing."
    ),
    "reply_dropped": N_("The model remembers nothing, not even its own replies. Append each one."),
    "goal_dropped": N_(
        "The model remembers nothing. Every call needs the whole list, from the goal on."
    ),
    "not_a_message": N_(
        "A message is a dict with a role, and with content that is text. An observation also has "
        "an id."
    ),
    "past_the_end": N_("When a reply is `done`, the loop should return."),
    "endless": N_(
        "The model may never finish, so the loop needs a limit that every round counts towards."
    ),
}


class WrongApi(Exception):
    """Raised into a learner's loop, with a message for the learner."""


@dataclass
class Script:
    """A model that plays its outputs in order, whatever it is handed, and notes what that was."""

    told: str  # the situation, for the learner
    outputs: list[Any]
    calls: int | None = None  # if the loop must give up: after this many calls of the model
    options: dict[str, int] = field(default_factory=dict)
    handed: list[tuple[list[Any], Any]] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    by_agent: bool = False

    @property
    def label(self) -> str:
        return ScriptedModel([]).label

    def __call__(self, messages: list[Message], specs: list[Spec]) -> Reply:
        self.handed.append(
            (list(messages) if isinstance(messages, list | tuple) else [messages], specs)
        )
        frame: Any = sys._getframe()
        while frame := frame.f_back:
            self.by_agent |= frame.f_code is Agent.steps.__code__
        output = self.outputs[min(len(self.replies), len(self.outputs) - 1)]
        reply = ScriptedModel([output])([], [])
        for number, request in enumerate(reply["requests"]):
            request["id"] = f"r{len(self.replies) + 1}{'abc'[number]}"
        self.replies.append(deepcopy(reply))
        return reply


def one_request() -> Script:
    told = _("The model asks for one tool, and then finishes.")
    return Script(told, [samples.ask_user(123), _("It is Anna.")])


def follow(loop: Any, script: Script, why_limit: str = "") -> Run:
    """Fail unless the loop does all that a right one would, for this script."""
    final = None if script.calls is not None else script.outputs[-1]
    expected = _("Each request answered, and then {text} returned.").format(text=code(final))
    if script.calls is not None:
        expected = ngettext(
            "`None`, after {count} call of the model.",
            "`None`, after {count} calls of the model.",
            script.calls,
        ).format(count=script.calls)
    trial, goal = Trial(script.told, expected, final), _("Help me, please.")
    trial.fits(loop, None, None, None, **script.options)
    tools, call = samples.table(), Call(loop)
    with redirect_stdout(call):
        most = max(len(script.outputs), 10) + 3
        run, result = watch_with_result(partial(loop, **script.options), script, tools, goal, most)
    if run.raised and run.raised.kind == "NotImplementedError":
        raise NotAttempted
    trial.need(
        not script.by_agent,
        _("Write the loop yourself. `describe` and `execute` are allowed."),
        _("`Agent` ran the loop."),
    )
    trial.run, trial.printed_at = run, call.printed_at
    for fault in (fault for fault in run.faults if fault.kind == "tools_changed"):
        trial.changed(_line(run, fault))
    gave_up = script.calls is not None or bool(why_limit and result is None)
    _faults(trial, run, script, gave_up)
    _inputs(trial, script, describe(tools))
    trial.did = _("Your loop returned {value}. Calls of the model: {count}.").format(
        count=len(script.handed), value=code(result)
    )
    if script.calls is not None:
        trial.need(len(script.handed) == script.calls, why_limit)
        trial.need(result is None, _("An unfinished run has no answer, and `None` says so."))
        return run
    trial.need(script.handed, _("The answer must come from calling the model."))
    if len(script.handed) < len(script.outputs):
        if why_limit and result is None:
            trial.fail(why_limit)
        trial.need(
            script.replies[-1]["requests"],
            _("A reply with no requests isn't always the last. Only `done` ends the loop."),
        )
        trial.fail(why_limit or _("After the observations, the model must be called again."))
    trial.returned(result)
    trial.need(result == final, _("Return the text of the model's last reply."))
    return run


def _line(run: Run, fault: Fault) -> Line | None:
    lines = run.staging.trace.lines if run.staging.trace else {}
    return (fault.line, lines[fault.line].strip()) if fault.line in lines and fault.line else None


def _faults(trial: Trial, run: Run, script: Script, gave_up: bool) -> None:
    # Once a loop has given up, nobody could read the last observations.
    last = max((i for i, event in enumerate(run.events) if event.phase == "decide"), default=0)
    unread = ("unanswered", "not_given_back") if gave_up else ()
    faults = [f for f in run.faults if not (f.kind in unread and f.step >= last)]
    # `_inputs` and `follow` find the other kinds for themselves, and can say more about them.
    faults = [f for f in faults if f.kind in (*FAULT_CAUSES, "crashed")]
    gravity = {"endless": 0, "crashed": 0, "not_a_message": 1, "unasked": 1, "goal_dropped": 1}
    if not faults:
        return
    fault = min(faults, key=lambda fault: gravity.get(fault.kind, 2))
    line = _line(run, fault)
    if fault.kind == "crashed":
        did = _("Your code raised {error}.").format(error=f"`{run.detail}`")
        trial.fail(_why_it_crashed(run, script, line), did, line)
    trial.fail(_(FAULT_CAUSES[fault.kind]), fault.message, line)


def _why_it_crashed(run: Run, script: Script, line: Line | None) -> str:
    assert run.raised
    kind, message = run.raised
    known = {
        "SystemExit": _(USUAL_CAUSES[SystemExit]),
        "NameError": _(USUAL_CAUSES[NameError]),
        "BadRequestError": _("The API refused what you sent. Its message says which part."),
        "WrongApi": message,
    }
    if kind in known:
        return known[kind]
    if kind == "TypeError" and line and "execute(" in line[1]:
        return _("`execute` takes one request first, and then the tools.")
    requests = [request for reply in script.replies for request in reply["requests"]]
    if any(o.status != "ok" for o in run.observations) or any(
        r["tool"] not in samples.table() or isinstance(r["parameters"], str) for r in requests
    ):
        return _("A bad request or a failing tool must become an observation, not an exception.")
    return ""


def _inputs(trial: Trial, script: Script, specs: list[Spec]) -> None:
    for cycle, (messages, given) in enumerate(script.handed):
        trial.did = _("In cycle {number}, the model's tool list was {value}.").format(
            number=cycle + 1, value=code(given)
        )
        described = isinstance(given, list | tuple) and all(
            isinstance(s, dict) and s.keys() >= specs[0].keys() for s in given
        )
        named = described and sorted(s["name"] for s in given) == sorted(s["name"] for s in specs)
        trial.need(
            named,
            _("With every call, a model gets a list with each tool's spec, and no functions."),
        )
        roles = [message["role"] for message in messages]
        trial.did = _("In cycle {number}, the model got messages with the roles {roles}.").format(
            number=cycle + 1, roles=code(roles)
        )
        earlier = [(m["content"], m["requests"]) for m in messages if m["role"] == "assistant"]
        trial.need(
            cycle or not earlier,
            _("Messages are left over from an earlier run. Start a new list in each."),
        )
        trial.need(
            earlier == [(r["content"], r["requests"]) for r in script.replies[:cycle]],
            _("The model needs the whole history: each reply once, unchanged."),
        )
        try:
            check_history(messages)
        except ModelError:
            trial.fail(
                _("The reply goes in first, and then one observation for each of its requests.")
            )
        seen = {m["id"]: m["content"] for m in messages if m["role"] == "tool"}
        for request in (r for reply in script.replies[:cycle] for r in reply["requests"]):
            _observation(trial, request, seen[request["id"]])


def _observation(trial: Trial, request: Any, text: str) -> None:
    right = execute(request, samples.table())
    did = _("For `{tool}`, the model read {text}.").format(tool=request["tool"], text=code(text))
    whole = text == str(right)
    trial.need(
        not whole, _("That is the whole observation. The model should get only its `.text`."), did
    )
    if right.status != "ok":
        trial.need(
            text.strip(), _("An empty observation doesn't tell the model what went wrong."), did
        )
        return
    assert trial.run
    ran = any(o.ran and o.request["id"] == request["id"] for o in trial.run.observations)
    trial.need(ran, _("The observation must come from running the tool."), did)
    values = [str(value) for _key, value in facts(read_data(right.text))]
    trial.need(
        all(value in text for value in values),
        _("An observation holds the result of its own request."),
        did,
    )
