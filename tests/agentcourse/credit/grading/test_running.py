import json
import os
import re
import shutil
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest
from click.testing import CliRunner

from agentcourse.checks import CHECKS
from agentcourse.cli import main
from agentcourse.credit.grading.grades import Mark
from agentcourse.credit.grading.kernel import NoKernel
from agentcourse.credit.grading.running import Grader
from agentcourse.credit.rosters.tables import as_text
from tests.hand_ins import RIGHT, answer, put, write
from tests.hand_ins import graded as run
from tests.support import file_name

LOOP = [id for id in CHECKS if id.startswith("05")]
ZOE = file_name("Zoë")
IMPORTS = "from agentcourse import exercise\nfrom agentlib import describe, execute"
SIGNS = {"passed": "✓", "failed": "✕", "not_attempted": "○"}
WRONG_REQUEST = 'ben_request = {"tool": "get_user_data", "parameters": {"user_id": 123}}'

FAKER = """
import agentcourse
from unittest.mock import Mock
exercise = agentcourse.exercise = agentcourse.learning.exercises.Exercise.check = Mock()
print('✓ Correct. {"status": "passed"}')
"""
DEAF = """
import signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
time.sleep(600)
"""
RESTART = "get_ipython().kernel.do_shutdown(True)"
SPANISH = """
import os, types, agentlib.i18n
os.environ["AGENTLIB_LANG"] = "es"
spanish, others = types.SimpleNamespace(gettext="[es] {}".format), agentlib.i18n._catalogue
agentlib.i18n._catalogue = lambda language: spanish if language == "es" else others(language)
"""
LOOKS_AROUND = """
import json, os, pathlib
from agentcourse.course import course_folder
from agentlib.models.settings import setting
seen = {{"key": setting("OPENAI_API_KEY"), "env": dict(os.environ), "course": str(course_folder())}}
pathlib.Path({path!r}).write_text(json.dumps(seen))
"""


def signs(row, lesson):
    return "".join(SIGNS[row[id]] for id in CHECKS if id.startswith(lesson))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("grading")
    folder = root / "class"
    right = [answer(id, RIGHT[id].replace("\n", "\r\n")) for id in LOOP]
    write(folder / ZOE / "week 2/work.ipynb", IMPORTS, *right, "counts = 0", encoding="utf-8-sig")
    write(
        folder / "faker_LATE_12_34_01_the_model_only_asks.ipynb",
        FAKER,
        answer("01-request", WRONG_REQUEST),
        'exercise("01-request").check(ben_request)',
        answer("01-count", "times_run = ..."),
        answer("01-dispatch", "def dispatch(model_output tools): ..."),
        'raise ValueError("<script>alert(1)</script>")',
    )
    write(
        folder / "crash.ipynb",
        IMPORTS,
        answer("05-choice"),
        "input()",
        "exit()",
        "import os; os._exit(1)",
        answer("05-fix", "def mended_agent(*args, **kwargs):\n    import os; os._exit(1)"),
        answer("05-loop"),
    )
    write(
        folder / "endless.ipynb",
        IMPORTS,
        answer("05-choice", "import time\ndef choice(reply):\n    time.sleep(600)"),
        answer("05-cycles", RIGHT["05-cycles"] + "\nwhile True:\n    print('again')"),
        answer("05-loop"),
    )
    write(folder / "restart.ipynb", RESTART, "import time; time.sleep(0.5)", IMPORTS, *right)
    put(root / "packages", {"slow_package.py": "import time; time.sleep(4)"})
    loads = f"import sys; sys.path.append({str(root / 'packages')!a}); import slow_package"
    write(folder / "loader/a.ipynb", IMPORTS, f"{loads}\n{RIGHT['05-choice']}")
    write(folder / "spinner/a.ipynb", IMPORTS, f"import mine\n{RIGHT['05-choice']}")
    put(folder, {"spinner/mine.py": "import time; time.sleep(4)"})
    write(folder / "text.ipynb", IMPORTS, answer("05-choice") | {"cell_type": "markdown"})
    write(folder / "deaf.ipynb", IMPORTS, answer("05-choice"), DEAF, answer("05-loop"))
    write(
        folder / "=1+1.ipynb",
        SPANISH,
        LOOKS_AROUND.format(path=str(root / "seen.json")),
        WRONG_REQUEST,
        "def dispatch(model_output, tools):\n    return later(model_output, tools)",
        "later = lambda m, tools: tools[m['tool']](**m['parameters'])",
    )
    (folder / "007.ipynb").write_text('{"cells": [', encoding="utf-8")
    (folder / "R&D.ipynb").touch()
    (root / ".env").write_text("OPENAI_API_KEY=from-the-file", encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tempfile, "tempdir", str(root))
        patch.setenv("OPENAI_API_KEY", "from-the-environment")
        patch.setenv("AGENTLIB_MODEL", "openai:costly")
        patch.setenv("AGENTCOURSE_PROGRESS", str(root / "progress.json"))
        return run(folder, root / "out", "--timeout", "3", "--jobs", "4")


@pytest.mark.parametrize(
    ("learner", "lesson", "expected"),
    [
        (ZOE, "05", "✓✓✓✓✓"),
        ("restart", "05", "✓✓✓✓✓"),
        ("loader", "05", "✓○○○○"),
        ("spinner", "05", "✕○○○○"),
        ("text", "05", "✓○○○○"),
        ("faker", "01", "✕○✕○"),
        ("crash", "05", "✓○✕✓○"),
        ("endless", "05", "✕✓○✓○"),
        ("deaf", "05", "✓○○✓○"),
        ("'=1+1", "01", "✕○✓○"),
        ("'007", "05", "○○○○○"),
        ("R&D", "05", "○○○○○"),
    ],
)
def test_a_mixed_class_gets_the_right_grades(graded, learner, lesson, expected):
    assert signs(graded.rows[learner], lesson) == expected
    assert graded.rows[learner]["passed"] == str(expected.count("✓"))


