"""From what was typed to the documents that match and the terms that rank them."""

from __future__ import annotations

import re
from functools import reduce
from itertools import chain
from numbers import Real
from operator import and_, or_
from typing import Any, Iterator
from unicodedata import normalize

from ...corpus.snapshot import Snapshot
from ...text.characters import fold_case
from ...text.tokenizer import strings
from ...text.words import Word, each_of
from ..bm25 import KEYWORDS, check_query, terms_of, whole_number
from ..filters import make_filter
from ..spellings import other_spellings
from .correcting import TYPED_WORD, corrections
from .holding import Holdings
from .ranking import Ranking
from .results import Results
from .written import Written

MAX_WORDS = 20_000
SUGGESTION_SAMPLE = 100  # documents with a completion, which show how common each is
MAX_UNFINISHED = 40  # characters

_UNFINISHED = f"(?:[A-Za-z]*[0-9][A-Za-z0-9]*(?:[.,-][0-9]+)*|{TYPED_WORD})$"


def find(
    snapshot: Snapshot,
    text: str,
    match: str | float,
    prefix: bool,
    fuzzy: bool,
    syntax: bool,
    where: Any,
    must: Any,
    must_not: Any,
) -> Results:
    share, text = _share_of(match), _checked(snapshot, text)
    must, must_not = strings("must", must), strings("must_not", must_not)
    holdings = Holdings(snapshot)
    allowed, spared = snapshot.live(), set()
    if syntax:
        from .syntax import parse

        text, phrases, barred_phrases, needed, barred = parse(text)
        must, must_not = must + phrases, must_not + barred_phrases
        spared = set(re.findall(TYPED_WORD, " ".join(phrases + needed)))
        for word in needed:
            allowed &= holdings.of_text(word)
        for word in barred:
            allowed &= ~holdings.of_text(word)
    only = make_filter(snapshot, where, must, must_not).narrowed(allowed)
    query = _Query(snapshot, text, holdings, Written(snapshot, only))
    if prefix:
        query.complete_last_word()
    if fuzzy:
        query.correct(spared)
    is_enough = not text.strip() or (spared and not share)  # a required word is one of the words
    only = only.narrowed(-1 if is_enough else query.matching(share))
    ranking = Ranking(snapshot, query.terms(), len(query.words), query.boosts, only)
    return Results(ranking, query.corrected, query.completion and query.completion.pattern)


def suggest(snapshot: Snapshot, text: str, k: int, where: Any) -> list[str]:
    from .completing import commonest, complete

    before, typed = _split_last(_checked(snapshot, text))
    holdings, written = Holdings(snapshot), Written(snapshot, make_filter(snapshot, where))
    if not whole_number("k", k) or not typed:
        return []
    completion = complete(typed, holdings, written)
    found: dict[str, None] = {}
    for among in (holdings.of_text(before), -1):  # first those that go with the earlier words
        if len(found) < k:
            counts = commonest(completion, written, among, SUGGESTION_SAMPLE)
            found.update(dict.fromkeys(sorted(counts, key=lambda word: (-counts[word], word))))
    return [before + word for word in found][:k]


