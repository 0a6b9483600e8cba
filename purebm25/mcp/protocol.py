"""JSON-RPC a line at a time, as MCP's stdio transport has it.

Revision 2026-07-28 is stateless: each request names its revision in `_meta`. Earlier ones open
with `initialize`. Nothing here depends on what came before, so both are served alike.
"""

from __future__ import annotations

import json
from typing import IO, Any, Callable

from .. import __version__
from ..index import Index
from . import tools

STATELESS = ("2026-07-28",)
WITH_HANDSHAKE = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
MAX_MESSAGE = 1_000_000  # bytes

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
    while line := requests.readline(MAX_MESSAGE + 1):
        response: Any = None
        if len(line) > MAX_MESSAGE:
            while line and not line.endswith(b"\n"):
                line = requests.readline(MAX_MESSAGE)
            response = _error(None, INVALID_REQUEST, f"a message is at most {MAX_MESSAGE:,} bytes")
        elif line.strip():
            try:
                message = json.loads(line.decode("utf-8-sig"), parse_constant=lambda _: None)
            except (ValueError, RecursionError) as error:
                response = _error(None, PARSE_ERROR, f"not JSON: {error!s:.200}")
            else:
                response = _respond(message, index)
        if response:
            responses.write(json.dumps(response).encode() + b"\n")
            responses.flush()


def _respond(message: Any, index: Callable[[], Index]) -> dict[str, Any] | None:
    if not isinstance(message, dict):
        return _error(None, INVALID_REQUEST, "a message must be one JSON object")
    request_id = message["id"] if type(message.get("id")) in (str, int) else None
    method, params = message.get("method"), message.get("params", {})
    if method is None and message.keys() & {"result", "error"}:
        return None  # an answer, though we ask nothing
    if (
        message.get("jsonrpc") != "2.0"
        or not isinstance(method, str)
        or ("id" in message and request_id is None)
    ):
        return _error(request_id, INVALID_REQUEST, 'expected "jsonrpc": "2.0", an id and a method')
    if request_id is None:
        return None  # a notification
    try:
        result = _result(method, {} if params is None else params, index)
    except _Refusal as refusal:
        return _error(request_id, *refusal.args)
    except Exception as error:  # one request must not end the session
        return _error(request_id, INTERNAL_ERROR, f"{type(error).__name__}: {error!s:.500}")
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def _result(method: str, params: Any, index: Callable[[], Index]) -> dict[str, Any]:
    if not isinstance(params, dict) or not isinstance(params.get("_meta") or {}, dict):
        raise _Refusal(INVALID_PARAMS, "params and its _meta must be objects")
    version = (params.get("_meta") or {}).get(_META + "protocolVersion")
    supported = [*STATELESS, *WITH_HANDSHAKE]
    if version is not None and version not in supported:
        data = {"supported": supported, "requested": str(version)[:99]}
        raise _Refusal(UNSUPPORTED_VERSION, "Unsupported protocol version", data)
    if method == "initialize":
        asked = params.get("protocolVersion")
        agreed = asked if asked in WITH_HANDSHAKE else WITH_HANDSHAKE[0]
        return {"protocolVersion": agreed, "serverInfo": _SERVER, **_ABOUT}
    if method == "ping":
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


def _error(request_id: Any, code: int, message: str, data: Any = None) -> dict[str, Any]:
    error = {"code": code, "message": message, **({"data": data} if data else {})}
    return {"jsonrpc": "2.0", "id": request_id, "error": error}
