"""Step through a run that has already happened."""

import ipywidgets as widgets
from markupsafe import Markup

from agentlib.i18n import _
from agentlib.run import Run
from agentlib.views.markup import render
from agentlib.views.overview import is_long, marker, overview
from agentlib.views.picture import static_forms
from agentlib.views.stage import last_step, stage
from agentlib.views.widget import Widget, controls, step_slider

MILLISECONDS_A_STEP = 2200  # time to read a caption


def show(run: Run) -> "Stepper":
    """The run on the stage, one phase a step. Make this the last line of a cell."""
    if not isinstance(run, Run):
        raise TypeError(_('show needs a run, as in show(agent.run("Who is user 123?")).'))
    return Stepper(run)


class Stepper(Widget):
    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run
        self.slider = step_slider(last_step(run))
        self.position = widgets.Label()
        # Play counts in the browser, so the kernel stays free between steps.
        play = widgets.Play(max=self.slider.max, interval=MILLISECONDS_A_STEP)
        widgets.jslink((play, "value"), (self.slider, "value"))
        back = self.button("◂ " + _("Back"), lambda: self.move(-1))
        forward = self.button(_("Next") + " ▸", lambda: self.move(+1), "primary")
        bar = controls(back, forward, play, self.slider, self.position)
        self.children = [self.styles, *self._overview(), bar, self.screen, self.notice]
        self.slider.observe(self.guarded(self._draw), "value")
        self._draw()

    def _overview(self) -> list[widgets.Widget]:
        """A click in it reaches the kernel through a hidden box."""
        if not is_long(self.run):
            return []
        box = widgets.Text(layout={"display": "none"}).add_class("al-go-to")
        box.observe(self.guarded(lambda: self._go_to(box)), "value")
        tiles = render("clickable.html", overview=Markup(overview(self.run, live=True)))
        return [widgets.HTML(tiles).add_class("al-screen"), box]

    def _go_to(self, box: widgets.Text) -> None:
        if box.value:
            self.slider.value, box.value = int(box.value), ""

    def move(self, steps: int) -> None:
        self.slider.value += steps  # the slider keeps itself within the run

    def _draw(self) -> None:
        self.position.value = f"{self.slider.value} / {self.slider.max}"
        self.screen.value = stage(self.run, self.slider.value) + marker(self.run, self.slider.value)

    def static_forms(self) -> dict[str, str]:
        forms = static_forms(self.run)
        text = _("To step through it phase by phase, run the cells above and then this one.")
        hint = render("notice.html", text=text)
        if is_long(self.run):
            tiles, picture = Markup(overview(self.run)), Markup(forms["text/html"])
            forms["text/html"] = render("long_run.html", overview=tiles, picture=picture)
        return forms | {"text/html": forms["text/html"] + hint}
