import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from agentcourse import exercise, progress, quiz, stop_recording
from agentcourse.cli import main
from agentcourse.learning.progress_file import read_progress
from tests.support import ROOT


@pytest.fixture
def file(tmp_path, monkeypatch):
    """A learner's course folder, seen from a notebook in it."""
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/00_index.ipynb").touch()
    monkeypatch.chdir(tmp_path / "notebooks")
    monkeypatch.setenv("AGENTCOURSE_PROGRESS", "")
    return tmp_path / ".progress.json"


def test_a_pass_is_kept_and_shown(file):
    for id, answer in [("01-count", 2), ("01-count", 3), ("04-roles", []), ("03-gates", ...)]:
        exercise(id).check(answer)
    assert json.loads(file.read_bytes())["results"] == {"01-count": "passed", "04-roles": "failed"}
    assert "✓ count" in progress()._repr_html_()
    assert "✕ roles" in CliRunner().invoke(main, ["progress"]).output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_and_keeps_all_that_it_holds(encoding, file):
    file.write_text((ROOT / "tests/samples/progress-v1.json").read_text("utf-8"), encoding)
    exercise("01-count").check(2)
    kept = {"01-dispatch": "passed", "05-loop": "failed", "01-q1": "passed", "01-count": "passed"}
    assert read_progress() == (kept, "")


def test_a_pass_of_an_exercise_that_the_course_has_dropped_is_still_shown(file):
    results = {"02-describe": "passed", "06-steer": "passed", "02-q1": "passed"}
    saved = {"format": "agentcourse.progress", "version": 1, "results": results}
    file.write_text(json.dumps(saved), "utf-8")
    lines = progress().text.splitlines()
    assert lines[0].startswith("2 of ")
    assert lines[2].endswith("✓ describe") and lines[6].endswith("✓ steer")


@pytest.mark.parametrize("damage", ["", '{"format": "agentcourse.pro', "[]"])
def test_a_damaged_file_is_set_aside_with_a_notice(damage, file):
    file.write_text(damage, "utf-8")
    verdict = exercise("01-count").check(2)
    (aside,) = file.parent.glob("*.damaged-*")
    assert aside.name in repr(verdict) and aside.read_text("utf-8") == damage
    assert read_progress()[0] == {"01-count": "passed"}


def test_a_newer_file_is_left_alone(file):
    file.write_text(text := '{"format": "agentcourse.progress", "version": 2}', "utf-8")
    assert "Update the course" in exercise("01-count").check(2).notice
    assert file.read_text("utf-8") == text


def test_a_folder_that_cannot_be_written_does_not_stop_a_check(file, monkeypatch):
    file.touch()  # permissions don't bind root, but nobody can write inside a file
    monkeypatch.setenv("AGENTCOURSE_PROGRESS", str(file / "progress.json"))
    verdict = exercise("01-count").check(2)
    assert verdict.status == "passed" and "can't be kept" in verdict.notice


def test_several_kernels_lose_nothing(file):
    code = "import sys; from agentcourse.learning.progress_file import note_progress as note\n"
    code += "for n in range(25): note(f'{sys.argv[1]}-{n}', 'passed')"
    kernels = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "abc"]
    assert [kernel.wait() for kernel in kernels] == [0, 0, 0]
    assert len(read_progress()[0]) == 75


def test_solutions_record_nothing(file):
    stop_recording()
    exercise("01-count").check(2)
    assert not file.exists()


def test_a_quiz_explains_each_choice_and_records_the_right_one(file):
    _, *buttons, said = quiz("01").children[1].children
    next(b for b in buttons if "harmless" in b.description).click()
    assert "Reading is an action too" in said.value and "quiz 0/3" in progress().text
    next(b for b in buttons if "writes text" in b.description).click()
    assert "✓ Right." in said.value and "01  quiz 1/3" in progress().text
