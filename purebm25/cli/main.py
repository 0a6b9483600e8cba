"""Picks the command, and turns its end into an exit status: 0 found, 1 nothing found, 2 error."""

from __future__ import annotations

import argparse
import errno
import gc
import io
import os
import sys
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import NoReturn, Sequence

from .. import __version__
from ..platforms import WINDOWS
from .terminal import columns, notice

# Each command's module and summary. Only the one that is run gets imported.
COMMANDS = {
    "search": ("searching", "search files, folders or a saved index"),
    "explain": ("explaining", "show how a document's score comes about"),
    "tokens": ("explaining", "show the terms that a text is cut into"),
    "index": ("editing", "build an index and save it"),
    "sync": ("editing", "bring a saved index up to date with its files"),
    "add": ("editing", "add documents to a saved index, or replace them"),
    "remove": ("editing", "remove documents from a saved index"),
    "info": ("measuring", "describe an index or a corpus"),
    "eval": ("measuring", "measure ranking quality on judged queries"),
    "tune": ("measuring", "find the best k1, b and tokenizer"),
    "compare": ("measuring", "compare two settings or two run files"),
    "serve": ("serving", "serve a search page for the browser"),
    "mcp": ("serving", "serve an index to an agent, by the Model Context Protocol"),
    "export": ("exporting", "write OpenSearch's mapping and bulk files"),
}
_LISTING = "\n".join(f"  {name:<9}{summary}" for name, (_, summary) in COMMANDS.items())
_HELP = f"""\
usage: purebm25 COMMAND ...

Search documents with nothing installed.

commands:
{_LISTING}

examples:
  purebm25 search "연차 신청" notes/
  purebm25 index notes/ faq.csv -o notes.bm25
  purebm25 sync notes.bm25
  purebm25 serve notes/
  purebm25 search "annual leave" notes.bm25 -k 3 --json

`purebm25 COMMAND --help` has each command's options. The exit status is 0 if something was
found, 1 if nothing was, and 2 on an error."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see `{self.prog} --help`")


def run() -> NoReturn:
    """The entry point. It exits by itself, because zipapp ignores a returned status."""
    if hasattr(gc, "set_threshold"):  # PyPy has none
        gc.set_threshold(100_000)  # an index is millions of objects and hardly any garbage
    status = main()
    if hasattr(gc, "freeze"):
        gc.freeze()  # or Python would look through them all once more as it exits
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a CP949 console cannot show every hit
    try:
        if sys.stdout is None:
            raise ValueError("standard output is closed")
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not error.filename:  # Python flushes standard output as it exits, and would complain
            with suppress(OSError, ValueError):
                descriptor = sys.stdout.fileno()
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            # Windows reports a closed pipe as EINVAL.
            if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and WINDOWS):
                return 141
        notice(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (ValueError, TypeError, KeyError, ImportError) as error:
        notice(str(error.args[0] if isinstance(error, KeyError) else error))
    except (MemoryError, RecursionError) as error:
        notice(
            "out of memory" if isinstance(error, MemoryError) else "the input is nested too deeply"
        )
    return 2


def _run(argv: list[str]) -> int:
    name = argv[0] if argv else None
    if name in (None, "-h", "--help", "help", "--version"):
        text = f"purebm25 {__version__}" if name == "--version" else _HELP
        print(text, file=sys.stdout if name else sys.stderr)
        return 0 if name else 2
    if name not in COMMANDS:
        raise ValueError(f"unknown command {name!r}; choose from {', '.join(COMMANDS)}")
    module, summary = COMMANDS[name]
    parser = Parser(
        prog=f"purebm25 {name}",
        description=summary[0].upper() + summary[1:] + ".",
        # Without a width, argparse would load shutil and three compressors to find one.
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=columns() or 100),
        allow_abbrev=False,
    )
    commands = import_module(f".{module}", __package__)
    getattr(commands, f"declare_{name}")(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    # Flags may stand anywhere among the words. All that follows `--` is a word.
    cut = argv.index("--") if "--" in argv else len(argv)
    args = parser.parse_intermixed_args(argv[1:cut])
    args.words += argv[cut + 1 :]
    args.usage_error = parser.error
    status: int = getattr(commands, f"run_{name}")(args)
    return status
