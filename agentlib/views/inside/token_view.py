"""Step through a reply, token by token."""

from collections.abc import Sequence

import ipywidgets as widgets

from agentlib.i18n import _
from agentlib.messages import Message, Model, NotRecorded
from agentlib.models.local.model import Writing
from agentlib.support.replies import model_label
from agentlib.tools import Tools, describe
from agentlib.views.inside import token_frames
from agentlib.views.inside.asking import as_messages, open_model
from agentlib.views.markup import render
from agentlib.views.widget import Widget, controls, step_slider


def show_tokens(model: Model, tools: Tools, goal: str | Sequence[Message]) -> Widget:
    """What the model reads, and its reply a token at a time. `goal` may be a list of messages."""
    try:
        writing = open_model(model).tokens(as_messages(goal), describe(tools))
    except NotRecorded as missing:
        return Unrecorded(str(missing))
    return TokenView(writing, model_label(model))


class TokenView(Widget):
    def __init__(self, writing: Writing, model: str) -> None:
        super().__init__()
        self.writing, self._model = writing, model
        self.slider, self.position = step_slider(token_frames.last_step(writing)), widgets.Label()
        back = self.button("◂ " + _("Back"), lambda: self.move(-1))
        forward = self.button(_("Next") + " ▸", lambda: self.move(+1), "primary")
        skip = self.button(_("Next real choice") + " ▸▸", self.skip)
        bar = controls(back, forward, skip, self.slider, self.position)
        self.children = [self.styles, bar, self.screen, self.notice]
        self.slider.observe(self.guarded(self._draw), "value")
        self._draw()

    def move(self, steps: int) -> None:
        self.slider.value += steps

    def skip(self) -> None:
        """The first token always counts: it settles whether a tool is asked for."""
        ahead = [
            step for step in [1, *token_frames.doubts(self.writing)] if step > self.slider.value
        ]
        self.slider.value = min(ahead, default=self.slider.max)

    def _draw(self) -> None:
        self.position.value = f"{self.slider.value} / {self.slider.max}"
        self.screen.value = token_frames.frame(self.writing, self._model, self.slider.value)

    def static_forms(self) -> dict[str, str]:
        forms = token_frames.static_forms(self.writing, self._model)
        text = _("To step through it token by token, run the cells above and then this one.")
        hint = render("notice.html", text=text)
        return forms | {"text/html": forms["text/html"] + hint}


class Unrecorded(Widget):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._text, self.screen.value = text, render("unrecorded.html", text=text)
        self.children = [self.screen]

    def static_forms(self) -> dict[str, str]:
        return {"text/html": self.screen.value, "text/plain": self._text}
