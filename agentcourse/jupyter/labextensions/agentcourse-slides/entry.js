// What JupyterLab loads. It expects a bundler's container, which is only `init` and `get`.
{
  const here = document.currentScript.src;
  const containers = (window._JUPYTERLAB ??= {});

  containers["agentcourse-slides"] = {
    init() {},
    async get() {
      const deck = (await containers["@deathbeds/jupyterlab-deck"].get("./index"))();
      const { Presenter } = await import(new URL("presenter.js", here));
      const { listenForKeys } = await import(new URL("keys.js", here));
      const plugin = {
        id: "agentcourse-slides:plugin",
        autoStart: true,
        requires: [deck.IDeckManager],
        activate(app, manager) {
          const href = new URL("slides.css", here);
          document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
          const src = `${app.serviceManager.serverSettings.baseUrl}static/fitting.js`;
          document.head.append(Object.assign(document.createElement("script"), { src }));
          manager.addPresenter(new Presenter(manager));
          listenForKeys(manager);
        },
      };
      return () => ({ __esModule: true, default: plugin });
    },
  };
}
