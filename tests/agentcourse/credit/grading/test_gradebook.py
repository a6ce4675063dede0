import csv
import io
import re

import openpyxl
import pytest

from agentcourse.class_setup.errors import ClassError
from agentcourse.class_setup.settings import Assignment
from agentcourse.credit.grading.grades import Graded, Mark
from agentcourse.credit.grading.learners import Learner
from agentcourse.credit.grading.marking import Marking
from agentcourse.credit.grading.owners import Claim, Listing
from agentcourse.credit.grading.platforms.gradebook import Gradebook
from agentcourse.credit.grading.platforms.names import Account
from agentcourse.credit.rosters.roster import read_roster
from tests.hand_ins import answer, command, example_class, notebook, put

HOMEWORK = Assignment("Homework 1", {"a": 1.5, "b": 3.5})
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Homework 10 (7),Homework 1 (8),Final Score\n"
    ",,,,,,,Manual Posting,\n"
    "    Points Possible,,,,,,9.00,5.00,(read only)\n"
    '"Muñoz, ""Pepe""",11,007,pm,"A\nand B",ill,3.00,{},1e3\n'
    '"Wei, Li",12,008,lw,A,,,{},\n'
    '"Student, Test",13,,x,A,,,,\n'
)
TO_CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (8)\r\n"
    '"Muñoz, ""Pepe""",11,007,pm,"A\nand B",1.50\r\n'
    '"Wei, Li",12,008,lw,A,0.00\r\n'
)
MOODLE = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
    '"Grade can be changed","Last modified (grade)","Feedback comments"\r\n'
    '"Participant 11","Pepe Muñoz",p@example.edu,Submitted,{},5.00,Yes,-,Old words\r\n'
    '"Participant 12","Li Wei",l@example.edu,Submitted,{},5.00,Yes,-,\r\n'
)
TO_MOODLE = (
    "Identifier,Full name,Grade,Last modified (grade)\r\n"
    "Participant 11,Pepe Muñoz,1.50,-\r\n"
    "Participant 12,Li Wei,0.00,-\r\n"
)
SPANISH = (
    "Identificador;Nombre completo;Estado;Calificación;Calificación máxima;"
    "Última (calificación)\r\n"
    "Participante11;Pepe Muñoz;Enviado;{};5,00;-\r\n"
    "Participante12;Li Wei;Enviado;{};5,00;-\r\n"
)
TO_SPANISH = (
    "Identificador;Nombre completo;Calificación;Última (calificación)\r\n"
    "Participante11;Pepe Muñoz;1,50;-\r\n"
    "Participante12;Li Wei;0,00;-\r\n"
)


def learner(name, account, *passed, graded=True):
    marks = {id: Mark("passed" if id in passed else "failed") for id in "ab" if graded}
    return Learner(name, [Claim(None, name, account)], None, account, [Graded("", marks)])


def filled(tmp_path, content, others=(), assignment=HOMEWORK, name="sheet.csv", **options):
    options = {"scale": False, "regrade": False} | options
    sheet = Gradebook(put(tmp_path, {name: content}) / name, assignment, **options)
    pepe = learner("munozpepe", Account(sheet.platform, "11"), "a")
    everyone = [pepe, *(others or [learner("weili", Account(sheet.platform, "12"))])]
    upload, notes = sheet.upload(everyone)
    return upload.decode(), " ".join(notes)


def without(name, upload):
    return "".join(f"{row}\r\n" for row in upload.split("\r\n") if row and name not in row)


@pytest.mark.parametrize(
    ("sheet", "upload"),
    [
        (CANVAS, TO_CANVAS),
        (CANVAS.rstrip(), TO_CANVAS),
        (CANVAS.replace("(8),", "(8) ,"), TO_CANVAS),
        (MOODLE, TO_MOODLE),
        (MOODLE.replace("5.00", '"5,00"'), re.sub(r"(\d)\.(\d\d)", r'"\1,\2"', TO_MOODLE)),
        (MOODLE.replace(",", "\t"), TO_MOODLE.replace(",", "\t")),
        (
            "Maximum Grade,Grade,Identifier\n5,{},Participant 11\n5,{},Participant 12",
            "Grade,Identifier\r\n1.50,Participant 11\r\n0.00,Participant 12\r\n",
        ),
        (SPANISH, TO_SPANISH),
        (SPANISH.replace("5,00", "5") + ";;;;\r\n", TO_SPANISH),
    ],
    ids=range(9),
)
def test_the_upload_has_only_who_it_is_and_this_assignment(tmp_path, sheet, upload):
    assert filled(tmp_path, sheet.format("", ""))[0] == upload


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_sheet_that_a_spreadsheet_saved_comes_out_ready_to_upload(tmp_path, encoding):
    saved = ("sep=;\r\nMy class\r\n" + SPANISH.format("", "")).encode(encoding)
    assert filled(tmp_path, saved)[0] == TO_SPANISH


