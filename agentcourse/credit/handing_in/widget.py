"""The form on the index that makes a hand-in."""

import base64

import ipywidgets as widgets

from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.folder import current_class
from agentcourse.course.markup import render
from agentlib.i18n import _
from agentlib.views.widget import Widget, controls, named, text_box


class HandInForm(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.name = named(text_box(_("Your full name")), _("Your full name"))
        self.name.layout.max_width = "24em"
        try:
            names = (
                [a.name for a in found.settings.assignments] if (found := current_class()) else []
            )
        except ClassError as error:
            names = []
            self.say(str(error))
        options = [*((name, name) for name in names), (_("All my work"), "")]
        self.assignment = named(widgets.Dropdown(options=options), _("Assignment"))
        self.go = self.button(_("Score it, and make the file"), self.make, "primary")
        for control in (self.name, self.assignment):  # or the link would offer something else
            control.observe(lambda change: setattr(self.screen, "value", ""), "value")
        form = controls(self.name, *([self.assignment] if names else []), self.go)
        self.children = [self.styles, form, self.notice, self.screen]

    def make(self) -> None:
        from agentcourse.credit.handing_in.packing import make_hand_in  # slow to load

        def on_graded(done: int, count: int) -> None:
            self.say(
                _("Running your saved notebooks: {done} of {count}").format(done=done, count=count)
            )

        self.go.disabled, self.screen.value = True, ""
        self.say(_("Running your saved notebooks…"))
        try:
            made = make_hand_in(self.name.value, self.assignment.value or None, on_graded)
        except (ClassError, OSError) as error:
            return self.say(str(error))
        finally:
            self.go.disabled = False
        self.say("")
        content = base64.b64encode(made.path.read_bytes()).decode()
        self.screen.value = made.score.html + render(
            "download.html", path=made.path, content=content
        )

    def static_forms(self) -> dict[str, str]:
        text = _("Run this cell for the form that makes your hand-in.")
        return {"text/html": render("notice.html", text=text), "text/plain": text}
