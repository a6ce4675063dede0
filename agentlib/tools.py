"""A tool is a function, which the system keeps, and a description, which the model gets."""

import inspect
import json
import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial, update_wrapper
from typing import Any, Literal, TypedDict, Unpack, get_args, overload

import docstring_parser

from agentlib.i18n import _
from agentlib.messages import Spec
from agentlib.schemas import read_schema
from agentlib.signatures import Converter, has_default, read_signature
from agentlib.worlds import Thing, World

Effect = Literal["read", "write", "delete"]
Function = Callable[..., Any]
Tools = Iterable[Function] | Mapping[str, Function]


class Options(TypedDict, total=False):
    effect: Effect | None  # what a policy goes by
    cost: float  # what a budget goes by, in any unit
    timeout: float | None  # seconds
    world: World | None  # what it acts on


class ToolError(Exception):
    """Raise this to tell the model what went wrong. Other exceptions' messages stay private."""


@dataclass(eq=False, repr=False)
class Tool:
    """Make one with `@tool` or `Tool.from_spec`. It can still be called as the function."""

    function: Function
    spec: Spec
    converter: Converter
    effect: Effect | None = None
    cost: float = 0
    timeout: float | None = None
    world: World | None = None

    def __post_init__(self) -> None:
        if self.effect not in (None, *get_args(Effect)):
            raise ValueError(_('A tool\'s effect is "read", "write", "delete" or None.'))
        if not (isinstance(self.cost, int | float) and self.cost >= 0):
            raise ValueError(_("A tool's cost is a number, 0 or more."))
        if not (
            self.timeout is None or (isinstance(self.timeout, int | float) and self.timeout > 0)
        ):
            raise ValueError(_("A tool's timeout is a number of seconds above 0, or None."))
        update_wrapper(self, self.function, updated=())
        parameters = inspect.signature(self.function).parameters.values()
        listed = self.spec["parameters"].get("properties", {})
        self._defaults = {
            p.name: p.default for p in parameters if has_default(p) and p.name in listed
        }
        self._positional = [p.name for p in parameters if p.kind is p.POSITIONAL_ONLY]

    @classmethod
    def from_spec(
        cls, spec: Mapping[str, Any], function: Function, **options: Unpack[Options]
    ) -> "Tool":
        """Pair a hand-written description with its function. Arguments are never converted."""
        if not (isinstance(spec, Mapping) and isinstance(name := spec.get("name"), str) and name):
            raise ValueError(_('A spec is a dict with "name", "description" and "parameters".'))
        schema, check = read_schema(spec.get("parameters", {}), name)
        try:
            inspect.signature(function).bind(**dict.fromkeys(schema.get("properties", {})))
        except TypeError as error:
            raise TypeError(
                _(
                    "The spec of `{tool}` doesn't fit its function: {reason}. "
                    "Give the parameters the same names in both."
                ).format(tool=name, reason=error)
            ) from None
        whole = Spec(name=name, description=spec.get("description") or "", parameters=schema)
        return cls(function, whole, check, **options)

    @property
    def name(self) -> str:
        return self.spec["name"]

    def described_as(self, description: str) -> "Tool":
        """The same tool, with other words for the model."""
        return replace(self, spec={**self.spec, "description": description})

    def scene(self) -> list[Thing]:
        return [] if self.world is None else self.world.scene()

    def convert(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The parameters that would run, defaults included. A ValueError says what is wrong."""
        parameters = self.converter(arguments)
        for name, default in self._defaults.items():
            parameters.setdefault(name, default)
        return parameters

    def call_with(self, parameters: dict[str, Any]) -> Any:
        """`function(**parameters)`, which also works for positional-only parameters."""
        named = dict(parameters)
        positional = [named.pop(name) for name in self._positional if name in named]
        return self.function(*positional, **named)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<tool {self.name}>"


@overload
def tool(function: Function, /, *, name: str | None = None, **options: Unpack[Options]) -> Tool: ...
@overload
def tool(*, name: str | None = None, **options: Unpack[Options]) -> Callable[[Function], Tool]: ...
def tool(
    function: Function | None = None, /, *, name: str | None = None, **options: Unpack[Options]
) -> Tool | Callable[[Function], Tool]:
    """Write a function's description from its name, its docstring and its type hints."""
    if function is None:
        return partial(tool, name=name, **options)
    if not callable(function):
        raise TypeError(
            _(
                "A tool is a function, and {value} is not one. Pass the function itself, without "
                "calling it. To use a hand-written spec, write Tool.from_spec(spec, function)."
            ).format(value=reprlib.repr(function))
        )
    original = function.func if isinstance(function, partial) else function
    name = name or str(getattr(original, "__name__", type(original).__name__))
    if name == "<lambda>":
        raise TypeError(_('A lambda has no name. Use `def`, or a dict: {"a_name": lambda ...}.'))
    docstring = docstring_parser.parse(inspect.getdoc(original) or "")
    notes = {parameter.arg_name: parameter.description for parameter in docstring.params}
    schema, convert = read_signature(function, name, notes)
    spec = Spec(name=name, description=(docstring.description or "").strip(), parameters=schema)
    return Tool(function, spec, convert, **options)


def by_name(tools: Tools) -> dict[str, Tool]:
    """Turn a list or a dict, of tools or bare functions, into the table that the system uses."""
    if isinstance(tools, str) or not isinstance(tools, Iterable):
        raise TypeError(_("Give the tools as a list, such as [my_tool], even if there is one."))
    if isinstance(tools, Mapping):
        return {name: _named(function, name) for name, function in tools.items()}
    table: dict[str, Tool] = {}
    for function in tools:
        made = function if isinstance(function, Tool) else tool(function)
        if made.name in table:
            raise ValueError(
                _("Two tools are called `{tool}`. Rename one, or remove it.").format(tool=made.name)
            )
        table[made.name] = made
    return table


def _named(function: Function, name: str) -> Tool:
    if not isinstance(function, Tool):
        return tool(function, name=name)
    if function.name == name:
        return function
    return replace(function, spec={**function.spec, "name": name})


def describe(tools: Tools) -> list[Spec]:
    """The list that a model is handed: descriptions, and no functions."""
    specs = [each.spec for each in by_name(tools).values()]
    copies: list[Spec] = json.loads(json.dumps(specs, default=str))
    return copies
