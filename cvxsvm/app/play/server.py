"""The playground as a local page.

Any site that the user visits can make their browser call the loopback address. So a request must
name this very host, come from no other origin, and know the secret in the page's address.
"""

import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any

from cvxsvm._base import limits
from cvxsvm.app.play import front_end

Reply = Callable[[dict[str, Any]], dict[str, Any]]

# Room for the largest file, in base 64.
MOST_BYTES = 2 * limits.PLAYGROUND_FILE.most

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; "
    "img-src blob: data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server(ThreadingTCPServer):
    """It listens on a free port as soon as it is made, and answers once it has a ``reply``."""

    daemon_threads = True
    request_queue_size = 64  # a browser asks for all the modules at once
    reply: Reply

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.secret, self.files = secrets.token_urlsafe(16), front_end()
        self.address = f"http://{self.host}/{self.secret}/"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each answer would wait 40 ms for an acknowledgement
    timeout = 60

    def do_GET(self) -> None:
        name = self._name()
        if name is None:
            self._refuse()
        elif name in self.server.files and (kind := _TYPES.get(name.rpartition(".")[2])):
            self._send(kind, self.server.files[name])
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self._name() != "ask":
            self._refuse()
        elif not length.isdecimal():
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
        elif float(length) > MOST_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            try:
                message = json.loads(self.rfile.read(int(length)))
            except (ValueError, RecursionError):
                self.send_error(HTTPStatus.BAD_REQUEST)
            else:
                self._send("application/json", json.dumps(self.server.reply(message)))

    def _name(self) -> str | None:
        """What is asked for, or None if it is not our own page that asks."""
        secret, slash, name = self.path.removeprefix("/").partition("/")
        origin = f"http://{self.server.host}"
        ours = self.headers["Host"] == self.server.host and self.headers["Origin"] in (None, origin)
        knows = secrets.compare_digest(secret.encode(), self.server.secret.encode())
        return name or "page.html" if ours and knows and slash else None

    def _refuse(self) -> None:
        self.send_error(HTTPStatus.FORBIDDEN, explain="Open the address that cvxsvm play printed")

    def _send(self, kind: str, text: str) -> None:
        body = text.encode()
        self.send_response(HTTPStatus.OK)
        own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (own | _HEADERS).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        with suppress(ConnectionError):  # as when a tab is closed
            super().handle()

    def log_message(self, *_: Any) -> None:
        """Log nothing, as a drag makes dozens of requests a second."""
