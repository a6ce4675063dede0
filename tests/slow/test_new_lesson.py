"""In a copy of the course, a lesson is added by adding its own files."""

import os
import shutil
import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from scripts import catalogues
from scripts.lessons import lessons
from tests.hand_ins import fill_in
from tests.support import ROOT

LAST = lessons()[-1].name
NN = f"{int(LAST[:2]) + 1:02}"
LESSON, SOLUTIONS = f"notebooks/{NN}_owls.ipynb", f"solutions/{NN}_owls.ipynb"
CHECK = f"""
from agentcourse.checks.trial import Trial, check
from agentlib.i18n import N_


@check("{NN}-owls", "owls", N_("Owls can be counted."))
def owls(answer):
    Trial("", "").need(answer == 2, "")
"""
QUIZ = f'[{NN}-q1]\nask = "Who hoots?"\nplace = 1\noptions = [["An owl.", "It does."]]\n'


def add_lesson(folder):
    lesson = [
        new_markdown_cell(f"# {NN} · Owls"),
        new_code_cell(f'from agentcourse import quiz\n\nquiz("{NN}")'),
        new_markdown_cell("[All lessons](00_index.ipynb)"),
    ]
    solutions = [
        new_code_cell("from agentcourse import exercise"),
        new_raw_cell("owls = ...", metadata={"tags": ["starter"]}),
        new_code_cell("owls = 2", metadata={"tags": ["answer", f"{NN}-owls"]}),
        new_code_cell(f'exercise("{NN}-owls").check(owls)'),
    ]
    metadata = {"afterwards": "count owls"}
    nbformat.write(new_notebook(cells=lesson, metadata=metadata), folder / LESSON)
    nbformat.write(new_notebook(cells=solutions), folder / SOLUTIONS)
    (folder / f"agentcourse/checks/lesson{NN}.py").write_text(CHECK, "utf-8")
    (folder / f"agentcourse/learning/quizzes/lesson{NN}.toml").write_text(QUIZ, "utf-8")


def test_a_new_lesson_is_found_listed_linked_and_translated(tmp_path):
    def python(*words):
        env = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"}
        options = {"cwd": tmp_path, "env": env, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run([sys.executable, *words], **options)

    def build(*words):
        return python("-m", "scripts.build", *words)

    def text(name):
        return (tmp_path / name).read_text("utf-8")

    shutil.copytree(ROOT, tmp_path, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    add_lesson(tmp_path)
    done = build(LESSON, SOLUTIONS, f"notebooks/{LAST}", "notebooks/00_index.ipynb")
    assert done.returncode == 0, done.stderr
    assert f"lesson{NN}.po: missing: 'Who hoots?'" in done.stdout
    assert f"| {NN} | [Owls]({LESSON}) | count owls |" in text("README.md")
    assert f"**Next:** [{NN} · Owls]({NN}_owls.ipynb)" in text(f"notebooks/{LAST}")
    assert "○ owls" in text("notebooks/00_index.ipynb")
    assert "✓ Correct." in text(SOLUTIONS) and "owls = ..." in text(f"exercises/{NN}_owls.ipynb")
    assert "Who hoots?" in text(f"notebooks/es/{NN}_owls.ipynb")
    assert "missing: 'Who hoots?'" in build("--check", LESSON).stderr
    gaps = python("-c", "from scripts.lessons import gaps; print(*gaps())").stdout
    assert f"docs/teaching.md needs one row for each lesson. See to: {NN}." in gaps

    po = tmp_path / f"translations/es/lesson{NN}.po"
    catalogue = catalogues.read(po)
    for message in catalogues.unfinished(catalogue):
        message.string = message.id.replace("Owls", "Búhos").replace("Who hoots", "Quién ulula")
    po.write_text(catalogues.as_po(catalogue), "utf-8")
    written = build(LESSON, "notebooks/00_index.ipynb").stdout
    assert f"Wrote notebooks/es/{NN}_owls.ipynb" in written and f"Wrote {LESSON}" not in written
    assert "Quién ulula?" in text(f"notebooks/es/{NN}_owls.ipynb")
    assert f"[Búhos]({NN}_owls.ipynb)" in text("notebooks/es/00_index.ipynb")
    assert build("--check", LESSON).returncode == 0

    fill_in(tmp_path / (tried := f"exercises/{NN}_owls.ipynb"), {f"{NN}-owls": "owls = 'mine'"})
    assert f"{tried} was changed by hand" in build(SOLUTIONS).stdout and "'mine'" in text(tried)
