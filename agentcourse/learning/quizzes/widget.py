"""A lesson's quiz. Each option answers with its own explanation."""

from functools import partial

import ipywidgets as widgets

from agentcourse.checks import lesson_of
from agentcourse.class_setup.folder import current_class
from agentcourse.class_setup.questions import Option, Question
from agentcourse.course.markup import render
from agentcourse.learning.progress_file import note_progress
from agentcourse.learning.quizzes.questions import QUESTIONS
from agentlib.i18n import _
from agentlib.views.widget import Widget


class Quiz(Widget):
    def __init__(self, lesson: str | int) -> None:
        known, name = QUESTIONS, str(lesson)
        if name.isdigit():
            name = name.zfill(2)
        elif found := current_class():
            known = QUESTIONS + found.questions
        self.questions = [each for each in known if lesson_of(each.id) == name]
        if not self.questions:
            lessons = ", ".join(sorted({lesson_of(each.id) for each in known}))
            raise ValueError(_("There is a quiz for each of: {lessons}.").format(lessons=lessons))
        super().__init__()
        boxes = [self._box(number, each) for number, each in enumerate(self.questions, 1)]
        self.children = [self.styles, *boxes, self.notice]

    def _box(self, number: int, question: Question) -> widgets.VBox:
        def choose(chosen: Option) -> None:
            right = chosen is question.right
            # First, so that a ✓ on the screen is one that has been kept.
            self.say(note_progress(question.id, "passed" if right else "failed"))
            for option, button in buttons.items():
                sign, style = ("✓", "success") if right else ("✕", "danger")
                button.button_style = style if option is chosen else ""
                button.description = f"{sign if option is chosen else '○'} {_(option.text)}"
            said.value = render("explanation.html", text=question.explain(chosen), right=right)

        buttons = {
            option: self.button(f"○ {_(option.text)}", partial(choose, option)).add_class(
                "al-option"
            )
            for option in question.options
        }
        said = widgets.HTML()
        asked = widgets.HTML(render("question.html", number=number, text=_(question.text)))
        return widgets.VBox([asked, *buttons.values(), said])

    def static_forms(self) -> dict[str, str]:
        lines = []
        for number, question in enumerate(self.questions, 1):
            lines += [f"{number}. {_(question.text)}"]
            lines += [f"   - {_(option.text)}" for option in question.options]
        html = render("quiz.html", questions=self.questions)
        return {"text/html": html, "text/plain": "\n".join(lines)}
