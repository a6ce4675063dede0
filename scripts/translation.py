"""Put a notebook into another language, piece by piece, so that its code has no second copy.

Markdown goes by paragraph. In code, only comments and the insides of string literals change.
"""

import ast
import io
import re
import tokenize
from collections.abc import Callable
from copy import deepcopy

from nbformat import NotebookNode

from agentcourse.course.notebook_files import OWN
from agentlib.i18n import _, in_language
from scripts.navigation import is_derived
from scripts.notebooks import tags
from scripts.notes import own_words
from scripts.reveals import unfolded

Translate = Callable[
    [str, str], str
]  # takes a context ("text", "comment" or "code") and the English

LITERAL = re.compile(r"""(\w*(\"\"\"|'''|"|'))(.*)\2""", re.DOTALL)


def translated(notebook: NotebookNode, language: str, translate: Translate) -> NotebookNode:
    copy = deepcopy(notebook)
    for cell in copy.cells:
        if cell.cell_type == "markdown" or "exercise-only" in tags(cell):
            cell.source = _relinked(markdown(own_words(unfolded(cell.source)), translate), language)
        else:
            cell.source = code(cell.source, translate)
    for key in OWN:
        if key in copy.metadata:
            copy.metadata[key] = translate("text", copy.metadata[key])
    _set_language(copy, language)
    return copy


def _set_language(notebook: NotebookNode, language: str) -> None:
    """In the first code cell, for a notebook that has left its folder, as a hand-in has."""
    setting = f'from agentcourse import set_language\n\nset_language("{language}")'
    for cell in notebook.cells:
        if cell.cell_type == "code" and "solution-only" not in tags(cell):
            cell.source = f"{setting}\n\n{cell.source}"
            if "try-it" not in tags(cell):  # a learner may skip one of those, or rewrite it
                return


def markdown(source: str, translate: Translate) -> str:
    def piece(found: re.Match[str]) -> str:
        if found["fence"]:
            inside = code(found["code"], translate) if "python" in found["fence"] else found["code"]
            return f"{found['fence']}{inside}```"
        return found[0] if is_derived(found[0]) else translate("text", found[0])

    return re.sub(r"(?s)(?P<fence>```\w*\n)(?P<code>.*?)```|\S.*?(?=\n\n|\Z)", piece, source)


def code(source: str, translate: Translate) -> str:
    lines = source.splitlines(keepends=True)

    def place(line: int, column: int, in_bytes: bool = True) -> int:
        start = lines[line - 1].encode()[:column].decode() if in_bytes else lines[line - 1][:column]
        return sum(map(len, lines[: line - 1])) + len(start)

    changes = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            start, end = place(*token.start, False), place(*token.end, False)
            changes.append((start, end, "# " + translate("comment", token.string[1:].strip())))
    for node in _literals(ast.parse(source)):
        start = place(node.lineno, node.col_offset)
        end = place(node.end_lineno or 0, node.end_col_offset or 0)
        if (found := LITERAL.fullmatch(source[start:end])) and re.search("[A-Za-z]", found[3]):
            is_a_program = "\ndef " in found[3]
            inside = code(found[3], translate) if is_a_program else translate("code", found[3])
            changes.append((start, end, found[1] + inside + found[2]))
    for start, end, text in sorted(changes, reverse=True):
        source = source[:start] + text + source[end:]
    return source


def _literals(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.JoinedStr) or (
        isinstance(node, ast.Constant) and isinstance(node.value, str)
    ):
        return [node]
    return [literal for child in ast.iter_child_nodes(node) for literal in _literals(child)]


def _relinked(text: str, language: str) -> str:
    """The copy is one folder deeper, and its neighbours are translated too."""

    def in_the_readme(link: re.Match[str]) -> str:
        """A site's README has the same headings, so the packages' catalogue has their words."""
        with in_language(language):
            heading = f"#{_(link[1].replace('-', ' ')).replace(' ', '-')}" if link[1] else ""
        return f"](../README.{language}.md{heading}"

    text = re.sub(r"\]\(\.\./(notebooks|exercises)/", rf"](../\1/{language}/", text)
    text = re.sub(r"\]\(\.\./README\.md(?:#([^)]*))?", in_the_readme, text)
    return text.replace("](../", "](../../")
