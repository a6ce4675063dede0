"""2 of 7. A tool is a function, which the system keeps, and a spec, which the model gets."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from agentlib.i18n import _  # _("text") gives the text in the learner's language
from agentlib.messages import Spec
from agentlib.support import guards, specs
from agentlib.support.decorating import LikeItsFunction, may_take_options
from agentlib.support.worlds import World

Effect = Literal["read", "write", "delete"]
Function = Callable[..., Any]
Tools = Iterable[Function] | Mapping[str, Function]  # a list of them, or a dict by name


class ToolError(Exception):
    """Raise this to tell the model what went wrong. Other exceptions' messages stay private."""


@dataclass(eq=False, repr=False)
class Tool(LikeItsFunction):
    """Make one with `@tool` or `Tool.from_spec`. It can still be called as the function."""

    function: Function
    spec: Spec
    convert: specs.Converter  # from a request's parameters to those that would run

    # The rest are options, as in `@tool(effect="read")`. No model sees any of them.
    effect: Effect | None = None  # what a policy goes by
    cost: float = 0  # what a budget goes by, in any unit
    timeout: float | None = None  # how many seconds to wait for it
    world: World | None = None  # what it acts on
    ends_run: bool = False  # once it has run well, the run is over

    @classmethod
    def from_spec(cls, spec: Mapping[str, Any], function: Function, **options: Any) -> "Tool":
        """Pair a hand-written spec with its function. Parameters are checked, never converted."""
        whole, convert = specs.by_hand(spec, function)
        return cls(function, whole, convert, **(specs.inherited(function) | options))

    @property
    def name(self) -> str:
        return self.spec["name"]

    def described_as(self, description: str) -> "Tool":
        """The same tool, with other words for the model."""
        return replace(self, spec={**self.spec, "description": description})


@may_take_options  # so that both `@tool` and `@tool(effect="read")` work
def tool(function: Function, /, *, name: str | None = None, **options: Any) -> Tool:
    """Write a function's spec from its name, its docstring and its type hints."""
    spec, convert = specs.from_function(function, name)
    return Tool(function, spec, convert, **(specs.inherited(function) | options))


def by_name(tools: Tools) -> dict[str, Tool]:
    """The table in which the system looks a request's tool up. Bare functions become tools."""
    guards.tool_list(tools)
    if isinstance(tools, Mapping):
        tools = [_named(function, name) for name, function in tools.items()]
    table: dict[str, Tool] = {}
    for function in tools:
        made = function if isinstance(function, Tool) else tool(function)
        guards.has_its_object(made.function, made.name)
        if made.name in table:
            text = _("Two tools are called `{tool}`. Rename one, or remove it.")
            raise ValueError(text.format(tool=made.name))
        table[made.name] = made
    return table


def _named(function: Function, name: str) -> Tool:
    if not isinstance(function, Tool):
        return tool(function, name=name)
    if function.name == name:
        return function
    return replace(function, spec={**function.spec, "name": name})


def describe(tools: Tools) -> list[Spec]:
    """The list that a model is handed. It goes through JSON, so nothing in it can be called."""
    originals = [each.spec for each in by_name(tools).values()]
    copies: list[Spec] = json.loads(json.dumps(originals, default=str))
    return copies
