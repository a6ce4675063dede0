"""The course's own templates, which may use the library's."""

from dataclasses import dataclass
from typing import Any

from jinja2 import ChoiceLoader, PackageLoader

from agentlib.views import markup

LOADER = ChoiceLoader([PackageLoader("agentcourse"), PackageLoader("agentlib.views")])
TEMPLATES = markup.TEMPLATES.overlay(loader=LOADER)


def render(template: str, /, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(values)


@dataclass(repr=False)
class Shown:
    """Something that reads well as the last line of a cell, and when printed."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html
