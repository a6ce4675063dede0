"""The finished assistant, as a user runs it. Its own tests run here too."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from agentlib import Run
from tests.support import ROOT, free_port, require


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ROOT / "examples/help_desk", tmp_path / "my desk")


def python(folder, *words, typed="", **settings):
    done = subprocess.run(
        [sys.executable, *words],
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"} | settings,  # as a pipe has on Windows
        input=typed,
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def goals(folder):
    messages = Run.load(folder / "conversation.json").messages
    return [message["content"] for message in messages if message["role"] == "user"]


def test_its_own_tests_and_its_evaluation_run(folder):
    code, said = python(folder, "-m", "pytest", "-rs")
    assert code == 0, said
    assert "/10  agent: practice model" in python(folder, "evaluation.py")[1]
    require("could not import" not in said, "needs examples/help_desk/requirements.txt installed")


def test_the_first_releases_conversation_and_tickets_go_on(folder):
    shutil.copy(ROOT / "tests/samples/desk-conversation-v2.json", folder / "conversation.json")
    shutil.copy(ROOT / "tests/samples/desk-tickets-v1.db", folder / "old.db")
    before = Run.load(folder / "conversation.json").messages
    said = python(folder, "assistant.py", "documents", "--database", "old.db", typed="Get ticket 1")
    assert "no coffee" in said[1] and "Sources:\n- ticket 1" in said[1]
    assert Run.load(folder / "conversation.json").messages[: len(before)] == before


def test_a_users_tables_get_no_tickets_unasked_even_in_a_file_of_that_name(folder):
    with closing(sqlite3.connect(folder / "tickets.db")) as db:
        db.execute("CREATE TABLE concerts (name)")
    before = (folder / "tickets.db").read_bytes()
    words = ["assistant.py", "documents", "--tables", "tickets.db"]
    assert "Pass --database" in python(folder, *words)[1]
    assert "Pass --database" in python(folder, "assistant.py", "documents")[1]
    typed = 'Open a ticket with the problem "no coffee".\ny\n'
    assert "Opened ticket 1" in python(folder, *words, "--database", "new.db", typed=typed)[1]
    assert (folder / "tickets.db").read_bytes() == before


def test_a_dead_server_loses_no_conversation(folder):
    _code, said = python(
        folder, "assistant.py", "documents", typed="Search the guide for printer\n"
    )
    assert "Model: practice model" in said and "floor 3" in said
    dead = {"AGENTLIB_MODEL": "chat:x", "OPENAI_BASE_URL": f"http://127.0.0.1:{free_port()}/v1"}
    _code, said = python(folder, "assistant.py", "documents", typed="Hello?\n", **dead)
    assert "Going on from" in said and "Could not reach" in said
    assert goals(folder) == ["Search the guide for printer", "Hello?"]


def test_a_second_terminal_cannot_erase_the_turns_of_the_first(folder):
    words = [sys.executable, "-u", "assistant.py", "documents"]
    with subprocess.Popen(
        words, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as first:
        assert any(b"Ctrl-C" in line for line in first.stdout)
        code, said = python(folder, *words[1:], typed="Second.\n")
        assert code == 1 and "open in another chat" in said
        assert python(folder, *words[1:], "--conversation", "b.json", typed="Second.\n")[0] == 0
        first.kill()
    assert python(folder, *words[1:], typed="After a crash.\n")[0] == 0
    assert goals(folder) == ["After a crash."]


@pytest.mark.skipif(os.name == "nt", reason="Windows sends Ctrl-C only to a whole console")
def test_ctrl_c_at_an_approval_writes_nothing_and_keeps_the_turn(folder):
    with subprocess.Popen(
        [sys.executable, "-u", "assistant.py", "documents"],
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may ignore it
    ) as desk:
        desk.stdin.write(b'Open a ticket with the problem "no coffee".\n')
        desk.stdin.flush()
        said = b""
        while b"[y/N]" not in said:
            piece = desk.stdout.read1()
            assert piece
            said += piece
        desk.send_signal(signal.SIGINT)
        assert b"[Stopped.]" in desk.communicate()[0]
    assert "never ran" in Run.load(folder / "conversation.json").messages[-1]["content"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nowhere"], "no documents in nowhere"),
        (["documents", "--database", "README.md"], "README.md can't hold the tickets"),
        (["documents", "--conversation", "README.md"], "some other kind of file"),
    ],
)
def test_bad_input_gets_a_clear_message_and_harms_no_file(words, message, folder):
    before = (folder / "README.md").read_bytes()
    code, said = python(folder, "assistant.py", *words, typed="Hello.\n")
    assert code == 1 and message in said and (folder / "README.md").read_bytes() == before


def test_the_coders_own_tests_and_its_score_run_in_a_copy(tmp_path):
    folder = shutil.copytree(ROOT / "examples/coder", tmp_path / "my coder")
    code, said = python(folder, "-m", "pytest")
    assert code == 0, said
    assert python(folder, "score.py")[1].endswith("0 of 3\n")  # the practice model mends nothing


def test_the_coder_goes_on_where_it_left_off_and_keeps_its_file_out_of_the_folder(tmp_path):
    folder, home = shutil.copytree(ROOT / "examples/coder", tmp_path / "coder"), tmp_path / "home"
    (project := tmp_path / "project").mkdir()
    (project / "a.py").touch()
    settings = {"HOME": str(home), "USERPROFILE": str(home)}
    assert "a.py" in python(folder, "coder.py", project, typed="List the files.\n", **settings)[1]
    assert "Going on from" in python(folder, "coder.py", project, **settings)[1]
    assert [path.name for path in project.iterdir()] == ["a.py"]
    assert "is not a folder" in python(folder, "coder.py", "nowhere", **settings)[1]


def test_the_coder_opens_a_conversation_of_version_1(tmp_path):
    saved = shutil.copy(ROOT / "tests/samples/coder-v1.json", tmp_path)
    words = ["coder.py", tmp_path, "--conversation", saved]
    assert (
        "Going on from"
        in python(shutil.copytree(ROOT / "examples/coder", tmp_path / "c"), *words)[1]
    )
