import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from agentcourse.copies import manifest
from agentcourse.copies.first import copy_course
from agentcourse.copies.parts import material_of
from agentcourse.course import INDEX
from scripts.hashes import manifest_of
from tests.hand_ins import cell, command, contents, fill_in, notebook, put, zipped
from tests.releases import released
from tests.support import ROOT

A, B = "exercises/a.ipynb", "exercises/b.ipynb"
FINISHING = "agentcourse/copies/finishing.py"
RELEASES = sorted(path.stem for path in manifest.RELEASES.glob("*.json"))
OLD = {
    INDEX: notebook(""),
    A: notebook("1"),
    B: notebook("1"),
    "docs/x.md": "1\n",
    "docs/y.md": "1",
}
NEW = OLD | {A: notebook("2"), "docs/x.md": "2\n", "docs/z.md": "2"}


@pytest.fixture
def copy(tmp_path):
    copy_course(tmp_path / "copy", put(tmp_path / "old", OLD))
    return tmp_path / "copy"


def update(copy, files, code=0):
    release = put(copy.parent, {"new.zip": zipped({f"course/{n}": files[n] for n in files})})
    return command("update", copy, "--from", release / "new.zip", code=code)


def visible(folder):
    return {n: text.decode() for n, text in contents(folder).items() if not n.startswith(".")}


def test_unchanged_files_follow_the_release(copy):
    new = {name: text for name, text in NEW.items() if name != "docs/y.md"}
    said = update(copy, new)
    assert visible(copy) == new
    assert f"Added: 1\n  docs/z.md\nRefreshed: 2\n  {A}\n  docs/x.md\nRemoved: 1\n" in said


def test_work_stays_and_gets_the_new_version_beside_it_once(copy):
    work = {A: notebook("mine"), B: "{damaged", "docs/y.md": "mine", "exercises/own.py": "mine"}
    put(copy, work | {"exercises/a-new.ipynb": "mine too", ".env": "mine"})
    new = {name: text for name, text in NEW.items() if name != "docs/y.md"}
    assert f"{A}  (a-new2.ipynb)" in update(copy, new)
    beside = {"exercises/a-new.ipynb": "mine too", "exercises/a-new2.ipynb": NEW[A]}
    assert visible(copy) == new | work | beside
    after = contents(copy)
    assert update(copy, new).startswith(f"{copy} is up to date.") and contents(copy) == after


def test_a_file_that_was_only_run_or_saved_is_refreshed_and_its_outputs_kept(copy):
    ran = notebook(cell("1") | {"outputs": [{"text": "my run"}]}, "")
    put(copy, {A: ran, B: ran, "docs/x.md": "1\r\n"})
    update(copy, NEW)
    assert visible(copy) == NEW | {B: ran}
    assert [path.read_text("utf-8") for path in copy.glob(f".before-update/*/{A}")] == [ran]


def test_a_file_that_cannot_be_written_is_named_and_nothing_changes(copy):
    shutil.rmtree(copy / "docs")
    before = contents(put(copy, {"docs": "mine"}))
    assert "x.md: a file stands where a folder must be" in update(copy, NEW, code=1)
    assert contents(copy) == before


def test_start_py_finishes_an_update_that_was_killed(copy, monkeypatch):
    def dying(draft, path):
        if path.name == "x.md":
            raise KeyboardInterrupt
        return os.replace(draft, path)  # noqa: PTH105

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", dying)
        update(copy, NEW, code=1)
    assert visible(copy)[A] == NEW[A] and visible(copy)["docs/x.md"] == OLD["docs/x.md"]
    program = {name: (ROOT / name).read_text("utf-8") for name in ("start.py", FINISHING)}
    program |= {"agentcourse/__init__.py": "import half", "scripts/__init__.py": ""}
    program |= {"scripts/bootstrap.py": "def main(words): pass"}
    subprocess.run([sys.executable, "-B", "start.py"], cwd=put(copy, program), check=True)
    assert visible(copy) == NEW | program


def test_without_its_manifest_a_copy_loses_nothing(copy):
    put(copy, {manifest.NAME: "{"})
    update(copy, NEW)
    assert OLD.items() <= visible(copy).items()


def test_a_manifest_of_version_1_opens(copy):
    shutil.copy(ROOT / "tests/samples/copy-v1.json", copy / manifest.NAME)
    update(copy, NEW)
    assert visible(copy) == NEW


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"new.zip": "cut"}, "can't be unpacked"),
        ({"new.zip": zipped({"a": ""})}, "holds no course"),
    ],
    ids=["damaged", "other"],
)
def test_a_wrong_release_changes_nothing(copy, files, message):
    before = contents(copy)
    assert message in command("update", copy, "--from", put(copy.parent, files) / "new.zip", code=1)
    assert contents(copy) == before


@pytest.mark.parametrize("release", RELEASES)
def test_each_releases_fingerprints_ship(release):
    released(release, "README.md")
    assert (manifest.RELEASES / f"{release}.json").read_bytes() == manifest_of(release)


@pytest.mark.parametrize("release", RELEASES)
def test_a_copy_of_an_earlier_release_is_brought_up_to_date(release, tmp_path):
    put(
        tmp_path,
        released(release, "notebooks/*", "exercises/*", "solutions/*", "docs/*.md", "READ*"),
    )
    fill_in(tmp_path / (loop := "exercises/05_the_loop.ipynb"), {"05-cycles": "counts = 'mine'"})
    put(tmp_path, {".progress.json": json.dumps({"mine": 1})})
    before = contents(tmp_path)
    command("update", tmp_path)
    after = contents(tmp_path)
    assert [after[name] == before[name] for name in (loop, ".progress.json")] == [True, True]
    stale = [name for name, path in material_of(ROOT).items() if after[name] != path.read_bytes()]
    assert stale == [loop] and "start.py" not in after
