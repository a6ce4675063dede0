"""The row under the stage. It holds whatever the moment needs, and its buttons have digits."""

import time
from collections.abc import Callable
from functools import cache, partial

import ipywidgets as widgets

from agentcourse.course.markup import render
from agentcourse.demo import cast, changes
from agentcourse.demo.talk import Talk
from agentcourse.demo.worlds import mishap_titles
from agentlib.i18n import _
from agentlib.views import wording
from agentlib.views.offer import Offer
from agentlib.views.reply_form import ReplyForm
from agentlib.views.widget import Widget, controls, text_box


class Panel:
    """Each control is made once and has one meaning, so a late click can't do something else."""

    def __init__(self, page: Widget, talk: Talk) -> None:
        self._page, self._talk = page, talk
        self._words = widgets.HTML().add_class("al-words")
        self._row = controls()
        self._buttons: dict[str, widgets.Button] = {}
        self._forms: dict[tuple[str, ...], ReplyForm] = {}
        self._switch, self._unnamed = cache(self._new_switch), cache(self._new_unnamed)
        self.offer = Offer(page.guarded(self._go_live))
        self.forgery = text_box(_("what the model is to read")).add_class("al-forgery")
        self.forgery.continuous_update = False
        self.forgery.observe(page.guarded(self._typed), "value")

    def rows(self) -> list[widgets.Widget]:
        talk = self._talk
        if talk.audience_decides and talk.view == "stage" and not talk.editor:
            return self._form().rows
        self._words.value, parts = self._contents()
        self._row.children = [self._words, *parts]
        return [self._row, self.offer] if self.offer.appear_if(self._is_stuck()) else [self._row]

    def _is_stuck(self) -> bool:
        talk = self._talk
        if talk.look:
            return talk.look.is_unrecorded
        return talk.troubled is not None and talk.troubled.is_unrecorded

    def _go_live(self) -> None:
        """Only if the talk still stands where it had no recording."""
        if self._is_stuck() and self._talk.look:
            self._talk.show("stage")
        elif self._is_stuck():
            changes.carry_on(self._talk, "real")
        self._talk.notice = _("The real model is ready, and answers whatever you type.")

    def _contents(self) -> tuple[str, list[widgets.Widget]]:
        talk = self._talk
        if talk.view == "compare":
            words, ways = self._to_carry_on()
            return words, ways + self._to_go_on()
        if talk.view == "tokens":
            return _said(_("Next goes to the next real choice. Esc returns to the stage.")), []
        if talk.editor:
            return self._to_change() if talk.editor == "change" else self._to_forge()
        if talk.in_trouble:
            return self._to_carry_on()
        if event := talk.approval:
            return render("approval.html", request=event.request), [
                self._button("✓ " + _("Approve"), partial(talk.answer, True), "success"),
                self._button("✕ " + _("Deny"), partial(talk.answer, False), "danger"),
            ]
        boxes = [self._switch(name) for name in talk.take.scenario.tools.split()]
        for box in boxes:
            box.value = box.description in talk.take.tools
        return _said(_("Tools:")), boxes

    def _to_change(self) -> tuple[str, list[widgets.Widget]]:
        talk, titles = self._talk, mishap_titles()
        if not talk.take.world.mishaps:
            return _said(_("This scenario has no world to change. Try Forge.")), []
        if talk.audience_plays:
            unnamed = [self._unnamed(key) for key in talk.take.world.mishaps]
            return _said(_("Point at a button to read what it does.")), unnamed
        buttons = [
            self._button(titles[key], partial(changes.change_the_world, talk, key), "primary")
            for key in talk.take.world.mishaps
        ]
        named = self._naming(_("Cycle {cycle}, before `{tool}` runs:"))
        return named or _said(_("Before the run starts:")), buttons

    def _to_forge(self) -> tuple[str, list[widgets.Widget]]:
        if not (named := self._naming(_("Cycle {cycle}, in place of `{tool}`:"))):
            return _said(_("Step to a request first. Then its observation can be forged.")), []
        self.forgery.value = self._talk.forgery
        use = self._button(_("Use this text"), partial(changes.forge, self._talk), "primary")
        return named, [self.forgery, use]

    def _to_carry_on(self) -> tuple[str, list[widgets.Widget]]:
        talk, titles = self._talk, cast.titles()
        if not (take := talk.troubled):
            return "", []
        text = _("Waited {seconds} s.") if take.deciding else _("The model gave no reply.")
        text = text.format(seconds=int(time.monotonic() - take.asked_at))
        keys = cast.stand_ins()
        if talk.view == "compare":
            text = f"{_('On the right:') if take is talk.take else _('On the left:')} {text}"
            keys.remove(cast.AUDIENCE)  # which replies only on the stage
        carry_on, now = partial(changes.carry_on, talk), cast.label(take.next_model, take.scenario)
        others = [
            self._button(_("Carry on: {model}").format(model=titles[key]), partial(carry_on, key))
            for key in keys
            if cast.label(key, take.scenario) != now
        ]
        return _said(text), [self._button(_("Try again"), carry_on, "primary"), *others]

    def _to_go_on(self) -> list[widgets.Widget]:
        talk = self._talk
        left = self._button(_("Allow it, on the left"), lambda: talk.go_on_with(talk.before))
        right = self._button(_("Allow it, on the right"), lambda: talk.go_on_with(talk.take))
        return [
            button
            for button, take in [(left, talk.before), (right, talk.take)]
            if take and take.obstacle() and not (take.deciding or take.needs_the_audience)
        ]

    def _naming(self, text: str) -> str:
        if not (found := self._talk.request_in_view()):
            return ""
        cycle = self._talk.take.cycle_at(found[0])
        return _said(text.format(cycle=cycle, tool=wording.name(found[1])))

    def _button(self, words: str, action: Callable[[], object], style: str = "") -> widgets.Button:
        if words not in self._buttons:
            self._buttons[words] = self._page.button(words, action, style)
        return self._buttons[words]

    def _new_unnamed(self, mishap: str) -> widgets.Button:
        """For when the room plays the model, and mustn't read what is done to its world."""
        change = partial(changes.change_the_world, self._talk, mishap)
        button = self._page.button(_("Secret"), change, "primary")
        button.tooltip = mishap_titles()[mishap]
        return button

    def _new_switch(self, name: str) -> widgets.Checkbox:
        box = widgets.Checkbox(True, description=name, indent=False, layout={"width": "auto"})
        switch = partial(changes.switch_tool, self._talk, name)
        box.observe(self._page.guarded(lambda: switch(box.value)), "value")
        return box

    def _form(self) -> ReplyForm:
        take = self._talk.take
        if (key := (take.script.scenario, *take.tools)) not in self._forms:
            self._forms[key] = ReplyForm(self._page, take.run.specs, self._talk.hear)
        return self._forms[key]

    def _typed(self) -> None:
        self._talk.draft = self.forgery.value


def _said(text: str) -> str:
    return render("demo/words.html", text=text)
