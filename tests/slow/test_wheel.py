"""The course from a wheel, in an environment of its own, far from the checkout."""

import csv
import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from agentcourse.checks import CHECKS
from agentcourse.copies.first import copy_course
from tests.browser.lab import Lab, press, serve, serve_demo
from tests.support import ROOT, dead_links


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    python = folder / "env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def uv(*words):
        subprocess.run([sys.executable, "-m", "uv", "--system-certs", *words], check=True)

    uv("build", ROOT, "--out-dir", folder)  # by way of a source archive, as a release is built
    uv("venv", folder / "env", "--python", sys.executable)
    uv("pip", "install", "--python", python, *folder.glob("*.whl"))
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PYTHONPATH", "AGENTCOURSE_PROGRESS", "AGENTCOURSE_CLASS"):
            patch.delenv(name, raising=False)
        yield python


@pytest.fixture(scope="module")
def folder(python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("home") / "curso de José"
    assert command(python, folder.parent, "start", folder.name, "--copy-only").returncode == 0
    return folder


def command(python, folder, *words):
    program = shutil.which("agentcourse", path=python.parent)
    return subprocess.run(
        [program, *words], cwd=folder, capture_output=True, text=True, errors="replace"
    )


def names(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


def test_the_wheel_holds_the_whole_course_with_no_dead_link(folder, tmp_path):
    copy_course(tmp_path)
    assert names(folder) == names(tmp_path)
    pages = [*folder.rglob("*.md"), *folder.rglob("*.ipynb")]
    assert [link for page in pages for link in dead_links(page)] == []


def test_the_example_runs_anywhere_with_only_the_wheel(python, folder, tmp_path):
    desk = shutil.copytree(folder / "examples/help_desk", tmp_path / "desk")
    (desk / "documents/plan.pdf").write_bytes(b"%PDF")
    for words, said in [(["assistant.py", "documents"], b"floor 3"), (["evaluation.py"], b"/10")]:
        typed = b"Search the guide for printer\n"
        done = subprocess.run([python, *words], cwd=desk, input=typed, capture_output=True)
        assert said in done.stdout, done.stderr
        assert b"plan.pdf: pypdf isn't installed. Run `pip install -r" in done.stdout


def test_so_does_the_coder(python, folder, tmp_path):
    coder = shutil.copytree(folder / "examples/coder", tmp_path / "coder")
    words = [python, "coder.py", ".", "--conversation", tmp_path / "saved.json"]
    done = subprocess.run(words, cwd=coder, input=b"List the files.\n", capture_output=True)
    assert b"workspace.py" in done.stdout, done.stderr


def test_the_doctor_finds_nothing_wrong(python, folder):
    done = command(python, folder, "doctor")
    assert done.returncode == 0, done.stdout


def test_commands_that_need_more_say_so(python, folder):
    assert "agentcourse start FOLDER" in command(python, folder.parent, "lab").stderr
    assert "agentcourse doctor" in command(python, folder, "test").stderr


def test_every_lesson_runs(python, folder):
    lessons = [*folder.glob("notebooks/*.ipynb"), folder / "notebooks/es/06_choosing.ipynb"]
    subprocess.run([shutil.which("jupyter-execute", path=python.parent), *lessons], check=True)


def test_start_opens_the_course_and_a_learners_work_is_kept(python, folder, browser, tmp_path):
    path = folder / "exercises/01_the_model_only_asks.ipynb"
    notebook = nbformat.read(path, as_version=4)
    (answer,) = [cell for cell in notebook.cells if "01-dispatch" in cell.metadata.get("tags", ())]
    answer.source = "def dispatch(out, tools): return tools[out['tool']](**out['parameters'])"
    nbformat.write(notebook, path)
    with serve(folder.parent, tmp_path, python, ["start", folder.name]) as address:
        lab = Lab(browser.new_page(), folder, *address)
        lab.open("exercises/01_the_model_only_asks.ipynb").run_all()
        assert lab.errors() == []
        stepper = lab.open("notebooks/01_the_model_only_asks.ipynb").run_all().widgets().first
        press(stepper, "Next")
        stepper.locator(".al-now").wait_for()
        lab.close()
    assert command(python, folder, "progress").stdout.startswith("1 of ")


def test_the_demo_opens_anywhere(python, browser, expect, tmp_path):
    with serve_demo(tmp_path, python) as address, browser.new_page() as page:
        page.goto(address)
        expect(page.locator(".al-stage")).to_be_visible(timeout=60_000)
        press(page, "Next")
        expect(page.locator(".al-now")).to_have_text("decide")


def test_a_release_made_from_the_wheel_installs_by_itself(python, tmp_path):
    assert command(python, tmp_path, "new-class", "mine").returncode == 0
    assert command(python, tmp_path / "mine", "release", "../course").returncode == 0
    uv = [sys.executable, "-m", "uv", "--system-certs"]
    subprocess.run([*uv, "venv", "-q", "--python", sys.executable], cwd=tmp_path, check=True)
    own = tmp_path / ".venv" / python.relative_to(python.parent.parent)
    install = [*uv, "pip", "install", "-q", "--python", own, "-r", "requirements.txt"]
    subprocess.run(install, cwd=tmp_path / "course", check=True)
    assert "weather" in command(own, tmp_path / "course", "progress").stdout
    assert subprocess.call([own, "-c", "import scripts.bootstrap"], cwd=tmp_path / "course") == 0


def test_every_solution_is_graded_as_passed(python, folder, tmp_path):
    shutil.copytree(folder / "solutions", tmp_path / "class/anna", ignore=lambda *_: ["es"])
    assert command(python, tmp_path, "grade", "class", "--out", "out").returncode == 0
    (row,) = csv.DictReader((tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines())
    assert (row["learner"], int(row["passed"])) == ("anna", len(CHECKS))
