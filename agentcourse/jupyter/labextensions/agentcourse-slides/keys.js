// A clicker's keys, wherever the focus is. JupyterLab's shortcuts would come after a slider's own.
// Many of those shortcuts edit the notebook, so outside a code editor it hears only a few keys.

// The second direction is for a deck with subslides.
const FORWARD = ["forward", "down"];
const BACK = ["back", "up"];
const KEYS = {
  PageDown: FORWARD, ArrowRight: FORWARD, ArrowDown: FORWARD,
  PageUp: BACK, ArrowLeft: BACK, ArrowUp: BACK,
  Home: ["first"], End: ["last"],
};
const BLANKS = ["b", "B", "."];
const TEXT_BOX = `textarea, [contenteditable=true],
  input:not([type=checkbox], [type=radio], [type=range], [type=button])`;

export function listenForKeys(manager) {
  const screen = document.body.classList;
  const isPresenting = () => document.body.dataset.jpDeckMode && manager.activePresenter;
  const take = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  const pressed = (event) => {
    const target = event.composedPath()[0];
    if (!isPresenting() || target.closest(".jp-Dialog, .lm-Menu")) return;
    const chord = event.altKey || event.ctrlKey || event.metaKey;
    const panel = manager.activeWidget;
    if (screen.contains("al-blank")) {
      if (!event.repeat) screen.remove("al-blank");
      take(event);
    } else if (addsACell(event, panel)) {
      take(event);
    } else if (target.closest(TEXT_BOX)) {
      if (!chord && !event.shiftKey && leavesItsCell(event.key, target, panel)) take(event);
    } else if (BLANKS.includes(event.key) && !chord) {
      if (!event.repeat) screen.add("al-blank");
      take(event);
    } else if (KEYS[event.key] && !chord && !event.shiftKey) {
      take(event);
      manager.go(...KEYS[event.key]);
    } else if (!isHarmless(event)) {
      event.stopImmediatePropagation(); // the browser still acts, as on Tab, or Enter on a button
    }
  };
  window.addEventListener("keydown", pressed, { capture: true });
  window.addEventListener("click", () => screen.remove("al-blank"));

  // A double click would open prose in an editor, where a clicker's keys would type.
  const onProse = (event) => isPresenting() && event.target.closest(".jp-MarkdownCell") && take(event);
  window.addEventListener("dblclick", onProse, { capture: true });
}

/** Running a cell, saving, and Escape. */
function isHarmless({ key, ctrlKey, metaKey, shiftKey }) {
  const accel = ctrlKey || metaKey;
  return key === "Escape" || (key === "Enter" && (accel || shiftKey)) || (key === "s" && accel);
}

/** Alt+Enter always does, and Shift+Enter in the last cell. */
function addsACell({ key, altKey, shiftKey }, { content }) {
  const isLast = content.activeCell && content.activeCell === content.widgets.at(-1);
  return key === "Enter" && (altKey || (shiftKey && isLast));
}

/** From either end of its text, an editor would hand the cursor to a cell on another slide. */
function leavesItsCell(key, target, panel) {
  if (!target.closest(".al-deck .jp-InputArea-editor")) return false;
  const { editor, model } = panel.content.activeCell;
  const edge = { ArrowUp: 0, ArrowDown: model.sharedModel.getSource().length }[key];
  return editor.getOffsetAt(editor.getCursorPosition()) === edge;
}
