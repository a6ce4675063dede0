"""A command replaces only what it wrote and nobody has changed since, whole or not at all."""

import errno
import os
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

from agentcourse.copies.finishing import PLAN, finish
from agentcourse.copies.writing import NotWritten, Output
from agentcourse.course import ORIGINAL
from agentcourse.credit.archives import Allowance, unpack
from tests.hand_ins import command, contents, example_class, put, zipped
from tests.support import ROOT

OLD = {"a.csv": b"old a", "pages/b.html": b"old b", "c": b"old c"}
NEW = {"a.csv": b"new a", "more/d.html": b"new d", "c": b"new c"}
FULL = OSError(errno.ENOSPC, "No space left on device")


def visible(folder):
    return {name: each for name, each in contents(folder).items() if ".written-by" not in name}


def failing(monkeypatch, method, after, error):
    """The method of a Path works so many times, and then raises."""
    real, calls = getattr(Path, method), iter(range(after))

    def counted(*given):
        if next(calls, None) is None:
            raise error
        return real(*given)

    monkeypatch.setattr(Path, method, counted)


@pytest.fixture
def out(tmp_path):
    Output(tmp_path / "out", "test").replace(OLD)
    return tmp_path / "out"


def test_its_own_files_give_way_and_all_others_stay(out):
    own = {".git/HEAD": b"mine", "CNAME": b"mine", "more/talk.pdf": b"mine"}
    Output(put(out, own), "test").replace(NEW)
    assert visible(out) == NEW | own and not (out / "pages").exists()


def test_a_changed_file_that_is_no_longer_written_stays(out):
    Output(put(out, {"pages/b.html": "mine"}), "test").replace(NEW)
    assert visible(out) == NEW | {"pages/b.html": b"mine"}


@pytest.mark.parametrize("name", ["a.csv", "more/d.html", "more/d.html/in-a-folder"])
def test_somebodys_file_in_the_way_stops_everything(out, name):
    before = contents(put(out, {name: "mine"}))
    with pytest.raises(NotWritten, match=r"a\.csv|d\.html"):
        Output(out, "test").replace(NEW)
    assert contents(out) == before


def test_one_command_never_replaces_anothers_files(out):
    with pytest.raises(NotWritten):
        Output(out, "other").replace(NEW)


def test_adding_keeps_the_earlier_files_and_still_knows_them(out):
    Output(out, "test").add({"e": b"e"})
    Output(out, "test").add({"c": b"again"})
    assert visible(out) == OLD | {"e": b"e", "c": b"again"}


@pytest.mark.parametrize("after", range(len(NEW) + 2))  # the list and the plan are written too
def test_a_full_disk_is_named_and_changes_nothing(out, monkeypatch, after):
    before = sorted(out.rglob("*")), contents(out)
    failing(monkeypatch, "write_bytes", after, FULL)
    with pytest.raises(NotWritten, match="No space left"):
        Output(out, "test").replace(NEW)
    assert (sorted(out.rglob("*")), contents(out)) == before


@pytest.mark.parametrize("after", range(1, len(NEW) + 2))
def test_what_was_cut_short_is_finished_by_the_next_command(out, monkeypatch, after):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        failing(patch, "replace", after, KeyboardInterrupt)
        Output(out, "test").replace(NEW)
    Output(out, "test").require_room(NEW)
    assert visible(out) == NEW


def test_a_plan_of_version_1_is_finished_and_spares_what_has_changed_since(tmp_path):
    put(tmp_path, OLD | {".a.csv.part": "new a", ".c.part": "new c", "c": "mine"})
    shutil.copy(ROOT / "tests/samples/unfinished-v1.json", tmp_path / PLAN)
    finish(tmp_path)
    assert contents(tmp_path) == {"a.csv": b"new a", "c": b"mine"}


def test_a_list_of_version_1_opens(tmp_path):
    shutil.copy(ROOT / "tests/samples/written-v1.json", tmp_path / ".written-by-test.json")
    with pytest.raises(NotWritten, match="made for Homework 1"):
        Output(put(tmp_path, OLD), "test", ["Homework 2"]).replace(NEW)
    Output(tmp_path, "test", ["Homework 1", "Homework 2"]).replace(NEW)
    assert visible(tmp_path) == NEW


def test_a_full_disk_is_not_blamed_on_an_archive(tmp_path, monkeypatch):
    put(tmp_path, {"a.zip": zipped({"in/a": ""})})
    monkeypatch.setattr(shutil, "copyfileobj", Mock(side_effect=FULL))
    with pytest.raises(OSError, match="No space left"):
        unpack(tmp_path / "a.zip", tmp_path / "to", Allowance())


@pytest.fixture
def grade(tmp_path):
    """A damaged notebook gets a row and feedback, and needs no kernel."""
    put(tmp_path, {"in/anna.ipynb": "{"})
    given = [tmp_path / "in", "--out", tmp_path / "out", "--class", example_class(tmp_path / "c")]
    return lambda *more, code=0: command("grade", *given, "--assignment", *more, code=code)


@pytest.mark.parametrize("name", ["grades.csv", "report.html", "feedback/anna.html"])
@pytest.mark.parametrize("has_run", [False, True])
def test_grading_refuses_to_replace_the_lecturers_own(grade, tmp_path, name, has_run):
    if has_run:
        grade(1)
    before = contents(put(tmp_path / "out", {name: "mine"}))
    assert str(Path(name)) in grade(1, code=1) and contents(tmp_path / "out") == before


def test_grading_again_keeps_their_upload_and_another_assignment_is_refused(grade, tmp_path):
    grade(1)
    put(tmp_path / "out", {"upload.csv": "mine"})
    grade(1)
    before = contents(tmp_path / "out")
    assert before["upload.csv"] == b"mine" and "made for Homework 1" in grade(2, code=1)
    assert contents(tmp_path / "out") == before


def test_corrected_owners_are_asked_for_used_and_kept(grade, tmp_path):
    grade(1)
    path = tmp_path / "out/owners.csv"
    path.write_bytes(corrected := path.read_bytes().replace(b'"anna",', b'"Anna Smith",'))
    assert "--owners" in grade(1, code=1)
    for _again in range(2):
        assert "owners-new.csv" in grade(1, "--owners", path)
    assert path.read_bytes() == corrected
    assert os.listdir(tmp_path / "out/feedback") == ["Anna Smith.html"]  # noqa: PTH208
    os.utime(path, (0, 0))
    put(tmp_path / "out", {"owners-new.csv": corrected + b"\n"})
    assert "owners-new.csv has been changed" in grade(1, code=1)


def test_a_classs_site_never_gives_way_to_the_plain_one(can_build, tmp_path):
    Output(tmp_path, "site", ["class.toml"]).replace({"index.html": b"the class's"})
    assert "made for class.toml" in command("site", tmp_path, code=1)


def test_a_site_is_never_built_around_the_course(can_build):
    assert "would be published" in command("site", ORIGINAL, code=1)
