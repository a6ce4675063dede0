// What a room sees of the slide that is showing, once it has been laid out.
async () => {
  const panel = jupyterapp.shell.currentWidget;
  // A folded output opens a frame late, and the slide is then fitted again.
  for (let before; before !== (before = panel.content.viewportNode.offsetHeight); )
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const isSeen = (node) => node.checkVisibility({ visibilityProperty: true }) && node.offsetHeight > 0;
  const cells = panel.content.widgets.filter((cell) => isSeen(cell.node));
  const seen = (selector) => cells.flatMap((cell) => [...cell.node.querySelectorAll(selector)]).filter(isSeen);
  const having = (selector) =>
    cells.filter((cell) => [...cell.node.querySelectorAll(selector)].some(isSeen)).map((cell) => cell.model.id);
  const size = (node) => parseFloat(getComputedStyle(node).fontSize) * node.currentCSSZoom;
  const textOf = (nodes) => nodes.map((node) => node.innerText).join("\n");
  const foot = document.querySelector(".jp-Deck-Remote").getBoundingClientRect().top + 4;
  const spills = (node) => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > foot || node.scrollWidth > node.clientWidth + 2;
  };
  const [number, total] = panel.node.dataset.slide.split(" / ").map(Number);
  const prose = ".jp-MarkdownOutput :is(p, li, td)";
  return {
    number,
    total,
    text: textOf(cells.map((cell) => cell.node)),
    title: textOf(seen("h1")),
    cells: cells.map((cell) => cell.model.id),
    code: having(".cm-editor"),
    outputs: having(".jp-Cell-outputWrapper"),
    prose: seen(prose).map((node) => node.textContent),
    // A lesson's note stays folded on a slide too.
    unseen: cells.flatMap((cell) => [...cell.node.querySelectorAll(prose)]).filter((node) => !isSeen(node) && !node.closest(".al-note")).map((node) => node.textContent),
    says: seen(prose).some((node) => [...node.childNodes].some((each) => each.nodeType === Node.TEXT_NODE && /\p{L}/u.test(each.data))),
    overflows: seen(".jp-MarkdownOutput, .cm-scroller, .jp-OutputArea-output").some(spills),
    halved: seen(".al-stage").flatMap(halvedLines),
    sizes: { prose: seen(prose).map(size), code: seen(".cm-line").map(size), outputs: seen(".jp-OutputArea-output").map((node) => 14 * node.currentCSSZoom) },
  };
}
