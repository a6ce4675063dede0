// Where JupyterLite itself would lose a file, garble it, or put it out of reach.
import { PROGRESS, withLinesJoined } from "./store.js";
import { withPasses } from "./work.js";

const SAVED = ".saved-files"; // the list of the learner's own

function around(owner, name, wrapper) {
  const inner = owner[name].bind(owner);
  owner[name] = (...given) => wrapper(inner, ...given);
}

/** It takes two notebooks of one name, such as a lesson and its exercises, for one, and stops both kernels. */
export function mendSessions(sessions) {
  // JupyterLab sets the true name once the session has started.
  around(sessions, "startNew", (inner, options, ...rest) => inner({ ...options, name: options.path }, ...rest));
}

export function mendDrive(store, documents, folders, refusal) {
  const { contents, drive } = store;

  // It reads a path as an address, so nothing could open `100%.ipynb`.
  for (const name of ["get", "save", "rename", "delete", "createCheckpoint", "restoreCheckpoint"])
    around(drive, name, (inner, path, ...rest) => inner(path.replaceAll("%", "%25"), ...rest));

  // It fetches the site's version of a file even when it has the learner's, and fails offline.
  around(drive, "_getServerContents", async (inner, path, options) =>
    (await store.entry(path)) ? null : inner(path, options),
  );

  // It takes a folder that it once failed to list for empty, so it lists each one now.
  const list = () => ["", ...folders].forEach((folder) => drive.get(`${folder}/.none`).catch(() => {}));
  list();
  addEventListener("online", () => {
    drive._serverContents.clear();
    list();
  });

  around(contents, "rename", async (inner, from, to) => {
    // Two kernels may each have added a pass to the same earlier progress.
    if (to === `/${PROGRESS}`) {
      return store.alone(async () => {
        const draft = from.slice(1), both = withPasses(await store.read(draft), await store.read(PROGRESS));
        await store.write(draft, both);
        return inner(from, to);
      });
    }
    // It replaces a file without a word. Python, whose paths begin with a slash, may do that.
    if (to.startsWith("/")) return inner(from, to);
    if (to !== from && (await store.entry(to))) throw refusal(to);
    return store.alone(() => inner(from, to));
  });

  around(contents, "get", async (inner, path, options) => {
    const file = await inner(path, options);
    if (options?.type === "notebook" && file.content) withLinesJoined(file.content);
    return file;
  });

  tellPython(contents, SAVED, async () => {
    await documents.saveAll();
    return store.paths();
  });
}

/** Python reads a file of this name, which is nowhere, and gets the answer as JSON. */
export function tellPython(contents, name, answer) {
  around(contents, "get", async (inner, path, options) => {
    if (path !== `/${name}`) return inner(path, options);
    const content = JSON.stringify(await answer());
    return { path, type: "file", format: "text", content, size: new Blob([content]).size };
  });
}
