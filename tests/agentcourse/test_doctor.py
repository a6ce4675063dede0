import json
import socket

import pytest
from click.testing import CliRunner

from agentcourse import doctor
from agentcourse.cli import main
from agentlib.models import PracticeModel


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AGENTLIB_MODEL", "")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    (tmp_path / ".env").touch()
    return tmp_path


def failures():
    result = CliRunner().invoke(main, ["doctor"], catch_exceptions=False)
    failed = "\n".join(line for line in result.output.splitlines() if line.startswith("FAIL"))
    assert result.exit_code == bool(failed) and "secret" not in result.output
    return failed


def test_a_sound_installation_passes(folder):
    assert failures() == ""


def test_a_server_that_is_not_running_is_named_and_the_key_is_not(folder):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        lines = f"AGENTLIB_MODEL=chat:m\nOPENAI_BASE_URL=http://{address}/v1\nAGENTLIB_API_KEY=a-secret-key"
        (folder / ".env").write_text(lines, "utf-8")
        assert f"Could not reach {address}" in failures()


def test_a_utf_16_file_is_named(folder):
    (folder / ".env").write_text("AGENTLIB_MODEL=practice", "utf-16")
    assert "Save it again as UTF-8" in failures()


def test_a_kernel_and_widgets_from_elsewhere_are_found(folder, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(folder))
    for name, data in {
        "kernels/python3/kernel.json": {"argv": [str(folder / "gone")], "display_name": "Old"},
        "labextensions/@jupyter-widgets/jupyterlab-manager/package.json": {"version": "1.0.0"},
    }.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(json.dumps(data), "utf-8")
    found = failures()
    assert "ipykernel install" in found and "no matching extension" in found


def test_missing_packages_and_a_model_without_tools_are_found(folder, monkeypatch):
    monkeypatch.setattr(doctor.metadata, "requires", lambda name: ["nonesuch", "pydantic>=999"])
    monkeypatch.setattr(doctor, "get_model", lambda: PracticeModel(["false_claim"]))
    found = failures()
    assert "nonesuch, pydantic>=999" in found and "made no valid request" in found
