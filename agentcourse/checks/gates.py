"""Using a learner's tool as an agent does: a request, the gates, and then the call."""

from functools import partial, wraps
from typing import Any

from agentcourse.checks.trial import Trial, code
from agentlib import Tool
from agentlib.execution import Checked, Refused, check
from agentlib.i18n import _
from agentlib.support.calling import call
from agentlib.support.references import written_out


def checked(tool: Tool, parameters: dict[str, Any]) -> Checked:
    return check({"id": "", "tool": tool.name, "parameters": parameters}, {tool.name: tool}, None)


def converted(trial: Trial, tool: Tool, parameters: dict[str, Any]) -> dict[str, Any]:
    """What a policy and a tool get of a request: converted values, and the defaults."""
    if isinstance(gated := checked(tool, parameters), Refused):
        did = _("The request was refused, and the model would read {text}.")
        trial.fail("", did.format(text=code(gated.observation.text)))
    return gated.parameters


def use(trial: Trial, tool: Tool, parameters: dict[str, Any], **options: Any) -> Any:
    """As `execute` does, but a slip keeps its line, and the result is not made into text."""

    @wraps(tool.function)
    def run(**given: Any) -> Any:
        return call(tool.function, given, timeout=None)

    return trial.call(partial(run, **converted(trial, tool, parameters)), **options)


def fields(tool: Tool) -> dict[str, Any]:
    """Each parameter's schema. A `Literal` is written in place, but an `Enum` under `$defs`."""
    return dict(written_out(tool.spec["parameters"]).get("properties", {}))


def choices(field: dict[str, Any]) -> set[Any]:
    """The values that the schema lists, also for a union such as `Literal["a"] | Literal["b"]`."""
    options = [each for each in field.get("anyOf", [field]) if each.get("type") != "null"]
    listed = [each.get("enum", [each["const"]] if "const" in each else []) for each in options]
    return {value for values in listed for value in values} if all(listed) else set()
