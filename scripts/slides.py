"""Cut a lesson into slides that can be read from the back of a room, at 1280 by 720.

The plan goes in the notebook's metadata, a line for each slide: "cell-05:0,1 cell-06:0" shows
two pieces of one cell and the first of the next. The course's JupyterLab extension follows it.
"""

import math
from itertools import groupby, pairwise

from nbformat import NotebookNode

from scripts import reveals
from scripts.notebooks import tags
from scripts.pieces import ZOOM, Piece, pieces_of

Slide = list[Piece]

ROOM = 660  # px
NEVER = 1000.0
OUTPUTS = ("output", "plot", "row")
PRESENTING = "body[data-jp-deck-mode='presenting'] &"
STYLES = "@deathbeds/jupyterlab-fonts"  # the extension through which the deck styles a cell


def add_slides(notebook: NotebookNode) -> None:
    pieces = [piece for cell in notebook.cells for piece in pieces_of(cell)]
    slides = cut(pieces)
    shown: Slide = []
    notebook.metadata["slides"] = []
    for slide in slides:
        shown = _with_heading(_built_up(slide, shown, pieces), pieces)
        notebook.metadata["slides"].append(_line(shown))
    _mark_for_a_plain_deck(notebook, slides)


def cut(pieces: list[Piece]) -> list[Slide]:
    """Each piece on one slide, in the way that costs least in bad cuts and crowding."""
    pieces = [each for each in pieces if not _calls_a_quiz(each)]
    costs = [0.0, *(_cost_of_a_cut(*pair, pieces) for pair in pairwise(pieces))]
    # Room is made for the output above the first remark on it. Later ones take their chance.
    repeats = [
        _remarked_on(piece, pieces) if at and pieces[at - 1].kind in OUTPUTS else []
        for at, piece in enumerate(pieces)
    ]
    best: list[tuple[float, list[Slide]]] = [(0, [])]  # for the pieces up to each one
    for end in range(1, len(pieces) + 1):
        ways = []
        for start in reversed(range(end)):
            (so_far, slides), last = best[start], pieces[start:end]
            ways.append((so_far + costs[start] + _cost_of(last, repeats[start]), [*slides, last]))
            if start and _needs_a_press(pieces[start - 1], pieces[start]):
                break
        best.append(min(ways, key=lambda way: way[0]))
    return best[-1][1]


def _calls_a_quiz(piece: Piece) -> bool:
    return piece.kind == "code" and pieces_of(piece.cell)[-1].kind == "question"


def _needs_a_press(before: Piece, piece: Piece) -> bool:
    if before.kind == "heading":
        return False
    marks = tags(piece.cell)
    gives_away = ("reveal" in marks and piece.number == 0) or (
        "predict" in marks and piece.number == 1
    )
    goes_on = before.kind == "reveal" and piece.kind == "prose"
    return gives_away or goes_on or piece.kind in ("heading", "question")


def _remarked_on(piece: Piece, pieces: list[Piece]) -> Slide:
    """The output that these words come after, with only paragraphs between them."""
    if piece.kind not in ("prose", "reveal") or _leads_into_code(piece, pieces):
        return []
    earlier = reversed(pieces[: pieces.index(piece)])
    last = next((each for each in earlier if each.kind != "prose"), piece)
    if last.kind not in OUTPUTS:
        return []
    return [each for each in pieces if each.cell is last.cell and each.kind in OUTPUTS]


def _leads_into_code(piece: Piece, pieces: list[Piece]) -> bool:
    """As "**Try it.**" and "**Predict:**" do."""
    later = (each.kind for each in pieces[pieces.index(piece) :] if each.cell is not piece.cell)
    return piece.cell.source.startswith("**") and next(later, None) == "code"


