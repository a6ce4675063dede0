"""What all the widgets share: a screen for the stage, and a form that can be stored."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from agentlib.views.stage import style


class StageWidget(widgets.VBox):  # type: ignore[misc]
    """A stored widget shows nothing, so this one also offers a static picture and plain text."""

    _ipython_display_ = None  # ipywidgets 7 would use it, and skip the method below

    def __init__(self) -> None:
        super().__init__()
        self.styles = widgets.HTML(style(), layout={"display": "none"})
        self.screen = widgets.HTML().add_class("al-screen")

    def static_forms(self) -> dict[str, str]:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        live = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {**self.static_forms(), "application/vnd.jupyter.widget-view+json": live}


def button(words: str, action: Callable[[], object], style: str = "") -> widgets.Button:
    made = widgets.Button(description=words, button_style=style)
    made.on_click(lambda _button: action())
    return made


def controls(*children: widgets.Widget) -> widgets.HBox:
    return widgets.HBox(children).add_class("al-controls")
