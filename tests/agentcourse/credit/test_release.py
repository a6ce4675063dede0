"""A release, and what a learner does with it: hand in, and update."""

import json
import re
import shutil
import textwrap
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from agentcourse import course, hand_in
from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.folder import SETTING, current_class
from agentcourse.copies.first import copy_course
from agentcourse.copies.parts import LIST
from agentcourse.course.notebook_files import to_json
from agentcourse.credit import label
from agentcourse.credit.release import release_files
from agentcourse.learning.progress_file import note_progress
from tests.hand_ins import (
    RIGHT,
    command,
    contents,
    edit,
    example_class,
    fill_in,
    graded,
    put,
    sorted_out,
)
from tests.support import ROOT, dead_links

LOOP, WEATHER = "exercises/05_the_loop.ipynb", "class/exercises/weather.ipynb"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = tmp_path_factory.mktemp("release")
    own = example_class(root / "mine")
    edit(own / "class.toml", "# roster", "roster")
    edit(own / "class.toml", "Agents and their tools", "<i>R&D</i> *1*")
    put(own, {"data/table.txt": "fog", "grades/grades.csv": "Anna Example", ".env": "KEY=1"})
    shutil.copy(own / "roster.csv", own / "data/people.csv")
    command("release", root / "course", "--class", own)
    return root


@pytest.fixture
def copy(released, tmp_path, monkeypatch):
    folder = shutil.copytree(released / "course", tmp_path / "my course")
    monkeypatch.chdir(folder / "notebooks")
    monkeypatch.delenv(SETTING)
    monkeypatch.setenv("AGENTCOURSE_PROGRESS", str(folder / ".progress.json"))
    return folder


def test_a_release_holds_no_solution_that_counts_and_nobodys_name(released):
    files = contents(released / "course")
    assert not [name for name in files if "solutions/" in name]
    assert {"start.py", "class/data/table.txt", "class/lessons/weather.ipynb"} <= files.keys()
    assert "hub/jupyterhub_config.py" in files
    own = b"".join(content for name, content in files.items() if name.startswith("class/"))
    for secret in (b"Anna Example", b"KEY=1", b'return table[city]"', b"For the lecturer"):
        assert secret not in own
    for code in ("en", "es"):
        shown = json.loads(files[f"agentcourse/learning/solutions.{code}.json"])
        assert "05-cycles" in shown and not shown.keys() & {"05-loop", "01-dispatch"}


@pytest.mark.parametrize("folder", ["notebooks", "notebooks/es"])
def test_the_index_links_to_the_classs_work(released, folder):
    index = released / "course" / folder / "00_index.ipynb"
    (cell,) = [each for each in json.loads(index.read_bytes())["cells"] if each["id"] == "class"]
    text = "".join(cell["source"])
    links = [part.partition('"')[0] for part in text.split('href="')[1:]]
    assert len(links) == 6 and all((index.parent / link).is_file() for link in links)
    assert "&lt;i&gt;R&amp;D" in text and "\n\n" not in text.strip()


def test_a_release_has_no_dead_link(released):
    pages = [*released.glob("course/**/*.md"), *released.glob("course/[ne]*/**/*.ipynb")]
    pages += released.glob("course/class/*/*.ipynb")
    assert [link for page in pages for link in dead_links(page)] == []


def test_a_release_never_goes_into_a_folder_with_work(released):
    said = command("release", released / "course", "--class", released / "mine", code=1)
    assert "not empty" in said


def test_a_lecturers_lesson_earns_nothing_if_it_is_handed_in(released, tmp_path, monkeypatch):
    monkeypatch.setenv(SETTING, str(released / "mine"))
    shutil.copy(released / "course/class/lessons/weather.ipynb", tmp_path / "anna.ipynb")
    edit(tmp_path / "anna.ipynb", "get_weather", "forecast")
    assert "This is a lesson" in sorted_out(tmp_path).warnings[0]


def test_a_hub_copies_a_released_class_and_never_the_lecturers_own(released, tmp_path):
    copy_course(tmp_path / "learner", released / "course")
    assert (tmp_path / "learner" / WEATHER).is_file()
    example_class(tmp_path / "checkout/class")
    put(tmp_path / "checkout", {"README.md": ""})
    assert copy_course(tmp_path / "other", tmp_path / "checkout").added == 1


def test_a_hand_in_scores_for_the_lecturer_what_the_learner_was_shown(copy, released, tmp_path):
    uses_files = 'from my.tools import forecast\nopen("../data/table.txt"), open("notes.txt")'
    fill_in(copy / WEATHER, {"weather-forecast": uses_files})
    fill_in(copy / LOOP, {"05-loop": "def run_agent(*given): return 1"})
    fill_in(copy / "exercises/01_the_model_only_asks.ipynb", {"01-dispatch": RIGHT["01-dispatch"]})
    mine = {"my/tools.py": RIGHT["weather-forecast"], "notes.txt": "", "diary.txt": "", ".env": ""}
    put(copy / "class/exercises", mine)
    note_progress("05-loop", "passed")
    said = command("hand-in", "homework 2", "--name", " Example,  Anna/../")
    assert "It will score 6 of 10 points." in said and "✕ 05-loop" in said
    assert "You have passed 05-loop before" in said
    (path,) = copy.glob("hand-ins/*.zip")
    own = ["class/exercises/my/tools.py", "class/exercises/notes.txt"]
    assert set(zipfile.ZipFile(path).namelist()) == {
        "hand-in.json",
        ".progress.json",
        LOOP,
        WEATHER,
        *own,
    }
    put(tmp_path, {"in/attachment.zip": path.read_bytes()})
    rows = graded(tmp_path / "in", tmp_path / "out", "--class", released / "mine").rows
    assert [rows["Anna Example"][key] for key in ("id", "Homework 2")] == ["'1000001", "6"]
    assert rows["Ben Example"]["points"] == ""


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--name", "Anna"], "Save your notebooks first"),
        (["--name", " "], "Give your name"),
        (["Homwork 1"], 'Did you mean "Homework 1"?'),
    ],
)
def test_a_hand_in_that_cannot_be_made_says_why(copy, words, message):
    assert message in command("hand-in", *words, code=1)
    assert not (copy / "hand-ins").exists()


