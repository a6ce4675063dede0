// The texts in a stage of which a line is cut through, by the top or the foot of a box around it.
(stage) => [...stage.querySelectorAll("*")].filter((each) => each.checkVisibility({ visibilityProperty: true }) && !each.matches("details:not([open])")).flatMap((element) => {
  const edges = [];
  for (let box = element; box !== stage; box = box.parentElement) {
    const { top, bottom } = box.getBoundingClientRect();
    if (getComputedStyle(box).overflowY !== "visible") edges.push([top, bottom]);
  }
  const isHalved = ({ top, bottom, height }) => {
    const seen = Math.min(bottom, ...edges.map((edge) => edge[1])) - Math.max(top, ...edges.map((edge) => edge[0]));
    return seen > height / 4 && seen < (3 * height) / 4;
  };
  return [...element.childNodes].filter((node) => {
    const range = new Range();
    range.selectNode(node);
    return node.nodeType === Node.TEXT_NODE && node.data.trim() && [...range.getClientRects()].some(isHalved);
  }).map((node) => node.data.trim().slice(0, 50));
})
