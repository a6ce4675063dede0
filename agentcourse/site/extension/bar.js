// The bar above JupyterLab: where the work is kept, and how to take it away or bring it back.
import { SITE, remember } from "./store.js";
import { Refused } from "./work.js";

const NAME = "agentcourse-name";
const URGENT = { cantSave: "danger", notKept: "danger", newWork: "warning" };

const pageOf = (name, code) => new URL(`../${name}${code === "en" ? "" : `.${code}`}.html`, SITE);
const isName = (text) => /[\p{L}\p{N}]/u.test(text);
const ACCEPT = "jp-mod-styled jp-mod-accept", REJECT = "jp-mod-styled jp-mod-reject";

function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export class Bar {
  #home = made("a");
  #state = made("span", { className: "al-safety", role: "status" });
  #news = made("span", { role: "status" }); // what the last action came to
  #dismiss = made("button", { className: "al-dismiss" }, "✕");
  #name = made("input", { value: localStorage.getItem(NAME) ?? "", autocomplete: "name" });
  #picker = made("input", { type: "file", accept: ".zip", hidden: true });
  #download = made("button", { className: ACCEPT });
  #load = made("button", { className: REJECT });
  #remove = made("button", { className: REJECT, hidden: true });
  #node = made("header", { className: "al-work" });
  #said = null; // the news, as a key and its values

  constructor(app, languages, classLanguage, work, risk, model) {
    Object.assign(this, { languages, classLanguage, work, risk, model });
    const news = made("p", {}, this.#news, this.#dismiss);
    this.#node.append(this.#home, this.#state, this.#name, this.#download, this.#load, this.#remove, this.#picker, news);
    this.#listen();
    this.#follow(new URLSearchParams(location.search).get("path") ?? "");
    app.shell.currentChanged.connect((shell, { newValue }) => newValue?.context && this.#follow(newValue.context.path));
    document.head.append(made("link", { rel: "stylesheet", href: new URL("bar.css", import.meta.url) }));
    document.body.prepend(this.#node);
    new ResizeObserver(() => {
      document.body.style.setProperty("--al-bar", `${this.#node.offsetHeight}px`);
      app.shell.update();
    }).observe(this.#node);
  }

  say(key, values = {}) {
    return this.languages[this.code][key].replace(/{(\w+)}/g, (all, each) => values[each]);
  }

  /** The action returns its news, if it has any. */
  async telling(action) {
    try {
      this.#said = await action();
    } catch (error) {
      this.#said = error instanceof Refused ? [error.message] : ["failed", { reason: error.message || error }];
    }
    this.#draw();
  }

  #listen() {
    const { work, risk, model } = this;
    risk.addEventListener("change", () => {
      if (risk.state === "newWork" && this.#said?.[0] === "downloaded") this.#said = null;
      this.#draw();
    });
    work.documents.addEventListener("beside", ({ detail }) => this.telling(() => ["other", { name: detail }]));
    addEventListener("offline", () => this.telling(() => ["offline"]));
    addEventListener("online", () => this.#said?.[0] === "offline" && this.telling(() => null));
    this.#dismiss.onclick = () => this.telling(() => null);
    this.#name.oninput = () => remember(NAME, this.#name.value);
    this.#download.onclick = () => this.telling(() => this.#downloaded());
    this.#load.onclick = () => this.#picker.click();
    this.#remove.onclick = () => this.telling(() => model.remove().then(() => ["removed"]));
    const showRemove = async () => (this.#remove.hidden = !(await model.isStored()));
    model.onChange(showRemove);
    showRemove();
    this.#picker.onchange = () => this.telling(() => this.#loaded());
    // The README's link to a page of the site, which JupyterLab would look for among the files.
    addEventListener("click", (event) => {
      const link = event.target.closest?.("a.al-install");
      if (!link) return;
      event.preventDefault();
      event.stopPropagation();
      open(pageOf("install", link.lang));
    }, { capture: true });
    this.#home.onclick = async (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return; // it opens in another tab
      event.preventDefault();
      await work.documents.saveAll();
      risk.allowLeaving();
      location.assign(this.#home.href);
    };
  }

  /** In the language of the notebook that is open. Another file that names none changes nothing. */
  #follow(path) {
    const named = path.split(/[/.]/).find((part) => Object.hasOwn(this.languages, part));
    const otherwise = path.endsWith(".ipynb") ? "en" : (this.code ?? "en");
    this.code = this.#node.lang = path.startsWith("class/") ? this.classLanguage : (named ?? otherwise);
    this.#home.href = pageOf("index", this.code);
    this.#home.textContent = `◂ ${this.say("home")}`;
    this.#name.placeholder = this.#name.ariaLabel = this.say("name");
    this.#download.textContent = this.say("download");
    this.#load.textContent = this.say("load");
    this.#remove.textContent = this.say("remove");
    this.#dismiss.ariaLabel = this.say("dismiss");
    this.#draw();
  }

  #draw() {
    const { state } = this.risk;
    // A screen reader reads a status out each time that it is set.
    const show = (node, text) => node.textContent === text || (node.textContent = text);
    this.#node.dataset.urgency = URGENT[state] ?? "";
    show(this.#state, this.say(state));
    show(this.#news, this.#said ? this.say(...this.#said) : "");
  }

  async #downloaded() {
    if (!isName(this.#name.value) && !(await this.#askName())) return null;
    const who = isName(this.#name.value) ? this.#name.value.trim() : "";
    const href = URL.createObjectURL(new Blob([await this.risk.clearedBy(() => this.work.zipped(who))]));
    const link = made("a", { href, download: `${who ? `${who} - ` : ""}hand-in.zip` });
    link.click();
    return [who ? "downloaded" : "unnamed", { name: link.download }];
  }

  /** Whether to go on, with a name or without. */
  #askName() {
    const name = made("input", { required: true, autocomplete: "name", pattern: ".*[\\p{L}\\p{N}].*" });
    const form = made("form", { method: "dialog" },
      made("label", {}, this.say("name"), name),
      made("p", {}, this.say("whyName")),
      made("button", { className: ACCEPT, value: "named" }, this.say("download")),
      made("button", { className: REJECT, value: "unnamed", formNoValidate: true }, this.say("withoutName")),
    );
    const dialog = made("dialog", { ariaLabel: this.say("download"), closedBy: "any" }, form);
    this.#node.append(dialog);
    dialog.showModal();
    return new Promise((resolve) => {
      dialog.onclose = () => {
        if (dialog.returnValue === "named") remember(NAME, (this.#name.value = name.value));
        dialog.remove();
        resolve(!!dialog.returnValue);
      };
    });
  }

  async #loaded() {
    const bytes = new Uint8Array(await this.#picker.files[0].arrayBuffer());
    this.#picker.value = ""; // or the same file couldn't be chosen again
    const { who, count, beside } = await this.work.load(bytes);
    remember(NAME, (this.#name.value ||= who));
    return [beside.length ? "beside" : count ? "loaded" : "nothingNew", { count, names: beside.join(", ") }];
  }
}
