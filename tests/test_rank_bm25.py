import math
import pickle
from collections import Counter
from random import Random

from purebm25 import rank_bm25 as ours
from purebm25.rank_bm25.score_array import ScoreArray

from .support import Case, needs, plain_scores, random_corpus, random_tokens

CLASSES = (ours.BM25Okapi, ours.BM25L, ours.BM25Plus)


class StandInTest(Case):
    @needs("rank_bm25")
    def test_scores_and_attributes_equal_the_original(self):
        import rank_bm25

        random = Random(1)
        for size in (3, 200):
            docs = [[*doc, "t1"] for doc in random_corpus(random, size)]
            for name, extra in (("BM25Okapi", {"epsilon": 0.4}), ("BM25Plus", {"delta": 0.7})):
                for options in ({}, {"k1": 0.4, "b": 0.3, **extra}):
                    new, old = (
                        getattr(module, name)(docs, **options) for module in (ours, rank_bm25)
                    )
                    for attribute in (
                        "corpus_size",
                        "avgdl",
                        "doc_len",
                        "doc_freqs",
                        "k1",
                        "b",
                        *extra,
                    ):
                        self.assertEqual(getattr(new, attribute), getattr(old, attribute))
                    self.assert_close([new.idf[term] for term in old.idf], list(old.idf.values()))
                    self.assertAlmostEqual(
                        getattr(new, "average_idf", 0), getattr(old, "average_idf", 0)
                    )
                    new.k1 = old.k1 = old.k1 + 0.1
                    query = random_tokens(random, 6, 400)
                    self.assert_close(new.get_scores(query), old.get_scores(query))
                    some = [2, 0, 2, -1]
                    self.assert_close(
                        new.get_batch_scores(query, some), old.get_batch_scores(query, some)
                    )

    def test_bm25l_follows_the_mended_formula(self):
        docs, query = random_corpus(Random(2), 50), ["t1", "t7", "t7", "unknown"]
        mean_length = sum(map(len, docs)) / 50
        dfs = Counter(term for doc in docs for term in set(doc))
        expected = [0.0] * 50
        for at, doc in enumerate(docs):
            for term in query[:3]:
                c = doc.count(term) / (0.25 + 0.75 * len(doc) / mean_length)
                expected[at] += math.log(51 / (dfs[term] + 0.5)) * 2.5 * (c + 0.5) / (2 + c)
        self.assert_close(ours.BM25L(docs).get_scores(query), expected)

    def test_top_n_is_a_reversed_stable_sort_with_padding(self):
        random = Random(3)
        for size, vocabulary in ((4, 3), (150, 300)):
            docs = random_corpus(random, size, vocabulary)
            for model in (kind(docs) for kind in CLASSES):
                for query in (["t1"], ["t200"], ["unknown"], [], random_tokens(random, 6, 300)):
                    ranked = model.get_scores(query).argsort()[::-1].tolist()
                    for n in (0, 1, 5, 999, -2):
                        self.assertEqual(model.get_top_n(query, range(size), n), ranked[:n])

    def test_what_callers_also_do(self):
        model = ours.BM25Okapi(
            iter(["1 2", "3", "4"]), tokenizer=lambda text: map(int, text.split())
        )
        self.assertEqual(model.get_top_n([3], "abc", n=1), ["b"])
        self.assertRaises(AssertionError, model.get_top_n, [3], "ab")
        model.tokenizer = None
        self.assertEqual(pickle.loads(pickle.dumps(model)).get_scores([3]), model.get_scores([3]))


def lucene_idf(self, nd):
    for word, n in nd.items():
        self.idf[word] = math.log(1 + (self.corpus_size - n + 0.5) / (n + 0.5))


def initialize_with_padding(self, corpus):
    for document in corpus:
        self.doc_freqs.append(Counter(document * 2))
        self.doc_len.append(2 * len(document) + 7)
    self.corpus_size, self.avgdl = len(corpus), 11.5
    return Counter(word for counts in self.doc_freqs for word in counts)


