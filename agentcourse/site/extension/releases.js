// A saved file hides the site's own for good, and opening a notebook is enough to save it.
// So this notes what each one began as, and brings a new release in as `update` does at home.
import { SITE, isHidden, written } from "./store.js";

const RELEASE = `agentcourse-release ${SITE}`, BEGAN = `agentcourse-began ${SITE} `;

/** The writing of the site's own version, when the file was first saved. Null if unknown. */
export const beginning = (path) => localStorage.getItem(BEGAN + path);

export function noteBeginnings(store) {
  store.contents.fileChanged.connect(async (sender, { type, newValue }) => {
    const path = newValue?.path;
    if (type !== "save" || newValue.type === "directory" || isHidden(path) || beginning(path) !== null) return;
    const original = await store.original(path).catch(() => undefined); // offline: at the next save
    if (original !== undefined) localStorage.setItem(BEGAN + path, original ? written(path, original) : "");
  });
}

/** Returns the names of the new versions that went beside a learner's work. */
export async function catchUp(store, release) {
  const beside = [];
  if (localStorage.getItem(RELEASE) === release) return beside;
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith(BEGAN))) {
    const path = key.slice(BEGAN.length), original = await store.original(path);
    if (!original) continue;
    await store.alone(async () => {
      const saved = await store.read(path), began = beginning(path), now = written(path, original);
      if (!saved || now === began) return;
      if (written(path, saved) === began) await store.write(path, original);
      else if (written(path, saved) !== now) beside.push(await store.writeBeside(path, "new", original));
      localStorage.setItem(key, now);
    });
  }
  localStorage.setItem(RELEASE, release);
  return beside;
}
