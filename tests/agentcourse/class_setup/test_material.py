import json
import os
import shutil

import pytest

from agentcourse import exercise, progress, quiz
from agentcourse.class_setup.folder import SETTING
from agentcourse.demo import Demo
from agentcourse.demo.script import opening
from agentcourse.demo.take import Take
from tests.hand_ins import RIGHT, command, contents, edit, example_class, put

SOLVED = "solutions/weather.ipynb"


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setenv(SETTING, str(example_class(tmp_path / "mine")))
    monkeypatch.setenv("AGENTCOURSE_PROGRESS", str(tmp_path / "progress.json"))
    return tmp_path / "mine"


def forecast():
    exec(RIGHT["weather-forecast"], names := {})
    return names["forecast"]


def test_the_example_is_made_once_and_verifies(tmp_path):
    command("new-class", tmp_path / "new")
    said = command("verify", "--class", tmp_path / "new")
    assert said.count("\nok  ") == 7
    assert os.name == "nt" or (tmp_path / "new").stat().st_mode & 0o077 == 0
    edit(tmp_path / "new/class.toml", "Homework", "Mine")
    before = contents(tmp_path)
    assert "not empty" in command("new-class", tmp_path / "new", code=1)
    assert contents(tmp_path) == before


def test_notes_among_the_solutions_stop_a_release(own):
    shutil.move(own / "lessons/weather.ipynb", own / "solutions/notes.ipynb")
    assert "notes.ipynb: It has no answer's cell" in command("verify", code=1)


def test_an_own_exercise_has_a_verdict_hints_and_progress(own):
    mine = exercise("weather-forecast")
    assert "ToolError" in mine.check(lambda city, table: table[city]).misconception
    assert mine.check(forecast())
    assert "Hint 1 of 2" in mine.hint().text
    assert "weather  quiz 0/1  ✓ forecast" in progress().text
    with pytest.raises(ValueError, match="weather-forecast"):
        exercise("weather-forcast")


def test_an_edited_check_counts_at_once(own):
    assert exercise("weather-forecast").check(forecast())
    edit(own / "checks.py", '"Accra" in', '"Cairo" in')
    assert not exercise("weather-forecast").check(forecast())


def test_only_work_that_counts_hides_its_solution(own):
    for id in ("05-loop", "weather-forecast"):
        assert "not shown" in exercise(id).solution().text
    assert exercise("05-cycles").solution().text == RIGHT["05-cycles"]
    edit(own / "class.toml", "weather-forecast = 6", "")
    assert "raise ToolError" in exercise("weather-forecast").solution().text


def test_a_broken_class_leaves_the_course_working(own):
    edit(own / "class.toml", "05-loop", "05-lop")
    put(own, {"scenarios.py": "1 / 0"})
    assert exercise("01-count").check(2) and quiz(1) and Demo()
    assert "05-lop" in progress().text and "05-lop" in exercise("05-loop").solution().text


def test_an_own_quiz_and_scenario_appear(own):
    assert [each.id for each in quiz("weather").questions] == ["weather-q1"]
    assert "The weather" in Demo().scenario._options_labels
    take = Take(opening("class-weather", "prepared"))
    while not take.run.stop:
        take.advance()
    assert "snow" in take.run.answer


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (SOLVED, "return table[city]", "return city", "The solution of weather-forecast does not"),
        (
            SOLVED,
            '"    ..."',
            json.dumps(f"    ...\n{RIGHT['weather-forecast']}"),
            "starter of weather-forecast passes",
        ),
        (SOLVED, '"answer",', "", "or learners will get it as it is"),
        (SOLVED, '"starter"', '"start"', "put a raw cell with the tag `starter`"),
        (SOLVED, '"weather-forecast"\n', '"weather-forcast"\n', 'Did you mean "weather-forecast"?'),
        (SOLVED, '"cells"', "cells", "damaged"),
        ("checks.py", "from typing import Any", "Any = nothing", "checks.py:3: NameError"),
        ("checks.py", '"weather-forecast"', '"19-forecast"', "kept for the course"),
        ("checks.py", '"forecast",', '"fourcast",', "It doesn't define `fourcast`"),
        ("scenarios.py", "weather = scenario", "scenario", "Give each one a variable"),
        (
            "lessons/weather.ipynb",
            '"metadata": {},',
            '"metadata": {"tags": ["answer"]},',
            "would get it",
        ),
        ("quizzes.toml", "place = 2", "place = 4", "[weather-q1] takes three keys"),
        ("scenarios.py", "[get_weather]", "[get_wether]", "scenarios.py:11: NameError"),
        ("lessons/weather.ipynb", 'quiz(\\"weather', 'quiz(\\"wether', "Cell 4: ValueError"),
        ("class.toml", '# roster = "roster', 'roster = "rooster', "rooster.csv can't be read"),
    ],
    ids=range(15),
)
def test_a_mistake_stops_a_release(own, tmp_path, file, old, new, message):
    if not file.startswith("lessons"):
        shutil.rmtree(own / "lessons")  # only to save time
    edit(own / file, old, new)
    assert message in command("release", tmp_path / "course.zip", code=1)
    assert not (tmp_path / "course.zip").exists()
