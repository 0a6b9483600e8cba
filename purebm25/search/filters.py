"""Which documents a search may return: `where`, `must` and `must_not`."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Callable, Iterable, Sequence

from ..corpus.metadata import copied
from ..corpus.snapshot import Snapshot
from ..text.phrases import Phrase, squeezed
from ..text.tokenizer import strings
from .matcher import Matcher, Tested, all_of, other_than

MAX_PHRASES = 1000


def make_filter(
    snapshot: Snapshot, where: Any, must: Any = (), must_not: Any = ()
) -> Matcher | None:
    """None if nothing is ruled out. A filter may let removed documents through."""
    needed, barred = _phrases("must", must), _phrases("must_not", must_not)
    parts: list[Matcher] = []
    if callable(where):
        asked = lru_cache(None)(lambda doc: bool(where(copied(snapshot.record(doc)[2]))))
        parts.append(Tested(snapshot.live(), asked))
    elif where is not None:
        from .where import matching

        parts.append(Matcher(matching(snapshot, where)))
    if needed:
        parts.append(having_phrases(snapshot, needed, all))
    if barred:
        parts.append(other_than(having_phrases(snapshot, barred, any), snapshot.live()))
    return all_of(parts) if parts else None


def having_phrases(
    snapshot: Snapshot, phrases: Sequence[Phrase], how_many: Callable[[Iterable[bool]], bool]
) -> Matcher:
    """The documents with `all` or with `any` of the phrases. A text is read once for them all."""
    if len(phrases) > MAX_PHRASES:
        raise ValueError(f"{len(phrases):,} phrases are too many; the limit is {MAX_PHRASES:,}")
    candidates = _perhaps_having(snapshot, phrases[0])
    for phrase in phrases[1:]:
        more = _perhaps_having(snapshot, phrase)
        candidates = candidates & more if how_many is all else candidates | more

    def confirm(doc: int) -> bool:
        if snapshot.token_lists and snapshot.record(doc)[1] is None:
            rows = snapshot.tfs([phrase.given for phrase in phrases], [doc])
            return how_many(tf > 0 for (tf,) in rows)
        text = "\n".join(map(squeezed, snapshot.texts(doc)))  # so none runs from field to field
        return how_many(phrase.text in text and phrase.is_in(text) for phrase in phrases)

    return Tested(candidates, confirm)


def _perhaps_having(snapshot: Snapshot, phrase: Phrase) -> int:
    ranker = snapshot.ranker()
    mask = ranker.holders([phrase.given]) if snapshot.token_lists else 0
    if snapshot.token_lists < snapshot.size:
        sure = sorted(set(snapshot.settings.tokenizer.sure_terms(phrase.text)), key=ranker.df)
        with_text = snapshot.live()
        for term in sure[:3]:
            with_text &= ranker.holders([term])
        mask |= with_text
    return mask


def _phrases(name: str, given: Any) -> list[Phrase]:
    phrases = list(map(Phrase, strings(name, given)))
    for phrase in phrases:
        if not phrase.text:
            raise ValueError(f"{name} has the blank phrase {phrase.given!r}; leave it out")
    return phrases
