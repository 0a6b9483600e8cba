"""The commands that stay running: `serve` for people, and `mcp` for agents."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing, redirect_stdout
from functools import partial

from ..platforms import expanded
from ..sync.watching import Fixed, Follower, Watcher
from . import building, options
from .terminal import notice, print_json

DEFAULT_PORT = 8025
_CURRENT = "It keeps up with folders, and follows a saved index as others change it."


def declare_serve(parser: ArgumentParser) -> None:
    about = "It prints a link that holds a token: a random one, or that in PUREBM25_TOKEN."
    examples = "drive/", "drive.bm25 --host 0.0.0.0 --port 8080"
    options.describe(parser, "PATH...", f"{about}\n{_CURRENT}\n{options.FILES}", *examples)
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="0.0.0.0 opens it to the network (default: 127.0.0.1)")
    add("--port", type=int, help=f"0 takes a free one (default: {DEFAULT_PORT})")
    options.declare_index(parser)


def run_serve(args: Namespace) -> int:
    from ..web.app import Application
    from ..web.server import Server

    if not 0 <= (args.port or 0) < 65536:
        args.usage_error("--port must be from 0 to 65535")
    with closing(_source(args)) as source:
        port = DEFAULT_PORT if args.port is None else args.port
        with Server(args.host, port) as server:
            application = Application(source, hosts=server.names())
            server.set_app(application)
            link = server.link(application.token)
            print_json({"url": link}) if args.json else print(link)
            sys.stdout.flush()
            if server.is_public():
                notice("whoever has this link sees every document, and nothing is encrypted")
            if isinstance(source, Watcher):
                source.start()
            server.serve_forever()
    return 0


def declare_mcp(parser: ArgumentParser) -> None:
    about = "It speaks on standard input and output, and has the read-only tools search and read."
    examples = "drive.bm25", "notes/"
    options.describe(parser, "PATH...", f"{about}\n{_CURRENT}\n{options.FILES}", *examples)
    options.declare_index(parser)


def run_mcp(args: Namespace) -> int:
    from ..mcp import serve

    if "-" in args.words:
        args.usage_error("standard input carries the protocol, so it cannot hold the documents")
    output = sys.stdout.buffer
    with redirect_stdout(sys.stderr), closing(_source(args)) as source:  # only JSON goes out
        if isinstance(source, Watcher):
            source.read_first()
            source.start()
        serve(lambda: source.current().index, sys.stdin.buffer, output)
    return 0


def _source(args: Namespace) -> Fixed | Follower | Watcher:
    paths = expanded(args.words)
    if building.is_saved(paths):
        return Follower(building.open_saved(paths[0]), partial(building.with_flags, args), notice)
    if paths and all(os.path.isfile(path) or os.path.isdir(path) for path in paths):
        how = building.reading(args)
        return Watcher(paths, building.empty_index(args), building.processes(args), **how)
    return Fixed(building.open_index(args, paths))  # a pipe, or a mistake that this reports
