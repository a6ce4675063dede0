"""Each name that the release promised is still there. tests/slow/test_releases.py runs its code."""

import ast
import json
import pkgutil
import re

from click.testing import CliRunner

from agentcourse.checks import CHECKS
from agentcourse.cli import main
from tests.releases import LATEST, released

EXPORTING = ["agentlib", "agentlib.models", "agentlib.views", "agentcourse", "agentcourse.demo"]
# Of these, the names that its docs, notebooks, example and hub recipe show.
SHOWN = ["agentlib.mcp", "agentlib.messages", "agentlib.limits", "agentlib.models.streaming"]
SHOWN += [f"agentcourse.{n}" for n in ("chat", "checks", "checks.trial", "course", "copies.first")]
IMPORT = r"from (agent(?:lib|course)[\w.]*) import (\([^)]*\)|[\w, ]+)"
DOTTED = r"(?<![\w/.])(agent(?:lib|course)(?:\.\w+)+)\.(\w+)"


def exported():
    for package in EXPORTING:
        (source,) = released(LATEST, f"{package.replace('.', '/')}/__init__.py").values()
        (names,) = re.findall(r"(?m)^__all__ = (\[[^]]*\])", source)
        yield from (f"{package}:{name}" for name in ast.literal_eval(names))


def shown():
    texts = list(released(LATEST, "*.md", "examples/*.py", "hub/*.py", "*/example/*.py").values())
    for notebook in released(LATEST, "*.ipynb").values():
        texts += ["".join(cell["source"]) for cell in json.loads(notebook)["cells"]]
    for module, names in (
        found for t in texts for p in (IMPORT, DOTTED) for found in re.findall(p, t)
    ):
        if module in SHOWN:
            yield from (f"{module}:{name}" for name in re.findall(r"(\w+)(?: as \w+)?", names))
    (limits,) = released(LATEST, "agentlib/limits.py").values()  # the docs name only the file
    yield from (f"agentlib.limits:{name}" for name in re.findall(r"(?m)^(MAX_\w+) = ", limits))


def imports(name):
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


def test_every_name_still_imports_from_where_it_did():
    names = {*exported(), *shown(), *SHOWN}
    assert {"agentlib:Agent", "agentcourse.course:INDEX", "agentlib.mcp:connect"} <= names
    assert [name for name in sorted(names) if not imports(name)] == []


def test_every_exercise_keeps_its_id():
    (solutions,) = released(LATEST, "*/solutions.en.json").values()
    assert json.loads(solutions).keys() - CHECKS.keys() == set()


def test_every_command_keeps_its_flags():
    source = "".join(released(LATEST, "agentcourse/cli.py", "agentcourse/*/command.py").values())
    commands = re.findall(r"(?ms)^@\w+\.command\((.*?)^def (\w+)", source)
    assert commands
    for decorators, command in commands:
        shown = CliRunner().invoke(main, [command.replace("_", "-"), "--help"])
        assert shown.exit_code == 0, command
        assert {*re.findall(r'"(--[\w-]+)"', decorators)} <= {*shown.output.split()}
