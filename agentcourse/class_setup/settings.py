"""class.toml: the assignments, with their exercises and points."""

import json
import math
import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agentcourse.class_setup.errors import ClassError, did_you_mean
from agentcourse.class_setup.text_files import read_text
from agentlib.i18n import _, languages

NAME, VERSION = "class.toml", 1
KEYS = ("version", "title", "language", "roster", "assignment")
ASSIGNMENT_KEYS = ("name", "column", "points")


@dataclass(frozen=True)
class Assignment:
    name: str
    points: dict[str, float]  # by the exercise's id
    column: str = ""  # its heading in the gradebook, where that isn't its name

    @property
    def total(self) -> float:
        return tidy(sum(self.points.values()))

    def earned(self, passed: Collection[str]) -> float:
        return tidy(sum(points for id, points in self.points.items() if id in passed))


def tidy(points: float) -> float:
    """As people write them: 3 for 3.0, and 0.3 for 0.1 + 0.2."""
    rounded = round(points, 4)
    return int(rounded) if rounded % 1 == 0 else rounded


@dataclass(frozen=True)
class Settings:
    title: str
    assignments: list[Assignment]
    roster: Path | None
    language: str  # of the lecturer's own notebooks

    def chosen(self, name: str | None) -> list[Assignment]:
        """The assignment with this name or number. With none given, all of them."""
        if name is None:
            return self.assignments
        numbered = {str(number): each for number, each in enumerate(self.assignments, 1)}
        named = {each.name.casefold(): each for each in self.assignments}
        if found := (numbered | named).get(name.strip().casefold()):
            return [found]
        near = did_you_mean(name, [each.name for each in self.assignments])
        raise ClassError(_('There is no assignment "{name}".').format(name=name) + f" {near}")

    def for_learners(self) -> str:
        """The file again, without the roster or the lecturer's comments."""

        def quoted(text: str) -> str:
            return json.dumps(text, ensure_ascii=False)

        lines = [f"version = {VERSION}", f"title = {quoted(self.title)}"]
        lines += [f"language = {quoted(self.language)}"] * (self.language != "en")
        for each in self.assignments:
            lines += ["", "[[assignment]]", f"name = {quoted(each.name)}", "[assignment.points]"]
            lines += [f"{quoted(id)} = {points}" for id, points in each.points.items()]
        return "\n".join([*lines, ""])


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        text = _(
            "{path} is not valid TOML: {reason}. Text goes in straight quotes, a number is written "
            "as 2 or 1.5, [[assignment]] has double brackets, and no key may stand twice."
        )
        raise ClassError(text.format(path=path, reason=error)) from None


def read_settings(path: Path, ids: Collection[str]) -> Settings:
    data = read_toml(path)
    if type(version := data.get("version", VERSION)) is int and version > VERSION:
        text = _("{path} is for a newer release of the course. Update the course.")
        raise ClassError(text.format(path=path))
    if mistakes := list(_mistakes(data, ids)):
        raise ClassError("\n  ".join([_("{path} has a mistake:").format(path=path), *mistakes]))
    assignments = [
        Assignment(each["name"].strip(), each["points"], each.get("column", ""))
        for each in data.get("assignment", [])
    ]
    roster = path.parent / data["roster"] if data.get("roster") else None
    return Settings(data.get("title", ""), assignments, roster, data.get("language", "en"))


def _mistakes(data: dict[str, Any], ids: Collection[str]) -> Iterator[str]:
    yield from _wrong_keys(data, KEYS, texts=("title", "roster"))
    if data.get("version", VERSION) != VERSION:
        yield _("Write version = {version}, without quotes.").format(version=VERSION)
    if data.get("language", "en") not in languages():
        codes = ", ".join(f'"{code}"' for code in languages())
        yield "language: " + _("Choose one of these languages: {codes}.").format(codes=codes)
    assignments = data.get("assignment", [])
    if not isinstance(assignments, list) or not all(isinstance(a, dict) for a in assignments):
        yield _("Begin each assignment with the line [[assignment]], in double brackets.")
        return
    names = [str(each.get("name", "")).strip() for each in assignments]
    for number, (name, each) in enumerate(zip(names, assignments, strict=True), 1):
        place = name or _("Assignment {number}").format(number=number)
        if not name:
            yield f"{place}: " + _('Give it a name, as in name = "Homework 1".')
        elif name.casefold() in map(str.casefold, names[: number - 1]):
            yield f"{place}: " + _("An earlier assignment has this name.")
        yield from (f"{place}: {mistake}" for mistake in _assignments_mistakes(each, ids))


def _assignments_mistakes(data: dict[str, Any], ids: Collection[str]) -> Iterator[str]:
    yield from _wrong_keys(data, ASSIGNMENT_KEYS, texts=("name", "column"))
    if not isinstance(points := data.get("points"), dict) or not points:
        yield _("List its exercises under the line [assignment.points], as in 01-dispatch = 2.")
        return
    for id, value in points.items():
        if id in (*KEYS, *ASSIGNMENT_KEYS):
            yield _("Move {key} up: here it stands among the points.").format(key=id)
            continue
        if re.fullmatch(r".*-q\d+", id) and id not in ids:
            yield _("{id} is a quiz question, and those earn no points.").format(id=id)
        elif id not in ids:
            yield _('There is no exercise "{id}".').format(id=id) + f" {did_you_mean(id, ids)}"
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            digits = re.search(r"\d+([.,]\d+)?", str(value))
            text = _("The points for {id} are {value!r}. Write a number from 0 up: {id} = {right}")
            right = digits[0].replace(",", ".") if digits else 1
            yield text.format(id=id, value=value, right=right)


def _wrong_keys(
    data: dict[str, Any], known: Collection[str], texts: Collection[str]
) -> Iterator[str]:
    for key, value in data.items():
        if key not in known and key in KEYS:
            yield _("Move {key} to the top of the file.").format(key=key)
        elif key not in known:
            yield (
                _('There is no setting "{key}". There are: {keys}.').format(
                    key=key, keys=", ".join(known)
                )
                + f" {did_you_mean(key, known, 0.6)}".rstrip()
            )
        elif key in texts and not isinstance(value, str):
            yield _('Put text in quotes: {key} = "{value}"').format(key=key, value=value)
