// The real model's files, in the browser's storage. Each part is named after its checksum.
import { SITE } from "./store.js";

const FOLDER = new URL("model/", SITE), NAME = `agentcourse-model ${SITE}`;
const SPARE = 50_000_000; // bytes that must stay free, for the learner's notebooks

/** Its `kind` is one that tab.py has words for. */
export class Trouble extends Error {
  constructor(kind, reason = "") {
    super(reason);
    this.kind = kind;
  }
}

const address = (sum) => new URL(`${sum}.part`, FOLDER).href;

async function isWhole(bytes, sum) {
  const found = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return [...found].map((byte) => byte.toString(16).padStart(2, "0")).join("") === sum;
}

export class Parts {
  /** `files` has each file's checksums, in order. */
  constructor(files) {
    this.files = files;
    this.sums = [...new Set(Object.values(files).flat())];
  }

  async stored() {
    return (await caches.has(NAME)) ? (await (await caches.open(NAME)).keys()).map(({ url }) => url) : [];
  }

  async missing() {
    const stored = await this.stored();
    return this.sums.filter((sum) => !stored.includes(address(sum)));
  }

  /** Fetch one more, and give the share that is here. `had` is what the last call gave. */
  async fetchNext(had) {
    const [sum, ...later] = await this.missing(), cache = await caches.open(NAME);
    if (!sum) return 1;
    if (1 - (later.length + 1) / this.sums.length < had) throw new Trouble("removed");
    const wanted = this.sums.map(address); // any other is an earlier release's
    for (const url of await this.stored()) if (!wanted.includes(url)) await cache.delete(url);
    const bytes = await this.#downloaded(sum);
    try {
      await cache.put(address(sum), new Response(bytes));
      // A download may stop after any part, so each leaves some room. A large test would be slow.
      await cache.put(address("spare"), new Response(new Uint8Array(later.length ? SPARE / 5 : SPARE)));
      await cache.delete(address("spare"));
    } catch {
      await this.remove();
      throw new Trouble("storage");
    }
    return 1 - later.length / this.sums.length;
  }

  async #downloaded(sum) {
    try {
      const response = await fetch(address(sum), { cache: "no-store", signal: AbortSignal.timeout(300_000) });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      const bytes = await response.arrayBuffer();
      if (!(await isWhole(bytes, sum))) throw new Error("SHA-256");
      return bytes;
    } catch (error) {
      throw new Trouble("network", error.message);
    }
  }

  /** Each file, whole. A changed byte would give wrong answers, and no error, so all are checked. */
  async read() {
    const cache = await caches.open(NAME), blobs = {};
    for (const sum of this.sums) {
      blobs[sum] = await (await cache.match(address(sum)))?.blob();
      if (blobs[sum] && (await isWhole(await blobs[sum].arrayBuffer(), sum))) continue;
      await cache.delete(address(sum));
      throw new Trouble("missing");
    }
    return Object.fromEntries(Object.entries(this.files).map(([name, sums]) => [name, new Blob(sums.map((sum) => blobs[sum]))]));
  }

  /** One by one, since a deleted cache keeps its room for as long as any page has it open. */
  async remove() {
    const cache = await caches.open(NAME);
    for (const url of await this.stored()) await cache.delete(url);
  }
}