def _cost_of_a_cut(before: Piece, piece: Piece, pieces: list[Piece]) -> float:
    if before.kind == "heading" or piece.kind == "links":
        return NEVER
    if before in _remarked_on(piece, pieces) and _height([before, piece]) <= ROOM:
        return 4  # under the output where it stands, it is seen with the code too
    if piece.kind == "code" and "predict" in tags(piece.cell):
        return 40
    if piece.kind == "code" and before.kind in ("prose", "reveal"):  # which introduces it
        return 8
    within_a_cell = {"output": 6, "plot": 6, "row": 12, "item": 5}.get(piece.kind, 2)
    return within_a_cell if before.cell is piece.cell else 0


def _cost_of(slide: Slide, repeated: Slide) -> float:
    """Crowding shrinks a slide. One with two examples shows two things, and one line is too few."""
    examples = len({id(each.cell) for each in slide if each.cell.cell_type == "code"})
    above = _height(repeated) if examples else _least_height(repeated)
    height = above + _height(slide)
    tallest = max(ROOM, *(each.height for each in slide))  # no cut can help that one
    if not examples:
        tallest = max(tallest, above + slide[0].height)
    crowding = max(0, height - tallest) / 10
    return 1 + crowding + 3 * max(0, examples - 1) + 3 * (1 - min(1, height / ROOM)) ** 2


def _least_height(output: Slide) -> float:
    """With only prose, an output can shrink to its size in the notebook, and a plot goes beside."""
    return sum(each.height / ZOOM for each in output if each.kind != "plot")


def _height(slide: Slide) -> float:
    return sum(each.height for each in slide)


def _built_up(slide: Slide, previous: Slide, pieces: list[Piece]) -> Slide:
    """An output, or the first remark on one, is shown under as much of the previous slide as fits.

    That remark gets its output whatever the estimates say, since the browser knows better.
    """
    output = [each for each in _remarked_on(slide[0], pieces) if each in previous]
    if output and output[-1] is not previous[-1]:
        has_code = any(each.kind == "code" for each in slide)
        above = _height(output) if has_code else _least_height(output)
        return output + slide if above + _height(slide) <= ROOM else slide
    follows_code = previous and previous[-1].kind in ("code", *OUTPUTS)
    if not follows_code or not (output or slide[0].kind in ("output", "plot", "reveal")):
        return slide
    slide, earlier = output + slide, previous[: len(previous) - len(output)]
    for _, part in groupby(reversed(earlier), lambda each: (each.cell.id, each.kind == "code")):
        longer = [*reversed([*part]), *slide]
        if _height(longer) > ROOM:
            break
        slide = longer
    return slide


def _with_heading(slide: Slide, pieces: list[Piece]) -> Slide:
    """Its section's heading is repeated, if there is room."""
    headings = [each for each in pieces[: pieces.index(slide[0]) + 1] if each.kind == "heading"]
    longer = [each for each in headings[-1:] if each not in slide] + slide
    return longer if _height(longer) <= ROOM else slide


def _line(slide: Slide) -> str:
    by_cell = groupby(slide, lambda piece: piece.cell.id)
    return " ".join(f"{id}:{','.join(str(each.number) for each in own)}" for id, own in by_cell)


def _mark_for_a_plain_deck(notebook: NotebookNode, slides: list[Slide]) -> None:
    """Without the course's extension, the deck shows whole cells, at the notebook's size."""
    # Lab's room to scroll past the last cell would let the deck scroll a slide out of sight.
    # Its handle for folding an output would lie over a stepper's Back button.
    in_the_way = [".jp-WindowedPanel-outer::after", ".jp-OutputArea-promptOverlay"]
    hidden = {f"{PRESENTING} {each}": {"display": "none"} for each in in_the_way}
    notebook.metadata[STYLES] = {"styles": {"": hidden | reveals.STYLES}}
    for first, *_ in slides:
        if first.kind != "question":  # a quiz stays whole, under its heading
            first.cell.metadata["slideshow"] = {"slide_type": "slide"}
    for cell in notebook.cells:
        if (height := _height(pieces_of(cell)) / ZOOM) > ROOM:
            zoom = {PRESENTING: {"zoom": f"{math.floor(100 * ROOM / height)}%"}}
            cell.metadata[STYLES] = {"styles": {"": zoom}}
