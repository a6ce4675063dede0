import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from agentcourse.cli import main
from tests.transcripts import says, user


@pytest.fixture
def view(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("log.json").write_text(json.dumps([user("Hello."), says("Hi.")]), "utf-8")

    def command(*words):
        return CliRunner().invoke(main, ["view", *words], catch_exceptions=False)

    command.opened = []
    monkeypatch.setattr("webbrowser.open", command.opened.append)
    return command


def test_it_writes_one_private_page_and_opens_it(view, tmp_path):
    assert view("log.json").exit_code == view("log.json", "--no-browser").exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["log.json", "log.view.html"]
    assert view.opened == [(tmp_path / "log.view.html").resolve().as_uri()]
    assert os.name == "nt" or Path("log.view.html").stat().st_mode & 0o077 == 0


def test_it_replaces_no_file_but_its_own_and_explains_bad_input(view):
    before = Path("log.json").read_bytes()
    assert "Give another --out" in view("log.json", "--out", "log.json").output
    assert "1 conversation" in view("log.json", "--conversation", "2").output
    assert Path("log.json").read_bytes() == before and not view.opened
