// Shows a lesson's slides for jupyterlab-deck, whose own presenter can only show whole cells.

import { piecesOf, repeatedOutputs, slidesOf } from "./plan.js";

const LARGEST = 175; // per cent of the notebook's own size, on a screen of 1280 by 720
const LEGIBLE = 100;
const LEGIBLE_CODE = 110;
const SMALLEST = 40;

export class Presenter {
  id = "agentcourse";
  rank = 1; // ahead of the deck's own
  capabilities = {};
  activeChanged = { connect: (listener) => (this.changed = listener) };
  panel = null;
  at = 0;
  slide = null;
  repeated = []; // the cells whose output this slide shows again, for a remark on it
  stages = null;
  resized = new ResizeObserver(() => requestAnimationFrame(() => this.draw()));

  constructor(manager) {
    this.manager = manager;
  }

  /** A lesson, of any release. One that a link has only just opened can't be told yet. */
  accepts(widget) {
    if (widget === this.panel) return widget;
    if (!widget.hasClass("jp-NotebookPanel") || !widget.model) return null;
    const { slides, built } = widget.model.metadata;
    const marked = widget.content.widgets.some((cell) => cell.model.getMetadata("slideshow"));
    return slides || (built && marked) || !widget.context.isReady ? widget : null;
  }

  async style(panel) {
    panel.node.classList.add("jp-Deck", "al-deck");
    this.manager.cacheStyle(panel.node, panel.content.node);
    this.draw();
  }

  /** Start at the selected cell, unless that is the last, where Run All leaves the selection. */
  async start(panel) {
    this.panel = panel;
    await panel.revealed;
    if (panel !== this.panel) return;
    const notebook = panel.content;
    const atEnd = notebook.activeCellIndex === notebook.widgets.length - 1;
    notebook.activeCellChanged.connect(this.follow, this);
    for (const cell of notebook.widgets) if (cell.model.type === "markdown") cell.rendered = true;
    this.stages?.stop();
    this.stages = window.keepStagesFitted?.(notebook.viewportNode);
    this.resized.observe(panel.node);
    this.resized.observe(notebook.viewportNode);
    this.show(atEnd ? 0 : this.slides().findIndex((slide) => slide.has(notebook.activeCell)));
  }

  async stop(panel) {
    this.panel = this.slide = null;
    this.resized.disconnect();
    this.stages?.stop();
    if (panel.isDisposed) return;
    const notebook = panel.content;
    notebook.activeCellChanged.disconnect(this.follow, this);
    panel.node.classList.remove("jp-Deck", "al-deck");
    this.manager.uncacheStyle(notebook.node, panel.node);
    for (const cell of notebook.widgets) cell.node.classList.remove("jp-deck-mod-onscreen");
    panel.update();
    setTimeout(() => notebook.activeCell?.node.scrollIntoView({ block: "center" }), 100);
  }

  slides() {
    return this.panel?.content.model ? slidesOf(this.panel.content) : [];
  }

  async canGo() {
    return { back: this.at > 0, forward: this.at < this.slides().length - 1 };
  }

  async go(panel, direction) {
    const [next, previous] = [this.at + 1, this.at - 1];
    this.show({ forward: next, down: next, back: previous, up: previous, first: 0, last: Infinity }[direction]);
  }

  /** Shift-Enter or a link may select a cell on another slide. What was just run is seen first. */
  follow(notebook, cell) {
    if (this.slide?.has(cell)) return;
    const slides = this.slides();
    const before = notebook.widgets[notebook.activeCellIndex - 1];
    const goesOn = this.slide?.has(before) && slides[this.at + 1]?.has(before);
    this.show(goesOn ? this.at + 1 : slides.findIndex((slide) => slide.has(cell)));
  }

  show(number) {
    const slides = this.slides();
    if (!slides.length) return;
    this.at = Math.max(0, Math.min(number, slides.length - 1));
    this.slide = slides[this.at];
    this.repeated = repeatedOutputs(this.slide, slides[this.at - 1]);
    this.panel.node.dataset.slide = `${this.at + 1} / ${slides.length}`;
    // The slide's code is selected, so that it can be run from the keyboard.
    const [notebook, cells] = [this.panel.content, [...this.slide.keys()]];
    const selected = cells.findLast((cell) => cell.model.type === "code") ?? cells[0];
    notebook.mode = "command";
    notebook.activeCellIndex = notebook.widgets.indexOf(selected);
    notebook.deselectAll();
    this.draw();
    selected.node.focus({ preventScroll: true });
    this.changed();
  }

  draw() {
    if (!this.slide || this.panel.isDisposed) return;
    // The plan's heights are estimates. If a repeated output would make the slide illegible, its
    // stage goes, which leaves what was printed and a long run's tiles. Then all of it goes.
    const ways = [[[], []], [this.repeated, []], [[], this.repeated]];
    ways.slice(0, this.repeated.length ? 3 : 1).some((way) => this.drawWithout(...way));
    this.stages?.fit();
  }

  /** Says whether the slide is legible. */
  drawWithout(stagesOf, cells) {
    const notebook = this.panel.content;
    for (const cell of notebook.widgets) {
      cell.node.classList.toggle("al-no-stage", stagesOf.includes(cell));
      const shows = !cells.includes(cell) && this.slide.get(cell);
      if (cell.node.classList.toggle("jp-deck-mod-onscreen", Boolean(shows))) drawCell(cell, shows);
    }
    const hasCode = notebook.node.querySelector(".jp-CodeCell.jp-deck-mod-onscreen .jp-Cell-inputWrapper:not(.al-off)");
    return fit(notebook.outerNode, notebook.viewportNode) >= (hasCode ? LEGIBLE_CODE : LEGIBLE);
  }
}

function drawCell(cell, shows) {
  const pieces = piecesOf(cell);
  const shown = pieces.filter((piece, number) => shows(number, pieces.length));
  for (const node of new Set([...pieces, ...cell.node.querySelectorAll(".al-off")])) {
    node?.classList.toggle("al-off", pieces.includes(node) && !shown.includes(node));
  }
  if (cell.model.type !== "code") return;
  const hasOutput = shown.some((piece) => piece !== pieces[0]);
  cell.node.classList.toggle("al-no-output", !hasOutput);
  if (hasOutput && cell.outputHidden) cell.outputHidden = false; // a prediction that wasn't run
  const lines = cell.model.sharedModel.getSource().split("\n");
  cell.node.style.setProperty("--al-columns", Math.max(...lines.map((line) => line.length)));
}

/** The largest size that fits. Each is tried, as a picture may change its layout with its width. */
function fit(frame, content) {
  frame.style.setProperty("--al-screen", Math.min(innerWidth / 1280, innerHeight / 720));
  let size = LARGEST;
  for (; size >= SMALLEST; size -= 5) {
    frame.style.setProperty("--al-fit", size / 100);
    const outputs = [...content.querySelectorAll(".jp-deck-mod-onscreen .jp-OutputArea-output")];
    const tooWide = outputs.some((output) => output.scrollWidth > output.clientWidth + 2);
    if (content.offsetHeight <= frame.clientHeight && (!tooWide || size <= LEGIBLE)) break;
  }
  frame.scrollTop = 0;
  return size;
}
