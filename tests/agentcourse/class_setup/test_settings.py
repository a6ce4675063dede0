import io

import openpyxl
import pytest

from agentcourse.checks import CHECKS
from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.folder import SETTING, class_file
from agentcourse.class_setup.settings import Assignment, read_settings
from agentcourse.credit.rosters.roster import read_roster
from tests.hand_ins import put
from tests.support import ROOT

SAMPLE = (ROOT / "tests/samples/class-v1.toml").read_text("utf-8")


def read(tmp_path, content):
    return read_settings(put(tmp_path, {"class.toml": content}) / "class.toml", CHECKS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_version_1_opens_however_it_was_saved(tmp_path, encoding):
    found = read(tmp_path, SAMPLE.replace("\n", "\r\n").encode(encoding))
    assert (found.title, found.roster) == ('Agentes, "otoño"', tmp_path / "roster.csv")
    assert found.assignments == [
        Assignment("Homework 1", {"01-request": 0.1, "01-dispatch": 0.2}, "HW 1"),
        Assignment("Homework 2", {"05-loop": 4}),
    ]
    assert [each.total for each in found.chosen("homework 1 ") + found.chosen("2")] == [0.3, 4]


def test_learners_get_the_assignments_and_not_the_roster(tmp_path):
    found = read(tmp_path, SAMPLE)
    theirs = read(tmp_path, found.for_learners())
    assert (theirs.title, theirs.roster) == (found.title, None)
    assert [a.points for a in theirs.assignments] == [a.points for a in found.assignments]


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("05-loop", "05-lop", 'Homework 2: There is no exercise "05-lop". Did you mean "05-loop"?'),
        ("05-loop", "5_Loop", 'Did you mean "05-loop"?'),
        ("= 4", '= "4"', "05-loop = 4"),
        ("= 4", '= "2,5 points"', "05-loop = 2.5"),
        ("= 4", "= -4", "05-loop = 4"),
        ("= 4", "= true", "Write a number"),
        ("= 4", "= nan", "Write a number"),
        ("= 4", "= four", "line 19"),
        ("= 4", '= 4\nroster = "x"', "Move roster up"),
        ("05-loop = 4", "", "List its exercises"),
        ("title", "tittle", 'Did you mean "title"?'),
        ('[[assignment]]\nname = "Homework 2', '[[assignments]]\nname = "Homework 2', "TOML"),
        ("Homework 2", "homework 1", "An earlier assignment has this name"),
        ('name = "Homework 2"', "", "Assignment 2: Give it a name"),
        ('"Homework 2"', "2", 'name = "2"'),
        ("version = 1", 'language = "Spanish"', '"en", "es"'),
        ("version = 1", "version = 2", "newer release"),
    ],
)
def test_a_mistake_is_refused_with_the_nearest_right_value(tmp_path, old, new, advice):
    with pytest.raises(ClassError) as error:
        read(tmp_path, SAMPLE.replace(old, new))
    assert advice in str(error.value)


def test_the_nearest_class_is_in_force_up_to_the_courses_folder(tmp_path, monkeypatch):
    put(tmp_path, dict.fromkeys(["class.toml", "course/notebooks/00_index.ipynb"], ""))
    monkeypatch.delenv(SETTING)
    monkeypatch.chdir(tmp_path / "course/notebooks")
    assert class_file() is None
    put(tmp_path, {"course/class/class.toml": ""})
    assert class_file() == tmp_path / "course/class/class.toml"
    monkeypatch.setenv(SETTING, str(tmp_path))
    assert class_file() == tmp_path / "class.toml"


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "name,id\nJosé Peña,007\n=Ann,8\n",
        "\ufeffMy class\r\n\r\n Name ;Student ID;Mark\r\nJosé  Peña;007;1,5\r\n;;\r\n=Ann ;8;\r\n",
        "Apellido(s);Nombre;Número de ID\nPeña;José;007\n;=Ann;8".encode("cp1252"),
        "First name\tSurname\tID number\nJosé\tPeña\t'007\n=Ann\t\t8\n".encode("utf-16"),
        "Student,ID,Section\n    Points Possible,,\nJosé Peña,007,A\n=Ann,8,A\nJosé Peña,007,B\n",
        'name,id\nJosé Peña,="007"\n=Ann,8.0\n',
    ],
    ids=range(6),
)
def test_a_roster_is_read_as_spreadsheets_save_it(tmp_path, content):
    people = read_roster(put(tmp_path, {"r.csv": content}) / "r.csv").people
    assert [(each.label, each.ids) for each in people] == [
        ("José Peña", ("007",)),
        ("=Ann", ("8",)),
    ]


def test_a_roster_may_be_a_workbook_that_has_lost_its_zeros(tmp_path):
    put(tmp_path, {"r.xlsx": workbook(["Class list"], ["Name", "ID"], ["Peña, José", 12345])})
    roster = read_roster(tmp_path / "r.xlsx")
    assert roster.find("hw_0012345") == roster.find("jose pena") == set(roster.people)


def test_a_lone_column_keeps_its_commas(tmp_path):
    (person,) = read_roster(put(tmp_path, {"r.csv": "name\nPeña, José\n"}) / "r.csv").people
    assert person.name == "Peña, José"


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("r.csv", "Anna\nBen\n", 'the heading "name"'),
        ("r.csv", "", 'the heading "name"'),
        ("r.csv", "name\n", "lists nobody"),
        ("r.csv", "name,id\nLi,1\nLi,\n", "Rows 2 and 3 are both Li"),
        ("r.csv", "name,id\nPeña, José,1\n", "Row 2 has more cells"),
        ("r.xlsx", "name", "no workbook"),
        ("r.ods", "name", "as CSV"),
    ],
)
def test_a_bad_roster_is_refused_with_the_cause(tmp_path, name, content, advice):
    with pytest.raises(ClassError, match=advice):
        read_roster(put(tmp_path, {name: content}) / name)
