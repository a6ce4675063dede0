"""What OpenAI refuses in a tool's parameters."""

from collections.abc import Iterator

from agentcourse.simulated_api.rules import Body, Refused, name_of, need
from agentlib.i18n import _
from agentlib.messages import Spec
from agentlib.models.served.parameters import NOT_AT_THE_TOP, is_array
from agentlib.support.references import subschemas


def spec_of(function: Body, place: str) -> Spec:
    name, schema = name_of(function, place), function.get("parameters")
    for key, kind in (("description", str), ("strict", bool)):
        if function.get(key) is not None:
            need(function, key, kind, place)
    if schema and not (isinstance(schema, dict) and schema.get("type") == "object"):
        text = _("The parameters of '{name}' must be a JSON Schema with the type 'object'.")
        raise Refused(text.format(name=name), f"{place}.parameters")
    for fault in _faults(schema, bool(function.get("strict"))) if schema else ():
        text = _("Invalid schema for function '{name}': {reason}.")
        raise Refused(text.format(name=name, reason=fault), f"{place}.parameters")
    parameters = schema or {"type": "object"}
    return Spec(name=name, description=function.get("description") or "", parameters=parameters)


def _faults(schema: Body, strict: bool) -> Iterator[str]:
    from jsonschema import Draft202012Validator, FormatChecker, SchemaError  # slow to load

    try:  # formats are left alone: a pattern need not be one that Python can read
        Draft202012Validator.check_schema(schema, format_checker=FormatChecker(formats=()))
    except SchemaError as error:
        yield f"{error.json_path}: {error.message[-200:]}"
    for key in (key for key in NOT_AT_THE_TOP if key in schema):
        yield _("'{key}' is not allowed at the top level").format(key=key)
    if "properties" not in schema:
        yield _("the top level needs 'properties', even if that is empty")
    for each in subschemas(schema):
        if is_array(each) and "items" not in each:
            yield _("an array needs 'items'")
        if strict:
            yield from _strict_faults(each)


def _strict_faults(schema: Body) -> Iterator[str]:
    is_object = "properties" in schema or "object" in schema.get("type", "")
    if is_object and schema.get("additionalProperties") is not False:
        yield _("with 'strict', each object needs 'additionalProperties' to be false")
    for name in schema.get("properties", ()):
        if name not in schema.get("required", ()):
            yield _("with 'strict', '{name}' must be in 'required'").format(name=name)
    for key in (key for key in ("allOf", "oneOf", "not", "if") if key in schema):
        yield _("with 'strict', '{key}' is not allowed").format(key=key)
