import json

import pytest

from agentcourse.copies.first import copy_course
from agentcourse.learning.progress_file import note_progress, read_progress
from tests.hand_ins import command, contents, notebook, put, signed, zipped

A, B, C = (f"exercises/{name}.ipynb" for name in "abc")
COURSE = dict.fromkeys(["notebooks/00_index.ipynb", A, B, C], notebook("..."))


@pytest.fixture
def copy(tmp_path, monkeypatch):
    copy_course(tmp_path / "copy", put(tmp_path / "course", COURSE))
    monkeypatch.chdir(tmp_path / "copy")
    monkeypatch.delenv("AGENTCOURSE_PROGRESS")
    return tmp_path / "copy"


def load(copy, files, code=0):
    return command("load", put(copy.parent, {"work.zip": zipped(files)}) / "work.zip", code=code)


def progress(**results):
    return json.dumps({"format": "agentcourse.progress", "version": 1, "results": results})


def test_work_arrives_and_overwrites_none_of_the_learners(copy):
    here = {B: notebook("here"), C: notebook("here")}
    put(copy, here)
    there = {A: notebook("there"), B: notebook("there"), C: COURSE[C], "../own.py": "", ".env": ""}
    for _again in range(2):
        load(copy, {"hand-in.json": signed("Anna"), **there})
        found = {n: text.decode() for n, text in contents(copy).items() if n != ".course.json"}
        new = {A: there[A], "exercises/b-loaded.ipynb": there[B], "own.py": ""}
        assert found == COURSE | here | new


@pytest.mark.parametrize("is_zipped", [True, False])
def test_work_that_was_unpacked_loads_too(copy, is_zipped):
    files = {
        "hand-in.json": signed("Anna"),
        A: notebook("1"),
        ".progress.json": progress(a="passed"),
    }
    files = {f"Anna - hand-in/{name}": text for name, text in files.items()}
    files["__MACOSX/Anna - hand-in/._hand-in.json"] = ""
    load(copy, files) if is_zipped else command("load", put(copy.parent / "unpacked", files))
    assert contents(copy)[A].decode() == notebook("1") and read_progress()[0] == {"a": "passed"}


def test_a_pass_on_either_side_stays_a_pass(copy):
    note_progress("a", "passed")
    load(copy, {"hand-in.json": signed(""), ".progress.json": progress(a="failed", b="passed")})
    assert read_progress()[0] == {"a": "passed", "b": "passed"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({A: "x"}, "no download of your work"),
        ({A: "x", "hand-in.json": signed("").replace("1", "2")}, "newer release"),
        ({A: "x", "hand-in.json": signed(""), ".progress.json": "{"}, "not complete"),
        ({"a/hand-in.json": signed("A"), "b/hand-in.json": signed("B")}, "several hand-ins"),
    ],
    ids=range(4),
)
def test_another_file_changes_nothing(copy, files, message):
    before = contents(copy)
    assert message in load(copy, files, code=1) and contents(copy) == before
