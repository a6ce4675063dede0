"""A tool's schema, in a form that servers take. They refuse much that is valid JSON Schema.

What is sent may allow more than the original, against which the second gate still checks.
"""

import json
from typing import Any

from agentlib.support.references import Schema, inside, written_out

COMBINED = ("allOf", "anyOf", "oneOf")
NOT_AT_THE_TOP = (*COMBINED, "enum", "const", "not")


def sendable(parameters: Schema) -> Schema:
    schema = written_out(parameters)  # Ollama drops references
    _simplify(schema)
    if rules := {key: schema[key] for key in NOT_AT_THE_TOP if key in schema}:
        # The model still reads the rules, as text.
        said = f"{schema.get('description', '')}\n{json.dumps(rules, ensure_ascii=False)}".strip()
        properties, required = _gathered(schema)
        schema = _without(schema, NOT_AT_THE_TOP)
        schema |= {"description": said, "properties": properties, "required": required}
    if not schema.get("properties"):  # Groq then refuses `required`, even an empty one
        schema = _without(schema, ("required",)) | {"properties": {}}
    return schema | {"type": "object"}


def _without(schema: Schema, keys: tuple[str, ...]) -> Schema:
    return {key: value for key, value in schema.items() if key not in keys}


def _gathered(schema: Schema) -> tuple[Schema, list[str]]:
    """The properties of all a schema's branches, and those that every call needs."""
    forms = {name: [form] for name, form in schema.get("properties", {}).items()}
    required = list(schema.get("required", ()))
    for key in COMBINED:
        branches = [_gathered(branch) for branch in schema.get(key, ())]
        for properties, needed in branches:
            for name, form in properties.items():
                if form not in forms.setdefault(name, []):
                    forms[name].append(form)
            required += [n for n in needed if key == "allOf" or all(n in b[1] for b in branches)]
    merged = {name: _any_of([form for form in found if form]) for name, found in forms.items()}
    return merged, list(dict.fromkeys(required))


def _any_of(forms: list[Schema]) -> Schema:
    distinct = [form for index, form in enumerate(forms) if form not in forms[:index]]
    return {"anyOf": distinct} if len(distinct) > 1 else next(iter(distinct), {})


def _simplify(schema: Schema) -> None:
    _put_in_todays_words(schema)
    for key in ("properties", *COMBINED, "prefixItems"):
        if isinstance(parts := schema.get(key), dict):
            schema[key] = {name: _as_object(each) for name, each in parts.items()}
        elif isinstance(parts, list):
            schema[key] = [_as_object(each) for each in parts]
    for each in inside(schema):
        _simplify(each)
    if is_array(schema) and not isinstance(schema.get("items"), dict):
        listed = schema.get("prefixItems", [])
        if schema.get("items") is False:
            schema.setdefault("maxItems", len(listed))
        is_tuple = schema.get("maxItems") == len(listed)
        schema["items"] = _any_of(listed) if is_tuple else {}
    if schema.get("required") and not schema.get("properties"):
        schema["properties"] = {name: {} for name in schema["required"]}


def _as_object(schema: Any) -> Schema:
    """True and false are schemas too, but not to Ollama."""
    return schema if isinstance(schema, dict) else {"not": {}} if schema is False else {}


def is_array(schema: Schema) -> bool:
    kinds = schema.get("type")
    return "array" in (kinds if isinstance(kinds, list) else [kinds])


def _put_in_todays_words(schema: Schema) -> None:
    """Without the forms that only older drafts of JSON Schema have."""
    schema.pop("$schema", None)
    if isinstance(schema.get("items"), list):
        schema["prefixItems"] = schema["items"]
        schema["items"] = schema.pop("additionalItems", True)
    for flag, limit in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(schema.get(flag), bool) and schema.pop(flag) and limit in schema:
            schema[flag] = schema.pop(limit)
    if not isinstance(schema.get("required", []), list):
        del schema["required"]
