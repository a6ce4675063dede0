"""A built site on loopback, under a sub-path, in a browser that can reach no other host."""

import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

from tests.browser.lab import CHROMIUM_FLAGS, IDLE, Lab, press

UNDER = "/some/where/"
NOWHERE_ELSE = [*CHROMIUM_FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# Runs cells in a kernel of the site's, and gives what each one showed.
RUN = """async cells => {
    const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session, all = [];
    for (const code of cells) {
        const outputs = [], future = kernel.requestExecute({ code, stop_on_error: false });
        future.onIOPub = ({ header, content }) =>
            outputs.push({ output_type: header.msg_type, ...content });
        await future.done;
        all.push(outputs.filter(each => /stream|error|data|result/.test(each.output_type)));
    }
    return all;
}"""
SHOWS = """path => {
    const context = window.jupyterapp?.shell.currentWidget?.context;
    return context?.path === path && context.isReady;
}"""
STORED = """async path => {
    const { content } = await jupyterapp.serviceManager.contents.get(path, { content: true });
    return typeof content === "string" ? content : JSON.stringify(content);
}"""


def files_in(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


class Host:
    """A static host that counts what it sends. Like GitHub Pages, it lets a browser keep files."""

    def __init__(self, folder):
        self.folder, self.sent, self.missing = folder, [], []
        self.spoils = None  # says which files arrive with wrong bytes

    @contextmanager
    def serving(self):
        host = self

        class Handler(SimpleHTTPRequestHandler):
            def translate_path(self, path):
                self.directory = str(host.folder)
                inside = path.startswith(UNDER)
                return super().translate_path(path[len(UNDER) - 1 :] if inside else "/nothing")

            def end_headers(self):
                self.send_header("Cache-Control", "no-cache")  # it asks, and gets a 304
                super().end_headers()

            def copyfile(self, source, target):
                host.sent.append((self.path, len(content := source.read())))
                target.write(content[::-1] if host.spoils and host.spoils(self.path) else content)

            def send_error(self, code, *rest):
                host.missing.append(self.path)
                super().send_error(code, *rest)

            def log_message(self, *words):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            self.url = f"http://127.0.0.1:{server.server_port}{UNDER}"
            yield self
            server.shutdown()


class Lite(Lab):
    def __init__(self, page, url):
        super().__init__(page, None, f"{url}run/", None)
        page.set_default_timeout(120_000)
        page.on("dialog", lambda dialog: dialog.accept())

    def reload(self):
        self.page.goto(f"{self.url}lab/index.html?path={self.path}")
        return self.ready()

    def ready(self):
        self.page.wait_for_function(f"window.jupyterapp && {IDLE}")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        return self

    def edit(self, path):
        """Open it, and don't wait for its Python."""
        self.path = path
        if self.page.url.startswith(self.url):
            self.command("docmanager:open", path=path)
        else:
            self.page.goto(f"{self.url}lab/index.html?path={path}")
        self.page.wait_for_function(SHOWS, arg=path)
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        return self

    def stored(self, path):
        return self.page.evaluate(STORED, path)

    def download(self, name="Zoë Smith"):
        """The files in the zip, by their names."""
        self.page.get_by_placeholder("Your full name").fill(name)
        with self.page.expect_download() as fetched:
            press(self.page, "Download my work")
        return files_in(fetched.value.path())

    def load(self, content):
        file = {"name": "work.zip", "mimeType": "application/zip", "buffer": content}
        self.page.locator(".al-work [type=file]").set_input_files(file)

    def write(self, tag, source):
        self.page.evaluate(
            """([tag, source]) => jupyterapp.shell.currentWidget.content.widgets
                .find(cell => cell.model.getMetadata("tags")?.includes(tag))
                .model.sharedModel.setSource(source)""",
            [tag, source],
        )
        return self

    def text(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.context.model.toString()")

    def outputs(self, *cells):
        """In the kernel of the notebook that is open."""
        return self.page.evaluate(RUN, cells)

    def says(self, code):
        (outputs,) = self.outputs(code)
        texts = (
            o.get("text") or o.get("evalue") or o["data"].get("text/plain", "") for o in outputs
        )
        return "\n".join(texts)

    def saved(self):
        """By itself: nobody presses Save."""
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
        return self