def test_a_workbook_serves_too(tmp_path):
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(CANVAS.format("", ""))):
        book.active.append([int(cell) if cell in ("11", "12") else cell for cell in row])
    book.save(saved := io.BytesIO())
    assert filled(tmp_path, saved.getvalue(), name="sheet.xlsx")[0] == TO_CANVAS


def test_another_language_needs_the_columns_name(tmp_path):
    german = SPANISH.replace("Calificación", "Bewertung").format("", "")
    with pytest.raises(ClassError, match="another language"):
        filled(tmp_path, german)
    upload, _notes = filled(
        tmp_path, german, assignment=Assignment("x", HOMEWORK.points, "Bewertung")
    )
    assert upload == TO_SPANISH.replace("Calificación", "Bewertung")


@pytest.mark.parametrize(
    ("others", "note"),
    [
        ([learner("Li Wei", None, "a")], "their name, so no grade was filled in for: Li"),
        ([learner("Li Wei", Account("Moodle", "12"), "a")], "no row with their id"),
        ([learner("weili", Account("Canvas", "12"), graded=False)], "no points yet"),
        (
            [learner(name, Account("Canvas", "12"), "a") for name in "xy"],
            "one name, so no grade was filled in for: Wei, Li (x); Wei, Li (y)",
        ),
        (
            [learner("x", Account("Canvas", "99"))],
            "their id, so no grade was filled in for: Wei, Li",
        ),
    ],
)
def test_whoever_does_not_match_is_listed_and_left_out(tmp_path, others, note):
    text, notes = filled(tmp_path, CANVAS.format("", ""), others)
    assert text == without("Wei", TO_CANVAS) and note in notes


def test_a_grade_that_is_there_stays_unless_it_is_a_regrade(tmp_path):
    text, notes = filled(tmp_path, CANVAS.format("", "4.00"))
    assert text == without("Wei", TO_CANVAS) and "Wei, Li keeps 4.00. They earned 0.00" in notes
    text, notes = filled(tmp_path, CANVAS.format("", "4.00"), regrade=True)
    assert text == TO_CANVAS and "had 4.00, and now has 0.00" in notes


def test_an_excuse_or_a_lock_stays_even_in_a_regrade(tmp_path):
    text, notes = filled(tmp_path, CANVAS.format("EX", ""), regrade=True)
    assert text == without("Pepe", TO_CANVAS) and "keeps EX. They earned 1.50" in notes
    text, notes = filled(tmp_path, MOODLE.replace("Yes", "No", 1).format("", ""), regrade=True)
    assert text == without("Pepe", TO_MOODLE) and "locked" in notes


def test_another_maximum_is_refused_unless_the_points_are_scaled(tmp_path):
    sheet = MOODLE.replace("5.00", "100.00").format("", "")
    with pytest.raises(ClassError, match="--scale"):
        filled(tmp_path, sheet)
    assert filled(tmp_path, sheet, scale=True)[0] == TO_MOODLE.replace("1.50", "30.00")


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(
    ("maximum", "message"),
    [("0", "no maximum"), ('"0,0"', "no maximum"), ("", "no maximum"), ('"1,000"', "two ways")],
)
def test_a_maximum_that_would_scale_wrongly_is_refused(tmp_path, maximum, message, scale):
    with pytest.raises(ClassError, match=message):
        filled(tmp_path, CANVAS.replace("5.00", maximum).format("", ""), scale=scale)


def who_gets_a_grade(tmp_path, sheet, *places, corrected={}):  # noqa: B006
    """Each hand-in passes everything."""
    put(tmp_path, {"sheet.csv": sheet} | {f"in/{p}": notebook(answer("01-count")) for p in places})
    book = Gradebook(
        tmp_path / "sheet.csv", Assignment("Homework 1", {"01-count": 5}), False, False
    )
    roster = read_roster(tmp_path / "sheet.csv") if "Full name" in sheet else None
    marking = Marking(tmp_path / "in", tmp_path, [], roster, book.listed(), corrected)
    for submission in marking.submissions:
        submission.result.marks = {"01-count": Mark("passed")}
    return re.findall(r"\b1\d\b", book.upload(marking.learners)[0].decode())


