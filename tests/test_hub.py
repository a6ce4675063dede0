"""The JupyterHub recipe, without a hub. benchmarks/hub.py tries it with one."""

import os
import runpy
import sys
from pathlib import Path

import pytest
from traitlets.config.loader import PyFileConfigLoader

from agentcourse.course import INDEX, course_folder
from agentcourse.learning.progress_file import SETTING, note_progress, read_progress
from tests.support import ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="JupyterHub doesn't run on Windows")

RECIPE = ROOT / "hub/jupyterhub_config.py"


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
        assert (tmp_path / name / "course").stat().st_mode & 0o777 == 0o700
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
