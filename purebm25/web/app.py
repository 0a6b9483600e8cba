"""Who is let in, and which answer each address gets."""

from __future__ import annotations

import hmac
import json
import os
import re
import secrets
from binascii import crc32
from http import HTTPStatus
from typing import Any, Callable, Iterable, NamedTuple, Sequence
from urllib.parse import parse_qsl, quote, unquote, urlencode
from wsgiref.util import FileWrapper

from ..errors import IndexFileError
from ..index import Index
from ..storage.file import is_index
from ..sync.watching import Fixed, Follower, Watcher
from . import answers
from .catalog import catalog_of
from .page import PAGE, REFUSAL
from .script import SCRIPT
from .style import STYLE

MAX_QUERY_STRING = 16_000  # bytes
LOCAL_HOSTS = ("localhost", "127.0.0.1", "[::1]")

_STATIC = {"/": ("html", PAGE), "/app.js": ("javascript", SCRIPT), "/app.css": ("css", STYLE)}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_ALWAYS = [
    ("Content-Security-Policy", _POLICY),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "no-referrer"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
]


class Response(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: Iterable[bytes]


def application(
    *paths: str | os.PathLike[str] | Index,
    token: str | None = None,
    hosts: Sequence[str] = LOCAL_HOSTS,
    **options: Any,
) -> Application:
    """The page for files and folders, one saved index, or one `Index`.

    `hosts` are the names by which browsers reach it. `options` are those of `read_documents`.
    """
    if len(paths) == 1 and isinstance(paths[0], Index):
        return Application(Fixed(paths[0]), token, hosts)
    names = [os.fspath(path) for path in paths]  # type: ignore[arg-type]
    if len(names) == 1 and is_index(names[0]):
        return Application(Follower(Index.open(names[0])), token, hosts)
    watcher = Watcher(names, **options)
    watcher.start()
    return Application(watcher, token, hosts)


class Application:
    def __init__(
        self, source: Fixed | Follower | Watcher, token: str | None = None,
        hosts: Sequence[str] = LOCAL_HOSTS,
    ) -> None:  # fmt: skip
        """A `*` among the `hosts` stands for any address that is written in numbers."""
        self.token = token or os.environ.get("PUREBM25_TOKEN") or secrets.token_urlsafe(24)
        self._source = source
        self._hosts = {host.lower() for host in ([hosts] if isinstance(hosts, str) else hosts)}

    def close(self) -> None:
        self._source.close()

    def __call__(self, environ: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        try:
            response = self._respond(environ)
        except IndexFileError as error:
            response = _error(500, str(error))
        except KeyError as error:
            response = _error(404, str(error.args[0]))
        except (ValueError, TypeError, RecursionError) as error:
            response = _error(400, str(error))
        status = f"{response.status} {HTTPStatus(response.status).phrase}"
        start(status, [*response.headers, *_ALWAYS])
        if environ["REQUEST_METHOD"] != "HEAD":
            return response.body
        if isinstance(response.body, FileWrapper):
            response.body.close()
        return []

    def _respond(self, environ: dict[str, Any]) -> Response:
        path, query = environ.get("PATH_INFO", ""), environ.get("QUERY_STRING", "")
        if not self._is_our_host(environ.get("HTTP_HOST", "")):
            return _error(403, "this server does not go by that name; use the link that it printed")
        if environ["REQUEST_METHOD"] not in ("GET", "HEAD"):
            refusal = _error(405, "this server only reads")
            return refusal._replace(headers=[*refusal.headers, ("Allow", "GET, HEAD")])
        if len(query) > MAX_QUERY_STRING:
            return _error(414, f"an address has at most {MAX_QUERY_STRING:,} bytes")
        given = dict(parse_qsl(query.encode("latin-1").decode("utf-8", "replace")))
        # A browser sends a host's cookies to all its ports, so each server has its own name.
        home = quote(environ.get("SCRIPT_NAME", ""), encoding="latin-1") + "/"
        cookie = f"purebm25-{crc32((environ['HTTP_HOST'] + home).encode()):08x}"
        kept = re.findall(rf"(?:^|;) *{cookie}=([^;]*)", environ.get("HTTP_COOKIE", ""))
        offered = given.pop("token", None)
        if not any(map(self._is_token, [offered or "", *map(unquote, kept)])):
            return _text(403, "html", REFUSAL) if path == "/" else _error(403, "the token is wrong")
        if not path or (path == "/" and offered):  # the token leaves the address bar
            secure = "; Secure" if environ.get("wsgi.url_scheme") == "https" else ""
            rules = f"Path={home}; Max-Age=2592000; HttpOnly; SameSite=Lax{secure}"
            headers = [
                ("Set-Cookie", f"{cookie}={quote(self.token, safe='')}; {rules}"),
                ("Location", home + (f"?{urlencode(given)}" if given else "")),
            ]
            return _text(303, "plain", "", headers)
        return self._route(path, given)

    def _route(self, path: str, given: dict[str, str]) -> Response:
        if path in _STATIC:
            return _text(200, *_STATIC[path])
        if path in answers.ROUTES:
            return _json(200, answers.ROUTES[path](self._source.current(), given))
        if path != "/api/file":
            return _error(404, "there is no such page")
        name = given.get("name", "")
        file, size = catalog_of(self._source.current()).open_original(name)
        encoded = quote(name.rpartition("/")[2], safe="", errors="replace")
        headers = [
            ("Content-Type", "application/octet-stream"),
            ("Content-Disposition", f"attachment; filename*=UTF-8''{encoded}"),
            ("Content-Length", str(size)),
        ]
        return Response(200, headers, FileWrapper(file, 1 << 16))

    def _is_token(self, offered: str) -> bool:
        ours, theirs = (text.encode("utf-8", "replace") for text in (self.token, offered))
        return hmac.compare_digest(ours, theirs)

    def _is_our_host(self, header: str) -> bool:
        """Or a web site could point a name of its own at this server, and read its answers."""
        host = re.sub(r":\d+$", "", header.lower())
        is_numeric = re.fullmatch(r"[0-9]+(\.[0-9]+){3}|\[[0-9a-f:.]+\]", host)
        return host in self._hosts or bool(is_numeric and "*" in self._hosts)


def _error(status: int, message: str) -> Response:
    return _json(status, {"error": message[:500]})


def _json(status: int, value: Any) -> Response:
    return _bytes(status, "application/json", json.dumps(value, default=str).encode(), [])


def _text(status: int, kind: str, text: str, headers: Sequence[tuple[str, str]] = ()) -> Response:
    return _bytes(status, f"text/{kind}; charset=utf-8", text.encode(), headers)


def _bytes(status: int, kind: str, body: bytes, headers: Sequence[tuple[str, str]]) -> Response:
    return Response(
        status, [("Content-Type", kind), ("Content-Length", str(len(body))), *headers], [body]
    )