@pytest.mark.parametrize(
    ("sheet", "place", "numbers"),
    [
        (MOODLE, "Li Wei_12_assignsubmission_file/a.ipynb", ["12"]),
        (MOODLE, "Team Blue_12_assignsubmission_file/a.ipynb", []),
        (MOODLE, "Team Wei_12_assignsubmission_file/a.ipynb", []),
        (
            "Identifier,Status,Grade,Maximum Grade\nParticipant 12,Submitted,,5",
            "Participant_12_assignsubmission_file/a.ipynb",
            ["12"],
        ),
        (CANVAS, "weili_12_5_a.ipynb", ["12"]),
        (CANVAS, "_12_5_a.ipynb", ["12"]),
        (CANVAS, "cs_12_5_anna.ipynb", []),
        (CANVAS, "Li Wei.ipynb", ["12"]),
        (CANVAS, "Li.ipynb", []),
    ],
    ids=range(9),
)
def test_a_number_counts_only_with_its_name(tmp_path, sheet, place, numbers):
    assert who_gets_a_grade(tmp_path, sheet.format("", ""), place) == numbers


def test_the_lecturers_word_leads_to_a_row(tmp_path):
    place = "oldname_12_5_a.ipynb"
    assert who_gets_a_grade(
        tmp_path, CANVAS.format("", ""), place, corrected={place: "Li Wei"}
    ) == ["12"]


def test_a_second_try_by_mail_joins_the_platforms(tmp_path):
    places, given = ("weili_12_5_a.ipynb", "redo.ipynb"), {"redo.ipynb": "Wei, Li"}
    assert who_gets_a_grade(tmp_path, CANVAS.format("", ""), *places, corrected=given) == ["12"]
    listed = {Account("Canvas", "12"): Listing("Wei, Li")}
    (learner,) = Marking(tmp_path / "in", tmp_path, [], None, listed, given).learners
    assert len(learner.results) == 2


def test_a_groups_grade_goes_to_its_members_and_not_to_whoever_has_its_number(tmp_path):
    rows = ["11,Anna Smith,Team Blue", "12,Ben Jones,Team Red", "13,Cy Rao,Team Blue"]
    sheet = "Identifier,Full name,Group,Grade,Maximum Grade\n"
    sheet += "".join(f"Participant {row},,5\n" for row in rows)
    place = "Team Blue_12_assignsubmission_file/a.ipynb"
    assert who_gets_a_grade(tmp_path, sheet, place) == ["11", "13"]
    assert who_gets_a_grade(tmp_path, sheet, place, "Cy Rao.ipynb") == ["11"]


@pytest.mark.parametrize(
    ("sheet", "options", "message"),
    [
        (CANVAS, [], "Add --assignment"),
        (CANVAS, ["--assignment", "homwork 2"], 'Did you mean "Homework 2"?'),
        (CANVAS.replace("Homework 1 ", "Homework 0.1 "), ["--assignment", 1], "exactly one column"),
        (MOODLE, ["--assignment", 1], "No hand-in has an id"),
        (CANVAS.replace('"Wei, Li"', '"Wei, Li'), ["--assignment", 1], "Row 5 is damaged"),
        ("name,mark\n", ["--assignment", 1], "neither Canvas's"),
    ],
    ids=range(6),
)
def test_a_sheet_that_does_not_fit_is_refused_before_anything_runs(
    tmp_path, sheet, options, message
):
    put(tmp_path, {"sheet.csv": sheet, "in/weili_12_5_a.ipynb": notebook(answer("01-dispatch"))})
    given = ["--class", example_class(tmp_path / "class"), "--gradebook", tmp_path / "sheet.csv"]
    code = 1 if options else 2
    said = command("grade", tmp_path / "in", "--out", tmp_path / "out", *given, *options, code=code)
    assert message in said and not (tmp_path / "out").exists()


def test_work_that_came_by_mail_reaches_the_sheet_through_the_roster(tmp_path):
    files = {"sheet.csv": MOODLE.format("", ""), "roster.csv": "name,email\nWei Li,l@example.edu"}
    put(tmp_path, files | {"in/HW1 Wei Li.ipynb": notebook(answer("01-dispatch"))})
    given = ["--class", example_class(tmp_path / "class"), "--assignment", 1, "--out", tmp_path]
    sheets = ["--roster", tmp_path / "roster.csv", "--gradebook", tmp_path / "sheet.csv"]
    command("grade", tmp_path / "in", *given, *sheets)
    assert (tmp_path / "upload.csv").read_bytes().decode() == without("Pepe", TO_MOODLE).replace(
        "0.00", "2.00"
    )
    command("grade", tmp_path / "in", *given)
    assert not (tmp_path / "upload.csv").exists()
