"""JSON-RPC a line at a time, as MCP's stdio transport has it.

Revision 2026-07-28 is stateless: each request names its revision in `_meta`. Earlier ones open
with `initialize`.
"""

from __future__ import annotations

import json
from typing import IO, Any, Callable

from .. import __version__
from ..index import Index
from . import tools

STATELESS = ("2026-07-28",)
WITH_HANDSHAKE = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
BATCHED = "2025-03-26"  # the one revision that has batches
WITHOUT_NULL_IDS = "2025-11-25"  # from here on, an error leaves out an id that it cannot tell
MAX_MESSAGE = 1_000_000  # bytes
MAX_BATCH = 1000

PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD = -32700, -32600, -32601
INVALID_PARAMS, INTERNAL_ERROR, UNSUPPORTED_VERSION = -32602, -32603, -32022

_META = "io.modelcontextprotocol/"
_SERVER = {"name": "purebm25", "version": __version__}
_ABOUT = {
    "capabilities": {"tools": {}},
    "instructions": "Search the user's documents with `search`, then `read` a hit for its context.",
}


class _Refusal(Exception):
    """Its arguments are the code, the message and perhaps data."""


def serve(index: Callable[[], Index], requests: IO[bytes], responses: IO[bytes]) -> None:
    """Answer until `requests` ends. `index` is asked anew for each call of a tool."""
    session = _Session(index)
    while line := requests.readline(MAX_MESSAGE + 1):
        response: Any = None
        if len(line) > MAX_MESSAGE:
            while line and not line.endswith(b"\n"):
                line = requests.readline(MAX_MESSAGE)
            limit = f"a message is at most {MAX_MESSAGE:,} bytes"
            response = session.error(None, INVALID_REQUEST, limit)
        elif line.strip():
            response = session.respond_to_line(line)
        if response:
            responses.write(json.dumps(response).encode() + b"\n")
            responses.flush()


class _Session:
    def __init__(self, index: Callable[[], Index]) -> None:
        self._index = index
        self._version = STATELESS[0]  # until `initialize` agrees on another

    def respond_to_line(self, line: bytes) -> Any:
        try:
            message = json.loads(line.decode("utf-8-sig"), parse_constant=lambda _: None)
        except (ValueError, RecursionError) as error:
            return self.error(None, PARSE_ERROR, f"not JSON: {error!s:.200}")
        if isinstance(message, list) and 0 < len(message) <= MAX_BATCH and self._version == BATCHED:
            return list(filter(None, map(self._respond, message)))
        return self._respond(message)

    def error(self, request_id: Any, code: int, message: str, data: Any = None) -> dict[str, Any]:
        error = {"code": code, "message": message, **({"data": data} if data else {})}
        if request_id is None and self._version >= WITHOUT_NULL_IDS:
            return {"jsonrpc": "2.0", "error": error}
        return {"jsonrpc": "2.0", "id": request_id, "error": error}

    def _respond(self, message: Any) -> dict[str, Any] | None:
        if not isinstance(message, dict):
            return self.error(None, INVALID_REQUEST, "a message must be one JSON object")
        request_id = message["id"] if type(message.get("id")) in (str, int) else None
        method, params = message.get("method"), message.get("params", {})
        if method is None and message.keys() & {"result", "error"}:
            return None  # an answer, though we ask nothing
        has_bad_id = "id" in message and request_id is None
        if message.get("jsonrpc") != "2.0" or not isinstance(method, str) or has_bad_id:
            expected = 'expected "jsonrpc": "2.0", an id and a method'
            return self.error(request_id, INVALID_REQUEST, expected)
        if request_id is None:
            return None  # a notification
        try:
            result = _result(method, {} if params is None else params, self._index)
        except _Refusal as refusal:
            return self.error(request_id, *refusal.args)
        except Exception as error:  # one request must not end the session
            return self.error(request_id, INTERNAL_ERROR, f"{type(error).__name__}: {error!s:.500}")
        if method == "initialize":
            self._version = result["protocolVersion"]
        return {"jsonrpc": "2.0", "id": request_id, "result": result}


def _result(method: str, params: Any, index: Callable[[], Index]) -> dict[str, Any]:
    if not isinstance(params, dict) or not isinstance(params.get("_meta") or {}, dict):
        raise _Refusal(INVALID_PARAMS, "params and its _meta must be objects")
    meta = params.get("_meta") or {}
    version = meta.get(_META + "protocolVersion")
    supported = [*STATELESS, *WITH_HANDSHAKE]
    if version is not None and version not in supported:
        data = {"supported": supported, "requested": str(version)[:99]}
        raise _Refusal(UNSUPPORTED_VERSION, "Unsupported protocol version", data)
    if version in STATELESS and not isinstance(meta.get(_META + "clientCapabilities"), dict):
        raise _Refusal(INVALID_PARAMS, f"_meta must have the object {_META}clientCapabilities")
    if method == "initialize":
        asked = params.get("protocolVersion")
        agreed = asked if asked in WITH_HANDSHAKE else WITH_HANDSHAKE[0]
        return {"protocolVersion": agreed, "serverInfo": _SERVER, **_ABOUT}
    if method == "ping" and version not in STATELESS:
        return {}

    result: dict[str, Any]
    if method == "server/discover":
        result = {"supportedVersions": supported, **_ABOUT}
    elif method == "tools/list":
        result = {"tools": tools.TOOLS}
    elif method == "tools/call":
        name, arguments = params.get("name"), params.get("arguments")
        if not any(name == tool["name"] for tool in tools.TOOLS):
            raise _Refusal(INVALID_PARAMS, f"unknown tool {name!r:.60}; there are search and read")
        if arguments is not None and not isinstance(arguments, dict):
            raise _Refusal(INVALID_PARAMS, "arguments must be an object")
        result = tools.call(index(), str(name), arguments or {})
    else:
        raise _Refusal(NO_SUCH_METHOD, f"unknown method {method!r:.60}")
    if version in STATELESS or method == "server/discover":
        result.update(resultType="complete", _meta={_META + "serverInfo": _SERVER})
        result.update(
            {} if method == "tools/call" else {"ttlMs": 3_600_000, "cacheScope": "public"}
        )
    return result
