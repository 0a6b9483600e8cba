"""English collections are indexed by chunk first. That must not show in the result."""

import io
from collections import Counter
from random import Random
from unittest import mock

from purebm25 import Index, Tokenizer, indexing
from purebm25.engine import merger
from purebm25.text import vocabulary

from .support import Case, plain_scores

ENGLISH = (
    """the The THE run runs Running ran colour Colors e-mail mail a-a-a dog's (dog), - & ...
    1,000 3.14 1990s b52s C++ parseHttp U.S.A. self.max_retries café Café naïve—run das •
    서울에서 x)를""".split()
    + ["x" * 255, "x" * 300, "X" * 300]
)
FOREIGN = [
    "Das Haus ist nicht auf dem Berg",
    "Hôm nay trời rất đẹp và mát",
    "été à Genève",
    "Deren Hunde laufen dere ders",  # signs only once stemmed
    "도서관에서 책을 빌렸다",
    "Книги das Buch",
]


def random_text(random):
    if random.random() < 0.15:
        return " ".join([random.choice(FOREIGN)] * random.choice([1, 1, 2, 255, 300]))
    words = random.choices(ENGLISH, k=random.randrange(12))
    if random.random() < 0.2:  # around the largest tf that one entry holds
        words += random.sample(ENGLISH, 3) * random.choice([85, 127, 128, 254, 255, 256, 510])
    return " the ".join(["", *words]) if random.random() < 0.9 else " ".join(words)


def random_documents(random, size):
    documents = []
    for _ in range(size):
        kind, text = random.random(), random_text(random)
        if kind < 0.02:
            documents.append(["Running", "e-mail", "two words"])
        else:
            documents.append({"text": text, "title": random_text(random)} if kind < 0.3 else text)
    return documents


def terms_of(document, fields, tokenizer):
    if isinstance(document, list):
        return document
    record = {"text": document} if isinstance(document, str) else document
    return [t for name, text in record.items() for t in tokenizer(text) * fields[name]]


class ByChunkTest(Case):
    def setUp(self):
        self.merges = mock.Mock(wraps=merger.Merger)
        for patch in (
            mock.patch.object(indexing, "BATCH_SIZE", 6000),
            mock.patch.object(indexing, "Merger", self.merges),
            mock.patch.object(merger, "BATCH_SIZE", 7),
            mock.patch.object(vocabulary, "MIN_CHARACTERS", 0),
            mock.patch.object(vocabulary, "MIN_ENGLISH", 0.6),
        ):
            patch.start()
            self.addCleanup(patch.stop)

    def test_postings_are_those_of_each_document_s_own_terms(self):
        random, tokenizer = Random(1), Tokenizer()
        for _ in range(25):
            fields = {"text": random.choice([1, 1, 2]), "title": random.choice([1, 3, 100])}
            documents = random_documents(random, 30)
            index = Index(documents[:10], fields=fields)
            index.add(iter(documents[10:]))
            counts = [Counter(terms_of(document, fields, tokenizer)) for document in documents]
            postings = index._postings
            found = [Counter() for _ in documents]
            for term in postings.lists:
                docs, tfs = postings.unpack(term)
                self.assertEqual(list(docs), sorted(set(docs)))
                for doc, tf in zip(docs, tfs):
                    found[doc][term] = tf
                    self.assertEqual(postings.tf(term, doc), tf)
            self.assertEqual(list(map(dict, found)), list(map(dict, counts)))
            self.assertEqual(list(postings.lengths), [sum(count.values()) for count in counts])
            self.assertEqual(postings.count, sum(map(len, counts)))
            for peak, length, count in zip(postings.peaks, postings.lengths, counts):
                self.assertTrue(min(255, max(count.values(), default=0)) <= peak <= length)
        self.assertGreater(self.merges.call_count, 25)

    def test_such_an_index_is_searched_edited_and_saved_like_any(self):
        random, tokenizer = Random(2), Tokenizer()
        texts = [random_text(random) for _ in range(60)]
        texts[1:3] = ["- " * 300, " the run -" * 9 + " -" * 600 + " the dog" * 200]
        index = Index(texts)
        texts[10:30] = [random_text(random) for _ in range(20)]
        index.update(dict(enumerate(texts[10:30], 10)))
        index.remove(59)
        file = io.BytesIO()
        index.save(file)
        loaded = Index.load(io.BytesIO(file.getvalue()))
        docs = list(map(tokenizer, texts[:59]))
        for query in map(tokenizer, ENGLISH + FOREIGN):
            expected = plain_scores(docs, query)
            self.assert_close(loaded.scores(query), expected)
            best = sorted(filter(None, expected), reverse=True)[:3]
            self.assert_close([hit.score for hit in loaded.search(query, 3)], best)
        self.assertGreater(self.merges.call_count, 1)

    def test_sums_around_the_largest_tf_of_an_entry(self):
        for runs in (126, 127, 128):
            index = Index([" the " + "run " * 128 + "runs " * runs])
            self.assertEqual(index.explain("run", 0)[0].tf, 128 + runs)
        self.assertEqual(self.merges.call_count, 3)


class RealSizeTest(Case):
    TEXTS = ["See the running dogs and e-mail them"] * 4000

    def test_only_english_is_indexed_by_chunk(self):
        for texts, calls in ((self.TEXTS, 1), (self.TEXTS[:99], 0), (FOREIGN * 2000, 0)):
            with mock.patch.object(indexing, "Merger", wraps=merger.Merger) as merges:
                index = Index(texts)
            self.assertEqual(merges.call_count, calls)
            first = index.tokenizer(texts[0])
            self.assertEqual(list(index.vocabulary())[: len(first)], first)

    def test_a_user_s_rules_are_not_passed_over(self):
        class Cats(Tokenizer):
            def many(self, texts):
                return super().many([text.replace("dog", "cat") for text in texts])

        for tokenizer, term in ((Cats(), "cat"), (Tokenizer(stemmer=lambda word: word[:2]), "do")):
            terms = Index(self.TEXTS, tokenizer=tokenizer).vocabulary()
            self.assertEqual((terms.get(term), terms.get("dog")), (4000, None))

    def test_a_generator_may_refill_the_list_of_a_field(self):
        def records():
            title = []
            for at, text in enumerate(self.TEXTS):
                title[:] = ["das Haus ist klein" if at < 5 else "das Auto ist gross"]
                yield {"text": text, "title": title}

        terms = Index(records()).vocabulary()
        self.assertEqual([terms[t] for t in ("haus", "haus*", "auto*")], [5, 5, 3995])
