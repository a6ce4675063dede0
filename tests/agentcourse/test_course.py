import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from jupyterlab.labapp import LabApp

from agentcourse.cli import main
from agentcourse.copies.first import copy_course
from agentcourse.course import INDEX

FILES = {INDEX, "exercises/es/01.ipynb", "docs/img/a.png", "README.md", ".env.example"}
needs_links = pytest.mark.skipif(os.name != "posix", reason="Windows restricts symbolic links")


def write(folder, names, text="original"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != ".course.json"]
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


@pytest.fixture
def original(tmp_path):
    write(tmp_path / "original", FILES)
    return tmp_path / "original"


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "my course/copy"


@pytest.fixture
def opened(monkeypatch, tmp_path):
    """The options of each JupyterLab that was started."""
    launches = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    monkeypatch.setattr(LabApp, "launch_instance", launches.append)
    return launches


def test_the_copy_is_whole_and_writable(original, copy):
    (original / INDEX).chmod(0o444)
    assert copy_course(copy, original).added == len(FILES)
    assert contents(copy) == dict.fromkeys(FILES, "original")
    assert (copy / INDEX).stat().st_mode & 0o200


@needs_links
def test_the_instructors_own_files_stay_behind(original, copy):
    own = [".env", ".progress.json", ".ipynb_checkpoints/01.ipynb", "__pycache__/a.pyc"]
    write(original, [*own, "marks.csv"])
    write(original / "notebooks", own)
    (original / "docs/settings.txt").symlink_to(original / ".env")
    copy_course(copy, original)
    assert contents(copy).keys() == FILES


def test_a_later_copy_keeps_work_and_adds_what_is_missing(original, copy):
    copy_course(copy, original)
    work = ["exercises/es/01.ipynb", "notebooks/mine.ipynb", ".env", ".progress.json"]
    write(copy, work, "mine")
    (copy / INDEX).unlink()
    write(original, [*FILES, "notebooks/15.ipynb"], "newer")
    copied = copy_course(copy, original)
    added = dict.fromkeys([INDEX, "notebooks/15.ipynb"], "newer")
    assert contents(copy) == dict.fromkeys(FILES, "original") | dict.fromkeys(work, "mine") | added
    assert (copied.added, copied.kept) == (2, len(FILES) - 1)


@needs_links
def test_what_a_learner_put_in_the_way_is_left_alone(original, copy, tmp_path):
    write(copy, ["docs"], "mine")
    (copy / "README.md").symlink_to(tmp_path / "gone")
    assert len(copy_course(copy, original).failed) == 1
    assert contents(copy)["docs"] == "mine" and INDEX in contents(copy)
    assert (copy / "README.md").is_symlink() and not (tmp_path / "gone").exists()


def test_a_copy_inside_the_original_is_not_copied_into_itself(original):
    assert copy_course(original / "docs/mine", original).added == len(FILES)


def test_a_full_disk_is_named_and_leaves_no_half_notebook(copy, opened, monkeypatch):
    def fill(target, content):
        target.write_text("orig", "utf-8")
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill)
    done = CliRunner().invoke(main, ["start", str(copy)])
    assert done.exit_code == 1 and "No space left" in done.output
    assert not contents(copy) and not opened


def test_start_opens_the_copy_unless_told_not_to(copy, opened):
    done = CliRunner().invoke(main, ["start", str(copy), "--copy-only"])
    assert done.exit_code == 0 and (copy / INDEX).is_file() and not opened
    done = CliRunner().invoke(main, ["start", "my course/copy", "--port=1234"])
    assert "added: 0" in done.output
    assert {f"--ServerApp.root_dir={copy.resolve()}", "--port=1234"} <= set(opened[0])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["notes.txt"], "is a file"),
        (["--copyonly", "mine"], "--copyonly"),
        (["my", "course"], '"my course"'),
    ],
)
def test_start_refuses_what_is_no_folder(words, cause, opened, tmp_path):
    write(tmp_path, ["notes.txt"], "mine")
    done = CliRunner().invoke(main, ["start", *words])
    assert done.exit_code == 2 and cause in done.output
    assert contents(tmp_path) == {"notes.txt": "mine"} and not opened


def test_start_from_inside_the_copy_makes_no_second_one(copy, opened, monkeypatch):
    copy_course(copy)
    monkeypatch.chdir(copy / "notebooks")
    assert "added: 0" in CliRunner().invoke(main, ["start", copy.name]).output
    assert f"--ServerApp.root_dir={copy.resolve()}" in opened[0]


def test_a_folder_that_cannot_even_be_looked_at_is_a_failure_and_no_crash(original, tmp_path):
    assert len(copy_course(tmp_path / ("x" * 300), original).failed) == len(FILES)
