"""Run a notebook, and keep only what is the same on every run and readable without a kernel."""

import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def executed(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook, timeout=120, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    client.extra_arguments = ["--log-level=ERROR"]
    client.execute(cwd=str(path.parent), env=os.environ | {"AGENTLIB_MODEL": "practice"})
    notebook.metadata = nbformat.from_dict(METADATA)
    for number, cell in enumerate(notebook.cells, 1):
        cell.id = f"cell-{number:02}"
        cell.metadata = {key: cell.metadata[key] for key in ("tags",) if cell.metadata.get(key)}
        if "predict" in cell.metadata.get("tags", ()):
            cell.metadata["jupyter"] = {"outputs_hidden": True}  # until the learner runs it
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return notebook


def to_json(notebook: NotebookNode) -> str:
    return f"{nbformat.writes(notebook)}\n"
