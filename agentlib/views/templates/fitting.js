// Fits each stage's text to its boxes, for a room that can't scroll. Old messages give way first,
// then the text shrinks, and only then does a box scroll, with its edge between two lines.
// The deck loads this file as it stands, so it can hold no template code.

/** Now, and whenever what is in `root` changes. Returns a way to fit at once, and one to stop. */
function keepStagesFitted(root) {
  const BOXES = ".al-caption, .al-specs, .al-card, .al-tools, .al-listed, .al-stack, .al-route";
  const LEGIBLE = 78, SMALLEST = 60; // per cent
  const FLOOR = 12; // px
  const overflows = box => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

  function shrink(box, least) {
    const pixels = () => parseFloat(getComputedStyle(box).fontSize) * (box.currentCSSZoom ?? 1);
    for (let size = parseInt(box.style.fontSize) || 96; size >= least && overflows(box) && pixels() > FLOOR; size -= 2) {
      box.style.fontSize = `${size}%`;
    }
  }

  function fold(box, messages) {
    for (const message of messages) if (overflows(box)) message.classList.add("al-folded");
  }

  function cutsALine(box) {
    const { top, bottom } = box.getBoundingClientRect();
    const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
      if (texts.currentNode.parentElement.matches("details:not([open])")) continue;
      range.selectNode(texts.currentNode);
      const crosses = (line, edge) => line.top + 2 < edge && edge < line.bottom - 2;
      if ([...range.getClientRects()].some(line => crosses(line, top) || crosses(line, bottom))) return true;
    }
    return false;
  }

  function fitOne(box) {
    if (box.closest(".al-blind")) shrink(box, 80);
    fold(box, [...box.querySelectorAll(":scope.al-stack .al-message:not(.al-goal)")].slice(0, -1));
    shrink(box, LEGIBLE);
    box.classList.toggle("al-tight", overflows(box));
    // In a route, what the model said on the way goes first. The start, a change and the end stay.
    const steps = [...box.querySelectorAll(":scope.al-route .al-message:not(.al-parted)")].slice(1, -1);
    fold(box, [...steps.filter(step => step.matches(".al-from-assistant")), ...steps]);
    shrink(box, SMALLEST);
  }

  function endBetweenLines(box) {
    const whole = box.offsetHeight;
    for (let less = 1; less < 40 && overflows(box) && cutsALine(box); less++) box.style.maxHeight = `${whole - less}px`;
  }

  function undo() {
    for (const box of root.querySelectorAll(BOXES)) box.style.fontSize = box.style.maxHeight = "";
    for (const each of root.querySelectorAll(".al-folded, .al-tight")) each.classList.remove("al-folded", "al-tight");
  }

  function fit() {
    undo();
    const boxes = [...root.querySelectorAll(BOXES)].filter(box => box.offsetHeight);
    boxes.forEach(fitOne);
    boxes.forEach(endBetweenLines);
  }

  const changed = new MutationObserver(fit), resized = new ResizeObserver(() => requestAnimationFrame(fit));
  root.classList.add("al-fitted");
  changed.observe(root, { childList: true, subtree: true });
  resized.observe(root);
  root.addEventListener("toggle", fit, true); // a long result has a fold of its own

  function stop() {
    changed.disconnect();
    resized.disconnect();
    root.removeEventListener("toggle", fit, true);
    root.classList.remove("al-fitted");
    undo();
  }
  return { fit, stop };
}
