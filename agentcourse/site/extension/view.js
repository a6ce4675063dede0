// What a visitor sees of JupyterLab: a notebook that fills a phone, at the place that a link named.
const NARROW = matchMedia("(max-width: 800px)");
const ASKED = new URLSearchParams(location.search);
const anchor = (text) => text.trim().toLowerCase().replaceAll(" ", "-").replace(/[^\p{L}\p{N}_-]/gu, "");

/** The list of files would take most of a narrow screen, so it closes when a file opens. */
export function makeRoom(app, opener) {
  const close = () => {
    if (!NARROW.matches) return;
    app.shell.collapseLeft();
    app.shell.collapseRight();
  };
  opener.opened.connect(close);
  app.restored.then(close);
  NARROW.addEventListener("change", close);
  // JupyterLite opens the list once more, to show in it the file that its address named.
  const once = (sender, { id, result }) => {
    if (id !== "docmanager:show-in-file-browser") return;
    app.commands.commandExecuted.disconnect(once);
    result.finally(close);
  };
  if (ASKED.has("path")) app.commands.commandExecuted.connect(once);
}

/** JupyterLite misses an anchor in its own address, in a notebook that is opening, and as GitHub spells it. */
export function keepAnchors(opener) {
  const mended = new WeakSet();
  opener.opened.connect((sender, widget) => {
    if (mended.has(widget)) return;
    mended.add(widget);
    const setFragment = widget.setFragment.bind(widget);
    widget.setFragment = async (fragment) => {
      await widget.revealed;
      const wanted = anchor(decodeURIComponent(fragment)), { cells } = widget.context.model;
      const index = [...(cells ?? [])].findIndex((cell) => cell.type === "markdown" && headingIn(cell.sharedModel.source, wanted));
      if (index >= 0) return hold(widget.content, index, wanted);
      const words = !cells && headingIn(widget.context.model.toString(), wanted);
      setFragment(words ? `#${words.replaceAll(" ", "-")}` : fragment);
    };
    if (ASKED.has("heading") && widget.context.path === ASKED.get("path")) {
      widget.setFragment(`#${encodeURIComponent(ASKED.get("heading"))}`);
      ASKED.delete("heading");
    }
  });
}

function headingIn(markdown, wanted) {
  const headings = [...markdown.matchAll(/^#+ (.*)/gm)].map(([, words]) => words.replace(/[`*]/g, "").trim());
  return headings.find((words) => anchor(words) === wanted);
}

/** The cells above it grow as they are drawn, so the heading is kept in view until the reader acts. */
function hold(notebook, index, wanted) {
  const cell = notebook.widgets[(notebook.activeCellIndex = index)];
  const growth = new ResizeObserver(() => {
    const heading = [...cell.node.querySelectorAll("h1, h2, h3, h4, h5, h6")].find((each) => anchor(each.textContent) === wanted);
    (heading ?? cell.node).scrollIntoView();
  });
  growth.observe(notebook.viewportNode);
  for (const act of ["pointerdown", "wheel", "keydown"]) addEventListener(act, () => growth.disconnect(), { once: true, capture: true });
}
