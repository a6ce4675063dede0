"""A server on loopback whose every answer a test writes by hand."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "by hand", "version": "1"},
}
UNKNOWN = {"error": {"code": -32601, "message": "unknown method"}}


@contextmanager
def by_hand(answer):
    """`answer(body, request)` gives a status, a JSON-RPC result or error, and perhaps headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            status, sent, *more = answer(body, self)
            headers = {"content-type": "application/json"} | dict(*more)
            text = json.dumps({"jsonrpc": "2.0", "id": body.get("id")} | sent)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            is_event = "event" in headers["content-type"]
            self.wfile.write((f"data: {text}\n\n" if is_event else text).encode())

        def log_message(self, *words):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
