"""The flags that commands share."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import Any, Callable

from ..engine.scoring import DEFAULT_B, DEFAULT_K1, VARIANTS
from ..text.tokenizer import NAMES

# Hancom's terms for its format ask for this credit.
FILES = """\
PATH is a PDF, Word, PowerPoint, Excel, Hangul, mail, ZIP, HTML, Markdown, code, text, JSON or CSV
file; a folder of them; - for standard input; or one saved index.
본 제품은 한글과컴퓨터의 한글 문서 파일(.hwp) 공개 문서를 참고하여 개발하였습니다."""


def describe(parser: ArgumentParser, usage: str, about: str, *examples: str) -> None:
    parser.usage = f"%(prog)s {usage} [options]"
    parser.description = f"{parser.description}\n{about}".strip()
    parser.epilog = "examples:\n" + "\n".join(f"  {parser.prog} {line}" for line in examples)


def declare_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading files").add_argument
    many: dict[str, Any] = {"action": "append", "metavar": "GLOB", "type": unquoted}
    add("--include", **many, help='of a folder, only files like this: "*.docx"')
    add("--exclude", **many, help="and none like this: drafts")
    about = 'such as cp949, or "*.csv=cp949" for some files (default: UTF-8)'
    add("--encoding", action="append", metavar="[GLOB=]NAME", type=unquoted, help=about)
    add("--format", help="where the file's name does not tell: text, markdown, jsonl, csv, docx...")
    add("--size", type=int, metavar="N", help="cut records into pieces of at most N characters")
    add("--overlap", type=int, metavar="N", help="that overlap by up to N")
    add("--text-column", action="append", metavar="NAME", help="the text; repeat to join several")
    add("--id-column", metavar="NAME", help='the id; "" for path:line')
    add("--title-column", metavar="NAME", help="the title, searched along with the text")
    add("--header-line", type=int, metavar="N", help="the line of a table's header; 0 for none")
    about = "also read what a viewer would not show: hidden text, sheets, rows and slides"
    add("--hidden-text", action="store_const", const=True, help=about)
    declare_running(parser)


def declare_running(parser: ArgumentParser) -> None:
    """What holds for one run, and is never saved."""
    add = parser.add_argument_group("this run").add_argument
    about = 'read a format through a program: "doc=antiword {}"'
    add("--convert", action="append", metavar="EXT=COMMAND", help=about)
    add("--convert-timeout", type=float, default=120, metavar="S", help="(default: 120 seconds)")
    add("--list-skipped", action="store_true", help="name every file of a folder that is left out")
    add("--processes", type=int, metavar="N", help="for large input (default: one for each core)")


def declare_tokenizing(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("tokenizing").add_argument
    add("--tokenizer", metavar="NAME", help=f"{', '.join(NAMES)} (default: auto)")
    add("--stop-words", metavar="FILE", help="words to leave out of queries")
    add("--synonyms", metavar="FILE", help="lines of `word = other, other`, added to queries")


def declare_index(parser: ArgumentParser, number: Callable[[str], Any] = float) -> None:
    add = parser.add_argument_group("ranking").add_argument
    add("--variant", choices=VARIANTS, help="the BM25 formula (default: lucene)")
    add("--k1", type=number, help=f"how much a repeated term counts (default: {DEFAULT_K1})")
    add("--b", type=number, help=f"how much length counts, 0 to 1 (default: {DEFAULT_B})")
    add("--field", action="append", metavar="NAME=WEIGHT", help="search or weigh a field: title=2")
    declare_tokenizing(parser)
    declare_reading(parser)


def declare_where(parser: ArgumentParser) -> None:
    about = (
        'by metadata: team=hr, team!=hr, "date>=2024-01" or "path=notes/*"; repeat a key for any '
        "of several; or a JSON object, as `where` in Python"
    )
    parser.add_argument("--where", action="append", metavar="KEY=VALUE", type=unquoted, help=about)


def unquoted(argument: str) -> str:
    """Windows' cmd hands over single quotes as they were typed."""
    is_quoted = len(argument) > 2 and argument[0] == argument[-1] == "'"
    return typed_text(argument[1:-1] if is_quoted else argument)


def typed_text(argument: str) -> str:
    """An argument that is text and not a path. An ASCII locale hands over its bytes undecoded."""
    try:
        return argument.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError:
        raise ValueError(f"{argument!r} is not in the locale's encoding, nor UTF-8") from None
