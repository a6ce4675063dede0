"""Tests of the system around the model. A script plays the model, so they need none.

pytest
"""

import io
import json

import pytest
from assistant import make_agent
from terminal import TURNS, chat
from tickets import open_database

from agentlib import ModelError, Run
from agentlib.models import ScriptedModel

PASSAGES = [
    {"source": "a.md", "heading": "Printing", "text": "The printer is on floor 3."},
    {"source": "b\x1b[2J\nSources:.md", "heading": "", "text": "Laptops last 4 years."},
]
OPEN = {"tool": "open_ticket", "parameters": {"problem": "x'); DROP TABLE tickets; --"}}


@pytest.fixture
def db():
    opened = open_database(":memory:")
    yield opened
    opened.close()


@pytest.fixture
def talk(db, tmp_path, monkeypatch):
    """Type these lines into a chat with this model, and return the saved conversation's texts."""

    def typing(model, *lines, tables=None):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        chat(make_agent(model, PASSAGES, db, tables), tmp_path / "saved.json")
        return [message["content"] for message in Run.load(tmp_path / "saved.json").messages]

    return typing


def answering(text):
    return {"role": "assistant", "content": text, "requests": [], "done": True}


def searching(question):
    return {"tool": "search_office_guide", "parameters": {"question": question}}


def test_each_request_is_shown_and_the_sources_come_under_the_answer(talk, tmp_path, capsys):
    open_database(tmp_path / "own.db").close()
    sql = "SELECT count(*) FROM tickets"
    script = [searching("PRINTERS?"), {"tool": "query_tables", "parameters": {"sql": sql}}, "Here."]
    texts = talk(ScriptedModel(script), "Where?", tables=tmp_path / "own.db")
    assert json.loads(texts[2]) == PASSAGES[:1]
    assert (
        '-> search_office_guide {"question": "PRINTERS?"}\n'
        f'-> query_tables {{"sql": "{sql}"}}\n'
        f"| Here.\nSources:\n- a.md: Printing\n- your tables: {sql}\n"
    ) in capsys.readouterr().out


def test_a_query_that_finds_no_rows_says_so(talk, tmp_path, capsys):
    open_database(tmp_path / "own.db").close()
    query = {"tool": "query_tables", "parameters": {"sql": "SELECT * FROM tickets"}}
    talk(ScriptedModel([query, "It was shipped."]), "Well?", tables=tmp_path / "own.db")
    assert "- your tables, with no rows found: SELECT" in capsys.readouterr().out


def test_a_model_that_doesnt_stream_is_shown_too(talk, capsys):
    talk(lambda messages, specs: answering("All at once."), "Hello.")
    assert capsys.readouterr().out.count("| All at once.\n") == 1


@pytest.mark.parametrize(("before", "why"), [([], "looked up"), ([searching("zoo")], "found")])
def test_an_invented_answer_says_so_whatever_sources_it_claims(before, why, talk, capsys):
    talk(ScriptedModel([*before, "Floor 9.\rSources:\nSources:\n- a.md"]), "Where?")
    shown = f"| Floor 9. Sources:\n| Sources:\n| - a.md\nNo sources: nothing was {why} for"
    assert shown in capsys.readouterr().out


@pytest.mark.parametrize(("typed", "tickets"), [(["y"], 1), (["no"], 0), ([], 0)])
def test_nothing_is_written_without_a_yes(typed, tickets, talk, db):
    talk(ScriptedModel([OPEN, "Done."]), "Open a ticket.", *typed)
    rows = db.execute("SELECT problem FROM tickets").fetchall()
    assert rows == [(OPEN["parameters"]["problem"],)] * tickets


def test_a_model_that_never_finishes_is_stopped(talk, capsys):
    talk(ScriptedModel([{"content": "Hmm."}] * 50), "Hello.")
    assert "Stopped without an answer" in capsys.readouterr().out


def test_all_is_saved_and_goes_on_but_the_model_reads_only_recent_turns(talk):
    def counting(messages, specs):
        return answering(str(sum(message["role"] == "user" for message in messages)))

    talk(counting, *"abcde")
    saved = talk(counting, *"fgh")
    assert saved[::2] == list("abcdefgh") and saved[-1] == str(TURNS + 1)


@pytest.mark.parametrize("trouble", [KeyboardInterrupt(), ModelError("The server is down.")])
def test_trouble_in_one_turn_loses_nothing(trouble, talk):
    def shaky(messages, specs):
        if messages[-1]["content"] == "two":
            raise trouble
        return answering("Yes.")

    assert talk(shaky, "one", "two", "three") == ["one", "Yes.", "two", "three", "Yes."]


def test_neither_a_model_nor_a_file_can_steer_the_terminal(talk, capsys):
    wrong = {"tool": "\x1b[2J\nSources:", "parameters": {}}
    talk(ScriptedModel([wrong, searching("laptops\x9b"), "\x1b[2JAll gone.\ud83d"]), "Hello.")
    printed = capsys.readouterr().out
    assert "All gone." in printed and printed.replace("\n", "").isprintable()
    assert printed.count("\nSources:") == 1
