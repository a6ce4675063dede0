"""From a function to its description, and to a check that converts arguments."""

import inspect
import json
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Annotated, Any, NotRequired, cast, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, Field, TypeAdapter, with_config
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python
from typing_extensions import TypedDict

from agentlib.i18n import _
from agentlib.support import docstrings, typed_dicts
from agentlib.support.converting import OWN_RULES, convert
from agentlib.support.methods import without_self
from agentlib.support.origins import bound, layers
from agentlib.support.references import has_references, written_out

Check = Callable[[dict[str, Any]], dict[str, Any]]  # a ValueError says what is wrong
MAX_COPIES = 10_000  # of the definitions of a parameter's type


def name_of(function: Callable[..., Any]) -> str:
    original = _original(function)
    return str(getattr(original, "__name__", type(original).__name__))


def read_docstring(function: Callable[..., Any]) -> tuple[str, dict[str, str | None]]:
    """What it says of the function, and what it says of each parameter."""
    original = _original(function)
    docstring = inspect.getdoc(original) or ""
    if not docstring and inspect.isfunction(code := _code_of(original)):
        docstring = inspect.cleandoc(code.__doc__ or "")
    return docstrings.split(docstring, {*_parameters(function), *bound(function)})


def read_signature(
    function: Callable[..., Any], name: str, notes: Mapping[str, str | None]
) -> tuple[dict[str, Any], Check]:
    """The schema of a function's parameters, with the `notes` in it, and their converter."""
    hints, properties, required, optional = {}, {}, [], set()
    for parameter in _parameters(function).values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise TypeError(
                _(
                    "`{tool}` takes `{parameter}`, which can't be described to a model. "
                    "Name each parameter, or take a list, such as `items: list[str]`."
                ).format(tool=name, parameter=parameter)
            )
        try:
            hint = _hint(function, parameter)
            alone = _adapter({parameter.name: hint}, set()).json_schema(schema_generator=_Untitled)
            described = _whole(alone)["properties"][parameter.name]
        except NameError as error:
            raise TypeError(
                _(
                    "`{tool}` takes `{parameter}`, but `{name}` can't be found. Define or import "
                    "it at the top level of the file, before the tool."
                ).format(tool=name, parameter=parameter, name=error.name)
            ) from error
        except Exception as error:
            raise TypeError(
                _(
                    "`{tool}` takes `{parameter}`, and that type has no JSON Schema that a model "
                    "could follow. Use str, int, float, bool, a list, a dict, or a dataclass that "
                    "doesn't contain itself, and build other objects inside the function."
                ).format(tool=name, parameter=parameter)
            ) from error
        said = [notes.get(parameter.name), *_remarks(hint), described.get("description")]
        if any(said):
            described["description"] = "\n".join(dict.fromkeys(filter(None, said)))
        if _has_default(parameter):
            optional.add(parameter.name)
            with suppress(ValueError):  # a default that JSON can't hold is simply not shown
                default = to_jsonable_python(parameter.default)
                described["default"] = json.loads(json.dumps(default, allow_nan=False))
        elif "required" in alone:  # its Field holds no default either
            required.append(parameter.name)
        hints[parameter.name], properties[parameter.name] = hint, described
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }, _converter(function, _adapter(hints, optional))


def defaults_of(function: Callable[..., Any], schema: Mapping[str, Any]) -> dict[str, Any]:
    """Of the parameters that the schema lists."""
    parameters, listed = _parameters(function), schema.get("properties", {})
    return {name: p.default for name, p in parameters.items() if name in listed and _has_default(p)}


def _original(function: Callable[..., Any]) -> Any:
    """A partial has no name or docstring of its own, and so neither has what wraps one."""
    behind = [layer for layer in layers(function) if not isinstance(layer, partial)]
    return next((layer for layer in behind if layer.__doc__ != partial.__doc__), function)


def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    parameters, settled = inspect.signature(without_self(function)).parameters, bound(function)
    return {name: parameter for name, parameter in parameters.items() if name not in settled}


