"""Tests of what is read from a folder, how it is cut, and what a search finds."""

import io
import sys
import zipfile

import pytest
from folder import read_passages
from passages import HEADING, SIZE
from search import search_tool

from agentlib import ToolError


@pytest.fixture
def read(tmp_path):
    """Save a file, and return each passage of the folder as (source, heading, text)."""

    def reading(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [tuple(each.values()) for each in read_passages(tmp_path)]

    return reading


def pdf(*pages, password=None):
    """Each page is a list of lines, and each line is (size of type, text)."""
    pypdf = pytest.importorskip("pypdf")
    name, table = pypdf.generic.NameObject, pypdf.generic.DictionaryObject
    font = table({name("/Subtype"): name("/Type1"), name("/BaseFont"): name("/Helvetica")})
    writer, file = pypdf.PdfWriter(), io.BytesIO()
    for lines in pages:
        page, drawn = writer.add_blank_page(600, 800), pypdf.generic.DecodedStreamObject()
        page["/Resources"][name("/Font")] = table({name("/F"): font})
        shown = "".join(f"/F {size} Tf 0 -30 Td ({text}) Tj " for size, text in lines)
        drawn.set_data(f"BT 50 750 Td {shown}ET".encode())
        page.replace_contents(drawn)
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.MD", "# Guide\n\n## Parking\n\nUse *level*\n2.\n"),
        ("a.rst", "=====\nGuide\n=====\n\nParking\n-------\n\nUse *level*\n2.\n"),
        ("a.html", "<nav>Home</nav><script>x</script><h1>Guide</h1><h2>Parking</h2>Use level\n2."),
    ],
)
def test_a_passage_carries_its_headings(name, text, saved, read):
    if name.endswith(".rst"):
        pytest.importorskip("docutils")
    assert read(name, saved(text)) == [(name, "Guide > Parking", "Use level 2.")]


def test_a_pdf_gives_its_pages_and_takes_large_type_for_headings(read, capsys):
    pages = [(20, "Parking"), (11, "Use level 2.")], [], [(11, "Bikes go in the shed.")]
    assert read("a.pdf", pdf(*pages)) == [
        ("a.pdf, page 1", "Parking", "Use level 2."),
        ("a.pdf, page 3", "Parking", "Bikes go in the shed."),
    ]
    read("scan.pdf", pdf([]))
    read("locked.pdf", pdf(*pages, password="x"))
    said = capsys.readouterr().out
    assert "a.pdf (only page 2)" in said and "scan.pdf: it has no text" in said
    assert "locked.pdf: it needs a password" in said


def test_a_word_file_gives_its_headings_and_tables(read):
    pytest.importorskip("mammoth")
    heading = '<p><pPr><pStyle w:val="Heading1"/></pPr><r><t>Hotels</t></r></p>'
    cells = "".join(f"<tc><p><r><t>{text}</t></r></p></tc>" for text in ("Lima", 90))
    words = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = f"<body>{heading}<tbl><tr>{cells}</tr></tbl></body>"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        xml = f'<document xmlns="{words}" xmlns:w="{words}">{body}</document>'
        archive.writestr("word/document.xml", xml)
    assert read("a.docx", file.getvalue()) == [("a.docx", "Hotels", "| Lima | 90")]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>6</sup>", "10^6"),
        ("Fee: <s>40</s>55", "Fee: (struck out: 40) 55"),
        ("<details><summary>Parking</summary>Level 2</details>Bye", "Parking\n\nLevel 2\n\nBye"),
        (
            "<table><tr><td rowspan=2 colspan=2>A</td><td>1</td></tr><tr><td>2</td></tr></table>",
            "| A | | 1\n| A | | 2",
        ),
    ],
)
def test_what_only_the_tags_say_is_not_lost(html, text, read):
    assert read("a.html", html) == [("a.html", "", text)]


def test_a_caption_is_not_taken_for_a_tables_first_row(read):
    rows = "<tr><th>City</th></tr>" + "<tr><td>Lima</td></tr>" * 300
    found = read("a.html", f"<table><caption>Prices</caption>{rows}</table>")
    assert found[0][2].startswith("Prices") and found[-1][2].startswith("| City\n| Lima")


