import os
import subprocess
import sys

import nbformat
import pytest
from nbclient.exceptions import DeadKernelError

from scripts import notebooks
from tests.support import ROOT


def notebook_of(code):
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])


@pytest.mark.skipif(os.name == "nt", reason="Windows has no socket files")
def test_a_kernel_needs_no_port_that_another_program_could_take(tmp_path):
    code = "import ipykernel; print(ipykernel.get_connection_info(unpack=True)['transport'])"
    assert notebooks.executed(notebook_of(code), tmp_path).cells[0].outputs[0].text == "ipc\n"


def test_a_kernel_that_fails_to_start_is_not_passed_over(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os\nif not os.path.exists('tried'):\n    os.mkdir('tried')\n    os._exit(1)\n"
    )
    # In a process of its own, since nbclient then leaves a complaint for when Python exits.
    code = "from scripts.notebooks import executed; import nbformat, sys; "
    code += "executed(nbformat.v4.new_notebook(), sys.argv[1], {'PYTHONPATH': sys.argv[1]})"
    done = subprocess.run([sys.executable, "-c", code, tmp_path], cwd=ROOT, capture_output=True)
    assert done.returncode and b"Kernel died" in done.stderr


def test_a_cell_that_kills_its_kernel_is_not_run_again(tmp_path):
    fatal = "import os\nwith open('runs', 'a') as file:\n    file.write('x')\nos._exit(1)"
    with pytest.raises(DeadKernelError):
        notebooks.executed(notebook_of(fatal), tmp_path)
    assert (tmp_path / "runs").read_text() == "x"
