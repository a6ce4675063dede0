"""A term, from the lecturer's first command to the uploads, with an update half-way."""

import shutil
import subprocess
import sys

import pytest

from agentcourse.class_setup.folder import SETTING, all_checks, current_class
from tests import term
from tests.browser.lab import Lab, press, serve
from tests.hand_ins import RIGHT, command, contents, edit, fill_in, graded, put, zipped

ASSIGNMENTS = """
[[assignment]]
name = "Requests"
points = { 01-request = 1, 01-count = 0.5, 01-dispatch = 2 }

[[assignment]]
name = "The loop"
points = { 05-choice = 1, 05-cycles = 1, 05-loop = 4 }
"""
THIRD = '\n[[assignment]]\nname = "Weather"\npoints = { weather-forecast = 6 }\n'
WEATHER, LOOP = "class/exercises/weather.ipynb", "exercises/05_the_loop.ipynb"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("term")
    command("new-class", root / "mine")
    put(root, {"mine/class.toml": ASSIGNMENTS + THIRD})
    command("release", root / "course.zip", "--class", root / "mine")
    shutil.unpack_archive(root / "course.zip", root)
    return root


@pytest.mark.parametrize(
    ("number", "platform", "notebook"),
    [
        (1, "Canvas", "exercises/01_the_model_only_asks.ipynb"),
        (2, "Moodle", LOOP),
        (3, "Canvas", WEATHER),
    ],
)
def test_every_grade_is_right(root, tmp_path, monkeypatch, number, platform, notebook):
    monkeypatch.setenv(SETTING, str(root / "mine"))
    (assignment,) = current_class().settings.chosen(str(number))
    names = {id: all_checks()[id].name for id in assignment.points}
    files, students = term.download(platform, root / "course" / notebook, names, 20, number)
    about = platform, students, assignment.name, assignment.points
    put(tmp_path, {"submissions.zip": zipped(files), "sheet.csv": term.sheet(*about)})
    options = "--assignment", number, "--gradebook", tmp_path / "sheet.csv"
    results = graded(tmp_path / "submissions.zip", tmp_path / "out", *options)
    assert (results.out / "upload.csv").read_bytes() == term.upload(*about)
    assert len(results.rows) == len(list(results.out.glob("feedback/*.html"))) == 20
    assert "Never" in results.said


def test_a_learner_works_updates_and_hands_in(root, browser, expect, tmp_path, monkeypatch):
    """On the release's own packages, as `start.py` would install them."""
    own, copy = shutil.copytree(root / "mine", tmp_path / "mine"), tmp_path / "course"
    put(own, {"class.toml": ASSIGNMENTS})
    edit(own / "solutions/weather.ipynb", "Say what would work", "Sya what would work")
    command("release", copy, "--class", own)
    fill_in(copy / WEATHER, RIGHT)
    fill_in(copy / LOOP, {"05-loop": RIGHT["05-loop"]})
    work = {name: contents(copy)[name] for name in (WEATHER, LOOP)}

    command("release", tmp_path / "new.zip", "--class", root / "mine")
    monkeypatch.setenv("PYTHONPATH", str(copy))
    for name in (SETTING, "AGENTCOURSE_PROGRESS"):
        monkeypatch.delenv(name)
    update = [sys.executable, "-m", "agentcourse", "update", "--from", tmp_path / "new.zip"]
    said = subprocess.run(update, cwd=copy, check=True, capture_output=True).stdout
    assert b"(weather-new.ipynb)" in said and work.items() <= contents(copy).items()

    with serve(copy, tmp_path / "jupyter") as address:
        lab = Lab(browser.new_page(), copy, *address)
        lab.open("class/lessons/weather.ipynb").run_all()
        assert lab.errors() == []
        lab.open("notebooks/00_index.ipynb").run_all()
        lab.page.get_by_role("link", name="weather").first.click()
        expect(
            lab.page.get_by_role("heading", name="An error that helps: exercises")
        ).to_be_visible()
        lab.open("notebooks/00_index.ipynb").run_all()
        form = lab.widgets().filter(has=lab.page.get_by_placeholder("Your full name"))
        form.get_by_placeholder("Your full name").fill("Anna Smith")
        form.get_by_role("combobox").select_option(label="All my work")
        press(form, "Score it")
        expect(form).to_contain_text("It will score 10 of 15.5 points.")
        assert lab.illegible() == []
        with lab.page.expect_download() as fetched:
            form.get_by_role("link").click()
        fetched.value.save_as(tmp_path / "in" / fetched.value.suggested_filename)
        lab.close()
    monkeypatch.delenv("PYTHONPATH")
    rows = graded(tmp_path / "in", tmp_path / "out", "--class", root / "mine").rows
    assert rows["Anna Smith"]["points"] == "10"
