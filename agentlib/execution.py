"""One request becomes one observation. First the system checks; only then does it act."""

import traceback
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple, cast

from agentlib.arguments import as_written
from agentlib.calling import StillRunning, call
from agentlib.i18n import _
from agentlib.limits import excess
from agentlib.messages import ERROR, Request
from agentlib.policy import Policy
from agentlib.schemas import summary
from agentlib.text import shorten, to_text
from agentlib.tools import Tool, ToolError, Tools, by_name
from agentlib.worlds import Thing

Status = Literal["ok", "unknown_tool", "invalid", "denied", "failed", "timeout", "interrupted"]


@dataclass(frozen=True)
class Observation:
    """What came of a request. The model reads `text`, and nothing else."""

    request: Request
    status: Status
    text: str
    ran: bool = False  # whether the tool's function was entered
    detail: str = field(default="", repr=False, compare=False)  # for the person; may hold secrets
    scene: list[Thing] = field(default_factory=list, repr=False)  # the tool's world, afterwards


class Cleared(NamedTuple):
    """A request that got through the three gates. Its tool has not run."""

    request: Request
    tool: Tool
    parameters: dict[str, Any]
    needs_approval: bool

    def as_it_will_run(self) -> Request:
        """What a person approves: converted, defaults included, and a copy that runs nothing."""
        parameters = dict(self.parameters)
        for name in parameters.keys() & self.request["parameters"]:  # not the programmer's defaults
            with suppress(Exception):  # a validator may have made anything of it
                parameters[name] = deepcopy(parameters[name])
        return {**self.request, "parameters": parameters}


def execute(request: Mapping[str, Any], tools: Tools, policy: Policy | None = None) -> Observation:
    """Check a request, and run it if it passes. A bad request is an answer, not an exception."""
    if not isinstance(request, Mapping):
        raise TypeError(
            _(
                'A request is a dict, such as {"tool": "a_name", "parameters": {}}. '
                "If you have a model's text, parse it with json.loads first."
            )
        )
    written = {**request, "parameters": as_written(request.get("parameters", {}))}
    checked = check(cast(Request, written), by_name(tools), policy)
    return checked if isinstance(checked, Observation) else perform(checked)


def check(request: Request, tools: dict[str, Tool], policy: Policy | None) -> Cleared | Observation:
    """The three gates: does the tool exist, are the parameters valid, is it allowed?"""
    name = request.get("tool")
    if not isinstance(name, str) or name not in tools:
        return error(request, "unknown_tool", _no_such_tool(str(name), list(tools)))
    tool = tools[name]

    try:
        parameters = _parameters(request, tool)
    except Exception as problem:  # a validator is the programmer's code, and may raise anything
        reason = str(problem) if type(problem) is ValueError else type(problem).__name__
        text = _("wrong parameters: {reason}. Expected: {tool}({parameters}).").format(
            reason=reason, tool=name, parameters=summary(tool.spec["parameters"])
        )
        return error(request, "invalid", text, detail=traceback.format_exc())

    if policy is None:
        return Cleared(request, tool, parameters, needs_approval=False)
    text = _("`{tool}` is not allowed here. Use another tool, or tell the user.").format(tool=name)
    try:
        verdict = policy(tool, dict(parameters))
    except ToolError as refusal:
        return error(request, "denied", str(refusal) or text)
    except (Exception, SystemExit):
        return error(request, "denied", text, detail=traceback.format_exc())
    if not isinstance(verdict, str) or verdict not in ("allow", "ask"):
        detail = _("The policy returned {verdict!r}.").format(verdict=verdict)
        return error(request, "denied", text, detail=detail)
    return Cleared(request, tool, parameters, needs_approval=verdict == "ask")


def perform(cleared: Cleared, approved: bool = False) -> Observation:
    request, tool = cleared.request, cleared.tool
    if cleared.needs_approval and not approved:
        text = _("`{tool}` needs a person's approval, and didn't get it. Tell the user.")
        return error(request, "denied", text.format(tool=tool.name))
    observation = _run(request, tool, cleared.parameters)
    try:
        return observation if tool.world is None else replace(observation, scene=tool.scene())
    except Exception:  # a world that can't be drawn must not hide that its tool has run
        return replace(observation, detail=observation.detail + traceback.format_exc())


def _run(request: Request, tool: Tool, parameters: dict[str, Any]) -> Observation:
    """This is the only place where an agent touches the world."""
    try:
        result = call(tool, parameters)
    except KeyboardInterrupt:
        raise
    except StillRunning:
        text = _("`{tool}` gave no result in {seconds} s. It may still be running.")
        text = text.format(tool=tool.name, seconds=tool.timeout)
        return error(request, "timeout", text, ran=True)
    except BaseException as problem:  # even sys.exit() in a tool must not end the run
        text = _("`{tool}` failed with {kind}. Try something else, or tell the user.")
        text = text.format(tool=tool.name, kind=type(problem).__name__)
        if isinstance(problem, ToolError):
            text = str(problem) or text
        return error(request, "failed", text, ran=True, detail=traceback.format_exc())
    return Observation(request, "ok", shorten(to_text(result)), ran=True)


def error(
    request: Request, status: Status, text: str, *, ran: bool = False, detail: str = ""
) -> Observation:
    return Observation(request, status, shorten(ERROR + text), ran, detail)


def _no_such_tool(name: str, names: list[str]) -> str:
    text = _("there is no tool called `{tool}`.").format(tool=name[:100])
    for near in get_close_matches(name[:100], names, n=1, cutoff=0.7):
        text += " " + _("Did you mean `{tool}`?").format(tool=near)
    return text + " " + _("Available: {tools}.").format(tools=", ".join(names) or _("none"))


def _parameters(request: Request, tool: Tool) -> dict[str, Any]:
    if isinstance(arguments := request["parameters"], str):
        reason = _("they must be one JSON object, with a name and a JSON value for each")
        raise ValueError(excess(arguments) or reason)
    return tool.convert(arguments)
