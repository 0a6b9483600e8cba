"""From the flags to the index that they describe."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from typing import Any, Iterable, Sequence

from ..corpus.documents import DEFAULT_FIELDS
from ..index import Index
from ..platforms import expanded
from ..search.values import check_fields
from ..storage.file import is_index
from ..text.tokenizer import Tokenizer
from .terminal import Progress, notice

_SAVED = """format text_column id_column title_column header_line include exclude size overlap
    hidden_text"""


def is_saved(paths: Sequence[str]) -> bool:
    return len(paths) == 1 and is_index(paths[0])


def open_index(args: Namespace, paths: Sequence[str]) -> Index:
    """A saved index with any flags applied, or a new one of these files."""
    if not paths:
        args.usage_error("name a file, a folder or a saved index, or - for standard input")
    if not is_saved(paths):
        from ..readers import read_documents

        return build_index(args, read_documents(*expanded(paths), **reading(args)))
    return with_flags(args, open_saved(paths[0]))


def open_saved(path: str) -> Index:
    saved = Index.open(path)
    if saved.retokenized:
        name = f'"{path}"' if " " in path else path
        notice(
            f"{path} was made by another version of its tokenizer, so its text was tokenized "
            f"again; to save that work, run: purebm25 index {name} -o {name}"
        )
    return saved


def with_flags(args: Namespace, saved: Index) -> Index:
    changes = {**_scoring(args), **_query_options(args)}
    if args.tokenizer in (None, saved.tokenizer.name) and not args.field:
        return saved.with_params(**changes) if changes else saved
    # These two change the terms, which the stored text can give again.
    old = saved.tokenizer
    options = {"stop_words": old.stop_words, "synonyms": old.synonyms, **_query_options(args)}
    like = Index(
        tokenizer=Tokenizer(args.tokenizer or old.name, **options),
        fields=_fields(args.field, saved.fields),
        **{**saved.parameters, **_scoring(args)},
    )
    return _checked(saved._reindexed(like, processes(args)))


def build_index(args: Namespace, records: Iterable[dict[str, Any]]) -> Index:
    index = empty_index(args)
    with Progress("documents read") as progress:
        index.add(progress.over(records), processes=processes(args))
    return _checked(index)


def empty_index(args: Namespace) -> Index:
    fields = _fields(args.field, DEFAULT_FIELDS)
    return Index(tokenizer=make_tokenizer(args), fields=fields, **_scoring(args))


def make_tokenizer(args: Namespace) -> Tokenizer:
    return Tokenizer(args.tokenizer or "auto", **_query_options(args))


def reading(args: Namespace) -> dict[str, Any]:
    """The keywords for `read_documents`."""
    given = {name: getattr(args, name) for name in _SAVED.split()}
    return {**given, "encoding": encodings(args), **running(args)}


def running(args: Namespace) -> dict[str, Any]:
    from ..readers import command

    convert = {}
    for pair in args.convert or ():
        endings, _, line = pair.partition("=")
        if not line or " " in endings:
            raise ValueError(
                f'--convert needs EXT=COMMAND, as in "pdf=pdftotext {{}} -", not {pair!r}'
            )
        convert.update(dict.fromkeys(endings.split(","), command(line, args.convert_timeout)))
    return {"convert": convert, "notice": notice, "list_skipped": args.list_skipped}


def encodings(args: Namespace) -> dict[str, str] | None:
    pairs = [given.rpartition("=") for given in args.encoding or ()]
    return {glob or "*": name for glob, _, name in pairs} or None


def processes(args: Namespace) -> int:
    if args.processes is not None and args.processes < 1:
        raise ValueError(f"--processes must be 1 or more, not {args.processes}")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return args.processes or cores or 1


def _checked(index: Index) -> Index:
    check_fields(index._snapshot())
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
        lines = [line for _, line in _filled_lines(args.stop_words, encodings(args))]
        options["stop_words"] = re.findall(r"[^\s,;]+", " ".join(lines))
    if args.synonyms:
        synonyms = options["synonyms"] = {}
        for number, line in _filled_lines(args.synonyms, encodings(args)):
            words = list(filter(None, map(str.strip, re.split("=>|->|[=→,;\t]", line))))
            if len(words) < 2:
                raise ValueError(f"{args.synonyms}:{number}: expected `word = other`, not {line!r}")
            synonyms.setdefault(words[0], []).extend(words[1:])
    return options


def _filled_lines(path: str, encoding: Any) -> list[tuple[int, str]]:
    from ..readers.options import encoding_for
    from ..readers.source import read_lines

    lines = enumerate(map(str.strip, read_lines(path, encoding_for(path, encoding))), 1)
    return [(number, line) for number, line in lines if line and line[0] != "#"]
