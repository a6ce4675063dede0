import IPython
import pytest

from agentcourse.class_setup.language import follow_the_folder, language_of
from agentcourse.class_setup.settings import read_settings
from agentcourse.course import INDEX
from agentcourse.learning.progress import progress
from agentlib.i18n import SETTING
from tests.hand_ins import answer, command, edit, example_class, graded, put, write

SPANISH = 'language = "es"'


@pytest.mark.parametrize(
    ("folder", "code"),
    [
        ("es/course/notebooks/es", "es"),
        ("es/course/exercises/es/mine", "es"),
        ("es/course/class/exercises", "es"),
        ("elsewhere/solutions", "es"),
        ("es/course/notebooks", ""),
        ("es/course", ""),
        ("es", ""),
        ("older/lessons", ""),
        ("faulty/lessons", ""),
    ],
)
def test_a_notebook_has_the_language_of_its_folder(tmp_path, folder, code):
    classes = {"es/course/class": SPANISH, "elsewhere": SPANISH, "older": "", "faulty": "language"}
    put(tmp_path, {f"{name}/class.toml": text for name, text in classes.items()})
    put(tmp_path, {f"es/course/{INDEX}": ""})
    assert language_of(tmp_path / folder) == code


@pytest.mark.parametrize(
    ("is_a_notebook", "chosen", "word"),
    [(True, "", "ejercicios"), (True, "en", "exercises"), (False, "", "exercises")],
)
def test_in_another_editor_it_changes_no_program_and_no_choice(
    tmp_path, monkeypatch, is_a_notebook, chosen, word
):
    monkeypatch.chdir(put(tmp_path, {"class.toml": SPANISH}))
    monkeypatch.setenv(SETTING, chosen)
    monkeypatch.setattr(IPython, "get_ipython", lambda: is_a_notebook or None)
    follow_the_folder()
    assert word in progress().text


def test_a_class_made_in_spanish_reaches_its_learners_in_spanish(tmp_path, monkeypatch):
    monkeypatch.setenv(SETTING, "en")  # so that it is put back
    command("--lang", "es", "new-class", tmp_path / "mine")
    ids = ["01-request", "01-dispatch", "03-exists", "05-loop", "weather-forecast"]
    theirs = read_settings(tmp_path / "mine/class.toml", ids).for_learners()
    assert language_of(put(tmp_path / "theirs", {"class.toml": theirs})) == "es"


def test_a_spanish_classs_own_exercise_is_graded_in_spanish_wherever_it_lies(tmp_path):
    edit(example_class(tmp_path / "mine") / "class.toml", 'language = "en"', SPANISH)
    write(tmp_path / "in/ana.ipynb", answer("weather-forecast"))
    graded(tmp_path / "in", tmp_path / "out", "--class", tmp_path / "mine")
    assert "✓ Correcto." in (tmp_path / "out/feedback/ana.html").read_text("utf-8")
