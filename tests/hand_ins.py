"""Made-up hand-ins and classes, for the tests of grading."""

import csv
import io
import json
import shutil
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from click.testing import CliRunner

from agentcourse.cli import main
from agentcourse.credit.command import EXAMPLE
from agentcourse.credit.grading.corrections import owners_csv
from agentcourse.credit.grading.grades import Mark
from agentcourse.credit.grading.marking import Marking
from agentcourse.learning.exercises import solutions_file

RIGHT = json.loads(solutions_file("en").read_bytes())
RIGHT["weather-forecast"] = """from agentlib import ToolError
def forecast(city, table):
    if city in table:
        return table[city]
    raise ToolError(f"Try one of {list(table)}")
"""


def cell(source, *tags):
    return {"cell_type": "code", "source": source, "metadata": {"tags": tags}, "outputs": []}


def answer(id, source=None):
    return cell(source or RIGHT[id], "answer", id)


def notebook(*cells):
    cells = [cell(each) if isinstance(each, str) else each for each in cells]
    metadata = {"kernelspec": {"name": "conda-env-mine"}}
    return json.dumps({"cells": cells, "metadata": metadata}, indent=1)


def write(path, *cells, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(notebook(*cells), encoding=encoding, newline="\r\n")


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def signed(name):
    return json.dumps(
        {"format": "agentcourse.hand-in", "version": 1, "name": name, "assignment": ""}
    )


def put(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def contents(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def sorted_out(folder, roster=None, corrected={}):  # noqa: B006
    """What the grader makes of a folder before it runs anything."""
    with TemporaryDirectory() as scratch:
        marking = Marking(folder, Path(scratch), [], roster, corrected=corrected)
    to_run = {each.result.place for each in marking.submissions}
    for submission in marking.submissions:
        submission.result.marks = dict.fromkeys(submission.exercises, Mark("passed"))
    return SimpleNamespace(
        rows={
            who.name: [each.place for each in who.results if each.place in to_run]
            for who in marking.learners
        },
        held=[who.name for who in marking.learners if who.unsettled],
        owners=owners_csv(marking.learners),
        warnings=list(marking.warnings()),
        fates={entry.place: entry.fate for entry, _owner in marking.files()},
        submissions=marking.submissions,
    )


def command(*words, code=0):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def graded(folder, out, *options):
    said = command("grade", folder, "--out", out, *options)
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["learner"]: row for row in csv.DictReader(file)}
    report = (out / "report.html").read_text("utf-8")
    return SimpleNamespace(rows=rows, report=report, out=out, said=said)


def example_class(folder):
    return shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("__pycache__"))


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def fill_in(path, answers):
    """As a learner does, in the cells that the notebook has for them."""
    saved = json.loads(path.read_bytes())
    for each in saved["cells"]:
        for id in answers.keys() & each["metadata"].get("tags", ()):
            each["source"] = answers[id]
    path.write_text(json.dumps(saved), "utf-8")
