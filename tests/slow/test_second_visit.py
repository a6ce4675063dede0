from copy import deepcopy

import pytest

from scripts import notebooks
from tests.support import untouched


@pytest.mark.parametrize("path", untouched("notebooks/[0-9]*.ipynb"), ids=lambda path: path.stem)
def test_after_run_all_a_learner_can_go_back_to_each_try_it_and_prediction(path):
    lesson = notebooks.read(path)
    again = [c for c in lesson.cells if {"try-it", "predict"}.intersection(notebooks.tags(c))]
    lesson.cells += deepcopy(again)
    ran = notebooks.executed(lesson, path.parent)  # raises at any traceback
    assert all(cell.outputs for cell in ran.cells[len(ran.cells) - len(again) :])