def test_a_damaged_notebook_is_not_left_out_in_silence(copy):
    fill_in(copy / WEATHER, RIGHT)
    put(copy, {LOOP: "{"})
    assert f"{LOOP}: The file is damaged" in command("hand-in", "2", "--name", "Anna")


def test_the_form_shows_the_score_and_offers_the_file(copy):
    fill_in(copy / WEATHER, RIGHT)
    form = hand_in()
    form.go.click()
    assert "Give your name" in form.notice.value
    form.name.value, form.assignment.value = "<b>Anna", "Homework 2"
    form.go.click()
    assert "6 of 10 points" in form.screen.value and "<b>Anna" not in form.screen.value
    assert 'download="_b_Anna - Homework 2.zip"' in form.screen.value
    form.assignment.value = "Homework 1"
    assert form.screen.value == ""


def test_a_hand_ins_label_of_version_1_opens():
    found = label.read(ROOT / "tests/samples/hand-in-v1.json")
    assert found == {"name": "Zoë Smith", "assignment": "Homework 2"}


def test_an_older_release_is_refused(copy, released):
    edit(copy / ".course.json", '"made": "2', '"made": "3')
    assert "older than your copy" in command("update", "--from", released / "course", code=1)


@pytest.fixture
def used(tmp_path, monkeypatch):
    """A lecturer's copy of the course, with things of their own all over it."""
    names = (ROOT / LIST).read_text("utf-8").splitlines()
    folder = put(tmp_path / "used", {n: (ROOT / n).read_bytes() for n in [*names, LIST]})
    own = ["examples/help_desk/conversation.json", "examples/help_desk/tickets.db"]
    own += ["examples/help_desk/documents/staff.md", "docs/notes.md", "agentcourse/marks.csv"]
    put(folder, dict.fromkeys([*own, "exercises/exam.ipynb"], "PRIVATE"))
    monkeypatch.setattr(course, "ORIGINAL", folder)
    monkeypatch.setenv(SETTING, str(example_class(folder / "notebooks/mine")))
    return folder


@pytest.mark.parametrize("has_a_class", [True, False])
def test_only_what_is_on_the_list_goes_out(used, has_a_class):
    fill_in(used / LOOP, RIGHT)
    shutil.copy(used / LOOP, used / "notebooks/05_the_loop-Copy1.ipynb")
    files = release_files(current_class() if has_a_class else None)
    others = files.keys() - (used / LIST).read_text("utf-8").splitlines() - {".course.json"}
    assert [name for name in others if not name.startswith("class/")] == []
    assert files[LOOP] == (ROOT / LOOP).read_bytes()


def test_a_hub_hands_out_an_added_lesson_and_nothing_else_of_the_lecturers(used, tmp_path):
    put(used, {"notebooks/19_mine.ipynb": "a lesson"})
    copy_course(tmp_path / "learner", used)
    files = contents(tmp_path / "learner")
    assert files["notebooks/19_mine.ipynb"] == b"a lesson" and b"PRIVATE" not in files.values()


def test_an_answer_in_the_place_of_a_lesson_stops_a_release(used):
    shutil.copy(used / "solutions/05_the_loop.ipynb", used / "notebooks/05_the_loop.ipynb")
    with pytest.raises(ClassError, match="has an answer's cell"):
        release_files(current_class())


@pytest.mark.parametrize("name", ["scenarios.py", "data/notes.txt", "lessons/more.ipynb"])
def test_a_solution_that_counts_stops_a_release_wherever_it_stands(used, name):
    solution = current_class().solutions()["weather-forecast"].replace("def forecast", "def other")
    code = textwrap.indent(solution, "  ").replace("\n", "  # a comment\n")
    put(
        current_class().folder,
        {name: to_json(new_notebook(cells=[new_code_cell(code)])) if name.endswith("nb") else code},
    )
    with pytest.raises(ClassError, match=f"{name} holds the solution of weather-forecast"):
        release_files(current_class())


def test_a_hand_in_is_made_again_but_never_over_another_file(copy):
    fill_in(copy / WEATHER, RIGHT)
    for _again in range(2):
        command("hand-in", "2", "--name", "Anna")
    put(copy, {(name := "hand-ins/Anna - Homework 2.zip"): "from the site"})
    assert "Move them away" in command("hand-in", "2", "--name", "Anna", code=1)
    assert (copy / name).read_bytes() == b"from the site"


def test_a_release_never_replaces_another_zip(released, tmp_path):
    put(tmp_path, {"thesis.zip": "mine"})
    said = command("release", tmp_path / "thesis.zip", "--class", released / "mine", code=1)
    assert "thesis.zip" in said and contents(tmp_path) == {"thesis.zip": b"mine"}


def test_an_update_from_the_plain_course_keeps_the_class_and_adds_no_solutions(copy):
    before = {n: text for n, text in contents(copy).items() if re.search("^class/|solutions", n)}
    command("update", "--from", ROOT)
    assert {n: t for n, t in contents(copy).items() if re.search("^class/|solutions", n)} == before
    assert "class/exercises/weather.ipynb" in (copy / "notebooks/00_index.ipynb").read_text("utf-8")
