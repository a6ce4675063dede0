// Granite's arithmetic and its tokenizer, in a worker. This is with_onnx.py's twin for browsers.
import * as ort from "./ort.jspi.min.js"; // the one build that reads weights from disk as it goes
import { Tokenizer } from "./tokenizers.min.js";

const CHUNK = 128; // tokens that are read in one go
const GROWTH = 32; // tokens by which the cache grows. It is small, since each pass copies all of it.
let session, tokenizer, about, empty;
let cached = [], cache;

const ANSWERS = {
  async load(files, threads) {
    const json = async (name) => JSON.parse(await files[name].text());
    const [words, config] = [await json("tokenizer.json"), await json("config.json")];
    tokenizer = new Tokenizer(words, {});
    const special = words.added_tokens.filter((each) => each.special).map((each) => [each.id, each.content]);
    about = { config, special, template: await files["chat_template.jinja"].text() };
    Object.assign(ort.env.wasm, {
      wasmBinary: await files["runtime.wasm"].arrayBuffer(),
      wasmPaths: { mjs: new URL("ort-wasm-simd-threaded.jspi.js", import.meta.url).href },
      numThreads: crossOriginIsolated ? threads : 1,
    });
    about.threads = ort.env.wasm.numThreads;
    session = await ort.InferenceSession.create(await files["granite.onnx"].arrayBuffer(), {
      externalData: [{ path: "granite.weights", data: files["granite.weights"] }],
      executionProviders: ["wasm"],
      enableMemPattern: false,
    });
    const caches = session.inputMetadata.filter(({ shape }) => shape.includes("room"));
    empty = Object.fromEntries(caches.map(({ name, shape }) => [name, new ort.Tensor("float32", [], shape.with(2, 0))]));
    return true;
  },
  about: () => about,
  encode: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
  decode: (tokens) => (tokens.length ? tokenizer.decode(tokens, { clean_up_tokenization_spaces: false }) : ""),

  /** The scores that follow each of the `last` tokens. */
  async read(tokens, last) {
    let kept = 0;
    while (kept < tokens.length - last && tokens[kept] === cached[kept]) kept++;
    for (; tokens.length - kept > CHUNK + last; kept += CHUNK) await pass(tokens.slice(0, kept + CHUNK), kept, 1);
    return pass(tokens, kept, last);
  },
};

async function pass(tokens, kept, last) {
  const numbers = (type, values, shape) => new ort.Tensor(type, values, shape);
  const fresh = tokens.slice(kept), wanted = [...fresh.keys()].slice(-last);
  // One token alone takes another path, which rounds in its own way. So it gets a twin.
  if (fresh.length === 1) fresh.push(fresh[0]);
  const length = kept + fresh.length;
  const made = await session.run({
    ...Object.fromEntries(Object.entries(kept ? cache : empty).map(([name, each]) => [name, withRoom(each, length)])),
    tokens: numbers("int64", fresh),
    wanted: numbers("int64", wanted),
    end: numbers("int32", [length - 1]),
    length: numbers("int32", [length], []),
  });
  [cached, cache] = [tokens, Object.fromEntries(Object.keys(empty).map((name) => [name, made[`new ${name}`]]))];
  return made.scores.data;
}

function withRoom(tensor, length) {
  const [, heads, room, size] = tensor.dims, more = length + GROWTH;
  if (length <= room && room <= length + CHUNK) return tensor; // it shrinks for a shorter conversation
  const data = new Float32Array(heads * more * size), kept = Math.min(room, more) * size;
  for (let head = 0; head < heads; head++) data.set(tensor.data.subarray(head * room * size).subarray(0, kept), head * more * size);
  return new ort.Tensor("float32", data, [1, heads, more, size]);
}

onmessage = ({ data: name, ports: [port] }) => {
  port.onmessage = async ({ data: { what, given } }) => {
    try {
      const value = await ANSWERS[what](...given);
      port.postMessage({ value }, value.buffer ? [value.buffer] : []);
    } catch (error) {
      port.postMessage({ error: String(error.message ?? error) });
    }
  };
  // An error in one of the runtime's threads would otherwise leave its pass waiting for ever.
  onerror = onunhandledrejection = (error) => port.postMessage({ error: String(error.reason ?? error) });
  // The browser frees this lock if the worker dies, which is how the page learns of that.
  navigator.locks.request(name, () => new Promise(() => port.postMessage({ value: true })));
};
