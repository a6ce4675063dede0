// Fills in the blank stages that page.py made. Every text goes in as a text node, never as HTML.
const data = JSON.parse(document.getElementById("data").textContent);
const { requests, models, read } = data;
const steps = data.steps.map(([kind, turn, cycle, count, request]) => ({ kind, turn, cycle, count, request: requests[request] }));
const messages = data.messages.map(([role, text, asked = []]) => ({ role, text, asked: asked.map(n => requests[n]) }));
const MESSAGES_SHOWN = 30, TILES_SHOWN = 300, STEPS_SHOWN = 40, CHARACTERS_SHOWN = 100_000;
const HUES = { request: "model", execute: "world", observe: "system", user: "grey", added: "grey", cut: "grey" };
const slider = document.getElementById("step"), most = read.reduce((a, b) => Math.max(a, b), 1);

function make(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}
const leadsTo = (step, node) => ((node.dataset.step = step), node);
const words = (key, value) => WORDS[key].replace(/{\w+}/, value);
const clip = (text, limit) => (text.length > limit ? text.slice(0, limit) + "…" : text);
const isDecision = step => step.kind in WORDS.choices;
const parameters = ({ parameters: given }) =>
  typeof given === "string" ? given : `{${Object.entries(given).map(([name, json]) => `${JSON.stringify(name)}: ${json}`).join(", ")}}`;

// A tile is a cycle, or the start of a turn.
const tiles = [], decisions = [];
steps.forEach((step, number) => {
  if (isDecision(step)) tiles.push({ first: number, read: read[decisions.push(number) - 1] });
  else if (step.turn !== steps[number - 1]?.turn) tiles.push({ first: number });
  step.tile = tiles.length - 1;
  tiles.at(-1).end = number + 1;
  if (step.count) messages[step.count - 1].step ??= number;
  if (step.kind === "user") tiles.at(-1).goal = messages[step.count - 1];
  step.goal = step.kind === "user" ? messages[step.count - 1] : steps[number - 1]?.goal;
});

function drawTile({ first, end, read, goal }) {
  const own = steps.slice(first, end), asked = [...new Set(own.map(step => step.request))].filter(Boolean);
  const failed = asked.some(request => request.failed), repeated = asked.some(request => request.earlier !== null);
  let label = [make("b", "", words("turn", own[0].turn)), " " + clip(goal?.text ?? "", 80)];
  if (read !== undefined) {
    const what = asked.length ? clip(asked[0].tool, 64) + (asked.length > 1 ? ` +${asked.length - 1}` : "") : WORDS.choices[own[0].kind];
    const given = asked[0]?.parameters ?? "", about = typeof given === "string" ? given : Object.values(given)[0] ?? "";
    label = [make("b", "", own[0].cycle), ` ${failed ? "✕ " : ""}${repeated ? "↻ " : ""}${what} `, make("i", "", clip(about, 80))];
  }
  const button = leadsTo(goal?.step ?? asked[0]?.answered ?? asked[0]?.asked ?? first, make("button", "", ...label));
  button.title = button.textContent;
  button.style.setProperty("--read", `${(100 * (read ?? 0)) / most}%`);
  const marks = own.slice(0, STEPS_SHOWN).map(({ kind }, n) => {
    const [phase, status] = kind.split(" "), mark = leadsTo(first + n, make("button", ""));
    mark.style.setProperty("--hue", `var(--${status === "failed" ? "bad" : HUES[phase] ?? "model"})`);
    return Object.assign(mark, { tabIndex: -1, title: `${first + n} ${WORDS.phases[phase] ?? ""}` });
  });
  return make("div", `tile${read === undefined ? " turn" : ""}${failed ? " failed" : ""}`, button, make("div", "al-marks", ...marks));
}

let firstTile;
function drawOverview(step, number) {
  const box = document.querySelector(".al-tiles"), first = step.tile - (step.tile % TILES_SHOWN);
  if (first !== firstTile) box.replaceChildren(...tiles.slice(first, first + TILES_SHOWN).map(drawTile));
  firstTile = first;
  box.querySelectorAll(".now").forEach(node => node.classList.remove("now"));
  const tile = box.children[step.tile - first];
  for (const node of [tile, tile.querySelector(`.al-marks [data-step="${number}"]`)]) node?.classList.add("now");
  box.scrollTop = Math.min(tile.offsetTop - 2, Math.max(box.scrollTop, tile.offsetTop + tile.offsetHeight + 2 - box.clientHeight));
}

function drawContext(number) {
  const canvas = document.getElementById("context");
  if (!canvas) return;
  const width = (canvas.width = canvas.clientWidth * devicePixelRatio), height = (canvas.height = canvas.clientHeight * devicePixelRatio);
  const pen = canvas.getContext("2d"), each = width / read.length, now = decisions.findLastIndex(step => step <= number);
  const bar = (n, least) => pen.fillRect(n * each, height, Math.max(least, each > 4 ? each - 1 : each), (-height * read[n]) / most);
  pen.fillStyle = "#a9cbe8";
  for (let n = 0; n < read.length; n += Math.ceil(1 / each)) bar(n, 1.5);
  pen.fillStyle = "#0e4f8a";
  bar(now, 3);
}

