import unicodedata

import pytest

from agentcourse.class_setup.blanks import without_answers
from agentcourse.class_setup.errors import ClassError
from agentcourse.course.notebook_files import read, to_json
from agentcourse.credit.grading.corrections import read_owners
from agentcourse.credit.rosters.roster import Person, Roster
from tests.hand_ins import RIGHT, answer, notebook, put, signed, sorted_out, zipped
from tests.support import ROOT, file_name

LOOP, FIRST = notebook(answer("05-cycles")), notebook(answer("01-count"))
ROSTER = Roster(
    [
        Person("Anna Smith", ("2024001", "asmith")),
        Person("Ben Okoro", ("2024002",)),
        Person("Li Wei", ("71", "lw1@example.edu")),
        Person("Li Wei", ("72", "lw2@example.edu")),
    ]
)


def seen(folder, *names, roster=None):
    """Each is a notebook for lesson 05, or for lesson 01 if its name says so."""
    return sorted_out(put(folder, {n: FIRST if "01_the" in n else LOOP for n in names}), roster)


@pytest.mark.parametrize(
    ("filename", "learner"),
    [
        ("annasmith_123_456_05_the_loop", "annasmith"),
        ("annasmith_LATE_123_456_05_the_loop-1", "annasmith"),
        ("annasmith_123_456_homework", "annasmith"),
        ("Anna Smith_123_assignsubmission_file_05_the_loop", "Anna Smith"),
        ("anna-05_the_loop-2", "anna"),
        ("05_the_loop_anna", "anna"),
        ("HW_05_the_loop_anna", "HW anna"),
        ("anna_05_the_loop_final", "anna final"),
        ("Anna Smith - hand-in", "Anna Smith"),
        ("_5007_880070_x", "5007"),
        ("LATE_anon_aB3xZ_901_x", "anon_aB3xZ"),
        ("student_01_05_the_loop", "student_01"),
        ("anna_2024_12_results_you_cant_trust", "anna_2024"),
        ("anna_18_out_of_the_notebook", "anna"),
        ("anna (1)", "anna"),
        ("-x", "-x"),
        ("007", "007"),
    ],
)
def test_the_learner_is_read_from_the_file_name(tmp_path, filename, learner):
    found = seen(tmp_path, f"{filename}.ipynb")
    assert (list(found.rows), found.warnings) == ([learner], [])


@pytest.mark.skipif(file_name("e\u0308") == "e", reason="the locale has no such accents")
def test_an_accent_is_the_same_however_it_is_stored(tmp_path):
    names = "Zoe\u0308-01_the_model_only_asks.ipynb", "Zoë-05_the_loop.ipynb"
    assert list(seen(tmp_path, *names).rows) == ["Zoë"]


@pytest.mark.parametrize(
    "pair",
    [
        "HW01_anna.ipynb | HW01_ben.ipynb",
        "student_2024_001.ipynb | student_2024_002.ipynb",
        "cs1_05_the_loop_anna.ipynb | cs1_05_the_loop_ben.ipynb",
        "05_the_loop-1001.ipynb | 05_the_loop-1002.ipynb",
        "05_the_loop.ipynb | 05_the_loop (1).ipynb",
        "Carl.ipynb | carl_05_the_loop.ipynb",
        "hw1_2026_10_cara.ipynb | hw1_2026_10_dan.ipynb",
        "Section A/anna/x.ipynb | Section A/ben/x.ipynb",
        "Section A/anna/x.ipynb | Section A/ben/01_the_model_only_asks.ipynb",
        "Section A/anna/x.ipynb | Section B/anna/x.ipynb",
        "hw1/ana.ipynb | hw1/bo.ipynb",
        "monday/ana.ipynb | monday/bo.ipynb",
        "monday/ana.ipynb | monday/bo_01_the_model_only_asks.ipynb",
        "Monday/1001/x.ipynb | Monday/1002/x.ipynb",
        "hw1/Monday/anna/x.ipynb | hw1/Monday/ben/x.ipynb",
        "hw1/anna_1_2_x.ipynb | hw1/ben_3_4_01_the_model_only_asks.ipynb",
        "Li Wei_1_assignsubmission_file_/a.ipynb | Li Wei_2_assignsubmission_file/a.ipynb",
        "liwei_1_5_a.ipynb | liwei_2_6_a.ipynb",
        "anon_aB3xZ_901_a.ipynb | anon_Ab3xz_902_a.ipynb",
        "Monday/liwei_1_5_a.ipynb | Monday/liwei_2_6_a.ipynb",
        "Monday/annasmith_1_5_a.ipynb | Monday/ben.ipynb",
    ],
)
def test_two_people_get_two_rows(tmp_path, pair):
    names = pair.split(" | ")
    assert sorted(seen(tmp_path, *names).rows.values()) == sorted([name] for name in names)


