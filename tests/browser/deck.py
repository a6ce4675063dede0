"""A lesson as slides, driven as an instructor does: by the toolbar's button and by keys."""

from itertools import pairwise
from pathlib import Path

from scripts.notebooks import tags

PROJECTOR = {"width": 1280, "height": 720}
SMALLEST = {"prose": 24, "code": 15, "outputs": 14}  # px
HALVED = Path(__file__).with_name("halved.js").read_text("utf-8")
SLIDE = Path(__file__).with_name("slide.js").read_text("utf-8").replace("halvedLines", HALVED)


class Deck:
    def __init__(self, lab):
        self.page = lab.page

    def start(self):
        self.page.set_viewport_size(PROJECTOR)
        self.page.locator("[data-command='deck:toggle']:visible").click()
        self.page.locator(".al-deck[data-slide]").wait_for()
        self.page.locator(".jp-Deck-Remote button").first.wait_for(state="attached")
        return self

    def slide(self):
        return self.page.evaluate(SLIDE)

    def press(self, key):
        self.page.keyboard.press(key)
        return self.slide()

    def each_slide(self):
        yield (slide := self.slide())
        for _ in range(slide["total"] - slide["number"]):
            yield self.press("PageDown")

    def go_to(self, selector):
        """Page forward to the next slide that shows it."""
        return next(
            s for s in self.each_slide() if self.page.locator(f"{selector}:visible").count()
        )


def faults_of(slides, notebook):
    """What is wrong with a lesson's slides, as they were seen from the first press to the last."""
    faults = [] if slides[0]["title"] else ["the deck doesn't open on the title"]
    for before, slide in pairwise(slides):
        if slide["number"] != before["number"] + 1 or slide["text"] == before["text"]:
            faults.append(f"{before['number']}: a press doesn't show the next slide")
    for slide in slides:
        faults += [f"{slide['number']}: {fault}" for fault in _faults_of_one(slide)]
    shown = {text for slide in slides for text in slide["prose"]}
    faults += [f"never shown: {t}" for slide in slides for t in slide["unseen"] if t not in shown]

    def first(key, cell):
        return next((slide["number"] for slide in slides if cell.id in slide[key]), None)

    for before, cell in pairwise(notebook.cells):
        if not first("cells", cell) or (cell.get("outputs") and not first("outputs", cell)):
            faults.append(f"never shown: {cell.id}")
        elif "predict" in tags(cell) and first("outputs", cell) <= first("code", cell):
            faults.append(f"{cell.id} is first shown with its output")
        elif "reveal" in tags(cell) and first("cells", cell) <= first("cells", before):
            faults.append(f"{cell.id} gives the answer away")
    return faults


def _faults_of_one(slide):
    if slide["overflows"]:
        yield "overflows"
    yield from (f"cut in mid-line: {text}" for text in slide["halved"])
    if not (slide["says"] or slide["code"] or slide["outputs"]):
        yield "only a heading or links"
    for kind, sizes in slide["sizes"].items():
        if min(sizes, default=99) < SMALLEST[kind]:
            yield f"{kind} at {min(sizes):.0f} px"
