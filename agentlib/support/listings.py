"""One entry in an MCP server's list of tools, as a spec that can be checked and sent."""

import json
import re
from copy import deepcopy
from typing import Any

from agentlib.i18n import _
from agentlib.messages import Spec
from agentlib.support.references import follow, subschemas, written_out
from agentlib.support.schemas import BRANCHES, read_schema

NAMES_ITS_ARGUMENTS = {
    "properties",
    "patternProperties",
    "unevaluatedProperties",
    "$ref",
    *BRANCHES,
}


def name_in(entry: Any) -> str:
    name = entry.get("name") if isinstance(entry, dict) else None
    return name if isinstance(name, str) else ""


def spec_of(entry: Any) -> Spec:
    """A ValueError says what is wrong with the entry."""
    if not (name := name_in(entry)):
        raise ValueError(_("It has no name."))
    schema = deepcopy(entry.get("inputSchema"))
    if not (isinstance(schema, dict) and schema.get("type") == "object"):
        raise ValueError(_('The schema of `{tool}` lacks "type": "object".').format(tool=name))
    schema = {key: value for key, value in schema.items() if value is not None}
    has_ids = '"$id"' in json.dumps(schema)  # those give a reference other places to point to
    for node in subschemas(schema):
        _leave_pattern_to_server(node)
        reference = node.get("$ref")
        if isinstance(reference, str) and not has_ids and follow(reference, schema) is None:
            text = _("The schema of `{tool}` refers to {reference}, which it doesn't hold.")
            raise ValueError(text.format(tool=name, reference=reference))
    read_schema(schema, name)
    if not schema.keys() & NAMES_ITS_ARGUMENTS:  # or none at all would be let through
        schema.setdefault("additionalProperties", True)
    description = str(entry.get("description") or "")
    return Spec(name=name, description=description, parameters=written_out(schema))


def _leave_pattern_to_server(node: dict[str, Any]) -> None:
    r"""A pattern is JavaScript's, and Python lacks some of that, such as `\p{L}`."""
    if isinstance(node.get("pattern"), str):
        try:
            re.compile(node["pattern"])
        except re.error:
            rule = _("Must match {pattern}").format(pattern=node.pop("pattern"))
            node["description"] = f"{node.get('description', '')} {rule}".strip()
