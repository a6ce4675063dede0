"""A form for writing a request, made from a tool's schema. It checks nothing: the system does."""

import json
from typing import Any

import ipywidgets as widgets

from agentlib.i18n import _
from agentlib.messages import Request, Spec
from agentlib.models.prompted import OPEN, parse
from agentlib.schemas import summary
from agentlib.views.markup import render
from agentlib.views.widget import controls, text_box

RAW = "raw"


class RequestForm:
    def __init__(self, specs: list[Spec]) -> None:
        self.specs = specs
        names = [(spec["name"], index) for index, spec in enumerate(specs)]
        options = [(_("choose a tool…"), ""), *names, (_("(write it as raw text)"), RAW)]
        self.choice = widgets.Dropdown(
            options=options, layout={"flex": "1 1 12em", "width": "auto"}
        )
        self.choice.observe(lambda _change: self._make_fields(), "value")
        self.rows = widgets.VBox()
        self.fields: dict[str, widgets.Widget] = {}

    def _make_fields(self) -> None:
        self.fields, rows = {}, []
        if self.choice.value == RAW:
            self.fields[RAW] = text_box("", '{"tool": "", "parameters": {}}')
            rows.append(controls(self.fields[RAW]))
        for name, schema in self._properties().items():
            whole = self.specs[self.choice.value]["parameters"]
            label = summary({**whole, "properties": {name: schema}})
            self.fields[name] = _field(schema)
            rows.append(controls(widgets.HTML(render("label.html", text=label)), self.fields[name]))
        self.rows.children = rows

    def _properties(self) -> dict[str, dict[str, Any]]:
        if not isinstance(self.choice.value, int):
            return {}
        listed = self.specs[self.choice.value]["parameters"].get("properties", {})
        return {name: schema if isinstance(schema, dict) else {} for name, schema in listed.items()}

    def take(self) -> list[Request]:
        """What was written, if anything. The form empties, so a double click sends it once."""
        requests: list[Request] = []
        if self.choice.value == RAW and (text := self.fields[RAW].value.strip()):
            requests = parse(text if OPEN in text else OPEN + text, set())["requests"]
        elif isinstance(self.choice.value, int):
            given = {
                name: _value(self.fields[name], schema)
                for name, schema in self._properties().items()
                if self.fields[name].value != ""
            }
            requests = [
                Request(id="", tool=self.specs[self.choice.value]["name"], parameters=given)
            ]
        if requests:
            self.choice.value = ""
        return requests


def _field(schema: dict[str, Any]) -> widgets.Widget:
    options = [True, False] if schema.get("type") == "boolean" else schema.get("enum")
    if options:
        return widgets.Dropdown(options=["", *(json.dumps(o, ensure_ascii=False) for o in options)])
    return text_box(str(schema.get("description", "")))


def _value(field: widgets.Widget, schema: dict[str, Any]) -> Any:
    kinds = [each.get("type") for each in [schema, *schema.get("anyOf", [])]]
    if "string" in kinds and isinstance(field, widgets.Text):
        return field.value
    try:
        return json.loads(field.value)
    except (ValueError, RecursionError):
        return field.value