def test_a_comment_stays_private_but_for_one_in_code(read):
    page = "<!-- secret\n\nsecret -->\n\nAsk <name> <!-- secret --> for `<!-- this -->`."
    assert read("a.md", page) == [("a.md", "", "Ask <name> for <!-- this -->.")]


def test_headings_that_are_too_long_together_are_kept_as_text(read):
    words = [letter * 90 for letter in "abcd"]
    page = "".join(f"{'#' * level} {each}\n" for level, each in enumerate(words, 1)) + "Text."
    ((_, heading, text),) = read("a.md", page)
    assert len(heading) <= HEADING and all(each in heading + text for each in words)


def test_restructured_text_keeps_what_only_sphinx_knows_and_includes_no_file(read, tmp_path):
    pytest.importorskip("docutils")
    (secret := tmp_path / ".env").write_bytes(b"hunter2")
    ((_, _, text),) = read("a.rst", f".. include:: {secret}\n\n.. tab:: Unix\n\n   Run it.\n")
    assert "Run it." in text and "hunter2" not in text


@pytest.mark.parametrize("form", ["{}", "# {}", "```\n{}\n```", "# a\n\n## {}\n\nb"])
@pytest.mark.parametrize("piece", ["x", "x ", "x\n", "x\n\n"])
def test_a_passage_is_short_and_no_text_is_lost_however_a_file_is_laid_out(form, piece, read):
    found = read("a.md", form.format(piece * 1500))
    assert all(len(text) <= SIZE and len(heading) <= HEADING for _, heading, text in found)
    in_headings = sum(heading.count("x") for heading in {heading for _, heading, _ in found})
    assert sum(text.count("x") for _, _, text in found) + in_headings == 1500


def test_code_that_fits_stays_whole_and_a_long_table_repeats_its_first_row(read):
    code = "def f():\n    # one\n\n    return 1"
    table = "| City | Limit |\n|---|---|\n" + "| Lima | 90 |\n" * 200
    texts = [text for _, _, text in read("a.md", f"{'word ' * 197}\n\n```\n{code}\n```\n{table}")]
    assert code in texts[1] and all(text.startswith("| City | Limit\n") for text in texts[2:])
    assert "".join(texts).count("| Lima | 90") == 200


def test_each_file_that_is_skipped_is_named_with_its_reason(read, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)  # as if it weren't installed
    reasons = {"a.txt": "UTF-8", "b.pdf": "pip install", "c.doc": "kinds", "~$d.docx": "is open"}
    for name in [*reasons, ".secret.txt"]:
        (tmp_path / name).write_bytes(b"\x89\xff")
    with pytest.raises(ValueError, match="no documents"):
        read_passages(tmp_path)
    lines = capsys.readouterr().out.splitlines()
    for line, (name, reason) in zip(lines, reasons.items(), strict=True):
        assert name in line and reason in line
    assert read("e.txt", b"\xef\xbb\xbfOne.\r\n\r\nTwo.\r\n") == [("e.txt", "", "One.\n\nTwo.")]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_no_link_leads_out_of_the_folder_or_to_a_hidden_file(tmp_path):
    (folder := tmp_path / "documents").mkdir()
    for name in ("outside.md", "documents/.env", "documents/open.md"):
        (tmp_path / name).write_text(name, encoding="utf-8")
    for link, target in {"a.md": "../outside.md", "b.md": ".env", "c": ".."}.items():
        (folder / link).symlink_to(target)
    assert [each["text"] for each in read_passages(folder)] == ["documents/open.md"]


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("nomina", "a"),
        ("NO\u0301MINA", "a"),
        ("How do I park?", "b"),
        ("İzmir", "b"),
        ("Acme", "b"),
        ("ΜΙΣΘΟΣ", "a"),
        ("office printers", "c"),
        ('text: "printer* -x AND NEAR( ^\0\ud83d', "c"),
    ],
)
def test_a_search_puts_the_best_passage_first(question, source):
    search = search_tool(
        [
            {"source": "a", "heading": "", "text": "La nómina (μισθός) se paga el día 28."},
            {"source": "b", "heading": "Parking", "text": "Under the Acme™ office in İzmir."},
            {"source": "c", "heading": "", "text": "The of\ufb01ce printer is on floor 3."},
        ]
    )
    assert search(question)[0]["source"] == source
    for nothing in ("", '"*', "Is the zoo on my way?"):
        with pytest.raises(ToolError, match="nothing matches"):
            search(nothing)