@pytest.mark.parametrize("others", [[], ["zed_7_8_x.ipynb"]], ids=["alone", "in a class"])
@pytest.mark.parametrize(
    "names",
    [
        "anna/05_the_loop.ipynb | anna/01_the_model_only_asks.ipynb",
        "anna/exercises/05_the_loop.ipynb | anna/exercises/01_the_model_only_asks.ipynb",
        "anna/week 2/work.ipynb",
        "anna-05_the_loop.ipynb | anna-01_the_model_only_asks.ipynb",
        "anna_1_2_05_the_loop.ipynb | anna_LATE_1_3_01_the_model_only_asks.ipynb",
        "anna_1_assignsubmission_file/x.ipynb | anna_1_assignsubmission_file/y.ipynb",
    ],
)
def test_one_persons_files_share_a_row_with_no_warning(tmp_path, names, others):
    found = seen(tmp_path, *names.split(" | "), *others)
    assert (found.rows["anna"], found.warnings) == (sorted(names.split(" | ")), [])


@pytest.mark.parametrize("name", ["bo_1", "anon_aB3xZ"])
def test_a_platforms_id_joins_two_tries_at_one_exercise(tmp_path, name):
    files = [f"{name}_901_05_the_loop.ipynb", f"{name}_902_05_the_loop-1.ipynb"]
    found = seen(tmp_path, *files, "zed_7_8_x.ipynb")
    assert (list(found.rows.values()), found.warnings) == ([files, ["zed_7_8_x.ipynb"]], [])


@pytest.mark.parametrize(
    "pair",
    [
        "monday/ana.ipynb | monday/bo.ipynb",
        "hw1/ana.ipynb | hw1/bo.ipynb",
        "Section A/anna/x.ipynb | Section A/ben/x.ipynb",
        "anna/old/x.ipynb | anna/x.ipynb",
        "anna.ipynb | anna (1).ipynb",
        "homework.ipynb | homework (1).ipynb",
        "hw_1_2_anna.ipynb | hw_1_3_ben.ipynb",
        "cs_7_1_anna.ipynb | cs_7_1_ben.ipynb",
        "student_2024_101_05_the_loop.ipynb | student_2024_102_05_the_loop.ipynb",
    ],
)
def test_what_may_be_two_people_gets_no_points_until_the_lecturer_says(tmp_path, pair):
    one, other = pair.split(" | ")
    found = seen(folder := tmp_path / "in", one, other, "zed.ipynb")
    (held,) = found.held
    assert found.rows == {held: [], "zed": ["zed.ipynb"]}
    assert ["may be several people" in each for each in found.warnings] == [True]
    given = read_owners(put(tmp_path, {"owners.csv": found.owners}) / "owners.csv")
    assert given == {one: "", other: "", "zed.ipynb": "zed"}
    assert sorted_out(folder, None, given).held == [held]
    two = sorted_out(folder, None, given | {one: "Ana", other: "Bo"})
    assert (two.rows, two.warnings) == ({"Ana": [one], "Bo": [other], "zed": ["zed.ipynb"]}, [])
    same = sorted_out(folder, None, given | {one: "Ana", other: "Ana"})
    assert (sorted(same.rows["Ana"]), same.warnings) == (sorted([one, other]), [])


def test_a_notebook_that_is_as_it_was_handed_out_is_no_second_answer(tmp_path):
    name = "05_the_loop.ipynb"
    blank = without_answers(read(ROOT / "solutions/es" / name))
    files = {f"anna/{name}": LOOP, f"anna/es/{name}": to_json(blank), "bo.ipynb": LOOP}
    files["anna/another.ipynb"] = notebook(answer("05-loop"))
    assert sorted_out(put(tmp_path, files)).held == []