class HooksTest(Case):
    DOCS, QUERY = random_corpus(Random(4), 200), ["t1", "t2", "t30", "t77"]

    def test_an_overridden_idf_is_obeyed(self):
        model = type("Mine", (ours.BM25Okapi,), {"_calc_idf": lucene_idf})(self.DOCS)
        expected = plain_scores(self.DOCS, self.QUERY, k1=1.5, b=0.75)
        self.assert_close(model.get_scores(self.QUERY) / 2.5, expected)

    def test_an_idf_changed_between_queries_is_obeyed_by_the_top_n(self):
        model = ours.BM25Okapi([["a"], ["b"], *[["c"]] * 30])
        for first, second, best in ((2, 1, 0), (1, 2, 1), (2, 1, 0)):
            model.idf.update(a=first, b=second)
            self.assertEqual(model.get_top_n(["a", "b"], range(32), 1), [best])

    def test_counts_that_the_engine_cannot_hold_are_refused_by_name(self):
        model = ours.BM25Okapi([["a"]])
        model.doc_freqs = [{"a": 1.5}]
        self.assertRaisesRegex(TypeError, "_initialize", model.get_scores, ["a"])

    @needs("rank_bm25")
    def test_subclasses_and_changed_attributes_score_as_the_original_s(self):
        import rank_bm25

        def lengths(self, query):
            return ScoreArray([n + at / 1000 for at, n in enumerate(self.doc_len)])

        def append(model):
            model.doc_freqs.append({"t30": 9})
            model.doc_len.append(9)
            model.corpus_size += 1

        for name in ("BM25Okapi", "BM25Plus"):
            for hooks in (
                {},
                {"_calc_idf": lucene_idf},
                {"_initialize": initialize_with_padding},
                {"get_scores": lengths},
            ):
                kinds = [getattr(module, name) for module in (ours, rank_bm25)]
                new, old = [(type("", (k,), hooks) if hooks else k)(self.DOCS) for k in kinds]
                for change in (
                    lambda model: model.idf.update(t30=500.0, t2=0),
                    lambda model: setattr(model, "avgdl", 3),
                    lambda model: setattr(
                        model, "doc_freqs", [{"t2": 1} if n else {} for n in model.doc_len]
                    ),
                    append,
                ):
                    change(new), change(old)
                    scores, docs = old.get_scores(self.QUERY), range(old.corpus_size)
                    self.assert_close(new.get_scores(self.QUERY), scores)
                    top = [scores[at] for at in new.get_top_n(self.QUERY, docs)]
                    self.assert_close(top, sorted(scores)[:-6:-1])


class ScoreArrayTest(Case):
    def test_arithmetic_is_item_by_item(self):
        a, b = ScoreArray([2.0, 0.0, 4.0]), ScoreArray([1.0, 1.0, 2.0])
        self.assertEqual(0.5 * a + b * 2, [3, 2, 6])
        self.assertEqual([1, 1, 1] + a, [3, 1, 5])
        self.assertEqual(sum([a, b]), [3, 1, 6])
        self.assertEqual((a - a.min()) / a.max(), [0.5, 0, 1])
        self.assertEqual(1 - 2 / b, [-1, -1, 0])
        self.assertEqual(a[(-a).argsort()[:2]] * 2, [8, 4])
        self.assertTrue(math.isnan((a / a.min())[1]))
        self.assertEqual((a.copy() * 2, a.mean(), a.sum(), a.argmax()), ([4, 0, 8], 2, 6, 2))
        same = halved = a.copy()
        halved /= 2
        self.assertEqual((same, same.shape), ([1, 0, 2], (3,)))
        a += b
        self.assertEqual(a.tolist(), [3, 1, 6])
        self.assertRaises(ValueError, lambda: a + [1])
        self.assertRaises(TypeError, lambda: a == 0)
        self.assertRaises(TypeError, lambda: a > b)
        self.assertRaises(TypeError, lambda: a[[True, False, True]])

    @needs("numpy")
    def test_with_numpy(self):
        import numpy

        scores = ScoreArray([2.0, 0.0, 4.0])
        self.assertEqual(scores[numpy.argsort(scores)[::-1][:2]], [4, 2])
        self.assertEqual(
            (numpy.max(scores), numpy.argmax(scores), scores[numpy.int64(0)]), (4, 2, 2)
        )
        self.assertEqual((numpy.float64(2) * scores + numpy.ones(3)).tolist(), [5, 1, 9])
        self.assertEqual(scores * numpy.float64(2) + numpy.ones(3), [5, 1, 9])
