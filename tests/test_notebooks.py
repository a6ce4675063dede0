"""What nbval can't see: how the notebooks are stored."""

import re

import nbformat
import pytest

from tests.support import ROOT, dead_links, untouched

NOTEBOOKS = untouched("notebooks/**/*.ipynb") + untouched("solutions/**/*.ipynb")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_lesson_is_stored_with_outputs_that_read_without_a_kernel(path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code)
    outputs = [output for cell in code for output in cell.outputs]
    assert outputs and not any(
        o.output_type == "error" or o.get("name") == "stderr" for o in outputs
    )
    assert "widget-view" not in str(outputs) and "widgets" not in notebook.metadata
    assert path.stat().st_size < 500_000


@pytest.mark.parametrize("path", untouched("notebooks/**/[0-9]*.ipynb"), ids=lambda path: path.name)
def test_no_stored_picture_says_to_run_only_its_own_cell(path):
    """Its reader may have a new kernel. The hand-in's cell needs no other."""
    for cell in nbformat.read(path, as_version=4).cells:
        if "hand_in()" not in cell.source:
            assert not re.search("Run this cell|Ejecuta esta celda", str(cell.get("outputs")))


@pytest.mark.parametrize(
    "path",
    [
        *NOTEBOOKS,
        *untouched("exercises/**/*.ipynb"),
        *ROOT.glob("README*.md"),
        *ROOT.glob("docs/*.md"),
    ],
    ids=lambda path: path.name,
)
def test_every_link_leads_somewhere(path):
    assert dead_links(path) == []
