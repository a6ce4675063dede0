// The real model, for all the notebooks of this tab. Python's half is agentlib/models/local/tab.py.
import { Parts, Trouble } from "./parts.js";
import { SITE } from "./store.js";

const MEMORY = 4; // gigabytes that a device must have
const PATIENCE = 120_000; // milliseconds, for the engine to start, or to answer
const THREADS = Math.min(navigator.hardwareConcurrency, 4);

const NEWS = "agentcourse-model"; // tells every tab and kernel that parts have come or gone

export class Model {
  #channel = new BroadcastChannel(crypto.randomUUID());
  #engine = null;
  #queue = Promise.resolve(); // the engine takes one question at a time
  #waiting = new Set(); // for each question that is open, what ends the wait for it
  #stoppedAt = -Infinity;

  /** `about` is null on a site that has no model. */
  constructor(app, about) {
    Object.assign(this, { about, parts: new Parts(about?.files ?? {}) });
    this.#channel.onmessage = async ({ data: { replyTo, what, given } }) => {
      const answer = await this.#answer(what, given);
      if (what === "fetch" || answer.trouble) tell(NEWS, {});
      tell(replyTo, { trouble: "", ...answer });
    };
    app.commands.commandExecuted.connect((sender, { id }) => {
      if (id.endsWith(":interrupt-kernel")) this.#stop();
    });
  }

  async state() {
    const missing = await (async () => this.parts.missing())().catch(() => null);
    const obstacles = {
      absent: !this.about,
      browser: !WebAssembly.Suspending,
      device: navigator.deviceMemory < MEMORY,
      window: !missing,
    };
    const obstacle = Object.keys(obstacles).find((kind) => obstacles[kind]) ?? "";
    return { channel: this.#channel.name, obstacle, ready: !obstacle && !missing.length };
  }

  async isStored() {
    return (await this.parts.stored().catch(() => [])).length > 0;
  }

  async remove() {
    this.#engine?.close(new Trouble("missing"));
    await navigator.locks.request(NEWS, () => this.parts.remove());
    tell(NEWS, {});
  }

  onChange(listener) {
    new BroadcastChannel(NEWS).onmessage = listener;
  }

  async #answer(what, given) {
    try {
      const value = await (what === "fetch" ? this.#fetch(...given) : this.#unlessStopped(what, given));
      return { value: value instanceof Float32Array ? value : JSON.stringify(value) };
    } catch (error) {
      return { trouble: error.kind ?? "engine", reason: error.message };
    }
  }

  #fetch(had) {
    return navigator.locks.request(NEWS, () => this.parts.fetchNext(had)); // two tabs take turns
  }

  #stop() {
    this.#stoppedAt = this.#waiting.size ? -Infinity : performance.now();
    for (const reject of this.#waiting) reject(new Trouble("interrupted"));
  }

  async #unlessStopped(what, given) {
    // A stop may also fall into the moment between two passes.
    if (what === "read" && this.#stoppedAt > performance.now() - 500) {
      this.#stoppedAt = -Infinity;
      throw new Trouble("interrupted");
    }
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#waiting.add(reject);
    this.#inTurn(what, given).then(resolve, reject);
    return promise.finally(() => this.#waiting.delete(reject));
  }

  #inTurn(what, given) {
    const answer = this.#queue.then(async () => {
      if (!this.#engine || this.#engine.isClosed) {
        const files = await this.parts.read();
        await (this.#engine = new Engine()).start(this.about.engine, files);
      }
      return this.#engine.ask(what, given);
    });
    this.#queue = answer.catch(() => {});
    return answer;
  }
}

/** A hidden frame, and the worker in it. After any trouble it is closed, which frees its memory. */
class Engine {
  #frame = Object.assign(document.createElement("iframe"), { hidden: true, className: "al-engine" });
  #port;
  #waiting = null;
  isClosed = false;

  async start(folder, files) {
    // Where that fails or stalls, it runs on one thread.
    await Promise.race([isolate().catch(() => {}), new Promise((resolve) => setTimeout(resolve, 10_000))]);
    if (this.isClosed) throw new Trouble("missing");
    const { port1, port2 } = new MessageChannel(), name = crypto.randomUUID();
    this.#port = port1;
    port1.onmessage = ({ data }) => (data.error ? this.close(new Error(data.error)) : this.#waiting.resolve(data.value));
    this.#frame.src = new URL(`${folder}/frame.html`, SITE);
    this.#frame.onload = () => this.#frame.contentWindow.postMessage(name, location.origin, [port2]);
    document.body.append(this.#frame);
    const late = setTimeout(() => this.close(new Trouble("start")), PATIENCE);
    try {
      await this.#reply();
      navigator.locks.request(name, () => this.close(new Error("crash")));
      await this.ask("load", [files, THREADS]);
    } finally {
      clearTimeout(late);
    }
  }

  ask(what, given) {
    this.#port.postMessage({ what, given });
    const late = setTimeout(() => this.close(new Error("time-out")), PATIENCE);
    return this.#reply().finally(() => clearTimeout(late));
  }

  close(why) {
    this.isClosed = true;
    this.#frame.remove();
    this.#waiting?.reject(why);
  }

  #reply() {
    return (this.#waiting = Promise.withResolvers()).promise;
  }
}

function tell(name, message) {
  const channel = new BroadcastChannel(name);
  channel.postMessage(message);
  channel.close();
}

async function isolate() {
  const { active, installing, waiting } = await navigator.serviceWorker.register(new URL("model/isolate.js", SITE));
  const worker = active ?? installing ?? waiting;
  while (!["activated", "redundant"].includes(worker.state)) await new Promise((resolve) => (worker.onstatechange = resolve));
}