def test_a_settled_folder_stays_whole_with_its_other_files(tmp_path):
    put(tmp_path, {"anna/data.csv": "", "anna/helpers.py": RIGHT["05-loop"]})
    seen(tmp_path, "anna/a.ipynb", "anna/b.ipynb", "bo.ipynb")
    found = sorted_out(tmp_path, None, {"anna/a.ipynb": "Anna", "anna/b.ipynb": "Anna"})
    assert list(found.rows) == ["Anna", "bo"]
    assert "data.csv" in map(str, found.submissions[0].files)


def test_a_correction_speaks_only_for_its_own_file(tmp_path):
    seen(tmp_path, "hw/ana.ipynb", "hw/bo.ipynb", "hw/cy/a.ipynb", "hw/cy/b.ipynb")
    found = sorted_out(tmp_path, None, {"hw/ana.ipynb": "Ana", "hw/cy/a.ipynb": "Di", "x": "Ed"})
    assert list(found.rows) == ["Ana", "bo", "cy/b", "Di"]
    assert found.warnings == ["owners.csv names files that were not handed in: x"]


def test_a_correction_can_join_a_learner_who_has_an_id(tmp_path):
    seen(tmp_path, "liwei_1_5_a.ipynb", "liwei_2_6_a.ipynb", "mail.ipynb", "zed_7_8_a.ipynb")
    rows = sorted_out(tmp_path, None, {"mail.ipynb": "liwei (2)"}).rows
    assert (rows["liwei (2)"], len(rows)) == (["liwei_2_6_a.ipynb", "mail.ipynb"], 3)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_owners_of_version_1_open_however_they_were_saved(tmp_path, separator, encoding):
    text = (ROOT / "tests/samples/owners-v1.csv").read_text("utf-8-sig").replace(",", separator)
    found = read_owners(put(tmp_path, {"o.csv": text.encode(encoding)}) / "o.csv")
    assert found == {"007.ipynb": "007", "monday/a.ipynb": "José Núñez", "monday/b.ipynb": ""}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,id\n", 'the columns "file" and "learner"'),
        ("file,learner\na,Ana\na,Bo\n", "Row 3 gives a a second learner"),
        ("file,learner,evidence,agentcourse.owners 2\n", "newer release"),
    ],
)
def test_owners_that_cannot_be_followed_are_refused(tmp_path, text, message):
    with pytest.raises(ClassError, match=message):
        read_owners(put(tmp_path, {"o.csv": text}) / "o.csv")


@pytest.mark.parametrize(
    ("pair", "warning"),
    [
        ("Carl.ipynb | carl_05_the_loop.ipynb", "have a row each"),
        ("Bo_1_assignsubmission_file/x.ipynb | Bo_7_assignsubmission_file/x.ipynb", "a row each"),
        ("anna.ipynb | 05_the_loop.ipynb", "names nobody"),
    ],
)
def test_a_doubt_is_told(tmp_path, pair, warning):
    assert [warning in each for each in seen(tmp_path, *pair.split(" | ")).warnings] == [True]


def test_a_download_with_no_name_typed_is_nobodys(tmp_path):
    work = zipped({"hand-in.json": signed(""), "a.ipynb": LOOP, "b.ipynb": FIRST})
    found = sorted_out(put(tmp_path, dict.fromkeys(["hand-in.zip", "hand-in (1).zip"], work)))
    assert list(found.rows) == ["No name: hand-in (1).zip", "No name: hand-in.zip"]
    assert found.owners.count(b'.zip","",') == 2


@pytest.mark.skipif(not file_name("é"), reason="the locale has no such accents")
@pytest.mark.parametrize(
    "name", [unicodedata.normalize("NFD", "José Núñez").encode(), "José Núñez".encode("cp850")]
)
def test_a_name_survives_a_zip_that_does_not_say_how_it_is_written(tmp_path, name):
    stand_in = "Q" * len(name)
    content = zipped({f"all/{stand_in}/a.ipynb": LOOP, "all/bo/a.ipynb": LOOP})
    put(tmp_path, {"all.zip": content.replace(stand_in.encode(), name)})
    assert list(sorted_out(tmp_path / "all.zip").rows) == ["bo", "José Núñez"]


