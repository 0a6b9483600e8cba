"""A snapshot as the sections of format 2, and back."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable, Mapping, Sequence

from ..corpus.documents import parse_fields
from ..corpus.records import Records, Shelf
from ..corpus.snapshot import Settings, Snapshot
from ..engine.inverted import Inverted
from ..engine.scoring import Scoring
from ..engine.segment import EMPTY, Layer, Segment
from ..errors import blaming
from ..text.tokenizer import NAMES, Tokenizer
from .codec import check_storable, from_json, from_numbers, from_text, to_json, to_numbers, to_text
from .container import Content
from .lexicon import SavedLayer, term_sections
from .tables import Column, Edited, Table, table

_NO_TEXT = b"\xff"


def encode(snapshot: Snapshot, identity: dict[str, Any]) -> dict[str, Content]:
    records, inverted = snapshot.records, snapshot.folded()
    for _, shelf in records.shelves():
        if not isinstance(shelf.metadata, Column):
            first = records.base.size if shelf is records.tail else 0
            for doc, (doc_id, metadata) in enumerate(zip(shelf.ids, shelf.metadata), first):
                if metadata and doc not in records.removed:
                    check_storable(metadata, doc_id)
    settings = {
        "scoring": snapshot.settings.scoring.parameters(),
        "fields": snapshot.settings.fields,
        "tokenizer": identity,
        "next_id": records.next_id,
        "retired": sorted(records.retired),
        "documents": inverted.size,
        "length": inverted.length,
        "token_lists": records.token_lists,
    }
    base = inverted.base
    return {
        "settings": from_json(settings),
        "sources": from_text(snapshot.sources() if snapshot.sources else ""),
        "lengths": from_numbers("Q", base.lengths),
        "ranks": from_numbers("I", base.ranks),
        "large": from_json({term: list(tfs.items()) for term, tfs in base.large.items()}),
        **_table(records, "ids", _json_row, None),
        **_table(records, "metadata", _json_row, {}),
        **_table(records, "texts", _text_row, None),
        **term_sections(base.layers[0].lists() if base.layers else {}),
    }


def decode(sections: Mapping[str, Any], file: str) -> tuple[Snapshot, dict[str, Any]]:
    """The snapshot, as yet without its tokenizer; and the identity of that."""
    settings = to_json(sections["settings"][:])
    shelf = Shelf(
        Column(Table(sections, "ids", file), partial(_json_items, {str, int, type(None)}), True),
        Column(Table(sections, "texts", file), _text_items, False),
        Column(Table(sections, "metadata", file), partial(_json_items, {dict}), True),
    )
    lengths, ranks = to_numbers("Q", sections["lengths"][:]), to_numbers("I", sections["ranks"][:])
    layer, large, sources = SavedLayer(sections, file), sections["large"], sections["sources"]
    snapshot = assemble(settings, shelf, layer, to_json(large[:]), lengths, ranks, file)

    def read_sources() -> str:
        with blaming(file):
            return to_text(sources[:])

    return snapshot.but(sources=read_sources), settings["tokenizer"]


def assemble(
    settings: Any,
    shelf: Shelf,
    layer: Layer,
    large: Any,
    lengths: Sequence[int],
    ranks: Sequence[int],
    file: str,
) -> Snapshot:
    """Raises some error of `blaming` wherever these do not fit together."""
    large = {term: dict(pairs) for term, pairs in large.items()}
    size, length, token_lists = [settings[key] for key in ("documents", "length", "token_lists")]
    numbers = [size, length, token_lists, *[n for tfs in large.values() for n in tfs.values()]]
    if (
        {len(shelf.texts), len(shelf.metadata), len(lengths), len(ranks)} != {shelf.size}
        or not all(type(number) is int and 0 <= number < 2**63 for number in numbers)
        or not all(type(doc) is int and tfs[doc] for tfs in large.values() for doc in tfs)
        or not token_lists <= size <= shelf.size
    ):
        raise ValueError("sizes disagree")
    saved = settings["tokenizer"]
    stand_in = Tokenizer("word", stop_words=saved["stop_words"], synonyms=saved["synonyms"])
    is_known = saved["name"] in NAMES or (saved["name"] == "callable" and saved["user"])
    if not is_known or len(saved["user"] + "") not in (0, 8) or {"named", "built_in"} - set(saved):
        raise ValueError("its tokenizer is unknown")
    scoring, fields = Scoring(**settings["scoring"]), parse_fields(settings["fields"])
    retired = frozenset(map(int, settings["retired"]))
    return Snapshot(
        Settings(scoring, fields, stand_in, False),
        Records(shelf, Shelf(), frozenset(), token_lists, int(settings["next_id"]), retired),
        Inverted(Segment((layer,), large, lengths, ranks, file=file), EMPTY, size, length),
    )


def _table(
    records: Records, name: str, encode: Callable[[Any], bytes], gap: Any
) -> dict[str, Content]:
    """Rows that came from a file are copied as they are. Nothing of a removed one is written."""
    rows: list[bytes] = []
    saved, removed, gap_row = None, records.removed, encode(gap)
    for first, shelf in records.shelves():
        column = getattr(shelf, name)
        if isinstance(column, Column):  # only the base can be
            saved = Edited(column.table, {doc for doc in removed if doc < shelf.size}, gap_row)
        else:
            rows += [
                gap_row if doc in removed else encode(v) for doc, v in enumerate(column, first)
            ]
    return table(name, rows, saved)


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
