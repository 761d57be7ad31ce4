"""Loopback servers that play a podcast's host or a webhook's receiver."""

import threading
import time
from collections import namedtuple
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Call = namedtuple("Call", "path headers body")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.calls.append(Call(self.path, dict(self.headers), body))
        with suppress(OSError):
            self.server.routes.get(self.path, lambda handler: handler.reply(200))(self)

    do_POST = do_GET

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def loopback_host(tls=None):
    """It answers from `routes`, and notes its `calls`."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.routes, server.calls = {}, []
        server.address = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.address}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def dripping(opening=b"HTTP/1.1 200 OK\r\nSlow: ", pause=0.02):
    """A host's answer that goes on, a byte at a time, until its caller hangs up."""

    def answer(handler):
        handler.wfile.write(opening)
        while True:
            handler.wfile.write(b"x")
            time.sleep(pause)

    return answer