def test_a_roster_joins_what_fits_one_person_and_nothing_else(tmp_path):
    annas = [
        "03_anna_smith.ipynb",
        "HW1 asmith.ipynb",
        "Monday/x_2024001.ipynb",
        "SMITH, Anna/x.ipynb",
    ]
    others = ["Anna Jones.ipynb", "Li Wei.ipynb", "anna.ipynb", "lw2@example.edu.ipynb"]
    found = seen(tmp_path, *annas, *others, roster=ROSTER)
    assert found.rows == {
        "Anna Smith": annas,
        "Anna Jones": others[:1],
        "Li Wei": others[1:2],
        "anna": others[2:3],
        "Li Wei (72)": others[3:],
        "Li Wei (71)": [],
        "Ben Okoro": [],
    }
    assert sum("not on the roster" in each for each in found.warnings) == 2
    assert "The roster can't settle who Li Wei is: Li Wei.ipynb" in found.warnings
    assert found.warnings[-1] == "On the roster, with no hand-in: Ben Okoro; Li Wei (71)"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("AnnaSmithHomework1", ["Anna Smith"]),
        ("Anna Smith - forgot this one", ["Anna Smith"]),
        ("lukasz_soren", ["Łukasz Søren"]),
        ("Mary Anna Smith", []),
        ("02", []),
        ("Anna", []),
        ("Jose Nunez", ["Núñez García, José M."]),
        ("nunezgarciajosem", ["Núñez García, José M."]),
        ("jnunez", ["Núñez García, José M."]),
        ("hw1_0202415", ["Anna Smith"]),
        ("ben_okoro_2024-01-05", ["Ben Okoro"]),
        ("ben_okoro_202415", ["Anna Smith", "Ben Okoro"]),
    ],
)
def test_a_roster_is_not_misled_by_numbers_or_by_part_of_a_name(text, names):
    people = [("Anna Smith", ("202415",)), ("Ben Okoro", ("2",)), ("Łukasz Søren", ())]
    people += [("Núñez García, José M.", ("jnunez@example.edu",))]
    assert sorted(each.name for each in Roster(Person(*p) for p in people).find(text)) == names


def test_a_signed_hand_in_does_not_speak_for_its_neighbours(tmp_path):
    annas = zipped({"hand-in.json": signed("Anna Smith"), "a.ipynb": LOOP})
    files = {"Monday/x.zip": annas, "Monday/ben.ipynb": LOOP}
    assert list(sorted_out(put(tmp_path, files)).rows) == ["Anna Smith", "ben"]
    assert list(sorted_out(tmp_path / "Monday/x.zip").rows) == ["Anna Smith"]


def test_a_roster_never_joins_two_accounts(tmp_path):
    names = "okoroben_1_2_x.ipynb", "okoroben_3_4_x.ipynb"
    rows = seen(tmp_path, *names, roster=ROSTER).rows
    assert (rows["Ben Okoro (1)"], rows["Ben Okoro (3)"]) == ([names[0]], [names[1]])


def test_the_name_inside_a_hand_in_is_evidence(tmp_path):
    files = {
        "attachment.zip": zipped({"hand-in.json": signed("Anna Smith"), "a.ipynb": LOOP}),
        "attachment (1).zip": zipped({"hand-in.json": signed("Ben Okoro"), "a.ipynb": LOOP}),
        "Anna Smith - hw2/hand-in.json": signed("Anna  Smith"),
        "Anna Smith - hw2/a.ipynb": FIRST,
    }
    found = sorted_out(put(tmp_path, files))
    assert found.rows == {
        "Anna Smith": ["Anna Smith - hw2/a.ipynb", "attachment.zip/a.ipynb"],
        "Ben Okoro": ["attachment (1).zip/a.ipynb"],
    }
    assert found.warnings == []


def test_a_hand_in_that_was_unpacked_and_zipped_again_is_still_signed(tmp_path):
    files = {"x/hand-in.json": signed("Anna Smith"), "x/a.ipynb": LOOP, "__MACOSX/x/._a": ""}
    found = sorted_out(put(tmp_path, {"Archive.zip": zipped(files), "bo.ipynb": LOOP}))
    assert (list(found.rows), found.warnings) == (["Anna Smith", "bo"], [])