class _Query:
    def __init__(self, snapshot: Snapshot, text: str, holdings: Holdings, written: Written) -> None:
        self.snapshot, self.text, self.holdings, self.written = snapshot, text, holdings, written
        self.words = self._words_of(text)
        self.corrected: dict[str, str] = {}
        self.more_text: list[str] = []  # words that rank beside those that were typed
        self.boosts: list[tuple[int, float]] = []
        self.completion: Any = None
        self.finished_text = text

    def complete_last_word(self) -> None:
        from .completing import commonest, complete

        before, typed = _split_last(self.text)
        completion = typed and complete(typed, self.holdings, self.written)
        if not completion or not completion.mask & self.snapshot.live():
            return
        whole = 0 if re.search("[ㄱ-ㅣ]", typed) else self.holdings.of_text(typed)
        mask, settings = (completion.mask | whole) & self.snapshot.live(), self.snapshot.settings
        self.completion, self.finished_text = completion._replace(mask=mask), before
        # Stop words count only when there is nothing else, so the whole text decides which do.
        counted = {word.text for word in self.words}
        self.words = [word for word in self._words_of(before) if word.text in counted]
        # Whatever it becomes, it is worth one use of a term as common as all of them together.
        part = settings.scoring.largest_part
        self.boosts.append((mask, self.holdings.rarity(mask) * part / 2))
        if whole:
            idfs = [self.holdings.ranker.weight(term) or 0 for term in settings.tokenizer(typed)]
            # Alone, it must beat all that the second stage can give to a longer word.
            boost = sum(map(abs, idfs)) * part * (0.5 if self.words else 8)
            self.boosts.append((whole & ~completion.longer, boost))
        else:
            likeliest = commonest(completion, self.written).most_common(3)
            self.text, self.more_text = before, [word for word, _ in likeliest]

    def correct(self, spared: set[str]) -> None:
        found = corrections(self.finished_text, self.words, self.holdings, self.written, spared)
        if not found:
            return
        self.corrected = {typed: meant[0] for typed, meant in found.items()}
        text = re.sub(TYPED_WORD, lambda m: self.corrected.get(m[0], m[0]), self.finished_text)
        self.text, self.words = text + self.text[len(self.finished_text) :], self._words_of(text)
        for first, *others in found.values():
            self.more_text += others
            readings = [r for other in others for w in self._words_of(other) for r in w.readings]
            self.words = [w.or_else(*readings) if w.text == first else w for w in self.words]

    def matching(self, share: float) -> int:
        holdings, unfinished = self.holdings, [self.completion.mask] if self.completion else []

        def masks() -> Iterator[int]:  # one at a time, as a long query has thousands
            return chain(map(holdings.of, self.words), unfinished)

        if 0 < share < 1:
            return holdings.holding_share(masks, share)
        if share:
            return reduce(and_, masks()) if self.words or unfinished else 0
        parts = [term for word in self.words if not holdings.of(word) for term in word.parts]
        return reduce(or_, masks(), holdings.any_of(parts))

    def terms(self) -> list[str]:
        terms = list(terms_of(self.snapshot, self.text)[0]) if self.text.strip() else []
        more = [t for word in self.more_text for t in self.snapshot.settings.tokenizer.query(word)]
        return terms + [term for term in dict.fromkeys(more) if term not in terms]

    def _words_of(self, text: str) -> list[Word]:
        tokenizer = self.snapshot.settings.tokenizer
        words = self.holdings.words_of(text)
        if len(words) > MAX_WORDS:
            raise ValueError(
                f"the query has over {MAX_WORDS:,} different words; `search` takes more"
            )
        if tokenizer.name == "auto" and len(words) <= KEYWORDS:
            for typed, terms in other_spellings(self.snapshot, text):
                words = [
                    w.or_else(each_of(terms)) if fold_case(w.text) == typed else w for w in words
                ]
        return words


def _checked(snapshot: Snapshot, text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"this takes text as it was typed, not {text!r:.60}; `search` takes tokens")
    if text.strip():
        check_query(snapshot, text)
    # NFC and no more, which leaves a lone ㄴ as the letter that was typed.
    return normalize("NFC", text) if len(text) < 10_000 else text


def _share_of(match: Any) -> float:
    if match in ("any", "all"):
        return float(match == "all")
    if isinstance(match, bool) or not isinstance(match, Real) or not 0 <= float(match) <= 1:
        error = ValueError if isinstance(match, (str, float, int)) else TypeError
        raise error(f'match must be "any", "all" or a share from 0 to 1, not {match!r:.60}')
    return float(match)


def _split_last(text: str) -> tuple[str, str]:
    """What is finished, and the word that is still being typed."""
    match = re.compile(_UNFINISHED).search(text, max(0, len(text) - MAX_UNFINISHED))
    return (text[: match.start()], match[0]) if match else (text, "")
