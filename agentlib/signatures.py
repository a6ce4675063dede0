"""From a function's signature to a JSON Schema, and to a check that converts arguments."""

import inspect
import json
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Annotated, Any, NamedTuple, cast, get_type_hints

from pydantic_core import (
    ErrorDetails,
    PydanticSerializationError,
    SchemaValidator,
    ValidationError,
    core_schema,
    to_json,
    to_jsonable_python,
)

from agentlib.i18n import _

# Takes the model's arguments, and returns those to run with: a copy, so that no tool can edit the
# history. A ValueError says what is wrong.
Converter = Callable[[dict[str, Any]], dict[str, Any]]


class Schemas(NamedTuple):
    json: dict[str, str]  # for the model
    core: core_schema.CoreSchema  # for the check


# Most tools take only these. pydantic's core can check them alone, and loads much faster.
PLAIN: dict[Any, Schemas] = {
    str: Schemas({"type": "string"}, core_schema.str_schema()),
    int: Schemas({"type": "integer"}, core_schema.int_schema()),
    float: Schemas({"type": "number"}, core_schema.float_schema(allow_inf_nan=False)),
    bool: Schemas({"type": "boolean"}, core_schema.bool_schema()),
    Any: Schemas({}, core_schema.any_schema()),
}


def read_signature(
    function: Callable[..., Any], name: str, notes: Mapping[str, str | None]
) -> tuple[dict[str, Any], Converter]:
    """Describe a function's parameters. `notes` holds what its docstring says of each."""
    hints, properties, required, optional = {}, {}, [], set()
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise TypeError(
                _(
                    "`{tool}` takes `{parameter}`, which can't be described to a model. "
                    "Name each parameter, or take a list, such as `items: list[str]`."
                ).format(tool=name, parameter=parameter)
            )
        try:
            hint = _hint(function, parameter)
            described, needed = _describe(parameter.name, hint)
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
            optional.add(parameter.name)
            with suppress(ValueError):  # a default that JSON can't hold is simply not shown
                described["default"] = to_jsonable_python(parameter.default)
        elif needed:
            required.append(parameter.name)
        hints[parameter.name], properties[parameter.name] = hint, described
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }, partial(_convert, _validator(hints, optional))


def has_default(parameter: inspect.Parameter) -> bool:
    return parameter.default is not parameter.empty and not _is_field(parameter.default)


def _is_field(default: object) -> bool:
    """As in `count: int = Field(gt=0)`, which says more of the type and may hold a default."""
    fields = sys.modules.get("pydantic.fields")  # whoever made a Field has loaded it
    return fields is not None and isinstance(default, fields.FieldInfo)


def _hint(function: Callable[..., Any], parameter: inspect.Parameter) -> Any:
    written = Any if parameter.annotation is parameter.empty else parameter.annotation
    scope = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})
    holder = SimpleNamespace(__annotations__={"hint": written})
    hint = get_type_hints(holder, scope, include_extras=True)["hint"]
    return Annotated[hint, parameter.default] if _is_field(parameter.default) else hint


def _is_plain(hint: Any) -> bool:
    return any(hint is kind for kind in PLAIN)  # not `in`: some hints can't be hashed


def _describe(name: str, hint: Any) -> tuple[dict[str, Any], bool]:
    """A parameter's schema, and whether its hint leaves it without a default."""
    if _is_plain(hint):
        return dict(PLAIN[hint].json), True
    from agentlib.hints import json_schema

    schema = json_schema(name, hint)
    return inline(schema["properties"][name], schema.get("$defs", {})), "required" in schema


def _validator(hints: dict[str, Any], optional: set[str]) -> SchemaValidator:
    if not all(map(_is_plain, hints.values())):
        from agentlib.hints import adapter

        return cast(SchemaValidator, adapter(hints, optional).validator)
    fields = {
        name: core_schema.typed_dict_field(PLAIN[hint].core, required=name not in optional)
        for name, hint in hints.items()
    }
    return SchemaValidator(core_schema.typed_dict_schema(fields, extra_behavior="forbid"))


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


def _convert(validator: SchemaValidator, arguments: dict[str, Any]) -> dict[str, Any]:
    try:
        text = to_json(arguments)
    except PydanticSerializationError as error:  # such as half an emoji
        raise ValueError(error) from None
    try:
        converted: dict[str, Any] = validator.validate_json(text, strict=True)
        return converted
    except ValidationError as strict:
        # Lax mode reads "123" as 123, which is welcome. It also reads true as 1, which is not.
        errors = [error for error in strict.errors(include_url=False) if _must_not_convert(error)]
    try:
        converted = validator.validate_json(text)
    except ValidationError as lax:
        errors += lax.errors(include_url=False)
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
