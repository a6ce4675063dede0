"""An exercise as the learner meets it: `.check(answer)`, `.hint()` and `.solution()`."""

import json
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Literal

from agentcourse.checks import CHECKS
from agentcourse.checks.printing import Printout
from agentcourse.checks.trial import Check, Drawn, Miss, NotAttempted, NotOffered, is_blank
from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.folder import all_checks, current_class
from agentcourse.course.markup import Shown, render
from agentcourse.learning.progress_file import note_progress
from agentlib import Run
from agentlib.i18n import _, language, languages
from agentlib.messages import NotRecorded
from agentlib.views.picture import picture


def solutions_file(code: str) -> Path:
    """Derived from the notebooks in solutions/."""
    return Path(__file__).with_name(f"solutions.{code if code in languages() else 'en'}.json")


@dataclass(repr=False)
class Verdict:
    status: Literal["passed", "failed", "not_attempted"]
    headline: str
    parts: dict[str, str]  # what was tried, what happened, what was expected, and the likely cause
    misconception: str = ""
    drawn: Drawn = None
    notice: str = ""  # about the progress file
    tried: str = ""  # the situation that failed
    printed: dict[str, str] = field(default_factory=dict)  # by situation

    @property
    def run(self) -> Run | None:
        return self.drawn if isinstance(self.drawn, Run) else None

    @property
    def message(self) -> str:
        lines = [self.headline, *(f"{k}: {v}" for k, v in self.parts.items())]
        if self.tried in self.printed:
            lines.append(f"{_('You printed')}: {self.printed[self.tried]}")
        if others := self.printed_elsewhere():
            lines += [self.others_label(), *(f"{k}\n{v}" for k, v in others.items())]
        return "\n".join(lines)

    def printed_elsewhere(self) -> dict[str, str]:
        return {tried: text for tried, text in self.printed.items() if tried != self.tried}

    def others_label(self) -> str:
        return _("What you printed earlier") if self.tried else _("What you printed")

    def __bool__(self) -> bool:
        return self.status == "passed"

    def __repr__(self) -> str:
        return f"{self.message}\n{self.notice}".strip()

    def _repr_html_(self) -> str:
        verdict = render("verdict.html", verdict=self)
        if isinstance(self.drawn, Run):
            return verdict + picture(self.drawn)
        return verdict + (self.drawn._repr_html_() if self.drawn else "")


class Exercise:
    def __init__(self, id: str) -> None:
        self.id = id
        self._hints_given = 0

    @property
    def _check(self) -> Check:
        """Looked up each time, since a lecturer may be editing their own."""
        return CHECKS.get(self.id) or all_checks()[self.id]

    def __repr__(self) -> str:
        return _("<Exercise {id}: use .check(answer), .hint() or .solution()>").format(id=self.id)

    def check(self, answer: object = ...) -> Verdict:
        """Try the answer out, and say how it went. This never raises."""
        with redirect_stdout(printout := Printout()):
            verdict = self._judge(answer)
        verdict.printed = printout.shown()
        if verdict.status != "not_attempted":
            verdict.notice = note_progress(self.id, verdict.status)
        return verdict

    def _judge(self, answer: object) -> Verdict:
        try:
            if is_blank(answer):
                raise NotAttempted
            drawn = self._check.judge(answer)
        except NotAttempted:
            text = _("○ Not attempted yet. Write `{name}`, then run the cells above and this one.")
            return Verdict("not_attempted", text.format(name=self._check.name), {})
        except (NotOffered, NotRecorded) as reason:
            text = _("○ Not judged, so it counts neither way. {reason}")
            return Verdict("not_attempted", text.format(reason=str(reason).splitlines()[0]), {})
        except Miss as miss:
            # A class's report counts learners by this, so it can't be empty.
            why = miss.why or _("No known cause. It failed at: {tried}").format(tried=miss.tried)
            return Verdict("failed", _("✕ Not yet."), miss.parts, why, miss.drawn, tried=miss.tried)
        except (Exception, SystemExit) as error:  # an answer of a kind that no check foresaw
            text = _("✕ Not yet. The check could not use this answer: {error!r}")
            return Verdict("failed", text.format(error=error), {})
        return Verdict("passed", f"{_('✓ Correct.')} {_(self._check.lesson)}", {}, drawn=drawn)

    def hint(self) -> Shown:
        """The hints so far, and one more."""
        if not (hints := self._check.hints):
            return _notice(_("This exercise has no hints."))
        self._hints_given = min(self._hints_given + 1, len(hints))
        label = _("Hint {number} of {count}")
        parts = {
            label.format(number=number, count=len(hints)): _(hint)
            for number, hint in enumerate(hints[: self._hints_given], 1)
        }
        text = "\n".join(f"{label}: {hint}" for label, hint in parts.items())
        return Shown(text, render("hints.html", parts=parts))

    def solution(self) -> Shown:
        try:
            found = current_class()
        except ClassError as error:
            return _notice(str(error))
        if found and self.id in found.checks:
            code = found.solutions().get(self.id, "")
        else:
            code = json.loads(solutions_file(language()).read_bytes()).get(self.id, "")
        if not code or (found and found.counts(self.id)):
            return _notice(_("This exercise counts, so its solution is not shown. Try `.hint()`."))
        return Shown(code, render("solution.html", code=code))


def _notice(text: str) -> Shown:
    return Shown(text, render("notice.html", text=text))


def exercise(id: str) -> Exercise:
    if not isinstance(id, str) or (id not in CHECKS and id not in all_checks()):
        wanted, known = str(id).lower(), list(all_checks())
        near = get_close_matches(wanted, known, 4, 0.5) or [i for i in known if wanted[:2] in i]
        text = _("There is no exercise {id!r}. Did you mean one of these? {near}")
        raise ValueError(text.format(id=id, near=", ".join(near or known)))
    return _one_of_each(id)


_one_of_each = cache(Exercise)  # so that it remembers which hints it has given
