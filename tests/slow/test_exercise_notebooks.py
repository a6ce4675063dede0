import pytest

from agentcourse.checks import CHECKS, LESSONS
from scripts import notebooks
from tests.agentcourse.test_exercises import blank_notebook
from tests.support import ROOT


@pytest.mark.parametrize("lesson", LESSONS)
def test_run_all_on_an_untouched_notebook_shows_verdicts_and_no_traceback(lesson):
    ran = notebooks.executed(blank_notebook(lesson), ROOT)
    texts = [
        o["data"]["text/plain"] for c in ran.cells for o in c.get("outputs", ()) if "data" in o
    ]
    verdicts = [text for text in texts if text[0] in "○✕✓"]
    assert 3 <= len(verdicts) == sum(id[:2] == lesson for id in CHECKS) <= 5
    assert not any(text[0] == "✓" for text in verdicts)
