// Saves what is open, in JupyterLab's place. Its own saving compares clocks, and then asks whether
// to overwrite. This compares what is written, and never asks: a file that changed elsewhere is
// read again, and if it changed here too, both versions are kept.
import { strFromU8 } from "./fflate.js";
import { SITE, bytesOf, json, withLinesJoined, written } from "./store.js";

const EVERY = 1000; // milliseconds

/** Events: `changed`, when a save held new writing; `beside`, with a name; `failing`. */
export class Documents extends EventTarget {
  #agreed = new Map(); // by each open document, its writing and the stored file's when they last matched
  #failed = new Set();
  #tabs = new BroadcastChannel(`agentcourse-saved ${SITE}`);

  constructor(app, store) {
    super();
    this.registry = app.docRegistry;
    this.store = store;
    store.contents.fileChanged.connect((sender, { type, newValue }) => {
      if (type !== "delete") this.#tabs.postMessage(newValue.path);
    });
    this.#tabs.onmessage = ({ data }) => document.hidden || this.saveAll(({ path }) => path === data);
    store.addEventListener("changed", ({ detail }) => this.saveAll(({ path }) => path === detail));
    document.addEventListener("visibilitychange", () => this.refresh());
    addEventListener("blur", () => this.saveAll());
    const again = () => setTimeout(() => this.saveAll().then(again), EVERY);
    again();
  }

  get isFailing() {
    return this.#failed.size > 0;
  }

  async keep(context) {
    await context.ready;
    if (this.#agreed.has(context) || !this.#format(context)) return;
    const revert = context.revert.bind(context);
    context.save = () => this.#save(context);
    context.revert = () => this.store.alone(() => revert().then(() => this.#begin(context)));
    context.disposed.connect(() => {
      this.#agreed.delete(context);
      this.#note(context, false);
    });
    this.#begin(context);
  }

  /** It never fails. What couldn't be saved is left in `unsaved`. */
  saveAll(which = ({ model }) => model.dirty) {
    return Promise.allSettled([...this.#agreed.keys()].filter(which).map((each) => this.#save(each)));
  }

  /** Takes in what has changed elsewhere, too. */
  refresh() {
    return this.saveAll(() => true);
  }

  unsaved() {
    const open = [...this.#agreed.keys()].filter(({ model }) => model.dirty);
    return open.map((context) => [context.path, this.#bytes(context)]);
  }

  async #save(context) {
    try {
      await this.store.alone(() => this.#match(context));
      this.#note(context, false);
    } catch (error) {
      this.#note(context, !context.isDisposed);
      throw error;
    }
  }

  async #match(context) {
    const { path, model } = context, stored = await this.store.read(path);
    if (context.isDisposed) return;
    const agreed = this.#agreed.get(context), bytes = this.#bytes(context);
    const here = written(path, bytes), there = stored && written(path, stored);
    const changedHere = here !== agreed.here && here !== there;
    const changedThere = !!stored && there !== agreed.there && here !== there;
    if (changedThere && !changedHere) return this.#show(context, stored);
    if (changedThere) {
      const detail = await this.store.writeBeside(path, "other", stored);
      this.dispatchEvent(new CustomEvent("beside", { detail }));
    }
    if (!changedHere && !model.dirty) return void Object.assign(agreed, { here, there });
    await this.store.write(path, bytes);
    Object.assign(agreed, { here, there: here });
    if (changedHere) this.dispatchEvent(new Event("changed"));
    // The learner may have typed on.
    if (!context.isDisposed) model.dirty = strFromU8(this.#bytes(context)) !== strFromU8(bytes);
  }

  #show(context, bytes) {
    const { path, model } = context;
    if (this.#format(context) === "json") model.fromJSON(withLinesJoined(json(bytes)));
    else model.fromString(strFromU8(bytes).replace(/\r\n?/g, "\n"));
    model.sharedModel.clearUndoHistory();
    model.dirty = false;
    this.#agreed.set(context, { here: written(path, this.#bytes(context)), there: written(path, bytes) });
  }

  /** JupyterLab has just read the file. It may have tidied it, or another tab may have saved since. */
  #begin(context) {
    const here = written(context.path, this.#bytes(context));
    this.#agreed.set(context, { here, there: here });
    this.saveAll((each) => each === context);
  }

  /** Undefined for a picture or the like, which nobody edits. */
  #format(context) {
    return { json: "json", text: "text" }[this.registry.getModelFactory(context.factoryName)?.fileFormat];
  }

  #bytes(context) {
    const format = this.#format(context), { model } = context;
    return bytesOf({ format, content: format === "json" ? model.toJSON() : model.toString() });
  }

  #note(context, hasFailed) {
    const was = this.isFailing;
    hasFailed ? this.#failed.add(context) : this.#failed.delete(context);
    if (was !== this.isFailing) this.dispatchEvent(new Event("failing"));
  }
}
