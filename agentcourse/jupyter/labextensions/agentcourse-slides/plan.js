// Which pieces of which cells each slide shows. scripts/slides.py cuts, and numbers pieces alike.

const PROSE = ":scope > :not(table, ul, ol), :scope > :is(ul, ol) > li, :scope > table > tbody > tr";
const QUESTIONS = ".al-widget > .widget-vbox:has(> .al-option)";
const ROWS = ".jp-OutputArea-output.jp-RenderedHTML tr:has(> td):not(.al-spare *)";

/** A markdown cell's paragraphs, items and rows. Or the code, and then its output, in any parts. */
export function piecesOf(cell) {
  if (cell.model.type !== "code") {
    return [...(cell.node.querySelector(".jp-RenderedMarkdown")?.querySelectorAll(PROSE) ?? [])];
  }
  const [code, output] = cell.node.querySelectorAll(".jp-Cell-inputWrapper, .jp-Cell-outputWrapper");
  const parts = cell.node.querySelectorAll(`${QUESTIONS}, ${ROWS}`);
  return [code, ...(parts.length ? parts : [output])];
}

/** Each slide maps a cell to a test of whether it shows piece `number`, of `count`. */
export function slidesOf(notebook) {
  const plan = notebook.model.getMetadata("slides");
  const slides = plan ? planned(plan, notebook.widgets) : [];
  const isEmpty = (cell) => cell !== notebook.activeCell && !cell.model.sharedModel.getSource().trim();
  let before;
  for (const cell of notebook.widgets) {
    // A cell that was added since the build gets a slide. With no plan, the deck's own marks hold.
    if (!slides.some((slide) => slide.has(cell))) {
      if (isEmpty(cell)) continue;
      const at = slides.findLastIndex((slide) => slide.has(before));
      const joins = !plan && before && cell.model.getMetadata("slideshow")?.slide_type !== "slide";
      if (joins) slides[at].set(cell, () => true);
      else slides.splice(at + 1, 0, new Map([[cell, () => true]]));
    }
    before = cell;
  }
  return slides;
}

/** The code cells of which a slide shows only what the one before did, with prose after them. */
export function repeatedOutputs(slide, before) {
  const lastProse = [...slide.keys()].findLastIndex((cell) => cell.model.type === "markdown");
  return [...slide].slice(0, lastProse + 1).flatMap(([cell, shows]) => {
    if (cell.model.type !== "code" || !before?.has(cell)) return [];
    const isOld = (piece, number, { length }) => !shows(number, length) || before.get(cell)(number, length);
    return piecesOf(cell).every(isOld) ? [cell] : [];
  });
}

/** The plan has a line for each slide, such as "cell-05:0,1 cell-06:0". */
function planned(plan, cells) {
  const byId = new Map(cells.map((cell) => [cell.model.id, cell]));
  const last = new Map(); // of each cell, the last piece that any slide has shown so far
  const slides = [];
  for (const line of plan) {
    const slide = new Map();
    let news = false;
    for (const [id, listed] of line.split(" ").map((word) => word.split(":"))) {
      const cell = byId.get(id);
      if (!cell) continue;
      const numbers = listed.split(",").map(Number);
      const [seen, most] = [last.get(cell) ?? -1, Math.max(...numbers)];
      // A cell may now have more pieces than the build saw, or fewer. The last stands for the rest.
      slide.set(cell, (number, count) =>
        numbers.some((each) => Math.min(each, count - 1) === Math.min(number, last.get(cell))),
      );
      last.set(cell, Math.max(seen, most));
      news ||= numbers.some((number) => number > seen && exists(cell, number));
    }
    if (news) slides.push(slide);
  }
  return slides;
}

/** An output may have been cleared, and a quiz that hasn't been run is a single piece. */
function exists(cell, number) {
  if (cell.model.type !== "code" || number === 0) return true;
  if (cell.model.executionState === "running") return true;
  return cell.model.outputs.length > 0 && number < piecesOf(cell).length;
}
