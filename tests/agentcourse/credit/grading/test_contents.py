import io
import shutil
import tarfile
import zipfile

import pytest

from agentcourse.checks import CHECKS
from agentcourse.credit.archives import Allowance, Unopened, unpack
from tests.hand_ins import (
    RIGHT,
    answer,
    cell,
    contents,
    notebook,
    put,
    signed,
    sorted_out,
    write,
    zipped,
)
from tests.support import ROOT, untouched

WORK = notebook(answer("05-cycles"))


def tarred(files, link=None):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            (member := tarfile.TarInfo(name)).size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        if link:
            member = tarfile.TarInfo("link")
            member.type, member.linkname = tarfile.SYMTYPE, str(link)
            archive.addfile(member)
    return content.getvalue()


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"a.ipynb": WORK})


@pytest.mark.parametrize(
    ("name", "content", "learner"),
    [
        ("emil.zip", zipped({"work\\a.ipynb": WORK}), "emil"),
        ("emil.ZIP", nested(3), "emil"),
        ("emil.tar.gz", tarred({"a.ipynb": WORK}), "emil"),
        ("fay.py", RIGHT["01-dispatch"], "fay"),
        ("gus.ipynb.txt", WORK, "gus"),
        ("gus.json", WORK, "gus"),
        ("gus", WORK, "gus"),
        ("kimlee_123_456_work.zip", zipped({"a.ipynb": WORK}), "kimlee"),
        ("jo/new.zip", zipped({"a.ipynb": WORK}), "jo"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_work_is_found_in_any_wrapping(tmp_path, name, content, learner):
    found = sorted_out(put(tmp_path, {name: content}))
    assert (len(found.rows[learner]), found.warnings) == (1, [])


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("hal.rar", "x", "Only zip and tar"),
        ("hal.zip", zipped({"a.ipynb": WORK})[:-30], "damaged"),
        ("hal.zip", nested(4), "more than 3 archives deep"),
        ("hal.zip", zipped({"a/" * 40 + "a.ipynb": WORK}), "more than 30 deep"),
        ("hal.ipynb", "", "empty"),
        ("hal.ipynb", notebook("print(1)"), "No exercise"),
        ("hal/essay.pdf", "x", "nothing that could be graded"),
        ("hal/.ipynb_checkpoints/a.ipynb", WORK, "nothing that could be graded"),
        ("hal_1_text.html", "x", "nothing that could be graded"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_what_cannot_be_graded_still_has_a_row_and_a_warning(tmp_path, name, content, why):
    found = sorted_out(put(tmp_path, {name: content}))
    assert found.rows == {"hal": []}
    assert [why in each for each in found.warnings] == [True]


def test_the_report_accounts_for_every_file(tmp_path):
    files = {
        "README.txt": "x",
        ".DS_Store": "x",
        "Section A/list.csv": "x",
        "Section A/anna/a.ipynb": WORK,
        "Section A/anna/data/a.csv": "x",
        "Section A/anna/b.ipynb": "{",
        "bo.zip": zipped({"a.ipynb": WORK, "__MACOSX/._a.ipynb": "x", "helpers.py": "x = 1"}),
    }
    inside = ["bo.zip/a.ipynb", "bo.zip/__MACOSX", "bo.zip/helpers.py"]
    found = sorted_out(put(tmp_path, files))
    assert found.fates.keys() == {*files, *inside} - {"bo.zip"}
    assert sum("nothing says whose it is" in each for each in found.warnings) == 1


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_writes_nothing_outside_its_folder(tmp_path, pack):
    names = ["../up.txt", "a/../../up.txt", f"{tmp_path}/abs.txt", "..\\back.txt", "C:\\drive.txt"]
    archive = tmp_path / ("a.zip" if pack is zipped else "a.tgz")
    archive.write_bytes(pack(dict.fromkeys(names, "x")))
    unpack(archive, tmp_path / "in/to", Allowance())
    assert len(contents(tmp_path / "in/to")) == len(names) == len(contents(tmp_path)) - 1


def test_a_link_in_an_archive_leads_nowhere(tmp_path):
    put(tmp_path, {"secret": "key", "a.tgz": tarred({}, link=tmp_path / "secret")})
    unpack(tmp_path / "a.tgz", tmp_path / "to", Allowance())
    assert contents(tmp_path / "to") == {"link": b""}


@pytest.mark.parametrize("files", [{"a": "0" * 1_000_001}, dict.fromkeys("abc", "")], ids=len)
def test_an_archive_stops_at_its_allowance(tmp_path, files):
    put(tmp_path, {"a.zip": zipped(files)})
    with pytest.raises(Unopened, match="more than 1 MB or 2 files"):
        unpack(tmp_path / "a.zip", tmp_path / "to", Allowance(megabytes=1, files=2))
    assert sum(map(len, contents(tmp_path / "to").values())) == 0


def test_two_files_of_one_name_in_a_zip_are_both_graded(tmp_path):
    with zipfile.ZipFile(tmp_path / "jo.zip", "w") as archive, pytest.warns(match="Duplicate"):
        archive.writestr("hand-in.json", signed("jo"))
        archive.writestr("a.ipynb", WORK)
        archive.writestr("a.ipynb", WORK)
    assert len(sorted_out(tmp_path).rows["jo"]) == 2


def test_only_the_learners_work_in_a_whole_course_folder_is_run(tmp_path):
    for name in ("exercises", "solutions", "notebooks", "examples", "agentcourse/checks"):
        shutil.copytree(ROOT / name, tmp_path / "anna/course" / name)
    write(tmp_path / "anna/course/notebooks/mine.ipynb", answer("05-cycles"))
    for clutter in ("anna/.ipynb_checkpoints", "anna/.venv", "__MACOSX/anna"):
        write(tmp_path / clutter / "05_the_loop.ipynb", answer("05-cycles"))
    write(tmp_path / "ben/solutions/mine.ipynb", answer("05-cycles"))
    write(tmp_path / "carla/solutions/05.ipynb", cell("", "solution-only"), answer("05-cycles"))
    found = sorted_out(tmp_path)
    run = {place for places in found.rows.values() for place in places}
    assert {each for each in run if not each.startswith("anna/course/exercises/")} == {
        "anna/course/notebooks/mine.ipynb",
        "ben/solutions/mine.ipynb",
    }
    assert [each.split()[0] for each in found.warnings] == ["carla"]


@pytest.mark.parametrize("path", untouched("notebooks/*.ipynb"), ids=lambda path: path.stem)
def test_a_lesson_handed_in_by_mistake_earns_nothing(tmp_path, path):
    shutil.copy(path, tmp_path / "anna.ipynb")
    found = sorted_out(tmp_path)
    assert found.rows == {"anna": []} and found.warnings


@pytest.mark.parametrize(
    "content", [cell("pass", "05-loop"), "exercise('05-loop').hint()", "def run_agent(): pass"]
)
def test_the_content_says_which_lesson_it_is_whatever_the_file_is_called(tmp_path, content):
    write(tmp_path / "anna_01_the_model_only_asks.ipynb", content)
    (submission,) = sorted_out(tmp_path).submissions
    assert submission.exercises == [id for id in CHECKS if id.startswith("05")]


def test_too_large_a_notebook_is_named_and_not_read(tmp_path):
    with (tmp_path / "anna.ipynb").open("wb") as file:
        file.truncate(100_000_001)
    assert "larger than the limit of 100 MB" in sorted_out(tmp_path).warnings[0]
