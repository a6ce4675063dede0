"""The JupyterHub recipe, without a hub. benchmarks/hub.py tries it with one."""

import os
import runpy
import shutil
import sys
from pathlib import Path

import pytest
from traitlets.config.loader import PyFileConfigLoader

from agentcourse.course import INDEX, course_folder
from agentcourse.record import SETTING, note_progress, read_progress
from tests.support import ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="JupyterHub doesn't run on Windows")

RECIPE = ROOT / "hub/jupyterhub_config.py"
give_copy = runpy.run_path(str(RECIPE))["give_copy"]
FILES = {
    INDEX,
    "exercises/01.ipynb",
    "solutions/01.ipynb",
    "docs/img/a.png",
    "README.md",
    "README.es.md",
}


def write(folder, names, text="original"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def contents(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {str(path.relative_to(folder)): path.read_text("utf-8") for path in paths}


@pytest.fixture
def course(tmp_path):
    write(tmp_path / "shared", FILES)
    return tmp_path / "shared"


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "copy"


def test_the_copy_is_whole_private_and_writable(course, copy):
    (course / INDEX).chmod(0o444)
    give_copy(course, copy)
    assert contents(copy) == dict.fromkeys(FILES, "original")
    assert copy.stat().st_mode & 0o777 == 0o700
    assert (copy / INDEX).stat().st_mode & 0o200


def test_the_instructors_own_files_stay_behind(course, copy):
    own = [".env", ".progress.json", ".ipynb_checkpoints/01.ipynb", "__pycache__/a.pyc"]
    write(course, [*own, "marks.csv"])
    write(course / "notebooks", own)
    (course / "docs/settings.txt").symlink_to(course / ".env")
    give_copy(course, copy)
    assert contents(copy).keys() == FILES


def test_a_later_start_keeps_work_and_adds_what_is_missing(course, copy):
    give_copy(course, copy)
    work = ["exercises/01.ipynb", "notebooks/mine.ipynb", ".env", ".progress.json"]
    write(copy, work, "mine")
    (copy / INDEX).unlink()
    write(course, [*FILES, "notebooks/15.ipynb"], "newer")
    give_copy(course, copy)
    added = dict.fromkeys([INDEX, "notebooks/15.ipynb"], "newer")
    assert contents(copy) == dict.fromkeys(FILES, "original") | dict.fromkeys(work, "mine") | added


def test_what_a_learner_put_in_the_way_is_left_alone(course, copy, tmp_path):
    write(copy, ["docs"], "mine")
    (copy / "README.md").symlink_to(tmp_path / "gone")
    give_copy(course, copy)
    assert contents(copy)["docs"] == "mine" and INDEX in contents(copy)
    assert (copy / "README.md").is_symlink() and not (tmp_path / "gone").exists()


def test_a_full_disk_leaves_no_half_notebook(course, copy, monkeypatch, capsys):
    def fill(source, target):
        target.write_text("orig", "utf-8")
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", fill)
        give_copy(course, copy)
    assert "No space left" in capsys.readouterr().err
    give_copy(course, copy)
    assert contents(copy) == dict.fromkeys(FILES, "original")


def test_each_start_gives_a_learner_their_own_course_and_progress(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(os, "execv", lambda program, words: started.append(words))
    monkeypatch.setattr(sys, "argv", [str(RECIPE), "--debug"])
    for name in (SETTING, "JUPYTER_RUNTIME_DIR"):  # the recipe sets these; this restores them
        monkeypatch.setenv(name, "")
    for name, id in [("anna", "01-request"), ("ben", "01-count")]:
        (tmp_path / name).mkdir()
        monkeypatch.setenv("HOME", str(tmp_path / name))
        runpy.run_path(str(RECIPE), run_name="__main__")
        monkeypatch.chdir(tmp_path / name / "course/exercises")
        assert course_folder() == tmp_path / name / "course"
        monkeypatch.chdir(tmp_path)
        note_progress(id, "passed")
        assert read_progress() == ({id: "passed"}, "")
        assert (tmp_path / name / "course/.progress.json").is_file()
    assert (
        started == [[str(Path(sys.executable).with_name("jupyterhub-singleuser")), "--debug"]] * 2
    )


def test_the_hub_listens_on_loopback_admits_a_group_and_opens_the_index():
    config = PyFileConfigLoader(str(RECIPE)).load_config()
    assert config.JupyterHub.bind_url.startswith("http://127.0.0.1:")
    assert config.PAMAuthenticator.allowed_groups == {"learners"}
    assert config.Spawner.cmd == [sys.executable, str(RECIPE)]
    assert config.Spawner.default_url == f"/lab/tree/{INDEX}"
    assert Path(config.Spawner.environment["JUPYTER_CONFIG_PATH"]).is_dir()
