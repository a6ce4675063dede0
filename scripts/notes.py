"""A lesson's one folded note, *How this was recorded*. Its count of takes comes from the log.

As with a prediction's fold, the old wrapping comes off before a new one goes on.
"""

import re
from pathlib import Path

import click
from nbformat import NotebookNode

from agentcourse.course.notebook_files import mark_as_built, tags
from agentlib.i18n import N_
from scripts.navigation import Words

TAG = "how-recorded"
NOTE = """<details class="al-note">
<summary style="cursor:pointer"><b>{summary}</b></summary>

{text}

<!-- The build writes the rest. -->{count}

</details>"""
WRAPPED = re.compile(r'(?s)<details class="al-note">.*?</summary>\s*(.*?)\s*<!--.*</details>')
COUNT = N_(
    "The large model's replies were [relayed]({docs}), unedited. A *take* is one fresh model's "
    "try at one run. Takes that this lesson plays: {played}. Takes that we made in all, those "
    "that we dropped included: {made}."
)


def own_words(source: str) -> str:
    return WRAPPED.sub(r"\1", source)


def add_note(notebook: NotebookNode, words: Words, played: int, made: int, docs: str) -> None:
    here = Path(__file__)
    count = words(here, None, COUNT).format(docs=docs, played=played, made=made)
    notes = [cell for cell in notebook.cells if TAG in tags(cell)]
    if len(notes) > 1 or (played and not notes and "afterwards" in notebook.metadata):
        raise click.ClickException(f"A lesson with the large model needs one cell tagged {TAG}.")
    for cell in notes:
        cell.source = NOTE.format(
            summary=words(here, None, N_("How this was recorded")),
            text=own_words(cell.source),
            count=f"\n\n{count}" if played else "",
        )
    mark_as_built(notebook)
