"""Sets of documents in two phases: the postings propose, and the text decides.

Reading a text is slow, so a matcher starts as two masks that come from postings alone: its
`candidates`, and those of them that are `certain`. Only the others are ever read, and only when
someone asks about them. A first page asks about a few, and a total about all.
"""

from __future__ import annotations

from functools import reduce
from operator import and_, or_
from typing import Callable, Iterator, Sequence

from ..engine.masks import docs_in, flags_of, mask_of, without


class Matcher:
    """Exactly the documents of a mask. A kind with doubtful candidates has its own `confirm`."""

    def __init__(self, candidates: int, certain: int | None = None) -> None:
        self.candidates = candidates
        self.certain = candidates if certain is None else certain
        self.is_exact = self.certain == candidates
        self._flags: tuple[bytes, bytes] | None = None

    def confirm(self, doc: int) -> bool:
        """Decide on a candidate that is not certain."""
        raise NotImplementedError

    def confirmed(self, doubtful: int) -> int:
        """`confirm` for many."""
        return mask_of(filter(self.confirm, docs_in(doubtful)), doubtful.bit_length() // 8)

    def has(self, doc: int) -> bool:
        if self._flags is None:
            candidates = flags_of(self.candidates)
            self._flags = candidates, candidates if self.is_exact else flags_of(self.certain)
        candidates, certain = self._flags
        if doc < len(certain) and certain[doc]:
            return True
        return doc < len(candidates) and candidates[doc] > 0 and self.confirm(doc)

    def among(self, mask: int) -> int:
        """Those of these documents that match."""
        found = mask & self.certain
        doubtful = 0 if self.is_exact else without(mask & self.candidates, found)
        return found | self.confirmed(doubtful) if doubtful else found

    def all(self) -> int:
        return self.among(self.candidates)

    def __bool__(self) -> bool:
        """Whether any document matches. It reads them only until one does."""
        return bool(self.certain) or any(map(self.confirm, _one_by_one(self.candidates)))


class Tested(Matcher):
    """The candidates that pass a test."""

    def __init__(self, candidates: int, test: Callable[[int], bool], certain: int = 0) -> None:
        super().__init__(candidates, certain)
        self.confirm = test  # type: ignore[method-assign,assignment]


class _AllOf(Matcher):
    def __init__(self, parts: Sequence[Matcher]) -> None:
        self._doubtful = [part for part in parts if not part.is_exact]
        candidates = reduce(and_, [part.candidates for part in parts])
        super().__init__(candidates, reduce(and_, [part.certain for part in parts]))

    def confirm(self, doc: int) -> bool:
        return all(part.has(doc) for part in self._doubtful)

    def confirmed(self, doubtful: int) -> int:
        for part in self._doubtful:
            doubtful = part.among(doubtful)
        return doubtful


class _AnyOf(Matcher):
    def __init__(self, parts: Sequence[Matcher]) -> None:
        self._doubtful = [part for part in parts if not part.is_exact]
        certain = reduce(or_, [part.certain for part in parts if part.certain], 0)
        super().__init__(reduce(or_, [p.candidates for p in self._doubtful], certain), certain)

    def confirm(self, doc: int) -> bool:
        return any(part.has(doc) for part in self._doubtful)

    def confirmed(self, doubtful: int) -> int:
        left = doubtful
        for part in self._doubtful:
            left ^= part.among(left)
        return doubtful ^ left


def all_of(parts: Sequence[Matcher]) -> Matcher:
    """Of one or more."""
    return parts[0] if len(parts) == 1 else _AllOf(parts)


def any_of(parts: Sequence[Matcher]) -> Matcher:
    parts = [part for part in parts if part.candidates] or [Matcher(0)]
    return parts[0] if len(parts) == 1 else _AnyOf(parts)


def other_than(part: Matcher, mask: int) -> Matcher:
    """Those of these documents that do not match."""
    return Tested(
        without(mask, part.certain), lambda doc: not part.has(doc), without(mask, part.candidates)
    )


def _one_by_one(mask: int) -> Iterator[int]:
    flags = flags_of(mask)
    doc = flags.find(255)
    while doc >= 0:
        yield doc
        doc = flags.find(255, doc + 1)
