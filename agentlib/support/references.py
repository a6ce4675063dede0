"""The schemas inside a JSON Schema, and its `$ref`s. Nothing is ever downloaded.

`referencing` knows which keywords hold schemas, and where a reference leads. It is imported where
it is used, since most tools have no reference.
"""

import json
from collections.abc import Iterator
from typing import Any

Schema = dict[str, Any]

DEFINITIONS = ("$defs", "definitions")
REMARKS = {"title", "description", "default", "examples"}
MOVE_THE_ROOT = {"$id", "$dynamicRef", "$recursiveRef"}  # a copy of these would mean something else
MAX_COPIES = 200  # definitions that each use the next one twice would never end


def inside(schema: Schema) -> list[Schema]:
    """Those directly in it. A default or an example is data, whatever its shape."""
    from referencing.jsonschema import DRAFT7, DRAFT202012

    found: dict[int, Schema] = {}
    for key, value in schema.items():
        for dialect in (DRAFT202012, DRAFT7):
            try:
                parts = list(dialect.subresources_of({key: value}))
            except (AttributeError, TypeError):  # a faulty schema is for its validator to refuse
                continue
            found |= {id(each): each for each in parts if isinstance(each, dict)}
    return list(found.values())


def subschemas(schema: Schema) -> Iterator[Schema]:
    """This schema, and each one in it at any depth."""
    yield schema
    for each in inside(schema):
        yield from subschemas(each)


def follow(reference: Any, root: Any) -> Any:
    """What a reference such as "#/$defs/Room" points to in `root`, or None."""
    if not (isinstance(reference, str) and isinstance(root, dict)):
        return None
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    try:
        resolver = Registry().resolver_with_root(DRAFT202012.create_resource(root))
        return resolver.lookup(reference).contents
    except (Unresolvable, AttributeError, TypeError, ValueError):
        return None


def has_references(schema: Schema) -> bool:
    return "'$ref'" in repr(schema) and any("$ref" in each for each in subschemas(schema))


def written_out(schema: Schema, most: int = MAX_COPIES) -> Schema:
    """A copy with the same meaning and no `$ref`, since some servers drop those.

    A reference stays if it leads back to itself, or comes after the `most` that are copied.
    """
    written = _copy({key: value for key, value in schema.items() if key not in DEFINITIONS})
    if not has_references(written):
        return written
    if any(MOVE_THE_ROOT & each.keys() for part in inside(schema) for each in subschemas(part)):
        return _copy(schema)
    copies = iter(range(most))

    def write(node: Schema, within: tuple[int, ...]) -> None:
        for each in inside(node):
            write(each, within)
        target = follow(node.get("$ref"), schema)
        if isinstance(target, dict) and id(target) not in within and next(copies, -1) >= 0:
            copy = _copy({key: value for key, value in target.items() if key != "$anchor"})
            write(copy, (*within, id(target)))
            _put_in(node, copy)

    write(written, (id(schema),))
    if has_references(written):
        written |= _copy({key: schema[key] for key in DEFINITIONS if key in schema})
    return written


def _copy(schema: Schema) -> Schema:
    """Unlike `deepcopy`, this gives a part that stands in two places a copy for each."""
    return dict(json.loads(json.dumps(schema, default=str)))


def _put_in(node: Schema, target: Schema) -> None:
    """What stands beside a reference applies as well as its target."""
    beside = {key: value for key, value in node.items() if key != "$ref"}
    clashes = any(target.get(key, beside[key]) != beside[key] for key in beside.keys() - REMARKS)
    node.clear()
    if clashes or inside(beside) or "additionalProperties" in beside:
        node.update(beside, allOf=[target, *beside.get("allOf", ())])
    else:
        node.update(target | beside)
