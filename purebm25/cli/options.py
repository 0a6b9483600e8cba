"""The flags that commands share, and the index that they describe."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from typing import Any, Callable, Iterable, Sequence

from ..corpus.documents import DEFAULT_FIELDS, Id
from ..engine.scoring import DEFAULT_B, DEFAULT_K1, VARIANTS
from ..index import Index
from ..readers import FORMATS, read_documents
from ..readers.source import is_index, read_lines
from ..text.tokenizer import NAMES, Tokenizer
from .terminal import Progress, notice


def describe(parser: ArgumentParser, usage: str, about: str, *examples: str) -> None:
    parser.usage = f"%(prog)s {usage} [options]"
    parser.description = f"{parser.description}\n{about}".strip()
    parser.epilog = "examples:\n" + "\n".join(f"  {parser.prog} {line}" for line in examples)


def declare_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading files").add_argument
    add("--encoding", help="of every file read, such as cp949 (default: UTF-8)")
    add("--format", choices=FORMATS, help="where the file's name does not tell")
    add("--text-column", action="append", metavar="NAME", help="the text; repeat to join several")
    add("--id-column", metavar="NAME", help="the id; '' for path:line")
    add("--title-column", metavar="NAME", help="the title, searched along with the text")
    add("--header-line", type=int, metavar="N", help="the line of a table's header; 0 for none")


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
    about = "only documents with this metadata; repeat a key for any of several values"
    parser.add_argument("--where", action="append", metavar="KEY=VALUE", help=about)


def reading(args: Namespace) -> dict[str, Any]:
    """The keywords for `read_documents`."""
    names = ("encoding", "format", "id_column", "title_column", "header_line")
    given = {name: getattr(args, name) for name in names}
    return {**given, "text_column": args.text_column or (), "notice": notice}


def open_index(args: Namespace, paths: Sequence[str]) -> Index:
    """A saved index with any flags applied, or a new one of these files."""
    if not paths:
        args.usage_error("name a file, a folder or a saved index, or - for standard input")
    if len(paths) > 1 or not is_index(paths[0]):
        return build_index(args, read_documents(*paths, **reading(args)))
    saved = Index.load(paths[0])
    changes = {**_scoring(args), **_query_options(args)}
    if args.tokenizer in (None, saved.tokenizer.name) and not args.field:
        return saved.with_params(**changes) if changes else saved
    # These two change the terms, which the stored text can give again.
    old = saved.tokenizer
    options = {"stop_words": old.stop_words, "synonyms": old.synonyms, **_query_options(args)}
    tokenizer = Tokenizer(args.tokenizer or old.name, **options)
    fields = _fields(args.field, saved.fields)
    scoring = {**saved.parameters, **_scoring(args)}
    return _build(
        map(saved.__getitem__, saved), args, tokenizer=tokenizer, fields=fields, **scoring
    )


def build_index(args: Namespace, records: Iterable[dict[str, Any]]) -> Index:
    fields = _fields(args.field, DEFAULT_FIELDS)
    return _build(records, args, tokenizer=make_tokenizer(args), fields=fields, **_scoring(args))


def make_tokenizer(args: Namespace) -> Tokenizer:
    return Tokenizer(args.tokenizer or "auto", **_query_options(args))


def parse_where(pairs: Sequence[str] | None) -> dict[str, list[Any]] | None:
    """A value matches as typed, and also as the number or truth value that it spells."""
    where: dict[str, list[Any]] = {}
    for pair in pairs or ():
        key, equals, value = typed_text(pair).partition("=")
        if not equals:
            raise ValueError(f"--where needs KEY=VALUE, not {pair!r}")
        values = where.setdefault(key, [])
        values.append(value)
        if re.fullmatch(r"-?\d{1,99}(\.\d+)?", value):
            values.append(float(value) if "." in value else int(value))
        elif value.lower() in ("true", "false"):
            values.append(value.lower() == "true")
    return where or None


def typed_text(argument: str) -> str:
    """An argument that is text and not a path. An ASCII locale hands over its bytes undecoded."""
    try:
        return argument.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError:
        raise ValueError(f"{argument!r} is not in the locale's encoding, nor UTF-8") from None


def resolve_id(index: Index, typed: str) -> Id:
    """`1` names the integer id too."""
    is_integer = typed not in index and re.fullmatch(r"-?\d{1,99}", typed) and int(typed) in index
    if not is_integer and typed not in index:
        raise ValueError(f"no document has the id {typed!r}; `search` shows ids")
    return int(typed) if is_integer else typed


def _build(records: Iterable[dict[str, Any]], args: Namespace, **settings: Any) -> Index:
    with Progress("documents indexed") as progress:
        index = Index(progress.over(records), **settings)
    for pair in args.field or ():
        name = pair.partition("=")[0]
        if len(index) and not any(name in index[doc_id] for doc_id in index):
            keys = list(index[next(iter(index))])[1:]
            raise ValueError(f"no document has the field {name!r}; the first one has {keys}")
    return index


def _scoring(args: Namespace) -> dict[str, Any]:
    given = {"variant": args.variant, "k1": args.k1, "b": args.b}
    return {name: value for name, value in given.items() if value is not None}


def _fields(pairs: Sequence[str] | None, base: dict[str, int]) -> dict[str, int]:
    fields = dict(base)
    for pair in pairs or ():
        name, _, weight = pair.partition("=")
        if not (weight or "1").isdecimal():
            raise ValueError(f"--field needs a whole number, as in title=2, not {pair!r}")
        fields[name] = int(weight or 1)
    return fields


def _query_options(args: Namespace) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if args.stop_words:
        lines = [line for _, line in _filled_lines(args.stop_words, args.encoding)]
        options["stop_words"] = re.findall(r"[^\s,;]+", " ".join(lines))
    if args.synonyms:
        synonyms = options["synonyms"] = {}
        for number, line in _filled_lines(args.synonyms, args.encoding):
            words = list(filter(None, map(str.strip, re.split("=>|->|[=→,;\t]", line))))
            if len(words) < 2:
                raise ValueError(f"{args.synonyms}:{number}: expected `word = other`, not {line!r}")
            synonyms.setdefault(words[0], []).extend(words[1:])
    return options


def _filled_lines(path: str, encoding: str | None) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_lines(path, encoding)), 1)
    return [(number, line) for number, line in lines if line and line[0] != "#"]
