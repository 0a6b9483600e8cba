"""Other ways to write a query's words, as far as the index has them. No rule alone could choose."""

from __future__ import annotations

import re
from typing import Iterator, Sequence

from ..corpus.snapshot import Snapshot
from ..text import korean, languages
from ..text.english import STOP_WORDS
from ..text.phrases import comparable

READ = 20  # documents that are read to see whether two words stand side by side

_WORD = r"(?<![^\W가-힣])[a-z]{2,40}(?![^\W가-힣])|[가-힣]{2,}"


def other_spellings(snapshot: Snapshot, text: str) -> Iterator[tuple[str, Sequence[str]]]:
    """A word of the text, and terms that one document has in its place."""
    tokenizer, weight = snapshot.settings.tokenizer, snapshot.ranker().weight
    words = [
        word for word in re.findall(_WORD, comparable(text)) if word not in tokenizer.stop_words
    ]
    for word, following in zip(words, [*words[1:], ""]):
        if not word.isascii():
            # A question's verb is not what is looked for, and all its forms would outweigh what is.
            if word[-1] == "다" or (word[-1] in korean.VERB_ENDS and len(words) <= 2):
                from ..text.verbs import other_forms

                yield from ((word, [t]) for t in other_forms(word) if weight(t) is not None)
            continue
        if word in STOP_WORDS:
            continue
        terms = tokenizer.word_terms(word)
        if word[-1] == "s" and len(word) <= 6 and word not in terms and weight(word) is not None:
            yield word, [word]  # ios is no plural
        if following.isalpha() and following.isascii():  # help desk
            closed = tokenizer.word_terms(word + following)
            if closed and closed != terms and None not in map(weight, closed):
                yield from ((word, closed), (following, closed))
        for term in terms[:1]:
            yield from ((word, found) for found in _of_one_word(snapshot, word, term))


def bare_nouns(snapshot: Snapshot, text: str) -> list[str]:
    """The words that only look like one syllable and a particle, as 회의 does beside 물의."""
    words = re.findall(r"[가-힣]+|[^\W가-힣]+", comparable(text))
    ranker, nouns = snapshot.ranker(), []
    for word in words:
        if not korean.is_doubtful(word) or ranker.weight(word) is None:
            continue
        if word == words[-1] and word[1] not in "이가":  # keywords seldom end in a particle
            nouns.append(word)
            continue
        # A noun takes particles of its own, and a particle takes few.
        ends = [end for end in "를을가이에와는은의" if word[1] + end not in korean.SUFFIXES]
        inflected = re.compile(f"{word}[{''.join(ends)}]")
        texts = [" ".join(snapshot.texts(doc)) for _, _, doc in ranker.top([word], READ // 2)]
        if sum(bool(inflected.search(comparable(text))) for text in texts) * 5 >= len(texts):
            nouns.append(word)
    return nouns


def _of_one_word(snapshot: Snapshot, word: str, term: str) -> Iterator[Sequence[str]]:
    ranker, word_terms = snapshot.ranker(), snapshot.settings.tokenizer.word_terms
    # A keyword shows no sign of its language. If the documents that hold it have beginnings, it is
    # not English.
    is_english = ranker.weight("the") is not None and ranker.df("the") * 4 > snapshot.size
    for beginning in languages.beginnings(term)[::-1][: 1 if is_english else 2]:
        if ranker.weight(beginning) is not None and ranker.df(beginning) >= ranker.df(term):
            yield [beginning]
            break
    if (
        word == term
        and word[-1] == "s"
        and ranker.weight(term) is None
        and ranker.weight(word[:-1])
    ):
        yield [word[:-1]]  # cpus
    for cut in range(3, len(word) - 1) if ranker.weight(term) is None else ():  # helpdesk
        first, second = word_terms(word[:cut]), word_terms(word[cut:])
        if first and second and None not in map(ranker.weight, (*first, *second)):
            both = ranker.holders(first[:1]) & ranker.holders(second[:1]) & snapshot.live()
            texts = (text for doc in snapshot.in_order(both)[:READ] for text in snapshot.texts(doc))
            open_form = re.compile(
                rf"\b{word[:cut]}\s{{1,9}}{word[cut:][: len(second[0]) - 1 or 1]}"
            )
            if any(open_form.search(comparable(text)) for text in texts):
                yield [*first, *second]
