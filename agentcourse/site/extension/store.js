// The learner's files, which are those in the browser's storage. Only `original` needs a network.
import { strFromU8, strToU8 } from "./fflate.js";

export const SITE = new URL("../../../", import.meta.url);
export const PROGRESS = ".progress.json";

export const json = (bytes) => JSON.parse(strFromU8(bytes));
export const isHidden = (path) => path.split("/").some((name) => /^(\.|__pycache__$|__MACOSX$|$)/.test(name));

/** For a small note, whose failure must not stop a download when the disk is full. */
export function remember(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch (error) {
    console.warn(error);
  }
}

/** Of a notebook, only what a person writes: to run it is not to change it. */
export function written(path, bytes) {
  if (!path.endsWith(".ipynb")) return strFromU8(bytes, true);
  try {
    const cells = json(bytes).cells.map((cell) => [cell.cell_type, [cell.source].flat().join("")]);
    return JSON.stringify(cells.filter(([, source]) => source.trim()));
  } catch {
    return strFromU8(bytes, true);
  }
}

/** A file keeps an output as a list of lines. A Jupyter server joins them, and JupyterLite shows commas. */
export function withLinesJoined(notebook) {
  for (const { data } of notebook.cells?.flatMap((cell) => cell.outputs ?? []) ?? [])
    for (const [type, value] of Object.entries(data ?? {}))
      if (Array.isArray(value) && !type.endsWith("json")) data[type] = value.join("");
  return notebook;
}

export function bytesOf({ format, content }) {
  if (format === "base64") return strToU8(atob(content), true);
  return strToU8(format === "json" ? JSON.stringify(content, null, 1) : content);
}

/** As JupyterLite itself would keep it. */
function asModel(path, bytes) {
  try {
    // A text keeps its byte order mark, or it would come back as another file than it was.
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    if (path.endsWith(".ipynb")) return { format: "json", content: json(bytes) };
    return { format: "text", content: text };
  } catch {
    return { format: "base64", content: btoa(strFromU8(bytes, true)) };
  }
}

/** Events: `changed`, with the path, when anything but `write` saves a file, as Python or an upload does. */
export class Store extends EventTarget {
  #queue = Promise.resolve();
  #writing = null;

  constructor(contents) {
    super();
    this.contents = contents;
    this.drive = contents.defaultDrive;
    contents.fileChanged.connect((sender, { type, newValue }) => {
      const path = newValue?.path;
      if (type === "delete" || newValue.type === "directory" || path === this.#writing) return;
      if (path === PROGRESS || !isHidden(path)) this.dispatchEvent(new CustomEvent("changed", { detail: path }));
    });
  }

  /** Runs the action while no other tab, and nothing else in this one, is running one. */
  alone(action) {
    const locked = () => navigator.locks?.request(`agentcourse-work ${SITE}`, action) ?? action();
    return (this.#queue = this.#queue.then(locked, locked));
  }

  /** JupyterLite's record of a file or a folder, or null. */
  async entry(path) {
    return (await this.drive.storage).getItem(path);
  }

  async paths() {
    const found = [];
    await (await this.drive.storage).iterate(({ type }, path) => {
      if (type !== "directory" && !isHidden(path)) found.push(path);
    });
    return found;
  }

  async read(path) {
    const entry = await this.entry(path);
    return entry && entry.type !== "directory" ? bytesOf(entry) : null;
  }

  /** The site's own version. Null if it has none, and an error if the site can't be reached. */
  async original(path) {
    const address = new URL(`files/${path.split("/").map(encodeURIComponent).join("/")}`, SITE);
    const reply = await fetch(address, { cache: "no-cache" });
    return reply.ok ? new Uint8Array(await reply.arrayBuffer()) : null;
  }

  /** Call it from `alone`, after a look at what it replaces. */
  async write(path, bytes) {
    await this.#makeFolders(path);
    this.#writing = path;
    try {
      await this.contents.save(path, { type: "file", ...asModel(path, bytes) });
    } finally {
      this.#writing = null;
    }
  }

  /** Writes under a free name, such as `a-loaded2.py`, and returns it. No copy is made twice. */
  async writeBeside(path, word, bytes) {
    for (let n = 1; ; n++) {
      const name = path.replace(/(\.[^./]*)?$/, `-${word}${n > 1 ? n : ""}$1`);
      const here = await this.read(name);
      if (!here) await this.write(name, bytes);
      if (!here || written(name, here) === written(name, bytes)) return name;
    }
  }

  /** Or a file would vanish with its folder, when a release drops that. */
  async keepFolders() {
    for (const path of await (await this.drive.storage).keys()) await this.#makeFolders(path);
  }

  async #makeFolders(path) {
    for (const { index } of path.matchAll(/\//g)) {
      const folder = path.slice(0, index);
      if (!(await this.entry(folder))) await this.contents.save(folder, { type: "directory", format: "json" });
    }
  }
}
