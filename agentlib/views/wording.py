"""What the views say about a run. All of them use these words, so they can't disagree."""

import json
from typing import Literal

from agentlib.execution import Observation
from agentlib.i18n import _, ngettext
from agentlib.messages import Reply, Request, Spec
from agentlib.run import Event, Run
from agentlib.support.replies import is_empty
from agentlib.support.schemas import summary
from agentlib.support.worlds import Thing

Gate = Literal["waiting", "passed", "asking", "stopped", "unreached"]
Choice = Literal["write", "ask", "finish"]

BOUNCES = {"unknown_tool": 0, "invalid": 1, "denied": 2}  # the gate that each status stops at
RESULTS = ("ok", "failed")


def clip(text: object, limit: int) -> str:
    text = str(text)
    if (more := len(text) - limit) > 0:
        note = ngettext("… [{count} more character]", "… [{count} more characters]", more)
        text = text[:limit] + note.format(count=more)
    return text.encode("utf-8", "backslashreplace").decode()


def phases() -> dict[str, str]:
    return {
        "decide": _("decide"),
        "request": _("request"),
        "execute": _("execute"),
        "observe": _("observe"),
    }


def choices() -> dict[Choice, str]:
    return {"write": _("write, go on"), "ask": _("ask for a tool"), "finish": _("finish")}


def choice(reply: Reply) -> Choice:
    return "ask" if reply["requests"] else "finish" if reply["done"] else "write"


def sources() -> dict[str, str]:
    return {"recorded": _("recorded"), "relayed": _("relayed"), "live": _("live")}


def sourced(words: str, reply: Reply) -> str:
    """A model that is sometimes a recording says of each reply which it was."""
    return f"{words} ({source})" if (source := _source(reply)) else words


def label_of(runs: list[Run]) -> str:
    """The model of some runs, and whether their replies were recorded, relayed or live."""
    if " · " in runs[0].model:  # several models took turns, so only each reply can say it
        return runs[0].model
    found = {_source(e.reply) for run in runs for e in run.events if e.reply}
    return " · ".join([runs[0].model, *sorted(filter(None, found), reverse=True)])


def _source(reply: Reply) -> str | None:
    if not isinstance(raw := reply.get("raw"), dict):
        return None
    if raw.get("source") == "recorded" and raw.get("by"):
        return _("recorded from {model}").format(model=clip(raw["by"], 60))
    return sources().get(str(raw.get("source")))


def author(role: str) -> str:
    return {
        "system": _("instructions"),
        "user": _("user"),
        "assistant": _("model"),
        "tool": _("observation"),
    }[role]


def name(request: Request) -> str:
    return request["tool"][:64].replace("`", "'") or "?"


def arguments(request: Request) -> str:
    given = request["parameters"]
    return given if isinstance(given, str) else json.dumps(given, ensure_ascii=False, default=str)


def signature(spec: Spec) -> str:
    return f"{spec['name']}({summary(spec['parameters'])})"


def times(count: int) -> str:
    if not count:
        return _("has not run")
    return ngettext("ran once", "ran {count} times", count).format(count=count)


def gates(event: Event | None) -> list[tuple[str, Gate]]:
    states: list[Gate] = ["waiting"] * 3
    observation = event.observation if event else None
    if observation and observation.status in BOUNCES:
        stop = BOUNCES[observation.status]
        states = [
            "passed" if i < stop else "stopped" if i == stop else "unreached" for i in range(3)
        ]
    elif observation:
        states = ["passed" if observation.ran else "unreached"] * 3
    elif event and event.needs_approval:
        states = ["passed", "passed", "asking"]
    return list(zip((_("exists"), _("valid"), _("allowed")), states, strict=True))


def gate(state: Gate) -> tuple[str, str]:
    """A sign and a word, so that colour is never the only difference."""
    return {
        "waiting": ("○", _("not checked")),
        "passed": ("✓", _("yes")),
        "asking": ("?", _("ask a person")),
        "stopped": ("✕", _("no")),
        "unreached": ("·", _("not reached")),
    }[state]


def outcome(observation: Observation | None) -> tuple[str, str]:
    """Whether the tool has run, as a sign and in words."""
    if observation is None:
        return "○", _("has not run")
    if observation.ran is None:  # a transcript has only what came back
        return ("✓", _("a result")) if observation.status == "ok" else ("!", _("an error"))
    if not observation.ran:
        return "✕", _("did not run")
    if observation.status == "ok":
        return "✓", _("ran")
    return "!", {
        "timeout": _("ran out of time"),
        "interrupted": _("ran, and was stopped"),
    }.get(observation.status, _("ran, and failed"))


def edited() -> str:
    return "✎ " + _("edited by hand")


def is_forged(observation: Observation | None) -> bool:
    """It reads like a tool's own result or failure, and yet no tool ran."""
    return observation is not None and observation.ran is False and observation.status in RESULTS


def from_outside(things: list[Thing], run: Run) -> str:
    states = ", ".join(f"{clip(t['name'], 40)} → {clip(t['state'], 40)}" for t in things[:10])
    text = _("Changed from outside: {states}. Nothing tells the model.")
    if any(each.status == "timeout" for each in run.observations):  # it may have run on
        text = _(
            "Changed from outside, or by a tool that ran late: {states}. Nothing tells the model."
        )
    return text.format(states=states)


