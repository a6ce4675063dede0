"""From a function's signature to a JSON Schema, and to a check that converts arguments."""

import inspect
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Annotated, Any, NotRequired, cast, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import ErrorDetails, to_jsonable_python
from typing_extensions import TypedDict

from agentlib.i18n import _

# Takes the model's arguments, and returns those to run with. A ValueError says what is wrong.
Converter = Callable[[dict[str, Any]], dict[str, Any]]


def read_signature(
    function: Callable[..., Any], name: str, notes: Mapping[str, str | None]
) -> tuple[dict[str, Any], Converter]:
    """Describe a function's parameters. `notes` holds what its docstring says of each."""
    fields, properties, required = {}, {}, []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise TypeError(
                _(
                    "`{tool}` takes `{parameter}`, which can't be described to a model. "
                    "Name each parameter, or take a list, such as `items: list[str]`."
                ).format(tool=name, parameter=parameter)
            )
        try:
            field = _field(function, parameter)
            schema = _adapter({parameter.name: field}).json_schema(schema_generator=_Untitled)
            described = inline(schema["properties"][parameter.name], schema.get("$defs", {}))
        except Exception as error:
            raise TypeError(
                _(
                    "`{tool}` takes `{parameter}`, and that type has no JSON Schema that a model "
                    "could follow. Use str, int, float, bool, a list, a dict, or a dataclass that "
                    "doesn't contain itself, and build other objects inside the function."
                ).format(tool=name, parameter=parameter)
            ) from error
        if note := notes.get(parameter.name):
            described.setdefault("description", note)
        if has_default(parameter):
            with suppress(ValueError):  # a default that JSON can't hold is simply not shown
                described["default"] = to_jsonable_python(parameter.default)
        fields[parameter.name], properties[parameter.name] = field, described
        required += schema.get("required", [])
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }, partial(_convert, _adapter(fields))


def has_default(parameter: inspect.Parameter) -> bool:
    return parameter.default is not parameter.empty and not isinstance(parameter.default, FieldInfo)


def _field(function: Callable[..., Any], parameter: inspect.Parameter) -> Any:
    written = Any if parameter.annotation is parameter.empty else parameter.annotation
    scope = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})
    holder = SimpleNamespace(__annotations__={"hint": written})
    hint = get_type_hints(holder, scope, include_extras=True)["hint"]
    if isinstance(parameter.default, FieldInfo):
        return Annotated[hint, parameter.default]
    return NotRequired[hint] if has_default(parameter) else hint


def _adapter(fields: dict[str, Any]) -> TypeAdapter[dict[str, Any]]:
    # Unlike a pydantic model, a TypedDict reserves no names: `json` and `_id` are fine.
    arguments = cast(Any, TypedDict)("Arguments", fields)
    return TypeAdapter(with_config(ConfigDict(extra="forbid", allow_inf_nan=False))(arguments))


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False  # a title only repeats the name


def inline(node: Any, definitions: dict[str, Any]) -> Any:
    """Put each definition in the place of its `$ref`, because some servers drop those."""
    if isinstance(node, list):
        return [inline(item, definitions) for item in node]
    if not isinstance(node, dict):
        return node
    if isinstance(node.get("$ref"), str):
        node = definitions[node["$ref"].rpartition("/")[2]] | node
        del node["$ref"]
    return {key: inline(value, definitions) for key, value in node.items()}


def _convert(adapter: TypeAdapter[dict[str, Any]], arguments: dict[str, Any]) -> dict[str, Any]:
    text = json.dumps(arguments)
    try:
        return adapter.validate_json(text, strict=True)
    except ValidationError as strict:
        # Lax mode reads "123" as 123, which is welcome. It also reads true as 1, which is not.
        errors = [error for error in strict.errors() if _must_not_convert(error)]
    try:
        converted = adapter.validate_json(text)
    except ValidationError as lax:
        errors += lax.errors()
    if errors:
        problems = {error["loc"]: _problem(error) for error in errors}
        raise ValueError("; ".join(problems.values()))
    return converted


def _must_not_convert(error: ErrorDetails) -> bool:
    value = error["input"]
    whole = error["type"] == "int_type" and isinstance(value, float) and value.is_integer()
    return isinstance(value, int | float) and not whole


def _problem(error: ErrorDetails) -> str:
    where = ".".join(map(str, error["loc"]))
    if error["type"] == "missing":
        return _("`{name}` is missing").format(name=where)
    if error["type"] == "extra_forbidden":
        return _("there is no parameter `{name}`").format(name=where)
    return _("`{name}` can't be {value} ({reason})").format(
        name=where,
        value=json.dumps(error["input"], ensure_ascii=False, default=str)[:80],
        reason=error["msg"],
    )