def _code_of(function: Callable[..., Any]) -> Any:
    """The function that a call comes down to, also for a class or an object that can be called."""
    *_outer, inner = layers(function)
    if inspect.isroutine(inner):
        return inner
    return inspect.unwrap(inner.__init__ if isinstance(inner, type) else type(inner).__call__)  # type: ignore[misc]


def _has_default(parameter: inspect.Parameter) -> bool:
    """In `count: int = Field(gt=0)`, what looks like a default only says more of the type."""
    return parameter.default is not parameter.empty and not isinstance(parameter.default, FieldInfo)


def _hint(function: Callable[..., Any], parameter: inspect.Parameter) -> Any:
    written = Any if parameter.annotation is parameter.empty else parameter.annotation
    module = sys.modules.get(getattr(_original(function), "__module__", ""))
    scope = getattr(module, "__dict__", {}) | getattr(_code_of(function), "__globals__", {})
    holder = SimpleNamespace(__annotations__={"hint": written})
    hint = get_type_hints(holder, scope, include_extras=True)["hint"]
    typed_dicts.admit(hint)
    if isinstance(parameter.default, FieldInfo):
        hint = Annotated[hint, parameter.default]
    if any(getattr(extra, "validation_alias", None) for extra in _extras(hint)):
        return Annotated[hint, Field(validation_alias=parameter.name)]  # one name, everywhere
    return hint


def _extras(hint: Any) -> tuple[Any, ...]:
    return get_args(hint)[1:] if get_origin(hint) is Annotated else ()


def _remarks(hint: Any) -> list[str]:
    """As in `Annotated[int, "in cents"]`."""
    return [extra for extra in _extras(hint) if isinstance(extra, str)]


def _adapter(hints: dict[str, Any], optional: set[str]) -> TypeAdapter[dict[str, Any]]:
    # Unlike a pydantic model, a TypedDict reserves no names: `json` and `_id` are fine.
    fields = {name: NotRequired[hint] if name in optional else hint for name, hint in hints.items()}
    arguments = cast(Any, TypedDict)("Arguments", fields)
    return TypeAdapter(with_config(ConfigDict(extra="forbid", allow_inf_nan=False))(arguments))


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False  # a title only repeats the name

    def tagged_union_schema(self, schema: Any) -> dict[str, Any]:
        described = super().tagged_union_schema(schema)
        described.pop("discriminator", None)  # it points to definitions, and those get inlined
        return described


class _Marked(_Untitled):
    """For the converter alone: adds what pydantic accepts beyond what the model is told."""

    def generate_inner(self, schema: Any) -> dict[str, Any]:
        """Where a validator of the author's reads the value first, its rules count."""
        described = super().generate_inner(schema)
        own = schema["type"] in ("function-before", "function-wrap", "function-plain")
        return described | {OWN_RULES: True} if own else described

    def named_tuple_schema(self, schema: Any) -> dict[str, Any]:
        return _also_by_name(super().named_tuple_schema(schema), schema["fields"])

    def p_arguments_schema(self, arguments: Any, var_args_schema: Any) -> dict[str, Any]:
        """Older releases of pydantic describe a NamedTuple here."""
        return _also_by_name(super().p_arguments_schema(arguments, var_args_schema), arguments)


def _also_by_name(described: dict[str, Any], fields: list[Any]) -> dict[str, Any]:
    """A NamedTuple is described as a list, but may also be given by its fields' names."""
    items = zip(fields, described.get("prefixItems", ()), strict=True)
    return described | {"properties": {field["name"]: item for field, item in items}}


def _whole(schema: dict[str, Any]) -> dict[str, Any]:
    if has_references(written := written_out(schema, MAX_COPIES)):
        raise RecursionError  # a type that contains itself can't be written out
    return written


def _converter(function: Callable[..., Any], adapter: TypeAdapter[dict[str, Any]]) -> Check:
    schema = _whole(adapter.json_schema(schema_generator=_Marked))
    # The spec of `note: str = None` shows null as the default, so a model may well send it.
    nullable = {name for name, p in _parameters(function).items() if p.default is None}

    def converter(arguments: dict[str, Any]) -> dict[str, Any]:
        given = {k: v for k, v in arguments.items() if not (v is None and k in nullable)}
        return convert(adapter, schema, given)

    return converter
