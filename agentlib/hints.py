"""Type hints beyond str, int, float and bool. pydantic describes and checks these."""

from typing import Any, NotRequired, cast

from pydantic import ConfigDict, TypeAdapter, with_config
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import TypedDict


def adapter(hints: dict[str, Any], optional: set[str]) -> TypeAdapter[dict[str, Any]]:
    # Unlike a pydantic model, a TypedDict reserves no names: `json` and `_id` are fine.
    fields = {name: NotRequired[hint] if name in optional else hint for name, hint in hints.items()}
    arguments = cast(Any, TypedDict)("Arguments", fields)
    return TypeAdapter(with_config(ConfigDict(extra="forbid", allow_inf_nan=False))(arguments))


def json_schema(name: str, hint: Any) -> dict[str, Any]:
    """Of arguments that have only this one parameter."""
    return adapter({name: hint}, set()).json_schema(schema_generator=_Untitled)


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False  # a title only repeats the name
