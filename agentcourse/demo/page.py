"""The page. A control only calls an action of the talk's, and `_draw` then sets every control.

`demo.js` is the browser's half: the keys, a beat each second, and keeping the bookmark.
"""

from collections.abc import Callable
from functools import partial

import ipywidgets as widgets
from IPython.display import publish_display_data

from agentcourse.course.markup import render
from agentcourse.demo import bookmark, cast, changes
from agentcourse.demo.panel import Panel
from agentcourse.demo.scenarios import scenarios
from agentcourse.demo.screen import screen
from agentcourse.demo.talk import Talk
from agentcourse.real import recordings
from agentlib.i18n import _
from agentlib.views.picture import invitation
from agentlib.views.widget import Widget, controls, named, text_box

BEATS_A_STEP = 2  # while it plays


class Demo(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.styles.value = f"{self.styles.value}{render('demo/style.html')}"
        recordings.library()  # reading them takes a moment, which is better spent now
        self.talk = talk = Talk()
        talk.on_change = self._draw
        self._drawing, self._beats = False, 0

        titles = {key: each.title for key, each in scenarios().items()}
        self.scenario = self._list(_("Scenario"), titles, partial(changes.choose_scenario, talk))
        self.model = self._list(_("Model"), cast.titles(), partial(changes.choose_model, talk))
        self.goal = text_box(_("Type a goal, and press Enter")).add_class("al-key-g")
        self.goal.continuous_update = False
        self.goal.observe(self.guarded(lambda: changes.choose_goal(talk, self.goal.value)), "value")
        by_key: dict[str, tuple[str, Callable[[], object]]] = {
            "back": ("◂ " + _("Back"), talk.back),
            "next": (_("Next") + " ▸", talk.forward),
            "a": (_("Play"), talk.play),
            "p": (_("Predict"), lambda: setattr(talk, "predict", not talk.predict)),
            "v": (_("Model's view"), lambda: setattr(talk, "blind", not talk.blind)),
            "t": (_("Tokens"), partial(talk.toggle, "tokens")),
            "w": (_("Change the world"), partial(talk.edit, "change")),
            "f": (_("Forge"), partial(talk.edit, "forge")),
            "c": (_("Compare"), partial(talk.toggle, "compare")),
            "z": (_("Last run"), partial(changes.go_back_a_run, talk)),
        }
        self.buttons = {
            key: self.button(*each).add_class(f"al-key-{key}") for key, each in by_key.items()
        }
        self.buttons["next"].button_style = "primary"
        self.panel, self._rows = Panel(self, talk), widgets.VBox().add_class("al-panel")
        self.children = [
            self.styles,
            controls(
                self.scenario.add_class("al-scenario"),
                self.goal,
                self.model,
                self.button(_("Reset"), partial(changes.reset, talk)).add_class("al-key-home"),
            ),
            controls(*self.buttons.values()),
            self.screen,
            self._rows,
            self.notice.add_class("al-notice"),
            self._wires(),
        ]
        self.add_class("al-demo")
        self._draw()

    def guarded(self, action: Callable[[], object]) -> Callable[..., None]:
        """A control that `_draw` sets reports a change too, and that is no action."""
        act = super().guarded(action)

        def callback(*ignored: object) -> None:
            if not self._drawing:
                self.talk.notice = ""
                act()
                self._draw()

        return callback

    def say(self, text: str) -> None:
        self.talk.notice = text

    def _list(
        self, name: str, titles: dict[str, str], choose: Callable[[str], None]
    ) -> widgets.Dropdown:
        made = widgets.Dropdown(options=[(title, key) for key, title in titles.items()])
        made.observe(self.guarded(lambda: choose(made.value)), "value")
        return named(made, name)

    def _wires(self) -> widgets.Widget:
        """Hidden controls, through which the browser's script and the kernel talk."""
        escape = self.button("Esc", partial(self.talk.edit, None)).add_class("al-key-escape")
        self.beat = widgets.Button().add_class("al-beat")
        self.beat.on_click(self._on_beat)
        self.echo, self.bookmark, self.resume = (
            widgets.Text().add_class(name) for name in ("al-echo", "al-bookmark", "al-resume")
        )
        self.resume.observe(self.guarded(self._on_resume), "value")
        wires = [escape, self.beat, self.echo, self.bookmark, self.resume]
        return widgets.Box(wires, layout={"display": "none"})

    def _on_beat(self, button: object) -> None:
        self._beats += 1
        self.echo.value = str(self._beats)
        if self.talk.playing and self._beats % BEATS_A_STEP == 0:
            self.guarded(self.talk.forward)()
        elif self.talk.is_waiting:
            self._draw()

    def _on_resume(self) -> None:
        if self.resume.value != "new":
            bookmark.go_to(self.talk, self.resume.value)

    def _draw(self) -> None:
        talk, self._drawing = self.talk, True
        try:
            self.scenario.value, self.goal.value = talk.take.script.scenario, talk.take.script.goal
            self.model.value = talk.model
            on = {
                "a": talk.playing,
                "p": talk.predict,
                "v": talk.blind or talk.audience_plays,
                "t": talk.view == "tokens",
                "w": talk.editor == "change",
                "f": talk.editor == "forge",
                "c": talk.view == "compare",
            }
            for key, button in self.buttons.items():
                _set_class(button, "al-on", on.get(key, False))
            self.buttons["c"].disabled = talk.before is None
            self.buttons["v"].disabled = talk.audience_plays
            self.buttons["z"].disabled = not talk.left
            _set_class(self, "al-busy", talk.playing or talk.is_waiting)
            _set_class(self, "al-secretive", talk.audience_plays)
            self.screen.value = screen(talk)
            self._rows.children = self.panel.rows()
            super().say(talk.notice)
            # Until the tab has handed over its bookmark, a new one would overwrite it.
            self.bookmark.value = bookmark.write(talk) if self.resume.value else ""
        finally:
            self._drawing = False

    def static_forms(self) -> dict[str, str]:
        text = _("The instructor's page. Run: python start.py demo")
        return invitation(text, self.talk.take.run)

    def _ipython_display_(self, **options: object) -> None:
        super()._ipython_display_(**options)
        script = {"text/html": render("demo/script.html")}
        publish_display_data(script, metadata={"agentlib": "spare"})  # so it is never stored


def _set_class(widget: widgets.Widget, name: str, wanted: bool) -> None:
    widget.add_class(name) if wanted else widget.remove_class(name)
