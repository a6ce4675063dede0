// A learner's work, out to a zip and in from one. The zip is the hand-in that `grade` reads.
import { strToU8, unzipSync, zipSync } from "./fflate.js";
import { PROGRESS, isHidden, json, written } from "./store.js";

const LABEL = "hand-in.json";
const FORMAT = "agentcourse.hand-in", VERSION = 1;
const MOST_BYTES = 500e6;

const folderOf = (path) => path.replace(/[^/]*$/, "");

/** Its message is a key of the bar's words. */
export class Refused extends Error {}

export class Work {
  constructor(store, documents) {
    this.store = store;
    this.documents = documents;
  }

  /** It needs no network, and no room in the browser's storage. */
  async zipped(name) {
    const { store } = this, files = {};
    await store.alone(async () => {
      for (const path of [...(await store.paths()), PROGRESS]) files[path] = await store.read(path);
    });
    const all = [...Object.entries(files), ...this.documents.unsaved()].filter(([, bytes]) => bytes);
    if (!all.length) throw new Refused("nothing");
    const label = { format: FORMAT, version: VERSION, name, assignment: "" };
    return zipSync({ ...Object.fromEntries(all), [LABEL]: strToU8(JSON.stringify(label)) });
  }

  /** Nothing that the learner wrote here is overwritten, and no version is kept twice. */
  async load(zip) {
    const { store } = this, { who, files, progress } = unpacked(zip), places = [], beside = [];
    await this.documents.saveAll();
    for (const [path, bytes] of files) {
      const original = await store.original(path).catch(() => null);
      const place = await store.alone(() => this.#bring(path, bytes, original && written(path, original)));
      if (place) places.push(place);
      if (place && place !== path) beside.push(place);
    }
    if (progress) await store.alone(async () => store.write(PROGRESS, withPasses(progress, await store.read(PROGRESS))));
    await this.documents.refresh();
    return { who, count: places.length, beside };
  }

  /** Returns where the file was written, or null if it adds nothing. */
  async #bring(path, bytes, untouched) {
    const { store } = this, saved = await store.read(path);
    const here = saved && written(path, saved), theirs = written(path, bytes);
    if (here === theirs) return null;
    if (!saved || here === untouched) return store.write(path, bytes).then(() => path);
    if (theirs === untouched) return null;
    // An earlier load may have put it beside, where the learner may have renamed it.
    for (const other of await store.paths())
      if (folderOf(other) === folderOf(path) && written(other, await store.read(other)) === theirs) return null;
    return store.writeBeside(path, "loaded", bytes);
  }
}

/** Two progress files as one, in which a pass stays a pass. An earlier one that is damaged adds nothing. */
export function withPasses(later, earlier) {
  try {
    const was = json(earlier).results, now = json(later);
    const passes = Object.entries(was).filter(([, status]) => status === "passed");
    return strToU8(JSON.stringify({ ...now, results: { ...was, ...now.results, ...Object.fromEntries(passes) } }));
  } catch {
    return later;
  }
}

function unpacked(zip) {
  let all, label, progress, size = 0;
  try {
    const filter = (file) => {
      if ((size += file.originalSize) > MOST_BYTES) throw new RangeError();
      return true;
    };
    all = inside(Object.entries(unzipSync(zip, { filter })).map(([name, bytes]) => [asPath(name), bytes]));
    label = json(all.get(LABEL));
    progress = all.has(PROGRESS) && json(all.get(PROGRESS));
  } catch {
    throw new Refused("damaged");
  }
  if (label?.format !== FORMAT || (progress && !progress.results)) throw new Refused("damaged");
  if (label.version > VERSION || progress?.version > 1) throw new Refused("newer");
  const files = [...all].filter(([path]) => path !== LABEL && !isHidden(path));
  return { who: String(label.name ?? ""), files, progress: all.get(PROGRESS) };
}

/** A Mac writes UTF-8 without saying so, with each accent apart. Windows may write backslashes. */
function asPath(name) {
  try {
    // Where the zip names no encoding, fflate gives one character for each byte.
    if (!/[^\0-\xff]/.test(name)) name = new TextDecoder("utf-8", { fatal: true }).decode(strToU8(name, true));
  } catch {
    // It was text already.
  }
  return name.normalize("NFC").replaceAll("\\", "/");
}

/** Less the folder that encloses them all, as one does when a hand-in is unpacked and zipped again. */
function inside(files) {
  const tops = new Set(files.filter(([path]) => !isHidden(path)).map(([path]) => path.split("/")[0]));
  const folder = `${[...tops][0]}/`, within = files.filter(([path]) => path.startsWith(folder));
  if (tops.size !== 1 || !within.length) return new Map(files);
  return inside(within.map(([path, bytes]) => [path.slice(folder.length), bytes]));
}
