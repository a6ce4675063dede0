"""What every check is made of: a situation, a call of the learner's code, and a way to fail.

A cause is named only where the evidence points to it: a known wrong result, a known exception,
or, where only one result can be wrong, a situation that differs in one way from one that went
well. Otherwise `why` is empty.
"""

import dis
import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from numbers import Real
from types import FunctionType
from typing import Any, NoReturn

from agentcourse.checks.calling import Call, Line
from agentcourse.checks.printing import now_trying
from agentlib import Run, ToolError
from agentlib.i18n import N_, _
from agentlib.views.inside.tool_chances import Comparison
from agentlib.views.wording import clip

Drawn = Run | Comparison | None  # what is shown under a verdict
Judge = Callable[[Any], Drawn]

# By an exception's type, or by a piece of its repr, such as "KeyError('email')".
Causes = Mapping[Any, str]

# Where a check knows no better. The first that fits is used.
USUAL_CAUSES: Causes = {
    SystemExit: N_("`exit` ends the whole program. To leave a function, use `return`."),
    KeyError: N_("That key isn't in the dict. Compare it with what I tried."),
    UnboundLocalError: N_("In this situation, that variable has no value at that line."),
    "number of bindings": N_("Write each `?` without quotes, and pass its value in a list."),
    NameError: N_("A name is misspelled or not imported, or its cell has not been run."),
}


@dataclass
class Check:
    id: str
    name: str  # of the learner's answer, in the notebook
    judge: Judge
    lesson: str  # what a right answer has shown
    hints: tuple[str, ...]


def check(id: str, name: str, lesson: str, *hints: str) -> Callable[[Judge], Check]:
    return lambda judge: Check(id, name, judge, lesson, hints)


class NotAttempted(Exception):
    pass


class NotOffered(Exception):
    """The answer is none of those that the exercise offers, so nothing is known of it."""


class Miss(Exception):
    def __init__(self, parts: dict[str, str], why: str, drawn: Drawn, tried: str) -> None:
        self.parts, self.why, self.drawn, self.tried = parts, why, drawn, tried


def constants_of(function: object) -> list[str] | None:
    """If a function holds nothing but constants, these. It then always does the same."""
    if not inspect.isfunction(function):
        return None
    idle = {"RESUME", "NOP", "RETURN_VALUE"}
    steps = [step for step in dis.get_instructions(function) if step.opname not in idle]
    constant = all("_CONST" in step.opname or step.opname == "LOAD_SMALL_INT" for step in steps)
    return [step.argrepr for step in steps] if constant else None


def is_blank(answer: object) -> bool:
    """Still the `...` of the starter, or a function that does nothing whatever."""
    if (constants := constants_of(getattr(answer, "function", answer))) is None:
        return answer is ... or answer is None
    return set(constants) <= {"None", "Ellipsis"}


def fresh(function: Any) -> Any:
    """A copy to hand to an answer, which could change a function as it could any object."""
    made = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    made.__annotations__ = dict(function.__annotations__)
    return made


def code(value: object) -> str:
    return "`" + clip(repr(value), 200).replace("`", "'") + "`"


def _is_meant(error: BaseException, line: Line | None) -> bool:
    """The learner's own line raises this kind of exception."""
    written = "assert" if isinstance(error, AssertionError) else f"raise {type(error).__name__}"
    return bool(line and written in line[1])


