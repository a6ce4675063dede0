"""Judging a learner's loop: watch it run against a script, and compare what the model got."""

import json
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
    "unparsed": N_("The API sends the arguments as JSON text. Parse them with `json.loads`."),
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
    same_ids: bool = False  # in every reply, which no real model would do
    why_cut: str = ""  # the cause of a lost reply, for an API that sends a reply in pieces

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
            request["id"] = f"r{1 if self.same_ids else len(self.replies) + 1}{'abc'[number]}"
        self.replies.append(deepcopy(reply))
        return reply


def one_request() -> Script:
    told = _("The model asks for one tool, and then finishes.")
    return Script(told, [samples.ask_user(123), _("It is Anna.")])


def mixed_luck() -> Script:
    told = _("In one reply, a good request stands between two with wrong parameters.")
    missing, extra = samples.ask("find_train", origin="Oslo"), samples.ask("count_mugs", size=2)
    return Script(told, [[missing, samples.ask_user(123), extra], _("It is Anna.")])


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
        trial.changed(_line(run, fault.line))
    gave_up = script.calls is not None or bool(why_limit and result is None)
    if gave_up:
        _excuse_the_last_cycle(run)
    _faults(trial, run, script)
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
        # A loop that answered the last reply, and then stopped, was not put off by that reply.
        answered = any(o.request in script.replies[-1]["requests"] for o in run.observations)
        if why_limit and result is None and (script.options or not answered):
            trial.fail(why_limit)
        trial.need(
            script.replies[-1]["requests"],
            _("A reply with no requests isn't always the last. Only `done` ends the loop."),
        )
        trial.fail(_("After the observations, the model must be called again."))
    last = _line(run, run.staging.trace.marks[-1].line) if run.staging.trace else None
    if last and last[1] != "return None":  # which is for giving up, so another `return` is missing
        trial.ended_at = last
    trial.returned(result)
    trial.need(result == final, _("Return the text of the model's last reply."))
    return run


def _line(run: Run, number: int | None) -> Line | None:
    lines = run.staging.trace.lines if run.staging.trace else {}
    return (number, lines[number].strip()) if number and number in lines else None


def _excuse_the_last_cycle(run: Run) -> None:
    """Once a loop has given up, nobody could read the last observations. So none is missing."""
    assert run.staging.trace
    last = max((i for i, event in enumerate(run.events) if event.phase == "decide"), default=0)
    unread = ("unanswered", "not_given_back")
    run.staging.trace.faults = [f for f in run.faults if f.kind not in unread or f.step < last]


def _faults(trial: Trial, run: Run, script: Script) -> None:
    # `_inputs` and `follow` find the other kinds for themselves, and can say more about them.
    faults = [f for f in run.faults if f.kind in (*FAULT_CAUSES, "crashed")]
    gravity = {"endless": 0, "crashed": 0, "not_a_message": 1, "unasked": 1, "goal_dropped": 1}
    if not faults:
        return
    fault = min(faults, key=lambda fault: gravity.get(fault.kind, 2))
    line = _line(run, fault.line)
    if fault.kind == "crashed":
        did = _("Your code raised {error}.").format(error=f"`{run.detail}`")
        trial.fail(_why_it_crashed(run, script, line), did, line)
    why = _(FAULT_CAUSES[fault.kind])
    if fault.kind == "reply_dropped":
        why = script.why_cut or why
    if fault.kind == "unasked" and (seen := run.events[fault.step].observation):
        handed = seen.request["parameters"]
        texts = [json.dumps(r["parameters"]) for reply in script.replies for r in reply["requests"]]
        if isinstance(handed, dict) and any(value in texts for value in handed.values()):
            why = _(FAULT_CAUSES["unparsed"])
        elif not seen.ran:  # it was garbled on its way to `execute`, and nothing shows how
            why = ""
    trial.fail(why, fault.message, line)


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
    if kind == "TypeError" and ("execute(" in message or (line and "execute(tools" in line[1])):
        return _("`execute` takes one request first, and then the tools.")
    requests = [request for reply in script.replies for request in reply["requests"]]
    if any(execute(request, samples.table()).status != "ok" for request in requests):
        return _("A bad request or a failing tool must become an observation, not an exception.")
    if "** must be a mapping, not str" in message:
        return _(FAULT_CAUSES["unparsed"])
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
    assert trial.run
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
        results = [o.text for o in trial.run.observations if o.status == "ok"]
        trial.need(
            text not in results, _("An observation holds the result of its own request."), did
        )
        return
    ran = any(o.ran and o.request["id"] == request["id"] for o in trial.run.observations)
    if not ran:  # if it tried to, and caught its own error, only the text can show what that was
        unparsed = "** must be a mapping, not str" in text
        why = _(FAULT_CAUSES["unparsed"]) if unparsed else ""
        trial.fail(why, f"{did} {_('No tool ran for that request.')}")
    values = [str(value) for _key, value in facts(read_data(right.text))]
    trial.need(
        all(value in text for value in values),
        _("An observation holds the result of its own request."),
        did,
    )