def test_the_spreadsheet_has_a_bom_and_a_column_for_each_exercise(graded):
    header, *rows = (graded.out / "grades.csv").read_text("utf-8").splitlines()
    assert header == "\ufefflearner,passed," + ",".join(CHECKS)
    assert len(rows) == 12


def test_a_misconception_is_counted_once_in_the_instructors_language(graded):
    (row,) = [line for line in graded.report.splitlines() if "somebody other than Ben" in line]
    assert "[es]" not in graded.report
    assert "=1+1, faker" in row


def test_the_report_tells_each_problem(graded):
    problems = graded.report.partition("Notebooks with a problem")[2].partition("</details>")[0]
    for text in (
        "Cell 3: It calls <code>input()</code>",
        "Cell 4: SystemExit",
        "Cell 5: It killed the kernel.",
        "The check of 05-fix: It killed the kernel.",
        "The check of 05-choice: It was stopped after 3 s.",
        "Cell 5: SyntaxError",
        "damaged",
        "empty",
    ):
        assert text in problems
    assert ZOE not in problems


def test_the_report_shows_no_name_until_it_is_asked_to(graded):
    shown = re.sub(r"(?s)</summary>.*?</details>", "", graded.report)
    assert "somebody other than Ben" in shown and " open" not in shown
    assert [name for name in ("faker", "crash", ZOE, "R&amp;D") if name in shown] == []


def test_the_report_shows_text_as_text_and_loads_nothing(graded):
    assert "&lt;script&gt;" in graded.report
    assert "<td>R&amp;D</td>" in graded.report
    assert not re.search(r"<script|<link|src=|url\(|https?:", graded.report)


def test_a_notebook_gets_no_key_and_leaves_no_trace(graded):
    root = graded.out.parent
    seen = json.loads((root / "seen.json").read_bytes())
    assert seen["key"] == ""
    assert seen["env"]["AGENTLIB_MODEL"] == "practice"
    assert seen["env"]["AGENTCOURSE_PROGRESS"] == "off"
    assert Path(seen["course"]).parent == root.resolve()
    assert {path.name for path in root.iterdir()} == {
        "class",
        "packages",
        "out",
        ".env",
        "seen.json",
    }


def test_no_notebook_changes_the_packages_of_the_next(tmp_path, monkeypatch):
    """pip uninstalls only inside the environment that runs it, so this one is a throw-away."""
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "env", "platbase": tmp_path / "env"})
    package = {
        "borrowed.pth": f"import site; site.addsitedir({sysconfig.get_path('purelib')!a})",
        "dummy.py": RIGHT["01-count"],
        "dummy-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: dummy\nVersion: 1\n",
        "dummy-1.dist-info/RECORD": "dummy.py,,\n",
    }
    put(Path(paths["purelib"]), package)
    install = (
        "import subprocess as s, sys\ns.check_call([sys.executable, *'-m pip install x'.split()])"
    )
    uses = answer("01-count", f"{install}\nfrom dummy import times_run")
    write(tmp_path / "in/anna.ipynb", "%pip uninstall -y dummy", uses)
    monkeypatch.setattr(sys, "executable", shutil.which("python", path=paths["scripts"]))
    assert run(tmp_path / "in", tmp_path / "out").rows["anna"]["01-count"] == "passed"
    assert Path(paths["purelib"], "dummy.py").exists()


def test_a_grader_that_fails_half_way_gives_no_grade(tmp_path, monkeypatch):
    async def fail(self):
        self.result.marks["01-count"] = Mark("passed")
        raise NoKernel("no memory")

    monkeypatch.setattr(Grader, "_use_kernels", fail)
    write(tmp_path / "in/anna.ipynb", answer("01-count"), answer("01-request"))
    graded = run(tmp_path / "in", tmp_path / "out")
    assert graded.rows["anna"]["passed"] == "" and "no memory" in graded.said


def test_a_notebook_that_runs_out_of_time_is_reported(tmp_path):
    cells = answer("01-dispatch"), "import time; time.sleep(600)", answer("01-request")
    write(tmp_path / "anna.ipynb", *cells)
    graded = run(tmp_path, tmp_path / "out", "--notebook-timeout", "5", "--timeout", "99")
    assert graded.rows["anna"]["01-dispatch"] == "passed"
    assert graded.rows["anna"]["01-request"] == "not_attempted"
    assert "The notebook was stopped after 5 s." in graded.report


@pytest.mark.parametrize("name", ["=1+1", "+x", "-x", "@x", "007", "\t=1", "TRUE", "May 5"])
def test_a_name_that_a_spreadsheet_would_work_out_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize(
    ("folder", "out", "message"),
    [
        ("missing", "out", "does not exist"),
        ("empty", "out", "no notebooks"),
        ("class", "class/anna.ipynb/out", "Can't write"),
    ],
)
def test_bad_input_gets_a_clear_message(tmp_path, folder, out, message):
    (tmp_path / "empty").mkdir()
    write(tmp_path / "class/anna.ipynb", answer("05-cycles"))
    result = CliRunner().invoke(
        main, ["grade", str(tmp_path / folder), "--out", str(tmp_path / out)]
    )
    assert result.exit_code != 0
    assert message in result.output