def handed(run: Run, step: int = 0) -> list[Spec]:
    """The tool list that the model had at this step. A learner's loop may hand over any."""
    if not run.staging.trace:
        return run.specs
    calls = [(n, m) for n, m in enumerate(run.staging.trace.marks) if m.given is not None]
    so_far = [mark for number, mark in calls if number < step] or [mark for _n, mark in calls[:1]]
    if not so_far:
        return []
    return run.specs if so_far[-1].specs is None else so_far[-1].specs


def opening(run: Run) -> str:
    """What is amiss at the very start of a learner's loop, if anything."""
    if not run.staging.trace:
        return ""
    if not any(mark.given is not None for mark in run.staging.trace.marks):
        return _("Your loop never calls the model that it is given.")
    first = next(mark.given for mark in run.staging.trace.marks if mark.given is not None)
    if not any(m["role"] == "user" and run.goal in m["content"] for m in first):
        return _("Your loop calls the model without the goal.")
    return "" if handed(run) or not run.specs else _("Your loop hands over the goal, and no tools.")


def went_well(run: Run) -> bool:
    """Only such a run gets a tick."""
    trace = run.staging.trace
    return run.stop == "finished" and not (trace and (run.faults or trace.own_words))


def caption(event: Event, checked: bool = True) -> str:
    """One line for one phase. Without `checked`, a learner's loop acted and we don't know why."""
    if event.phase == "decide" and event.reply:
        if is_empty(event.reply):
            return _("The model replies with nothing at all.")
        return {
            "ask": _("The model reads all that it can see, and chooses to ask for a tool."),
            "write": _("The model writes a note and goes on. No tool runs in this cycle."),
            "finish": _("The model chooses to finish, and writes its answer."),
        }[choice(event.reply)]
    observation = event.observation
    if event.needs_approval:
        text = _("The request for `{tool}` waits for a person's approval. It has not run.")
    elif observation is None:
        text = _("The model's request crosses the wall as text. `{tool}` has not run.")
    elif checked and is_forged(observation):
        text = _("The observation is forged by hand. No gate is asked, and `{tool}` does not run.")
        if event.phase == "observe":
            text = _("The model gets the forged text. It can't tell that `{tool}` never ran.")
    elif observation.ran is None:
        text = _("The transcript has an error for `{tool}`. It may have failed, or been refused.")
        if event.phase == "observe":
            text = _("The system reports back to the model.")
        elif observation.status == "ok":
            text = _("The transcript has a result for `{tool}`.")
    elif event.phase == "observe":
        text = _("The system reports back. This text is all that the model learns.")
    elif not checked:
        text = _("Your loop calls `{tool}`.") if observation.ran else _("Your loop runs no tool.")
    elif observation.status == "unknown_tool" and not observation.request.get("tool"):
        text = _("The system refuses: the request is in the wrong format. Nothing runs.")
    else:
        text = {
            "ok": _("The request passes all three gates, so the system runs `{tool}`."),
            "unknown_tool": _("The system refuses: there is no `{tool}`. Nothing runs."),
            "invalid": _("The system refuses: the parameters are wrong. `{tool}` does not run."),
            "denied": _("The system refuses: this is not allowed. `{tool}` does not run."),
            "failed": _("The system runs `{tool}`, and the tool fails."),
            "timeout": _("The system runs `{tool}`, and stops waiting for it."),
            "interrupted": _("The run is stopped before `{tool}` has a result."),
        }[observation.status]
    return text.format(tool=name(event.request) if event.request else "")


def ending(run: Run) -> str:
    if run.stop == "finished" and run.result is not None:
        return _("That tool ends the run, and its checked parameters are the result.")
    if run.stop == "cycles" and run.staging.trace:
        return _("Your loop returned before the model had finished.")
    if run.stop == "finished" and run.faults:
        return _("The model finished, but your loop is not right yet.")
    if run.stop == "finished" and not went_well(run):
        return _(
            "The model finished. Your loop reported in its own words: check that they are true."
        )
    return {
        None: _("The run is not over yet."),
        "finished": _("The model finished."),
        "cycles": _("The system stopped the run: it reached its limit on cycles."),
        "calls": _("The system stopped the run: it reached its limit on tool calls."),
        "cost": _("The system stopped the run: it reached its limit on cost."),
        "tokens": _("The system stopped the run: it reached its limit on tokens."),
        "repeats": _(
            "The system stopped the run: the same requests kept getting the same results."
        ),
        "empty": _("The run ended: the model's reply was empty."),
        "interrupted": _("The run was interrupted."),
        "model_error": _("The run ended with an error in place of the model's reply."),
        "unrecorded": _("The run ends here, because the model's next reply was not recorded."),
        "crashed": _("Your loop crashed."),
        "endless": _("Your loop showed no sign of ending, so it was stopped."),
        "cut": _("The transcript has no more of this turn."),
    }[run.stop]