class Trial:
    """One situation. `expected` says what should happen in it, without saying how.

    `due` is the one right result, if there is one. It can stand for `expected`.
    """

    def __init__(self, tried: str, expected: str = "", due: Any = None) -> None:
        self.tried, self.due = tried, due
        self.expected = expected or ("" if due is None else code(due))
        self.run: Run | None = None
        self.chances: Comparison | None = None
        self.did = ""
        self.printed_at: dict[str, Line] = {}
        self.raised_at: Line | None = None
        self.ended_at: Line | None = None
        now_trying(tried)

    def fail(self, why: str, did: str = "", line: Line | None = None) -> NoReturn:
        place = _("line {0}: `{1}`").format(*line) if line else ""
        parts = {
            _("I tried"): self.tried,
            _("What happened"): did or self.did,
            _("Where"): place,
            _("Expected"): self.expected,
            _("Likely cause"): why,
        }
        told = {label: text for label, text in parts.items() if text}
        raise Miss(told, why, self.run or self.chances, self.tried)

    def need(self, holds: object, why: str = "", did: str = "") -> None:
        if not holds:
            self.fail(why, did)

    def compare(self, result: object, *slips: tuple[object, str]) -> None:
        """The result must be what is due. A slip is a known wrong result, with its cause."""
        if result != self.due:
            self.fail(next((why for wrong, why in slips if result == wrong), ""))

    def true_or_false(self, result: object, why: str) -> None:
        self.need(isinstance(result, int), _("Return `True` or `False`."))
        self.need(result == self.due, why)

    def given(self, answer: Any, kind: type | tuple[type, ...], why: str) -> None:
        """For an answer that is a value."""
        self.did = _("Your answer is {value}.").format(value=code(answer))
        self.need(isinstance(answer, kind), why)

    def number(self, answer: Any) -> None:
        self.given(answer, Real, _("Answer with a whole number, without quotes."))

    def letters(self, answer: Any, offered: str) -> set[str]:
        """For an answer that picks from a lettered table: ["A", "C"], or "a, c"."""
        self.given(answer, (list, tuple, set, str), _("Answer with a list of strings."))
        letters = {str(each).strip().upper() for each in answer} - {",", ""}
        why = _("Use only the table's letters, each as a string of its own: {letters}.")
        self.need(letters <= set(offered), why.format(letters=", ".join(offered)))
        return letters

    def fits(self, function: Any, *args: object, **kwargs: object) -> None:
        why = _("The answer must be a function. Pass it to `check` without calling it.")
        self.need(
            callable(function), why, _("Your answer is {value}.").format(value=code(function))
        )
        try:
            inspect.signature(function).bind(*args, **kwargs)
        except (TypeError, ValueError) as error:
            did = _("Your function can't be called that way: {reason}.").format(reason=error)
            why = _("Keep the parameters that the exercise gives, in the same order.")
            self.fail(why, did, Call(function).first_line())
        why = _("Write a plain function that returns its result: no `async`, and no `yield`.")
        lazy = inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function)
        self.need(not lazy, why, _("Calling your function ran none of its lines."))

    def call(
        self,
        function: Any,
        *args: object,
        if_raises: Mapping[Any, str] = {},
        may_raise: type[BaseException] | tuple[type[BaseException], ...] = (),
    ) -> Any:
        """Call the learner's function, and fail for the slips that any exercise can have."""
        self.fits(function, *args)
        now_trying(self.tried)
        call = Call(function).make(*args)
        if isinstance(call.error, NotImplementedError):
            raise NotAttempted
        self.ended(call)
        if call.error and isinstance(call.error, may_raise):
            self.did = _("Your code raised {error}.").format(error=code(call.error))
            self.raised_at = call.line
            return call.error
        if call.error:
            if may_raise is ToolError and _is_meant(call.error, call.line):
                why = _("The model reads the message of a `ToolError`, and of no other exception.")
                if_raises = {**if_raises, BaseException: why}
            self.crashed(call.error, call.line, if_raises)
        self.did = _("Your code returned {value}.").format(value=code(call.result))
        why = _("Whatever is returned counts as a success. Raise the error.")
        self.need(not isinstance(call.result, BaseException), why)
        if call.changed_at:
            self.changed(call.changed_at)
        self.printed_at, self.ended_at = call.printed_at, call.ended_at
        return call.result

    def ended(self, call: Call) -> None:
        if call.tracer.stopped:
            why = _("A loop in your code has no way to end.")
            self.fail(why, _("Your code was still going round, so I stopped it."), call.line)

    def changed(self, line: Line | None) -> NoReturn:
        did = _("Your code changed an argument that it was given.")
        why = _("The caller still needs its own data. Read from it, and build something new.")
        self.fail(why, did, line)

    def returned(self, result: object) -> None:
        """Where a result is due, and None is not one."""
        line = self.printed_at.get(str(self.due)) if self.due is not None else None
        if result is None and line:
            why = _("`print` only shows a value to you. The caller needs `return`.")
            self.fail(why, _("Your code printed something, and returned `None`."), line)
        if result is not None:
            return
        if self.ended_at and re.search(r"\b(return\b.|lambda\b)", self.ended_at[1]):
            self.fail("", line=self.ended_at)
        self.fail(_("A `return` is missing, at least for this case."))

    def refused(self, result: object) -> None:
        """Where a `ToolError` is due, and the answer has not done what it should refuse."""
        why = _("Whatever is returned counts as a success. Raise the error.")
        self.need(isinstance(result, ToolError), why)

    def is_new(self, result: object, given: object) -> None:
        did = _("Your code returned the very object that it was given.")
        self.need(result is not given, _("Return a new one, even if nothing changes."), did)

    def result(self, function: Any, *args: object, **options: Any) -> Any:
        self.returned(result := self.call(function, *args, **options))
        return result

    def crashed(
        self, error: BaseException, line: Line | None, causes: Mapping[Any, str] = {}
    ) -> NoReturn:
        def fits(sign: Any) -> bool:
            return sign in repr(error) if isinstance(sign, str) else isinstance(error, sign)

        usual = [(sign, _(why)) for sign, why in USUAL_CAUSES.items()]
        why = next((why for sign, why in (*causes.items(), *usual) if fits(sign)), "")
        self.fail(why, _("Your code raised {error}.").format(error=code(error)), line)


class Spies:
    """Tools for a trial, which note each call."""

    def __init__(self) -> None:
        self.calls: list[tuple[str, dict[str, Any]]] = []

    def tools(self, *functions: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
        return {function.__name__: self._spy(fresh(function)) for function in functions}

    def _spy(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def spy(*args: Any, **kwargs: Any) -> Any:
            given = inspect.signature(function).bind(*args, **kwargs).arguments
            self.calls.append((function.__name__, dict(given)))
            return function(*args, **kwargs)

        return spy

    def told(self) -> str:
        ran = ", ".join(f"`{name}` {code(given)}" for name, given in self.calls[:4])
        return _("These tools ran: {calls}.").format(calls=ran) if ran else _("No tool ran.")
