"""`wsgiref`'s server with a thread for each request, and limits on what a request may cost."""

from __future__ import annotations

import io
import socket
import sys
import time
from socketserver import TCPServer, ThreadingMixIn
from typing import Any
from urllib.parse import quote
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

from ..platforms import WINDOWS
from .app import LOCAL_HOSTS

REQUEST_TIME = 5  # seconds in which a whole request must arrive
SEND_TIME = 30  # seconds for each block of an answer
MAX_REQUEST = 100_000  # bytes


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads, block_on_close, request_queue_size = True, False, 128
    allow_reuse_address = not WINDOWS  # where it would let two servers share a port

    def __init__(self, host: str, port: int) -> None:
        self._host = host
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except OSError as error:
            why = f"cannot listen on {host}, port {port}: {error.strerror}"
            raise ValueError(f"{why}; --port 0 takes a free port") from None

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # without looking up its own name, which can take seconds
        self.server_name, self.server_port = self._host, self.server_address[1]
        self.setup_environ()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], OSError):  # a browser that went away, or a slow one
            super().handle_error(request, client_address)

    def is_public(self) -> bool:
        return not str(self.server_address[0]).startswith(("127.", "::1"))

    def names(self) -> list[str]:
        """That a browser may know it by."""
        own = socket.gethostname()
        public = ["*", own, f"{own}.local"] if self.is_public() else []
        return [*LOCAL_HOSTS, self._name(), *public]

    def link(self, token: str) -> str:
        return f"http://{self._name()}:{self.server_port}/?token={quote(token, safe='')}"

    def _name(self) -> str:
        if self.server_address[0] in ("0.0.0.0", "::"):
            return socket.gethostname()
        return f"[{self._host}]" if ":" in self._host else self._host


class _Request(io.RawIOBase):
    """A timeout on each read would let a client send one byte at a time for ever."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._room = connection, MAX_REQUEST
        self._deadline = time.monotonic() + REQUEST_TIME

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        left = self._deadline - time.monotonic()
        if left <= 0 or self._room <= 0:
            raise TimeoutError("the request is too slow or too large")
        self._connection.settimeout(left)
        size = self._connection.recv_into(buffer)
        self._connection.settimeout(SEND_TIME)
        self._room -= size
        return size


class _Handler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def setup(self) -> None:
        super().setup()
        self.rfile.close()
        self.rfile = io.BufferedReader(_Request(self.connection))

    def log_message(self, *_: Any) -> None:
        """Nothing is logged, as addresses hold the token and what people look for."""
