// What JupyterLab loads. It expects a bundler's container, which is only `init` and `get`.
{
  const here = document.currentScript.src;
  let libraries;
  const library = async (name) => (await Object.values(libraries[name])[0].get())();

  async function plugin() {
    const { IDocumentWidgetOpener } = await library("@jupyterlab/docmanager");
    const { IServiceWorkerManager } = await library("@jupyterlite/apputils");
    return {
      id: "agentcourse-work:plugin",
      autoStart: true,
      requires: [IDocumentWidgetOpener, IServiceWorkerManager],
      activate: async (...parts) => (await import(new URL("start.js", here))).start(...parts),
    };
  }

  (window._JUPYTERLAB ??= {})["agentcourse-work"] = {
    init: (shared) => void (libraries = shared),
    get: () => plugin().then((made) => () => ({ __esModule: true, default: made })),
  };
}
