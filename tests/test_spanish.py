"""The build's check runs every Spanish notebook. These see that they say what the English do."""

import re

import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from agentcourse import Kitchen, Shop, exercise, practice_client
from agentcourse.cli import main
from agentlib import Agent, execute
from agentlib.models import ChatModel, PracticeModel, ResponsesModel
from scripts import catalogues, notebooks, translation
from scripts.bootstrap import ROOT
from scripts.journal import recording_of
from tests.agentcourse.test_exercises import ANSWERS, verdict_on
from tests.support import ask, untouched


@pytest.fixture(autouse=True)
def spanish(monkeypatch):
    monkeypatch.setenv("AGENTLIB_LANG", "es")


def outcomes(path):
    """Which tools were asked for, and each tick, cross and error, cell by cell."""
    cells = [c for c in notebooks.read(path).cells if c.get("outputs") and "quiz(" not in c.source]
    texts = [
        "".join(o.get("text") or o.data.get("text/plain", "") for o in c.outputs) for c in cells
    ]
    marks = r"(?m)(?<=^\d )(?:request|solicitar) +(\w+)"
    marks += r"|(^[✓✕⚠]|^Error: |→ \w+|\bTrue\b|\bFalse\b|\b\d+/\d+)"
    return [re.findall(marks, text) for text in texts]


@pytest.mark.parametrize(
    "path", untouched("[ns]*/es/*.ipynb"), ids=lambda p: f"{p.parts[-3]}/{p.name}"
)
def test_a_spanish_notebook_has_the_outcomes_of_the_english_one(path):
    if not notebooks.is_as_built(english := path.parents[1] / path.name):
        pytest.skip("the English notebook has been changed")
    if recording_of(english, "es").exists():
        # A real model may do otherwise in Spanish. The build holds both to the same assertions.
        assert b"holds" in (ROOT / "evidence" / path.parts[-3] / f"{path.stem}.toml").read_bytes()
    else:
        assert outcomes(path) == outcomes(english)


@pytest.mark.parametrize(
    "path", sorted(catalogues.TRANSLATIONS.glob("es/*.po")), ids=lambda p: p.name
)
def test_a_translation_keeps_its_placeholders(path):
    def placeholders(text):
        return sorted(re.findall(r"\{[\w.!:]*\}", text))

    for message in catalogues.finished(catalogues.read(path)).values():
        pairs = [(message.id, message.string)]
        if message.pluralizable:
            pairs = [(message.id[n > 0], form) for n, form in enumerate(message.string)]
        for english, spanish in pairs:
            assert placeholders(english) == placeholders(spanish), english


@pytest.mark.parametrize(
    ("language", "amount", "said"),
    [
        ("en", 1, "Refunded 1 euro."),
        ("en", 1.5, "Refunded 1.5 euros."),
        ("es", 1.0, "Se reembolsó 1 euro."),
        ("es", 2, "Se reembolsaron 2 euros."),
    ],
)
def test_a_noun_agrees_with_its_count(language, amount, said, monkeypatch):
    monkeypatch.setenv("AGENTLIB_LANG", language)
    with Shop() as shop:
        assert execute(ask("refund_order", order_id=55, amount=amount), shop.tools).text == said


def test_only_prose_comments_and_literals_change():
    cells = [
        new_markdown_cell("[a](../exercises/x.ipynb)"),
        new_code_cell('ñ = f"b{ñ}"  # c\nd = 1'),
    ]
    made = translation.translated(new_notebook(cells=cells), "es", lambda context, text: f"{text}!")
    assert made.cells[0].source == "[a](../../exercises/es/x.ipynb)!"
    assert made.cells[1].source.endswith('\n\nñ = f"b{ñ}!"  # c!\nd = 1')


def test_a_link_to_a_heading_of_the_readme_leads_to_the_spanish_heading():
    cells = [new_markdown_cell("[a](../README.md#A-real-model)")]
    made = translation.translated(new_notebook(cells=cells), "es", lambda context, text: text)
    assert made.cells[0].source == "[a](../../README.es.md#Un-modelo-real)"
    assert "\n## Un modelo real\n" in (ROOT / "README.es.md").read_text("utf-8")


def test_the_language_is_set_by_the_first_cell_that_every_learner_runs():
    tags = [["solution-only"], ["try-it"], [], []]
    cells = [new_code_cell("pass", metadata={"tags": each}) for each in tags]
    made = translation.translated(new_notebook(cells=cells), "es", lambda context, text: text)
    assert ['set_language("es")' in cell.source for cell in made.cells] == [
        False,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    "id", ["01-dispatch", "03-survive", "05-loop", "07-fix", "08-refund", "12-address"]
)
def test_a_check_gives_the_same_verdicts_in_spanish(id):
    assert all(verdict_on(id, answer).status == "passed" for answer in ANSWERS[id]["right"])
    for words, answer in ANSWERS[id]["wrong"].items():
        verdict = verdict_on(id, answer)
        assert verdict.status == "failed" and words not in verdict.misconception


@pytest.mark.parametrize(
    ("goal", "route"),
    [
        ("¿De quién es el pedido 56?", "get_order get_user_data"),
        ("de quien es el pedido 56", "get_order get_user_data"),
        ("¿Podrías eliminar el usuario 456?", "delete_user"),
        ("¿Eliminaste el usuario 456?", ""),
        ("No elimines el usuario 456", "get_user_data"),
        ("Elimina el pedido 55", ""),
    ],
)
def test_the_practice_model_reads_spanish_with_or_without_accents(goal, route):
    with Shop() as shop:
        run = Agent(PracticeModel(), shop.tools).run(goal)
    assert [o.request["tool"] for o in run.observations] == route.split()


def test_it_answers_in_spanish_and_an_error_keeps_its_prefix():
    tools = Kitchen("frozen").tools
    assert "La sopa está lista" in Agent(PracticeModel(), tools).run("haz sopa").answer
    assert execute(ask("horno"), tools).text.startswith("Error: no ")
    assert exercise("01-count").hint().text.startswith("Pista 1")


@pytest.mark.parametrize("adapter", [None, ChatModel, ResponsesModel])
def test_a_tool_with_a_spanish_name(adapter):
    def añadir_nota(título: str):
        """Añade una nota."""
        return título

    model = adapter("any", practice_client()) if adapter else PracticeModel()
    (seen,) = Agent(model, [añadir_nota]).run("Añade una nota con el título 'año'").observations
    assert (seen.request["tool"], seen.text) == ("añadir_nota", "año")


@pytest.mark.parametrize("words", [["--lang", "es", "progress"], ["progress", "--lang=es"]])
def test_lang_may_stand_anywhere(words, monkeypatch):
    monkeypatch.setenv("AGENTLIB_LANG", "en")
    assert "ejercicios" in CliRunner().invoke(main, words).output
