import pytest

from tests.support import untouched


def test_a_prediction_gives_nothing_away_until_its_cell_is_run(lab, expect):
    if not untouched("notebooks/03_*.ipynb"):
        pytest.skip("the lesson has been changed")
    cell = lab.open("notebooks/03_checking_a_request.ipynb").page.locator(".jp-CodeCell")
    cell = cell.filter(has_text="dispatch(mistyped)")
    expect(cell.locator(".jp-OutputPlaceholder")).to_be_visible()
    assert "121212" not in cell.inner_text()
    lab.run_all()
    expect(cell.get_by_text("121212")).to_be_visible()