function drawMessage(message, step) {
  const isNewest = message === messages[step.count - 1];
  const look = !isNewest ? (message === step.goal ? "al-goal al-earlier" : "al-earlier") : steps[message.step] === step ? "al-new" : "";
  const text = make(message.role === "tool" ? "q" : "span", "al-said", clip(message.text, isNewest && message.role !== "tool" ? 300 : 120).replace(/\s+/g, " "));
  const asked = message.asked.slice(0, 10).map(each => make("code", "", " ", make("b", "", clip(each.tool, 64)), " " + clip(parameters(each), 200)));
  return leadsTo(message.step, make("div", `al-message al-from-${message.role} ${look}`, make("span", "al-tag", WORDS.roles[message.role]), " ", text, ...asked));
}

function drawStage(step) {
  const stage = document.getElementById(step.kind.replace(" ", "-")).content.cloneNode(true), request = step.request;
  const fill = (selector, ...children) => stage.querySelectorAll(selector).forEach(node => node.replaceChildren(...children));
  const shown = messages.slice(Math.max(0, step.count - MESSAGES_SHOWN), step.count);
  if (step.goal && !shown.includes(step.goal)) shown.unshift(step.goal);
  const hidden = step.count > shown.length ? [make("div", "al-more", words("earlier", step.count - shown.length))] : [];
  fill(".al-cycle", words("turn", step.turn) + (step.cycle && step.kind !== "cut" ? " · " + words("cycle", step.cycle) : ""));
  fill(".al-who", (stage.querySelector(".al-who").title = models[step.turn - 1]));
  fill(".al-label > :last-child", words("messages", step.count));
  fill(".al-stack > div", ...hidden, ...shown.map(message => drawMessage(message, step)));
  if (request) {
    fill(".al-caption code, .al-request b", clip(request.tool, 64));
    fill(".al-focus > code", ...clip(request.tool, 64).split(/(?<=_)/).flatMap(part => [part, make("wbr", "")]));
    fill(".al-request .al-arguments", clip(parameters(request), 600));
    fill(".al-observation .al-long, .al-result code", clip(resultOf(request) ?? "", 200) || WORDS.empty);
    if (request.asked === null) fill(".al-outward", make("div", "al-vacant", WORDS.unasked));
    if (request.answered === null) fill(".al-inward", make("div", "al-vacant", WORDS.unanswered));
  }
  document.getElementById("screen").replaceChildren(stage);
}

const resultOf = request => messages[steps[request.answered]?.count - 1]?.text;

// A browser stalls on megabytes of wrapped text, so the rest of a long one waits for a click.
function whole(text) {
  const rest = text.slice(CHARACTERS_SHOWN), more = make("button", "", words("more", rest.length));
  more.onclick = () => more.replaceWith(...whole(rest));
  return [make("pre", "", text.slice(0, CHARACTERS_SHOWN) || WORDS.empty), ...(rest ? [more] : [])];
}

function drawRequest(request) {
  const given = request.parameters, parts = typeof given === "string" ? whole(given) : [];
  for (const [name, json] of typeof given === "string" ? [] : Object.entries(given)) {
    const hasLines = json.startsWith('"') && json.includes("\\n");
    parts.push(...whole(hasLines ? `${name}:\n${JSON.parse(json)}` : `${name}: ${json}`));
  }
  if (request.earlier !== null) parts.push(make("div", "note", leadsTo(request.earlier, make("button", "", "↻ " + WORDS.repeat))));
  return make("section", "al-request", make("span", "al-tag", WORDS.request), make("pre", "", make("b", "", request.tool)), ...parts);
}

function drawWhole({ kind, count, request }) {
  const card = (look, tag, text) => make("section", look, make("span", "al-tag", tag), ...whole(text));
  const { role, text, asked } = messages[count - 1] ?? {}, cards = [];
  if (request) {
    if (request.asked !== null) cards.push(drawRequest(request));
    if (kind !== "request") cards.push(request.failed ? card("al-bad", WORDS.error, resultOf(request)) : card("al-observation", WORDS.roles.tool, resultOf(request)));
  } else if (kind !== "cut") {
    if (text || !asked.length) cards.push(card(`al-from-${role}`, WORDS.roles[role], text));
    cards.push(...asked.slice(0, STEPS_SHOWN).map(drawRequest));
  }
  document.getElementById("whole").replaceChildren(...cards);
}

function go(wanted) {
  slider.value = wanted; // the slider keeps itself within the conversation
  const number = slider.valueAsNumber, step = steps[number];
  document.getElementById("position").textContent = `${number} / ${slider.max}`;
  drawOverview(step, number);
  drawContext(number);
  drawStage(step);
  drawWhole(step);
}

const STEP_OF = {
  requests: request => request.asked,
  errors: request => (request.failed ? request.answered : null),
  repeats: request => (request.earlier === null ? null : request.asked),
  unanswered: request => (request.answered === null ? request.asked : null),
};
addEventListener("click", ({ target, offsetX }) => {
  const { step, what, tool } = target.closest("[data-step], [data-what]")?.dataset ?? {};
  if (step) go(step);
  if (target.id === "context") go(decisions[Math.floor((read.length * offsetX) / target.clientWidth)] ?? slider.value);
  if (what) {
    const found = requests.filter(request => tool === undefined || request.tool === tool).map(STEP_OF[what]).filter(n => n !== null).sort((a, b) => a - b);
    go(found.find(n => n > slider.valueAsNumber) ?? found[0]);
  }
});
addEventListener("keydown", event => {
  const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault(); // or the slider would take a step of its own
  go(slider.valueAsNumber + by);
});
document.getElementById("back").onclick = () => go(slider.valueAsNumber - 1);
document.getElementById("next").onclick = () => go(slider.valueAsNumber + 1);
slider.oninput = () => go(slider.value);
slider.max = steps.length - 1;
go(steps.findIndex(step => step.kind === "user"));