def test_two_hand_ins_with_one_name_inside_are_pointed_out(tmp_path):
    work = zipped({"hand-in.json": signed("Anna Smith"), "a.ipynb": LOOP})
    (warning,) = sorted_out(put(tmp_path, {"anna.zip": work, "ben/work.zip": work})).warnings
    assert warning.endswith("from Anna Smith, and the best counts: anna.zip; ben/work.zip")


def test_passing_the_owners_back_unchanged_hides_no_doubt(tmp_path):
    work = zipped({"hand-in.json": signed("Li Wei"), "a.ipynb": LOOP})
    first = sorted_out(put(tmp_path / "in", {"a.zip": work, "b.zip": work, "bo_1_2_a.ipynb": LOOP}))
    given = read_owners(put(tmp_path, {"o.csv": first.owners}) / "o.csv")
    again = sorted_out(tmp_path / "in", None, given)
    assert first.warnings and (again.rows, again.warnings) == (first.rows, first.warnings)


@pytest.mark.parametrize("folder", ["", "monday/"])
def test_a_hand_in_unpacked_among_the_others_does_not_take_their_work(tmp_path, folder):
    put(tmp_path, {f"{folder}hand-in.json": signed("Anna Smith")})
    names = [
        folder + n for n in ("exercises/05_the_loop.ipynb", "bo_1_2_a.ipynb", "cy_3_4_a.ipynb")
    ]
    assert sorted(seen(tmp_path, *names).rows.values()) == sorted([name] for name in names)


def test_a_hand_ins_own_zip_stays_whole_whatever_its_notebooks_are_called(tmp_path):
    files = {"hand-in.json": signed("Anna"), "try_1_2_a.ipynb": LOOP, "test_3_4_b.ipynb": LOOP}
    assert list(sorted_out(put(tmp_path, {"a.zip": zipped(files)})).rows) == ["Anna"]


def test_an_unpacked_hand_in_among_others_with_only_names_is_held(tmp_path):
    put(tmp_path, {"hand-in.json": signed("Anna Smith")})
    assert seen(tmp_path, "exercises/a.ipynb", "bo.ipynb").held == ["Anna Smith"]
    found = sorted_out(tmp_path, None, {"exercises/a.ipynb": "Anna", "bo.ipynb": "Bo"})
    assert found.rows == {"Anna": ["exercises/a.ipynb"], "Bo": ["bo.ipynb"]}


def test_a_folder_that_fits_one_person_does_not_take_anothers_work(tmp_path):
    names = "2024001/Anna Smith.ipynb", "2024001/Ben Okoro.ipynb"
    rows = seen(tmp_path, *names, roster=ROSTER).rows
    assert (*rows["Anna Smith"], *rows["Ben Okoro"]) == names
    found = sorted_out(tmp_path, ROSTER, {"2024001": "Anna Smith"})
    assert "counts for Anna Smith, but has the name Ben Okoro" in found.warnings[0]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("liyang", ["Li Yang", "Yang Li"]),
        ("Li Yang", ["Li Yang", "Yang Li"]),
        ("Jose Garcia", ["José García"]),
        ("Jose Garcia Perez 2", ["José Luis García Pérez"]),
        ("jose", []),
    ],
)
def test_names_that_are_alike_are_not_mixed_up(text, names):
    people = [Person(name, ()) for name in ("Li Yang", "Yang Li", "José Luis García Pérez")]
    roster = Roster([*people, Person("José García", ("jose@example.edu",))])
    assert sorted(each.name for each in roster.find(text)) == names


def test_a_name_that_two_people_on_the_roster_have_joins_nobody(tmp_path):
    work = zipped({"hand-in.json": signed("Li Wei"), "a.ipynb": LOOP})
    assert sorted_out(put(tmp_path, {"a.zip": work, "b.zip": work}), ROSTER).held == ["Li Wei"]


@pytest.mark.parametrize(
    ("place", "roster"),
    [("Ben_1_assignsubmission_file/work.zip", None), ("Ben Okoro/work.zip", ROSTER)],
)
def test_somebody_elses_hand_in_is_pointed_out(tmp_path, place, roster):
    files = {place: zipped({"hand-in.json": signed("Anna Smith"), "a.ipynb": LOOP})}
    found = sorted_out(put(tmp_path, files), roster)
    assert "has the name Anna Smith inside it" in found.warnings[0]
