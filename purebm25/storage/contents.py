"""A segment's postings, records and words as the sections of a bundle, and back."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable, Mapping, Sequence

from ..corpus.lexicon import Lexicon
from ..corpus.records import Blanked, Records
from ..corpus.segment import Contents
from ..engine.inverted import Dictionary, Inverted
from . import container
from .codec import (
    check_storable,
    from_json,
    from_numbers,
    from_text,
    to_json,
    to_numbers,
    to_strings,
    to_text,
)
from .container import Bundle, Content
from .dictionary import SavedDictionary, term_sections
from .tables import Column, Edited, Table, table

_NO_TEXT = b"\xff"


def pack_contents(contents: Contents) -> Bundle:
    if contents.saved:
        return contents.saved  # type: ignore[no-any-return]
    inverted, records, lexicon = contents.inverted, contents.records, contents.lexicon
    if not isinstance(getattr(records.metadata, "column", records.metadata), Column):
        for doc_id, metadata in zip(records.ids, records.metadata):
            if metadata:
                check_storable(metadata, doc_id)
    return container.pack(
        {
            "lengths": from_numbers("Q", inverted.lengths),
            "large": from_json({term: list(tfs.items()) for term, tfs in inverted.large.items()}),
            "origins": records.origins,
            **_table("ids", records.ids, _json_row),
            **_table("metadata", records.metadata, _json_row),
            **_table("texts", records.texts, _text_row),
            **term_sections(inverted.dictionary.lists()),
            "first words": from_json(list(lexicon.firsts)),
            **_table("words", lexicon.rows, from_text),
            **_table("word counts", lexicon.counts, from_text),
        }
    )


def read_contents(sections: Mapping[str, Any], bundle: Bundle, file: str) -> Contents:
    """Here and below, some error of `blaming` is raised wherever the parts do not fit together."""
    rows, counts = [Column(Table(sections, n, file), _row_items) for n in ("words", "word counts")]
    firsts = to_strings(sections["first words"][:])
    inverted = read_inverted(sections, file)
    records = read_records(sections, sections["origins"][:], file)
    if not len(firsts) == len(rows) == len(counts) or records.size != inverted.slots:
        raise ValueError("sizes disagree")
    return Contents(inverted, records, Lexicon(firsts, rows, counts), bundle)


def read_records(sections: Mapping[str, Any], origins: bytes, file: str) -> Records:
    ids = Column(Table(sections, "ids", file), partial(_json_items, {str, int, type(None)}), True)
    texts = Column(Table(sections, "texts", file), _text_items)
    metadata = Column(Table(sections, "metadata", file), partial(_json_items, {dict}), True)
    if not len(ids) == len(texts) == len(metadata) == len(origins):
        raise ValueError("sizes disagree")
    return Records(ids, texts, metadata, origins)


def read_inverted(sections: Mapping[str, Any], file: str) -> Inverted:
    large, lengths = to_json(sections["large"][:]), to_numbers("Q", sections["lengths"][:])
    return checked_inverted(SavedDictionary(sections, file), large, lengths, file)


def checked_inverted(
    dictionary: Dictionary, large: Any, lengths: Sequence[int], file: str
) -> Inverted:
    large = {term: dict(pairs) for term, pairs in large.items()}
    for doc, tf in [pair for tfs in large.values() for pair in tfs.items()]:
        if type(doc) is not int or type(tf) is not int or not 0 < tf < 2**63:
            raise ValueError("a tf is out of range")
    return Inverted(dictionary, large, lengths, file)


def _table(name: str, values: Sequence[Any], encode: Callable[[Any], bytes]) -> dict[str, Content]:
    """Rows that are in a file are copied as they are, and never all held."""
    if isinstance(values, Blanked) and isinstance(values.column, Column):
        return Edited(values.column.table, values.gone, encode(values.blank)).sections(name)
    return table(name, list(map(encode, values)))


def _json_row(value: Any) -> bytes:
    """With a comma, so that all the rows together parse as one array."""
    return b"{}," if value == {} else from_json(value) + b","


def _json_items(kinds: set[type], rows: bytes) -> list[Any]:
    items: list[Any] = to_json(b"[%s]" % rows[:-1])
    if not kinds.issuperset(map(type, items)):
        raise ValueError("a record is of the wrong type")
    return items


def _text_row(text: str | None) -> bytes:
    return _NO_TEXT if text is None else from_text(text)


def _text_items(row: bytes) -> list[str | None]:
    return [None if row == _NO_TEXT else to_text(row)]


def _row_items(row: bytes) -> list[str]:
    return [to_text(row)]
