// Puts the parts together. JupyterLab opens no notebook until this has ended.
import { Bar } from "./bar.js";
import { Documents } from "./documents.js";
import { mendDrive, mendSessions, tellPython } from "./mends.js";
import { Model } from "./model.js";
import { catchUp, noteBeginnings } from "./releases.js";
import { Risk } from "./risk.js";
import { Store } from "./store.js";
import { keepAnchors, makeRoom } from "./view.js";
import { Work } from "./work.js";

export async function start(app, opener, serviceWorker) {
  const about = await fetch(new URL("site.json", import.meta.url), { cache: "no-cache" });
  const { release, folders, languages, classLanguage, model: itsFiles } = await about.json();
  const store = new Store(app.serviceManager.contents);
  const documents = new Documents(app, store), risk = new Risk(store, documents);
  const model = new Model(app, itsFiles);
  const bar = new Bar(app, languages, classLanguage, new Work(store, documents), risk, model);
  opener.opened.connect((sender, { context }) => documents.keep(context));
  mendDrive(store, documents, folders, (name) => {
    bar.telling(() => ["taken", { name }]); // JupyterLab shows the error only in the file browser
    return new Error(bar.say("taken", { name }));
  });
  tellPython(store.contents, ".real-model", () => model.state());
  mendSessions(app.serviceManager.sessions);
  makeRoom(app, opener);
  keepAnchors(opener);
  noteBeginnings(store);
  await bar.telling(async () => {
    await risk.assess(serviceWorker);
    await store.keepFolders();
    const names = (await catchUp(store, release)).join(", ");
    return names && ["released", { names }];
  });
}
