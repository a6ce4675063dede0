import os
import shutil
import subprocess
import sys

import pytest

from scripts import notebooks
from tests.support import ROOT, untouched


def test_a_learners_edits_do_not_break_the_tests(tmp_path):
    if not (lessons := untouched("notebooks/*.ipynb")):
        pytest.skip("every lesson has been changed")
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "notebooks").mkdir()
    shutil.copy(lessons[0], tmp_path / "notebooks")
    edited = notebooks.read(lessons[0])
    edited.cells[1].source = "1 / 0"
    (tmp_path / "notebooks/edited.ipynb").write_text(notebooks.to_json(edited), "utf-8")
    (tmp_path / "notebooks/broken.ipynb").write_text("{", "utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "notebooks"],
        cwd=tmp_path,
        env=os.environ | {"CI": "", "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "you have changed it: edited.ipynb" in done.stdout
