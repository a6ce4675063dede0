// Whether the browser will keep the work, and whether any of it is in no download yet.
import { beginning } from "./releases.js";
import { PROGRESS, SITE, remember, written } from "./store.js";

const NEW_WORK = `agentcourse-new-work ${SITE}`;

/** Events: `change`. */
export class Risk extends EventTarget {
  #isPromised = false; // by the browser, not to clear the storage by itself
  #reachesFiles = true;
  #workedHere = false;

  constructor(store, documents) {
    super();
    this.store = store;
    this.documents = documents;
    for (const each of [store, documents]) each.addEventListener("changed", () => this.#note(true));
    documents.addEventListener("failing", () => this.#tell());
    addEventListener("storage", ({ key }) => key === NEW_WORK && this.#tell());
    // To close a private window is to lose it all, so the browser asks first.
    addEventListener("beforeunload", (event) => {
      if (this.#workedHere && this.#hasNewWork && !this.#isPromised) event.preventDefault();
    });
  }

  get #hasNewWork() {
    return localStorage.getItem(NEW_WORK) === "true";
  }

  /** A key of the bar's words. */
  get state() {
    if (this.documents.isFailing) return "cantSave";
    if (!this.#reachesFiles) return "notKept";
    if (this.#isPromised) return "kept";
    return this.#hasNewWork ? "newWork" : "mayClear";
  }

  async assess(serviceWorker) {
    // A kernel that starts before this worker does gets a folder that nothing keeps.
    this.#reachesFiles = !!navigator.serviceWorker && (await serviceWorker.ready.then(() => true, () => false));
    // So far it is only registered. JupyterLite does that anew on a second visit, too.
    if (this.#reachesFiles) await Promise.race([navigator.serviceWorker.ready, new Promise((late) => setTimeout(late, 10_000))]);
    if (localStorage.getItem(NEW_WORK) === null) remember(NEW_WORK, await this.#hasWork());
    this.#isPromised = !!(await navigator.storage?.persisted());
    this.#tell();
    // Some browsers ask the learner, who may take their time.
    navigator.storage?.persist().then((granted) => {
      this.#isPromised = granted;
      this.#tell();
    });
  }

  /** Makes a download. Work that is saved meanwhile counts as new. */
  async clearedBy(download) {
    await this.documents.saveAll();
    const had = this.#hasNewWork;
    this.#note(false);
    try {
      return await download();
    } catch (error) {
      if (had) this.#note(true);
      throw error;
    }
  }

  /** For a link within the site, which closes no window. */
  allowLeaving() {
    this.#workedHere = false;
  }

  async #hasWork() {
    for (const path of await this.store.paths())
      if (written(path, await this.store.read(path)) !== beginning(path)) return true;
    return !!(await this.store.entry(PROGRESS));
  }

  #note(isNew) {
    this.#workedHere = isNew;
    remember(NEW_WORK, isNew);
    this.#tell();
  }

  #tell() {
    this.dispatchEvent(new Event("change"));
  }
}
