"""Words as they are written. Terms say which documents to read, and those are the only source.

So there is no list of words to build, save or keep current, and no word can come from a document
that was removed or that a filter hides.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import Iterator, Pattern

from ...corpus.snapshot import Snapshot
from ...text import hangul, korean
from ...text.phrases import comparable
from ..filters import Filter

LETTER = r"[^\W\d_ㄱ-ㅣ가-힣\u0e00-\u109f\u1780-\u17ff\u3000-\u9fff]"  # of a script with spaces
LETTERS = rf"(?:{LETTER}|[\u0300-\u036f\u0591-\u0dff](?<![।॥،؟]))"  # and its marks


def folded(word: str) -> str:
    """As the texts here are. NFKC would turn a lone ㄴ into a letter that no keyboard types."""
    return word if hangul.is_korean(word) else comparable(word) or word


def starting(opening: str, is_hangul: bool, anywhere: bool = False) -> Pattern[str]:
    """For whole words that start with what this pattern matches, or that have it `anywhere`."""
    first, letter = ("[가-힣]", "[가-힣]") if is_hangul else (LETTER, LETTERS)
    before = f"{letter}{{0,9}}?" if anywhere else ""
    return re.compile(f"(?<!{first}){before}{opening}{letter}*")


class Written:
    def __init__(self, snapshot: Snapshot, only: Filter) -> None:
        self.snapshot, self.only = snapshot, only

    def visible(self, mask: int) -> int:
        mask &= self.snapshot.live()
        return mask if self.only.mask is None else mask & self.only.mask

    def texts(self, mask: int, limit: int) -> Iterator[tuple[int, str]]:
        """Of at most `limit` of these documents that the filter allows, from all over the index."""
        test = self.only.test
        for doc in self.snapshot.sample(self.visible(mask), limit):
            if not limit:
                break
            if test is None or test(doc):
                limit -= 1
                yield doc, comparable("\n".join(self.snapshot.texts(doc)))

    def words(self, mask: int, pattern: Pattern[str], enough: int, limit: int) -> Counter[str]:
        """In how many documents each match stands. Reading stops once `enough` have had one."""
        counts: Counter[str] = Counter()
        for _, text in self.texts(mask, limit):
            if found := pattern.findall(text):
                counts.update(dict.fromkeys(found, 1))
                if not (enough := enough - 1):
                    break
        return counts


def without_particles(counts: Counter[str], least: int) -> Counter[str]:
    """Korean words as one would look them up, with at least this many syllables.

    What only looks like a particle, as in 고양이, stays unless the rest is seen without it.
    """
    roots = {word: korean.stem(word) if "가" <= word[-1] <= "힣" else word for word in counts}
    forms = Counter(roots.values())
    merged: Counter[str] = Counter()
    for word, root in roots.items():
        is_doubtful = word[len(root) :] in korean.NOUN_END_SIZES and (
            forms[root] < 2 or len(root) < 2
        )
        merged[word if is_doubtful or len(root) < least else root] += counts[word]
    return merged
