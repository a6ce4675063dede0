"""4 of 7. One request becomes one observation. First the system checks; only then does it act."""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple, cast

from agentlib.i18n import _
from agentlib.messages import ERROR, Request
from agentlib.policy import Policy
from agentlib.support import guards, origins
from agentlib.support.arguments import as_object, as_written, copied
from agentlib.support.calling import StillRunning, call
from agentlib.support.raised import Raised
from agentlib.support.schemas import summary
from agentlib.support.text import shorten, to_text
from agentlib.tools import Tool, ToolError, Tools, by_name

Status = Literal["ok", "unknown_tool", "invalid", "denied", "failed", "timeout", "interrupted"]


@dataclass(frozen=True)
class Observation:
    """What came of a request. The model reads `text`, and nothing else."""

    request: Request
    status: Status
    text: str
    ran: bool | None = False  # whether the tool's function was entered, if that is known
    detail: str = field(default="", repr=False, compare=False)  # for the person; may hold secrets
    # The exception, if the model was not told its message:
    raised: Raised | None = field(default=None, repr=False, compare=False)


class Cleared(NamedTuple):
    """A request that got through the three gates. Its tool has not run."""

    request: Request
    tool: Tool
    parameters: dict[str, Any]
    needs_approval: bool

    def as_it_will_run(self) -> Request:
        """What a person approves: converted, defaults included, and a copy that runs nothing."""
        return {**self.request, "parameters": copied(self.parameters, self.request["parameters"])}


class Refused(NamedTuple):
    """A request that was stopped. Its tool will not run, and the model will be told why."""

    request: Request
    observation: Observation


Checked = Cleared | Refused


def execute(request: Mapping[str, Any], tools: Tools, policy: Policy | None = None) -> Observation:
    """Check a request, and run it if it passes. A bad request is an answer, not an exception."""
    guards.request(request)
    copy = cast(Request, {**request, "parameters": as_written(request.get("parameters", {}))})
    return perform(check(copy, by_name(tools), policy))


def check(request: Request, tools: dict[str, Tool], policy: Policy | None) -> Checked:
    """The three gates. Nothing here runs a tool."""
    # 1. Does the tool exist?
    name = request.get("tool")
    if not isinstance(name, str) or name not in tools:
        return refuse(request, "unknown_tool", _no_such_tool(str(name or ""), list(tools)))
    tool = tools[name]

    # 2. Are the parameters valid?
    try:
        parameters = tool.convert(as_object(request["parameters"]))
    except Exception as problem:
        # Our own ValueError is written for the model. Any other message may hold a secret.
        reason = str(problem) if type(problem) is ValueError else type(problem).__name__
        text = _("wrong parameters: {reason}. Expected: {tool}({parameters}).")
        text = text.format(reason=reason, tool=name, parameters=summary(tool.spec["parameters"]))
        return refuse(request, "invalid", text, detail=traceback.format_exc())

    # 3. Is it allowed? A policy that crashes, or says anything unexpected, denies.
    text = _("`{tool}` is not allowed here. Use another tool, or tell the user.").format(tool=name)
    try:  # it also sees the arguments that were fixed in advance, as by `partial`
        verdict = "allow" if policy is None else policy(tool, origins.bound(tool) | parameters)
    except (Exception, SystemExit) as problem:
        return Refused(request, _after_exception(problem, request, "denied", text))
    if not isinstance(verdict, str) or verdict not in ("allow", "ask"):
        detail = _("The policy returned {verdict!r}.").format(verdict=verdict)
        return refuse(request, "denied", text, detail=detail)
    return Cleared(request, tool, parameters, needs_approval=verdict == "ask")


def perform(checked: Checked, approved: bool = False, reason: str = "") -> Observation:
    """Run the tool, unless its request was refused, or lacks the approval that it needs."""
    if isinstance(checked, Refused):
        return checked.observation
    request, tool = checked.request, checked.tool
    if checked.needs_approval and approved is not True:  # to a plain `if`, "no" is true as well
        text = _("`{tool}` needs a person's approval, and didn't get it. Tell the user.")
        return error(request, "denied", reason or text.format(tool=tool.name))
    return _run(request, tool, checked.parameters)


def _run(request: Request, tool: Tool, parameters: dict[str, Any]) -> Observation:
    """This is the only place where an agent touches the world."""
    try:
        result = call(tool.function, parameters, tool.timeout)  # function(**parameters)
    except KeyboardInterrupt:  # the person wants to stop everything
        raise
    except StillRunning:  # Python can stop waiting for a function, but can't stop the function
        text = _("`{tool}` gave no result in {seconds} s. It may still be running.")
        text = text.format(tool=tool.name, seconds=tool.timeout)
        return error(request, "timeout", text, ran=True)
    except BaseException as problem:  # even sys.exit() in a tool must not end the run
        text = _("`{tool}` failed with {kind}. Try something else, or tell the user.")
        text = text.format(tool=tool.name, kind=type(problem).__name__)
        return _after_exception(problem, request, "failed", text, ran=True)
    text = shorten(to_text(result), tool.max_result)  # a note takes a long one's middle
    return Observation(request, "ok", text, ran=True)


def final_result(
    checked: Checked, observation: Observation, so_far: dict[str, Any] | None
) -> dict[str, Any] | None:
    """A tool that ends the run does so only if it worked. If not, the model can try again."""
    if isinstance(checked, Cleared) and checked.tool.ends_run and observation.status == "ok":
        return checked.parameters
    return so_far


def refuse(request: Request, status: Status, text: str, detail: str = "") -> Refused:
    return Refused(request, error(request, status, text, detail=detail))


def error(
    request: Request, status: Status, text: str, *, ran: bool = False, detail: str = ""
) -> Observation:
    return Observation(request, status, shorten(ERROR + text), ran, detail)


def _after_exception(
    problem: BaseException, request: Request, status: Status, text: str, ran: bool = False
) -> Observation:
    """The model reads a ToolError's own message. For any other exception, it reads `text`."""
    raised, detail = Raised.of(problem), traceback.format_exc()
    if isinstance(problem, ToolError):
        return error(request, status, raised.message or text, ran=ran, detail=detail)
    return replace(error(request, status, text, ran=ran, detail=detail), raised=raised)


def _no_such_tool(name: str, names: list[str]) -> str:
    text = _("there is no tool called `{tool}`.").format(tool=name[:100])
    if not name:
        text = _("the request is in the wrong format. Write it again, in the one you were given.")
    for near in get_close_matches(name[:100], names, n=1, cutoff=0.7):
        text += " " + _("Did you mean `{tool}`?").format(tool=near)
    return text + " " + _("Available: {tools}.").format(tools=", ".join(names) or _("none"))
